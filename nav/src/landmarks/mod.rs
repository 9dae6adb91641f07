//! Prepared distances that make estimates far better.

mod adjacency;
pub(crate) mod check;
mod distances;
mod placement;
pub(crate) mod prepared;
#[cfg(feature = "serde")]
mod wire;
