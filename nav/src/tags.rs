//! Kinds of ground or edge that a query can avoid.

use core::ops::BitOr;

/// A set of up to 32 tags whose meaning is the game's: water, ladder, enemy ground.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Tags(u32);

impl Tags {
    /// The empty set.
    pub const NONE: Self = Self(0);

    /// One tag for each bit that is set.
    #[inline]
    pub const fn new(bits: u32) -> Self {
        Self(bits)
    }

    /// The tags as bits.
    #[inline]
    pub const fn bits(self) -> u32 {
        self.0
    }

    /// Whether the two sets share a tag.
    #[inline]
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl From<u32> for Tags {
    fn from(bits: u32) -> Self {
        Self(bits)
    }
}

impl BitOr for Tags {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
