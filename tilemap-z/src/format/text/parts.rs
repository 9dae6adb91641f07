//! The three parts together.

use alloc::vec::Vec;

use super::{elevation, ground, statics};
use crate::format::error::MapFileError;
use crate::format::map_format::MapFormat;
use crate::map::TileMap;

/// The format that a person can edit and a diff can show. Round trips are exact.
///
/// ```
/// use underfoot_tilemap_z::{MapFormat, TextFormat, TextParts};
///
/// let ground = "size 3 2\ntile . 0 walkable\ntile ~ 7 wet\ngrid\n..~\n..~\n";
/// let statics = "# x y z id height flags user\n1 0 0 40 20 impassable+door 0\n";
/// let map = TextFormat.read(&TextParts::new(ground, statics).with_elevation("2 0 -5\n"))?;
/// assert_eq!(map.ground_z_at([2, 0]).get(), -5);
/// assert_eq!(TextFormat.write(&map)?.elevation, b"2 0 -5\n");
/// # Ok::<(), underfoot_tilemap_z::MapFileError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TextFormat;

/// The contents of the text format's files.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TextParts {
    /// The grid of land tiles with its legend (`.ground`).
    pub ground: Vec<u8>,
    /// One static a line (`.statics`); empty if there are none.
    pub statics: Vec<u8>,
    /// The elevation sidecar (`.zmap`); empty for a flat map.
    pub elevation: Vec<u8>,
}

impl TextParts {
    /// A map in two parts, which has every cell at height 0.
    pub fn new(ground: impl Into<Vec<u8>>, statics: impl Into<Vec<u8>>) -> Self {
        Self {
            ground: ground.into(),
            statics: statics.into(),
            elevation: Vec::new(),
        }
    }

    /// Adds the third part.
    #[must_use]
    pub fn with_elevation(self, elevation: impl Into<Vec<u8>>) -> Self {
        Self {
            elevation: elevation.into(),
            ..self
        }
    }
}

impl MapFormat for TextFormat {
    type Parts = TextParts;
    type Error = MapFileError;

    fn read(&self, parts: &TextParts) -> Result<TileMap, MapFileError> {
        let mut cells = ground::read(&parts.ground)?;
        cells
            .statics
            .extend(statics::read(&parts.statics, cells.layout())?);
        elevation::read_into(&parts.elevation, &mut cells)?;
        Ok(TileMap::from_cells(cells))
    }

    fn write(&self, map: &TileMap) -> Result<TextParts, MapFileError> {
        Ok(
            TextParts::new(ground::write(map.cells()), statics::write(map))
                .with_elevation(map.write_elevation()),
        )
    }
}
