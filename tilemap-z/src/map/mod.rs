//! The map: reading it, editing it, and what has changed.

mod batch;
mod change;
mod commit;
mod edit;
mod history;
mod tile_map;
#[cfg(test)]
mod validation;

pub use change::Change;
pub(crate) use change::{Cover, Write};
pub use history::Revision;
pub use tile_map::TileMap;
