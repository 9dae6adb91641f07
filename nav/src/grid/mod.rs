//! Flat grids.

mod cells;
mod edit;
mod jump;
pub(crate) mod nav_grid;
pub(crate) mod obstacle;
mod plain;
pub(crate) mod rules;
mod space;
#[cfg(feature = "serde")]
mod wire;
