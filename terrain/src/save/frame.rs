//! The magic, version and checksum round a payload.

use alloc::vec::Vec;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::error::TerrainLoadError;

pub(crate) const VERSION: u16 = 2;

/// One kind of bytes.
pub(crate) struct Frame {
    magic: [u8; 4],
    name: &'static str,
}

pub(crate) const SAVE: Frame = Frame {
    magic: *b"UFTR",
    name: "save",
};
pub(crate) const DELTA: Frame = Frame {
    magic: *b"UFTD",
    name: "delta",
};

impl Frame {
    pub fn write(&self, payload: &impl Serialize) -> Vec<u8> {
        let head = [&self.magic[..], &VERSION.to_le_bytes()].concat();
        let mut bytes = postcard::to_extend(payload, head)
            .expect("a Vec has room, and every list has a length");
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    pub fn read<T: DeserializeOwned>(&self, bytes: &[u8]) -> Result<T, TerrainLoadError> {
        if !bytes.starts_with(&self.magic) {
            return Err(TerrainLoadError::WrongMagic {
                expected: self.name,
            });
        }
        let (body, checksum) = bytes.split_last_chunk().ok_or(TerrainLoadError::Checksum)?;
        let (&[.., low, high], payload) = body
            .split_first_chunk::<6>()
            .ok_or(TerrainLoadError::Checksum)?;
        if crc32fast::hash(body).to_le_bytes() != *checksum {
            return Err(TerrainLoadError::Checksum);
        }
        check_version(u16::from_le_bytes([low, high]))?;
        match postcard::take_from_bytes(payload) {
            Ok((value, [])) => Ok(value),
            _ => Err(TerrainLoadError::Malformed { part: "encoding" }),
        }
    }
}

pub(crate) fn check_version(version: u16) -> Result<(), TerrainLoadError> {
    if (1..=VERSION).contains(&version) {
        Ok(())
    } else {
        Err(TerrainLoadError::UnknownVersion { version })
    }
}
