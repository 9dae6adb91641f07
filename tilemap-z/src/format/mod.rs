//! Maps as files.

#[cfg(feature = "serde")]
mod binary;
mod decode;
mod error;
mod map_format;
mod text;
#[cfg(feature = "import")]
mod tiled;

#[cfg(feature = "serde")]
pub use binary::BinaryFormat;
pub use error::{MapFileError, TextPart};
pub use map_format::MapFormat;
pub use text::{TextFormat, TextParts};
#[cfg(feature = "import")]
pub use tiled::{TiledFormat, TiledLayer, TiledMap, TiledOrientation, TiledTile, TiledTileset};
