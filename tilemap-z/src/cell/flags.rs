//! The flags of land and of statics.
//!
//! Not `bitflags`, whose traits and iterators would become part of this crate's API.

use alloc::format;
use alloc::string::String;
use core::{fmt, ops};

macro_rules! flags {
    ($(#[$doc:meta])* $set:ident { $($(#[$flag_doc:meta])* $flag:ident = $bit:literal, $name:literal;)* }) => {
        $(#[$doc])*
        ///
        /// Join flags with `|`. They print as in the text format: names joined by `+`, or `none`.
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $set(u16);

        impl $set {
            /// No flag.
            pub const NONE: Self = Self(0);
            $($(#[$flag_doc])* pub const $flag: Self = Self(1 << $bit);)*
            /// Every flag's bit.
            pub(crate) const MASK: u16 = $(1 << $bit)|*;
            const NAMES: &[(&str, Self)] = &[$(($name, Self::$flag)),*];

            /// Whether every flag of `other` is set.
            #[inline]
            pub const fn contains(self, other: Self) -> bool {
                self.0 & other.0 == other.0
            }

            /// Whether any flag of `other` is set.
            #[inline]
            pub const fn intersects(self, other: Self) -> bool {
                self.0 & other.0 != 0
            }

            /// The flags of both; `|` for constants.
            #[inline]
            #[must_use]
            pub const fn union(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }

            /// These flags without those of `other`.
            #[inline]
            #[must_use]
            pub const fn without(self, other: Self) -> Self {
                Self(self.0 & !other.0)
            }

            #[inline]
            pub(crate) const fn bits(self) -> u16 {
                self.0
            }

            /// Reads the printed form, in any case.
            pub(crate) fn parse(text: &str) -> Result<Self, String> {
                if text.eq_ignore_ascii_case("none") {
                    return Ok(Self::NONE);
                }
                text.split(['+', '|']).map(str::trim).try_fold(Self::NONE, |set, word| {
                    match Self::NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)) {
                        Some(&(_, flag)) => Ok(set | flag),
                        None => Err(format!("flags must be none, or any of {}", Self(Self::MASK))),
                    }
                })
            }
        }

        impl ops::BitOr for $set {
            type Output = Self;

            #[inline]
            fn bitor(self, other: Self) -> Self {
                self.union(other)
            }
        }

        impl ops::BitOrAssign for $set {
            fn bitor_assign(&mut self, other: Self) {
                *self = *self | other;
            }
        }

        impl fmt::Display for $set {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let mut set = Self::NAMES.iter().filter(|(_, flag)| self.contains(*flag));
                f.write_str(set.next().map_or("none", |(name, _)| name))?;
                set.try_for_each(|(name, _)| write!(f, "+{name}"))
            }
        }

        impl fmt::Debug for $set {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }

        #[cfg(feature = "serde")]
        impl serde::Serialize for $set {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_u16(self.0)
            }
        }

        #[cfg(feature = "serde")]
        impl<'de> serde::Deserialize<'de> for $set {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let bits = u16::deserialize(deserializer)?;
                crate::error::check_range("flags", bits, 0, Self::MASK).map_err(serde::de::Error::custom)?;
                Ok(Self(bits))
            }
        }
    };
}

flags! {
    /// What a cell's land is like.
    LandFlags {
        /// Can be walked on. Land without it is impassable.
        WALKABLE = 0, "walkable";
        /// Water. A swimmer can enter it even if it is not walkable.
        WET = 1, "wet";
        /// A hole in the land: no floor and no obstacle to sight, whatever the other flags say.
        VOID = 2, "void";
    }
}

flags! {
    /// What a static is like. One that is neither a surface nor impassable stops no one.
    StaticFlags {
        /// Can be stood on, unless it is also impassable (a table).
        SURFACE = 0, "surface";
        /// An obstacle.
        IMPASSABLE = 1, "impassable";
        /// A stair or ramp: stood on at half its height and entered at its base.
        BRIDGE = 2, "bridge";
        /// Water, which carries a swimmer.
        WET = 3, "wet";
        /// Blocks sight, as Ultima Online's Window and NoShoot do. Impassable alone does not.
        BLOCKS_SIGHT = 4, "blocks_sight";
        /// A door, which [`IgnoreDoors`](crate::IgnoreDoors) lets a mover through.
        DOOR = 5, "door";
        /// Drawn behind other things at its height, like a carpet.
        BACKGROUND = 6, "background";
        /// A piece of a house or boat, drawn before other statics of equal depth.
        STRUCTURE = 7, "structure";
        /// With [`Self::STRUCTURE`], a part that moves, which is drawn a little nearer.
        MOVABLE = 8, "movable";
    }
}

impl LandFlags {
    /// The flags among the low bits of `bits`.
    #[inline]
    pub(crate) const fn from_low_bits(bits: u16) -> Self {
        Self(bits & Self::MASK)
    }

    /// Walkable and not void.
    #[inline]
    pub(crate) const fn is_walkable(self) -> bool {
        self.0 & Self::WALKABLE.union(Self::VOID).0 == Self::WALKABLE.0
    }
}
