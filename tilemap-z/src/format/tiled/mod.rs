//! Maps from the Tiled editor.
//!
//! XML is first turned into the tree that the JSON form has, so that one reader serves both.

mod blocked;
mod convert;
mod data;
mod document;
mod figure;
mod grid;
mod label;
mod layer;
mod node;
mod object;
mod object_reader;
mod outline;
mod properties;
mod screen;
mod tileset;
mod xml;

pub use convert::TiledFormat;
pub use document::TiledMap;
pub use figure::TiledShape;
pub use grid::TiledOrientation;
pub use layer::{TiledLayer, TiledTile};
pub use object::{TiledObject, TiledObjectLayer};
pub use tileset::TiledTileset;
