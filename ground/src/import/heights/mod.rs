//! Height files.

mod asc;
mod colour;
mod error;
mod export;
mod file;
mod image;
mod map;
mod metadata;
mod options;
mod raster;
mod raw;
mod sidecars;
mod tiff;
mod xml;

pub use error::HeightFileError;
pub use file::HeightFile;
pub use map::placement::{MapPlacement, MapUnit};
pub use options::{ByteOrder, HeightEncoding, HeightFileOptions};
