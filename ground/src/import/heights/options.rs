//! What a height file cannot tell by itself.

use glam::{UVec2, Vec2};

use super::map::placement::MapUnit;
use crate::check;

/// How the colours of a PNG or a TIFF stand for heights.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HeightEncoding {
    /// The grey or red value as it is: 0..=255, or 0..=65,535 at 16 bits.
    Grey,
    /// `red * 256 + green + blue / 256 - 32768` metres.
    Terrarium,
    /// Mapbox terrain-RGB: `(red * 65536 + green * 256 + blue) / 10 - 10000` metres.
    Mapbox,
}

/// The order of the bytes of a RAW sample.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ByteOrder {
    /// Low byte first, which terrain tools call "Windows" or "PC".
    #[default]
    Little,
    /// High byte first, which they call "Mac".
    Big,
}

/// What a height file cannot tell by itself. A format ignores the options that it has no use for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HeightFileOptions {
    encoding: Option<HeightEncoding>,
    size: Option<UVec2>,
    byte_order: ByteOrder,
    map_unit: Option<MapUnit>,
    /// The bits of floats, so that the options can be `Eq`.
    spacing: Option<[u32; 2]>,
    metres_per_value: Option<u64>,
}

impl HeightFileOptions {
    /// Sets a picture's encoding. Without one, only a grey picture loads. Of a TIFF with several
    /// bands, [`Grey`](HeightEncoding::Grey) takes the first.
    #[must_use]
    pub fn with_encoding(self, encoding: HeightEncoding) -> Self {
        Self {
            encoding: Some(encoding),
            ..self
        }
    }

    /// Sets the `[columns, rows]` of a RAW file that is not square or has 8 or 32 bits a sample, or of an
    /// `.hgt` that is no whole tile.
    #[must_use]
    pub fn with_size(self, size: impl Into<UVec2>) -> Self {
        Self {
            size: Some(size.into()),
            ..self
        }
    }

    /// Sets a RAW file's byte order.
    #[must_use]
    pub fn with_byte_order(self, byte_order: ByteOrder) -> Self {
        Self { byte_order, ..self }
    }

    /// Sets the unit of map coordinates, in place of what the file says or suggests.
    #[must_use]
    pub fn with_map_unit(self, unit: MapUnit) -> Self {
        Self {
            map_unit: Some(unit),
            ..self
        }
    }

    /// Sets the metres between columns and between rows, in place of the file's: 10⁻⁶ to 10⁹.
    #[must_use]
    pub fn with_spacing(self, spacing: impl Into<Vec2>) -> Self {
        Self {
            spacing: Some(spacing.into().to_array().map(f32::to_bits)),
            ..self
        }
    }

    /// Sets the metres in one unit of height, in place of the file's: 10⁻⁶ to 10⁹.
    #[must_use]
    pub fn with_metres_per_value(self, metres: f64) -> Self {
        Self {
            metres_per_value: Some(metres.to_bits()),
            ..self
        }
    }

    /// A picture's encoding, if it was set.
    pub fn encoding(&self) -> Option<HeightEncoding> {
        self.encoding
    }

    /// A headerless file's `[columns, rows]`, if they were set.
    pub fn size(&self) -> Option<UVec2> {
        self.size
    }

    /// A RAW file's byte order.
    pub fn byte_order(&self) -> ByteOrder {
        self.byte_order
    }

    /// The unit of map coordinates, if it was set.
    pub fn map_unit(&self) -> Option<MapUnit> {
        self.map_unit
    }

    /// The metres between columns and between rows, if they were set.
    pub fn spacing(&self) -> Option<Vec2> {
        self.spacing.map(|bits| bits.map(f32::from_bits).into())
    }

    /// The metres in one unit of height, if they were set.
    pub fn metres_per_value(&self) -> Option<f64> {
        self.metres_per_value.map(f64::from_bits)
    }

    pub(super) fn check(&self) -> check::Checked {
        check::lengths("the spacing", self.spacing().unwrap_or(Vec2::ONE).as_ref())?;
        check::lengths(
            "metres_per_value",
            &[self.metres_per_value().unwrap_or(1.0) as f32],
        )
    }
}
