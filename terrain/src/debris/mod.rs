//! Clods in the air and rubble on the ground.

pub(crate) mod flight;
pub(crate) mod pieces;
#[cfg(feature = "serde")]
pub(crate) mod wire;
