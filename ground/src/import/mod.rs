//! Readers of users' files.

mod heights;
mod meshes;

pub use heights::{
    ByteOrder, HeightEncoding, HeightFile, HeightFileError, HeightFileOptions, MapPlacement,
    MapUnit,
};
pub use meshes::{MeshFile, MeshFileError, MeshFileOptions, UpAxis};
