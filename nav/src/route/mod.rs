//! What a search gives.

pub(crate) mod found;
pub(crate) mod lines;
pub(crate) mod path;
pub(crate) mod squares;
#[cfg(feature = "serde")]
mod wire;
