//! The envelope of saved bytes, and the serde forms that go through the same checks.
//!
//! Bytes are a magic of four letters, a version (`u16`), a wire struct in postcard, and a CRC-32 of
//! all before it. Numbers outside the wire struct are little-endian. A wire struct must never change:
//! a new version gets a new one.

use alloc::vec::Vec;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::NavError;

const VERSION: u16 = 1;

/// A value that is stored as a plain struct and checked on its way back.
pub(crate) trait Stored: Sized {
    type Wire: Serialize + DeserializeOwned;

    fn to_wire(&self) -> Self::Wire;
    fn from_wire(wire: Self::Wire) -> Result<Self, NavError>;
}

pub(crate) fn ensure(holds: bool, reason: &'static str) -> Result<(), NavError> {
    if holds {
        Ok(())
    } else {
        Err(NavError::Damaged { reason })
    }
}

pub(crate) fn to_bytes<T: Stored>(magic: &[u8; 4], value: &T) -> Vec<u8> {
    let header = [&magic[..], &VERSION.to_le_bytes()].concat();
    let mut bytes = postcard::to_extend(&value.to_wire(), header)
        .expect("wire structs hold only what postcard can write");
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

pub(crate) fn from_bytes<T: Stored>(magic: &[u8; 4], bytes: &[u8]) -> Result<T, NavError> {
    ensure(
        bytes.starts_with(magic) || magic.starts_with(bytes),
        "it is not a save of this type",
    )?;
    let Some((checked @ [_, _, _, _, low, high, payload @ ..], checksum)) =
        bytes.split_last_chunk()
    else {
        return Err(NavError::Damaged {
            reason: "it is cut short",
        });
    };
    ensure(
        crc32fast::hash(checked) == u32::from_le_bytes(*checksum),
        "its checksum is wrong: it is damaged or cut short",
    )?;
    match u16::from_le_bytes([*low, *high]) {
        VERSION => match postcard::take_from_bytes(payload) {
            Ok((wire, [])) => T::from_wire(wire),
            _ => Err(NavError::Damaged {
                reason: "its contents are malformed",
            }),
        },
        version => Err(NavError::UnknownVersion { version }),
    }
}

/// Gives a [`Stored`] type its serde impls and, with a magic, `save` and `from_bytes`.
macro_rules! stored {
    ($type:ty) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                $crate::save::Stored::to_wire(self).serialize(serializer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let wire = serde::Deserialize::deserialize(deserializer)?;
                $crate::save::Stored::from_wire(wire).map_err(serde::de::Error::custom)
            }
        }
    };
    ($type:ty, $magic:literal) => {
        $crate::save::stored!($type);

        impl $type {
            /// Its state as compact bytes, which are the same on every platform.
            #[must_use]
            pub fn save(&self) -> alloc::vec::Vec<u8> {
                $crate::save::to_bytes($magic, self)
            }

            /// Reads what [`Self::save`] wrote.
            ///
            /// # Errors
            /// If the bytes are damaged, cut short, of another type or from a later release.
            pub fn from_bytes(bytes: &[u8]) -> Result<Self, $crate::NavError> {
                $crate::save::from_bytes($magic, bytes)
            }
        }
    };
}
pub(crate) use stored;
