//! Things that stand in a cell.

use super::flags::StaticFlags;
use super::height::TerrainZ;

/// A thing in a cell: a wall, a floor, a stair, a door, a tree. It fills the cell from its base
/// to its [`top`](Self::top).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Static {
    // The serde form follows these names and this order.
    id: u32,
    z: TerrainZ,
    height: u8,
    flags: StaticFlags,
    user: u32,
}

impl Static {
    /// A static with the caller's tile `id`, its base at `z`, and a user value of 0.
    pub const fn new(id: u32, z: TerrainZ, height: u8, flags: StaticFlags) -> Self {
        Self {
            id,
            z,
            height,
            flags,
            user: 0,
        }
    }

    /// The same static with a number of the caller's: a hue, an entity, the house it belongs to.
    #[must_use]
    pub const fn with_user(self, user: u32) -> Self {
        Self { user, ..self }
    }

    /// The tile id, which means nothing to this crate.
    #[inline]
    pub const fn id(&self) -> u32 {
        self.id
    }

    /// The height of its base.
    #[inline]
    pub const fn z(&self) -> TerrainZ {
        self.z
    }

    /// How tall it is, in Z.
    #[inline]
    pub const fn height(&self) -> u8 {
        self.height
    }

    /// What it is like.
    #[inline]
    pub const fn flags(&self) -> StaticFlags {
        self.flags
    }

    /// The caller's number.
    #[inline]
    pub const fn user(&self) -> u32 {
        self.user
    }

    /// Where it is stood on and where it stops blocking: its base plus its height, or plus half of
    /// that, rounded down, for a bridge. From -225 to 510.
    #[inline]
    pub const fn top(&self) -> i16 {
        let halved = self.flags.contains(StaticFlags::BRIDGE) as u8;
        self.z.get() + (self.height >> halved) as i16
    }

    /// Its base plus its full height, bridge or not.
    #[inline]
    pub(crate) const fn crest(&self) -> i16 {
        self.z.get() + self.height as i16
    }

    /// The same static on another base.
    pub(crate) const fn with_z(self, z: TerrainZ) -> Self {
        Self { z, ..self }
    }

    /// Whether it is in the way of a body.
    #[inline]
    pub(crate) const fn is_solid(&self) -> bool {
        self.flags
            .intersects(StaticFlags::SURFACE.union(StaticFlags::IMPASSABLE))
    }

    /// Every field, to hash.
    #[inline]
    pub(crate) fn to_bits(self) -> u128 {
        u128::from(self.id)
            | u128::from(self.user) << 32
            | u128::from(self.z.get().cast_unsigned()) << 64
            | u128::from(self.flags.bits()) << 80
            | u128::from(self.height) << 96
    }
}
