//! Readers of users' files.

mod heights;

pub use heights::{
    ByteOrder, HeightEncoding, HeightFile, HeightFileError, HeightFileOptions, MapPlacement,
    MapUnit,
};
