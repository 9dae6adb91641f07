//! The field as bytes, and through serde.

use alloc::vec::Vec;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::grid::{Layout, check_height, sample_count};
use super::height_field::HeightField;
use super::samples::HOLE;
use crate::check;
use crate::error::GroundError;

const MAGIC: [u8; 4] = *b"UFHF";
const VERSION: u16 = 1;

/// The stored form. The order of its fields is part of the format.
#[derive(Serialize, Deserialize)]
#[serde(rename = "HeightField", deny_unknown_fields)]
struct Wire {
    size: [u32; 2],
    spacing: [f32; 2],
    origin: [f32; 2],
    /// With 0 for a hole.
    heights: Vec<f32>,
    /// Runs of holes as first index and length, in order.
    holes: Vec<[u32; 2]>,
}

impl Wire {
    fn new(field: &HeightField) -> Self {
        let mut holes: Vec<[u32; 2]> = Vec::new();
        for (index, _) in (0..).zip(field.heights()).filter(|(_, y)| y.is_none()) {
            match holes.last_mut() {
                Some([first, length]) if *first + *length == index => *length += 1,
                _ => holes.push([index, 1]),
            }
        }
        let heights = field.heights().map(|y| y.unwrap_or(0.0)).collect();
        Self {
            size: field.size().into(),
            spacing: field.spacing().into(),
            origin: field.origin().into(),
            heights,
            holes,
        }
    }

    fn into_field(self) -> Result<HeightField, GroundError> {
        let layout = Layout::new(self.size.into(), self.spacing.into(), self.origin.into())?;
        let mut heights = self.heights;
        check::length(sample_count(layout.size)?, heights.len())?;
        layout
            .samples()
            .zip(&heights)
            .try_for_each(|(at, &y)| check_height(at, y))?;
        let mut end = 0;
        for [first, length] in self.holes {
            let run = heights
                .get_mut(first as usize..first.saturating_add(length) as usize)
                .filter(|_| first >= end);
            run.ok_or(damaged("its holes are out of order or outside it"))?
                .fill(HOLE);
            end = first + length;
        }
        Ok(HeightField::from_list(layout, &heights))
    }
}

impl HeightField {
    /// The field as bytes that every later release will load, on any machine.
    #[must_use]
    pub fn save(&self) -> Vec<u8> {
        let header = [&MAGIC[..], &VERSION.to_le_bytes()].concat();
        let mut bytes = postcard::to_extend(&Wire::new(self), header)
            .expect("a `Vec` takes any number of bytes");
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Loads what [`save`](Self::save) wrote.
    ///
    /// # Errors
    /// If the bytes are damaged, are something else, or come from a later release.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, GroundError> {
        let rest = bytes
            .strip_prefix(&MAGIC)
            .ok_or(damaged("it does not start with UFHF"))?;
        let parts = rest
            .split_first_chunk()
            .and_then(|(version, rest)| Some((version, rest.split_last_chunk()?)));
        let (&version, (payload, &checksum)) = parts.ok_or(damaged("it is cut short"))?;
        if crc32fast::hash(&bytes[..bytes.len() - 4]) != u32::from_le_bytes(checksum) {
            return Err(damaged("its checksum does not match"));
        }
        let version = u16::from_le_bytes(version);
        if version != VERSION {
            return Err(GroundError::UnknownVersion { version });
        }
        match postcard::take_from_bytes::<Wire>(payload) {
            Ok((wire, [])) => wire.into_field(),
            _ => Err(damaged("its contents do not fit its length")),
        }
    }
}

impl Serialize for HeightField {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Wire::new(self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for HeightField {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Wire::deserialize(deserializer)?
            .into_field()
            .map_err(de::Error::custom)
    }
}

fn damaged(reason: &'static str) -> GroundError {
    GroundError::Damaged { reason }
}
