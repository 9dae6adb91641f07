//! The envelope of saved bytes, and the serde forms that go through the same checks.
//!
//! Bytes are a magic of four letters, a version (`u16`), a wire struct in postcard, and a CRC-32 of
//! all before it. Numbers outside the wire struct are little-endian. The fields of a wire struct
//! never change: a new version adds one at the end, by way of [`Extended`].

use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{DeserializeOwned, DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::error::NavError;

/// A value that is stored as a plain struct and checked on its way back.
pub(crate) trait Stored: Sized {
    type Wire: Serialize + DeserializeOwned;
    /// The version that is written. All earlier ones are read.
    const VERSION: u16 = 1;

    fn to_wire(&self) -> Self::Wire;
    fn from_wire(wire: Self::Wire) -> Result<Self, NavError>;
}

/// A wire struct whose last field, `more`, is not in version 1 and is written only if it is `Some`.
///
/// Version 1's serde forms carry no version, and formats such as postcard no field names. So a value
/// that version 1 never wrote, in one of its fields, says that `more` follows.
pub(crate) trait Grown {
    const NAME: &str;
    const FIELDS: &[&str];
    type More;

    /// The last field, if the others say that it follows.
    fn more(&mut self) -> Option<&mut Option<Self::More>>;
}

/// Reads a [`Grown`] struct with or without its last field.
#[derive(Serialize)]
#[serde(transparent)]
pub(crate) struct Extended<W>(pub W);

impl<'de, W: Grown<More: Deserialize<'de>> + Deserialize<'de>> Deserialize<'de> for Extended<W> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut wire: W =
            deserializer.deserialize_struct(W::NAME, W::FIELDS, Fields(PhantomData))?;
        match wire.more() {
            Some(None) => Err(D::Error::missing_field("more")),
            _ => Ok(Self(wire)),
        }
    }
}

struct Fields<W>(PhantomData<W>);

impl<'de, W: Grown<More: Deserialize<'de>> + Deserialize<'de>> Visitor<'de> for Fields<W> {
    type Value = W;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(W::NAME)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<W, A::Error> {
        W::deserialize(MapAccessDeserializer::new(map))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<W, A::Error> {
        let first = First {
            fields: &mut fields,
            left: W::FIELDS.len() - 1,
        };
        let mut wire = W::deserialize(SeqAccessDeserializer::new(first))?;
        if let Some(more) = wire.more() {
            *more = fields.next_element()?.flatten();
        }
        Ok(wire)
    }
}

/// The fields that version 1 has.
struct First<A> {
    fields: A,
    left: usize,
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for First<A> {
    type Error = A::Error;

    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, A::Error> {
        let Some(left) = self.left.checked_sub(1) else {
            return Ok(None);
        };
        self.left = left;
        self.fields.next_element_seed(seed)
    }
}

pub(crate) fn ensure(holds: bool, reason: &'static str) -> Result<(), NavError> {
    if holds {
        Ok(())
    } else {
        Err(NavError::Damaged { reason })
    }
}

pub(crate) fn to_bytes<T: Stored>(magic: &[u8; 4], value: &T) -> Vec<u8> {
    let header = [&magic[..], &T::VERSION.to_le_bytes()].concat();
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
        version if (1..=T::VERSION).contains(&version) => {
            match postcard::take_from_bytes(payload) {
                Ok((wire, [])) => T::from_wire(wire),
                _ => Err(NavError::Damaged {
                    reason: "its contents are malformed",
                }),
            }
        }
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
            pub fn from_bytes(bytes: &[u8]) -> Result<Self, $crate::error::NavError> {
                $crate::save::from_bytes($magic, bytes)
            }
        }
    };
}
pub(crate) use stored;
