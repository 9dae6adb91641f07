//! The magic, version and checksum round a save or a delta, and the records between them.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize, Serializer};

use super::error::MapFileError;

pub(super) struct Envelope {
    pub magic: [u8; 4],
    pub version: u16,
    /// The error for bytes that start otherwise.
    pub other_magic: MapFileError,
}

impl Envelope {
    pub fn begin(self) -> Vec<u8> {
        [self.magic.as_slice(), &self.version.to_le_bytes()].concat()
    }

    pub fn seal(mut bytes: Vec<u8>) -> Vec<u8> {
        let checksum = crc32fast::hash(&bytes);
        bytes.extend(checksum.to_le_bytes());
        bytes
    }

    /// What lies between the version and the checksum.
    pub fn open(self, bytes: &[u8]) -> Result<&[u8], MapFileError> {
        let cut_short = || damaged("it is cut short");
        let rest = bytes.strip_prefix(&self.magic).ok_or(self.other_magic)?;
        let (version, rest) = rest.split_first_chunk().ok_or_else(cut_short)?;
        let version = u16::from_le_bytes(*version);
        if version != self.version {
            return Err(MapFileError::UnknownVersion { version });
        }
        let (payload, checksum) = rest.split_last_chunk().ok_or_else(cut_short)?;
        if crc32fast::hash(&bytes[..bytes.len() - checksum.len()]) != u32::from_le_bytes(*checksum)
        {
            return Err(damaged("its checksum does not match"));
        }
        Ok(payload)
    }
}

pub(super) fn put(bytes: &mut Vec<u8>, value: &impl Serialize) {
    *bytes =
        postcard::to_extend(value, core::mem::take(bytes)).expect("a Vec takes any wire struct");
}

pub(super) fn take<'a, T: Deserialize<'a>>(bytes: &mut &'a [u8]) -> Result<T, MapFileError> {
    let (value, rest) = postcard::take_from_bytes(bytes)
        .map_err(|_| damaged("a record is malformed or out of range"))?;
    *bytes = rest;
    Ok(value)
}

pub(super) fn as_bytes<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes)
}

pub(super) fn damaged(reason: &'static str) -> MapFileError {
    MapFileError::Damaged { reason }
}
