//! What a search gives.

pub(crate) mod found;
pub(crate) mod lines;
pub(crate) mod outcome;
pub(crate) mod squares;
#[cfg(feature = "serde")]
mod wire;
