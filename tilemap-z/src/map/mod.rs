//! The map: reading it, editing it, and what has changed.

mod edit;
mod history;
mod tile_map;

pub use history::{Change, Revision};
pub use tile_map::TileMap;
