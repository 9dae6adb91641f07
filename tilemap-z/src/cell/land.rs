//! A cell's land tile.

use super::flags::LandFlags;
use crate::error::{TileMapError, check_range};

/// A cell's land tile: which one it is and what it is like. Its height is kept apart.
///
/// The default is the land of a new map: tile 0, walkable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "WireLand", into = "WireLand"))]
pub struct Land {
    id: u32,
    flags: LandFlags,
}

impl Land {
    /// The greatest land tile id, 1,048,575.
    pub const MAX_ID: u32 = (1 << 20) - 1;

    /// Land with the caller's tile `id`.
    ///
    /// # Errors
    /// If `id` is above [`Self::MAX_ID`].
    #[inline]
    pub fn new(id: u32, flags: LandFlags) -> Result<Self, TileMapError> {
        check_range("land id", id, 0, Self::MAX_ID)?;
        Ok(Self { id, flags })
    }

    /// The same tile with other flags.
    #[inline]
    #[must_use]
    pub const fn with_flags(self, flags: LandFlags) -> Self {
        Self { flags, ..self }
    }

    /// The tile id, which means nothing to this crate.
    #[inline]
    pub const fn id(self) -> u32 {
        self.id
    }

    /// What the land is like.
    #[inline]
    pub const fn flags(self) -> LandFlags {
        self.flags
    }

    /// For an id that was checked before it was stored.
    #[inline]
    pub(crate) const fn from_stored(id: u32, flags: LandFlags) -> Self {
        Self { id, flags }
    }
}

impl Default for Land {
    fn default() -> Self {
        Self::from_stored(0, LandFlags::WALKABLE)
    }
}

#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
struct WireLand {
    id: u32,
    flags: LandFlags,
}

#[cfg(feature = "serde")]
impl From<Land> for WireLand {
    fn from(Land { id, flags }: Land) -> Self {
        Self { id, flags }
    }
}

#[cfg(feature = "serde")]
impl TryFrom<WireLand> for Land {
    type Error = TileMapError;

    fn try_from(wire: WireLand) -> Result<Self, TileMapError> {
        Self::new(wire.id, wire.flags)
    }
}
