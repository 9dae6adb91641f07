//! Prepared distances that make estimates far better.

mod adjacency;
pub(crate) mod audit;
mod distances;
mod placement;
pub(crate) mod prepared;
#[cfg(feature = "serde")]
mod wire;
