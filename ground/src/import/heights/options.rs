//! What a height file cannot tell by itself.

use glam::UVec2;

use super::placement::MapUnit;

/// How the colours of a PNG stand for heights.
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

/// The order of the two bytes of a RAW sample.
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
}

impl HeightFileOptions {
    /// Sets a PNG's encoding. Without one, only a grey picture loads.
    #[must_use]
    pub fn with_encoding(self, encoding: HeightEncoding) -> Self {
        Self {
            encoding: Some(encoding),
            ..self
        }
    }

    /// Sets the `[columns, rows]` of a RAW file that is not square or has 8 bits a sample, or of an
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

    /// A PNG's encoding, if it was set.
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
}
