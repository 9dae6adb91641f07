//! All that walking needs to know about a cell's land, in 16 bits.

use crate::cell::{Land, LandFlags, TerrainZ};

/// Bits 0 to 2 are the land flags, 3 to 6 the top of the land id, and 7 to 15 the signed height.
///
/// Zero, which is what lies outside the map, is impassable land at height 0. The binary format and
/// the fingerprint are defined on these bits.
#[derive(Clone, Copy)]
pub(crate) struct Word(pub u16);

impl Word {
    const ID_SHIFT: u32 = 3;
    const Z_SHIFT: u32 = 7;
    pub const Z_MASK: u16 = u16::MAX << Self::Z_SHIFT;

    pub fn from_z(z: TerrainZ) -> Self {
        Self((z.get() << Self::Z_SHIFT).cast_unsigned())
    }

    /// The word at height 0, and the low 16 bits of the id.
    #[inline]
    pub fn from_land(land: Land) -> (Self, u16) {
        let id_top = (land.id() >> 16) as u16;
        (
            Self(land.flags().bits() | id_top << Self::ID_SHIFT),
            land.id() as u16,
        )
    }

    #[inline]
    pub fn z(self) -> TerrainZ {
        TerrainZ::from_stored(self.0.cast_signed() >> Self::Z_SHIFT)
    }

    #[inline]
    pub fn flags(self) -> LandFlags {
        LandFlags::from_low_bits(self.0)
    }

    #[inline]
    pub fn land(self, id_bottom: u16) -> Land {
        let id_top = (self.0 & !Self::Z_MASK) >> Self::ID_SHIFT;
        Land::from_stored(u32::from(id_top) << 16 | u32::from(id_bottom), self.flags())
    }
}
