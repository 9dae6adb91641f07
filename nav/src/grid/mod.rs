//! Flat grids.

mod cells;
mod edit;
mod ground;
mod jump;
pub(crate) mod nav_grid;
mod plain;
mod regions;
pub(crate) mod rules;
mod space;
#[cfg(feature = "serde")]
mod wire;
