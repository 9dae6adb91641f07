//! Maps from the Tiled editor.
//!
//! XML is first turned into the tree that the JSON form has, so that one reader serves both.

mod convert;
mod data;
mod document;
mod grid;
mod layer;
mod node;
mod tileset;
mod xml;

pub use convert::TiledFormat;
pub use document::TiledMap;
pub use grid::TiledOrientation;
pub use layer::{TiledLayer, TiledTile};
pub use tileset::TiledTileset;
