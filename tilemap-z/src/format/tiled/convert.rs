//! From Tiled's layers to land.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::document::TiledMap;
use super::grid::TiledOrientation;
use super::layer::TiledLayer;
use super::{node, tileset};
use crate::cell::{Land, LandFlags};
use crate::format::error::{MapFileError, excerpt};
use crate::format::map_format::MapFormat;
use crate::map::TileMap;
use crate::store::{Cells, Patch};

/// Makes a [`TileMap`] from a [`TiledMap`]. It is read-only.
///
/// A cell's land id is the gid of its topmost tile. It is walkable unless one of its tiles blocks,
/// and void if it has none. Tiled has no standard way to say what blocks, so nothing does until you
/// say. Nor has it heights: add them with [`TileMap::read_elevation`].
///
/// ```
/// use underfoot_tilemap_z::{MapFormat, TiledFormat, TiledMap};
///
/// let tmx = r#"<map orientation="isometric" width="2" height="1">
///   <layer name="Ground"><data encoding="csv">1,1</data></layer>
///   <layer name="Walls"><data encoding="csv">0,7</data></layer>
/// </map>"#;
/// let tiled = TiledMap::from_bytes(tmx, |path| std::fs::read(path))?;
/// let mut map = TiledFormat::new().with_blocking_layer("Walls").read(&tiled)?;
/// map.read_elevation("0 0 12\n")?;
/// assert!(map.is_walkable([0, 0]) && !map.is_walkable([1, 0]));
/// # Ok::<(), underfoot_tilemap_z::MapFileError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TiledFormat {
    layers: Vec<String>,
    /// A name, and the value that blocks if it is a particular one.
    properties: Vec<(String, Option<String>)>,
    shapes: bool,
    walkable_empty: bool,
}

impl TiledFormat {
    /// A format in which nothing blocks.
    pub fn new() -> Self {
        Self::default()
    }

    /// Every tile blocks in the tile layers, or groups, of this name. A map without one is refused,
    /// so that a slip of the pen does not open every wall.
    #[must_use]
    pub fn with_blocking_layer(mut self, name: impl Into<String>) -> Self {
        self.layers.push(name.into());
        self
    }

    /// A tile blocks if it, its layer or a group round that has this custom property switched on:
    /// set to anything but `false`, 0, `no` or nothing.
    #[must_use]
    pub fn with_blocking_property(mut self, name: impl Into<String>) -> Self {
        self.properties.push((name.into(), None));
        self
    }

    /// Like [`Self::with_blocking_property`], for one value in any case, as in `walkable` = `false`.
    #[must_use]
    pub fn with_blocking_value(
        mut self,
        name: impl Into<String>,
        value: impl Into<String>,
    ) -> Self {
        self.properties.push((name.into(), Some(value.into())));
        self
    }

    /// A tile with any collision shape blocks its whole cell.
    #[must_use]
    pub fn with_blocking_shapes(self) -> Self {
        Self {
            shapes: true,
            ..self
        }
    }

    /// A cell without a tile is walkable land with id 0, for maps in which only obstacles are
    /// drawn. The corners that are added round a staggered map stay void.
    #[must_use]
    pub fn with_walkable_empty_cells(self) -> Self {
        Self {
            walkable_empty: true,
            ..self
        }
    }

    fn blocks<'a>(&self, property: impl Fn(&str) -> Option<&'a str>) -> bool {
        self.properties.iter().any(|(name, blocking)| {
            property(name).is_some_and(|value| {
                blocking.as_ref().map_or_else(
                    || node::is_on(value),
                    |blocking| blocking.eq_ignore_ascii_case(value),
                )
            })
        })
    }

    fn empty_cells(&self, tiled: &TiledMap) -> Cells {
        let open = Land::default();
        if self.walkable_empty && tiled.orientation() != TiledOrientation::Staggered {
            return Cells::filled(tiled.grid.layout, open);
        }
        let mut cells = Cells::filled(tiled.grid.layout, open.with_flags(LandFlags::VOID));
        if self.walkable_empty {
            let stored = tiled.layers().iter().flat_map(TiledLayer::stored);
            stored
                .filter_map(|(at, _)| tiled.to_cell(at))
                .for_each(|cell| cells.write(cell, Patch::land(open)));
        }
        cells
    }
}

impl MapFormat for TiledFormat {
    type Parts = TiledMap;
    type Error = MapFileError;

    fn read(&self, tiled: &TiledMap) -> Result<TileMap, MapFileError> {
        let is_missing = |name: &&String| !tiled.layers().iter().any(|layer| layer.is_within(name));
        if let Some(name) = self.layers.iter().find(is_missing) {
            let names: Vec<_> = tiled.layers().iter().map(TiledLayer::name).collect();
            let reason = format!(
                "no tile layer is named `{name}`; the map has: {}",
                excerpt(&names.join(", "))
            );
            return Err(MapFileError::Tiled { reason });
        }
        let tile_blocks = |gid| {
            tileset::facts(tiled.tilesets(), gid).is_some_and(|facts| {
                self.shapes && facts.has_shapes
                    || self.blocks(|name| facts.properties.get(name).map(String::as_str))
            })
        };

        let mut cells = self.empty_cells(tiled);
        for layer in tiled.layers() {
            let layer_blocks = self.layers.iter().any(|name| layer.is_within(name))
                || self.blocks(|name| layer.property(name));
            for (cell, tile) in layer
                .tiles()
                .filter_map(|(at, tile)| Some((tiled.to_cell(at)?, tile)))
            {
                let blocked = layer_blocks
                    || cells.word(cell).flags() == LandFlags::NONE
                    || tile_blocks(tile.gid());
                let flags = if blocked {
                    LandFlags::NONE
                } else {
                    LandFlags::WALKABLE
                };
                cells.write(cell, Patch::land(Land::new(tile.gid(), flags)?));
            }
        }
        cells.share_pages();
        Ok(TileMap::from_cells(cells))
    }

    fn write(&self, _: &TileMap) -> Result<TiledMap, MapFileError> {
        Err(MapFileError::ReadOnly)
    }
}
