//! Maps as files.

#[cfg(feature = "serde")]
mod binary;
#[cfg(feature = "serde")]
mod delta;
#[cfg(feature = "serde")]
mod envelope;
mod error;
mod map_format;
mod text;
#[cfg(feature = "import")]
mod tiled;
#[cfg(feature = "import")]
mod uo;

#[cfg(feature = "serde")]
pub use binary::BinaryFormat;
pub use error::{MapFileError, TextPart};
pub use map_format::MapFormat;
pub use text::{TextFormat, TextParts};
#[cfg(feature = "import")]
pub use tiled::{
    TiledFormat, TiledLayer, TiledMap, TiledObject, TiledObjectLayer, TiledOrientation, TiledShape,
    TiledTile, TiledTileset,
};
#[cfg(feature = "import")]
pub use uo::UoFormat;
