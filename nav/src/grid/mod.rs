//! Flat grids.

mod cells;
mod edit;
mod jump;
pub(crate) mod nav_grid;
mod plain;
pub(crate) mod rules;
mod space;
#[cfg(feature = "serde")]
mod wire;
