//! What every format can do.

use crate::map::TileMap;

/// A way to store a [`TileMap`]. It works in memory: callers move the files, and never parse them.
pub trait MapFormat {
    /// The stored form: one run of bytes, or several.
    type Parts;
    /// Why a map could not be read or written.
    type Error: core::error::Error;

    /// Makes a map from its stored form.
    ///
    /// # Errors
    /// If the parts are damaged, or describe something that a map cannot hold.
    fn read(&self, parts: &Self::Parts) -> Result<TileMap, Self::Error>;

    /// Makes the stored form of a map.
    ///
    /// # Errors
    /// If the format is read-only, or cannot hold this map.
    fn write(&self, map: &TileMap) -> Result<Self::Parts, Self::Error>;
}
