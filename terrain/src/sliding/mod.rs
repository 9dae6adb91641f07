//! Soft ground slides until it holds its angle of repose.

pub(crate) mod queue;
pub(crate) mod repose;
pub(crate) mod slip;
#[cfg(feature = "serde")]
pub(crate) mod wire;
