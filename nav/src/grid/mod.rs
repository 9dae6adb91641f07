//! Flat grids.

mod cells;
mod edit;
mod ground;
mod jump;
pub(crate) mod nav_grid;
mod regions;
pub(crate) mod rules;
mod space;
mod view;
#[cfg(feature = "serde")]
mod wire;
