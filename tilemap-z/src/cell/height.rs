//! The stored height and its one valid range.

use core::fmt;

use crate::error::{TileMapError, check_range};

/// The height of a cell's land or of a static's base: a whole number from -225 to 255.
///
/// Every edit and every loader goes through this type, so no map holds a height outside the range.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "i32", into = "i32"))]
pub struct TerrainZ(i16);

impl TerrainZ {
    /// The lowest height.
    pub const MIN: Self = Self(-225);
    /// The greatest height.
    pub const MAX: Self = Self(255);
    /// The height of a new map, and of everything outside a map.
    pub const ZERO: Self = Self(0);

    /// Checks a height.
    ///
    /// # Errors
    /// If `z` is outside [`Self::MIN`] to [`Self::MAX`]. Nothing is clamped or wrapped.
    #[inline]
    pub fn new(z: i32) -> Result<Self, TileMapError> {
        check_range("z", z, Self::MIN.into(), Self::MAX.into())?;
        Ok(Self(z as i16))
    }

    /// The height as a number.
    #[inline]
    pub const fn get(self) -> i16 {
        self.0
    }

    /// For a height that was checked before it was stored.
    #[inline]
    pub(crate) const fn from_stored(z: i16) -> Self {
        Self(z)
    }
}

impl TryFrom<i32> for TerrainZ {
    type Error = TileMapError;

    fn try_from(z: i32) -> Result<Self, TileMapError> {
        Self::new(z)
    }
}

impl From<TerrainZ> for i32 {
    #[inline]
    fn from(z: TerrainZ) -> Self {
        z.0.into()
    }
}

impl From<TerrainZ> for f32 {
    #[inline]
    fn from(z: TerrainZ) -> Self {
        z.0.into()
    }
}

impl fmt::Display for TerrainZ {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
