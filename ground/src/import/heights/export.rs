//! Writes 16-bit PNG and RAW files.

use alloc::vec::Vec;

use png::{BitDepth, ColorType, Encoder, EncodingError};

use super::error::{HeightFileError, unusable};
use crate::check;
use crate::error::GroundError;
use crate::field::HeightField;

impl HeightField {
    /// A 16-bit grey PNG in which the height `min` is 0 and `max` is 65,535. Heights beyond them
    /// are clamped, and holes are transparent.
    ///
    /// # Errors
    /// Unless `min < max`, both within ±10⁹.
    pub fn to_png16(&self, min: f32, max: f32) -> Result<Vec<u8>, HeightFileError> {
        let has_holes = self.hole_count() > 0;
        let mut data = Vec::new();
        for level in self.levels(min, max)? {
            data.extend(level.unwrap_or(0).to_be_bytes());
            if has_holes {
                data.extend([if level.is_some() { 0xFF } else { 0 }; 2]);
            }
        }
        let mut bytes = Vec::new();
        let mut encoder = Encoder::new(&mut bytes, self.size().x, self.size().y);
        encoder.set_color(if has_holes {
            ColorType::GrayscaleAlpha
        } else {
            ColorType::Grayscale
        });
        encoder.set_depth(BitDepth::Sixteen);
        let written: Result<(), EncodingError> = encoder.write_header().and_then(|mut writer| {
            writer.write_image_data(&data)?;
            writer.finish()
        });
        written.map_err(|error| unusable("PNG", error))?;
        Ok(bytes)
    }

    /// Little-endian 16-bit RAW, scaled as by [`to_png16`](Self::to_png16).
    ///
    /// # Errors
    /// Unless `min < max`, both within ±10⁹; or if there is a hole, which RAW cannot hold.
    pub fn to_raw16(&self, min: f32, max: f32) -> Result<Vec<u8>, HeightFileError> {
        let pairs: Option<Vec<[u8; 2]>> = self
            .levels(min, max)?
            .map(|level| level.map(u16::to_le_bytes))
            .collect();
        pairs
            .map(Vec::into_flattened)
            .ok_or_else(|| unusable("RAW", "it cannot hold holes; fill them or write a PNG"))
    }

    fn levels(&self, min: f32, max: f32) -> Result<impl Iterator<Item = Option<u16>>, GroundError> {
        check::corners(&[min], &[max])?;
        check::value("max", max, max > min, "above min")?;
        let (low, span) = (f64::from(min), f64::from(max) - f64::from(min));
        Ok(self
            .heights()
            .map(move |y| y.map(|y| ((f64::from(y) - low) / span * 65535.0 + 0.5) as u16)))
    }
}
