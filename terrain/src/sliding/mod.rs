//! Soft ground slides until it holds its angle of repose.

pub(crate) mod queue;
pub(crate) mod repose;
pub(crate) mod run_out;
pub(crate) mod slip;
pub(crate) mod step;
#[cfg(feature = "serde")]
pub(crate) mod wire;
