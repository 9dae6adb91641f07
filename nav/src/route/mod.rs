//! What a search gives.

pub(crate) mod found;
#[cfg(feature = "serde")]
mod wire;
