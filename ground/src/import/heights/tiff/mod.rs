//! TIFF and GeoTIFF. The `tiff` crate reads the directories. It reads neither masks nor LERC, and
//! ZSTD only through C, so strips and tiles go straight to the crates of their compressions.

mod codec;
mod directory;
mod geo;
mod picture;
mod read;
mod samples;

pub(super) use read::{apply_mask_file, read};
