//! A place on the map.

use glam::IVec2;

use super::height::TerrainZ;

/// A cell and a height in it: where a mover's feet are, or a point to look from or at.
///
/// Any numbers are allowed, but a mover only ever stands between [`Self::MIN_Z`] and
/// [`Self::MAX_Z`]. Positions are ordered by x, then y, then z.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct TilePosition {
    // The serde form follows these names and this order.
    x: i32,
    y: i32,
    z: i16,
}

impl TilePosition {
    /// The lowest standing height, -225.
    pub const MIN_Z: i16 = TerrainZ::MIN.get();
    /// The greatest standing height, 510: the top of the tallest static on the highest base.
    pub const MAX_Z: i16 = TerrainZ::MAX.get() + u8::MAX as i16;
    /// How far a person's eyes are above their feet in Ultima Online, in Z.
    pub const EYE_HEIGHT: i16 = 14;

    /// Height `z` in `cell`.
    #[inline]
    pub fn new(cell: impl Into<IVec2>, z: i16) -> Self {
        let cell = cell.into();
        Self::from_xyz(cell.x, cell.y, z)
    }

    /// [`Self::new`] for constants.
    #[inline]
    pub const fn from_xyz(x: i32, y: i32, z: i16) -> Self {
        Self { x, y, z }
    }

    /// The cell.
    #[inline]
    pub const fn cell(self) -> IVec2 {
        IVec2::new(self.x, self.y)
    }

    /// The height.
    #[inline]
    pub const fn z(self) -> i16 {
        self.z
    }

    /// The point `height` above this one, such as the eyes of a mover who stands here.
    #[inline]
    #[must_use]
    pub const fn raised(self, height: i16) -> Self {
        Self {
            z: self.z.saturating_add(height),
            ..self
        }
    }
}
