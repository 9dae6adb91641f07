//! Fine marks: damage too small for the grid.

pub(crate) mod list;
pub(crate) mod marking;
#[cfg(feature = "serde")]
pub(crate) mod wire;
