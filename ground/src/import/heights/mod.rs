//! Height files.

mod asc;
mod error;
mod export;
mod file;
mod geotiff;
mod image;
mod options;
mod placement;
mod raster;
mod raw;

pub use error::HeightFileError;
pub use file::HeightFile;
pub use options::{ByteOrder, HeightEncoding, HeightFileOptions};
pub use placement::{MapPlacement, MapUnit};
