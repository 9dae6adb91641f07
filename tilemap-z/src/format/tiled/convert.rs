//! From Tiled's layers to land.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::blocked::Blocked;
use super::document::TiledMap;
use super::figure::TiledShape;
use super::grid::TiledOrientation;
use super::label::Label;
use super::layer::TiledLayer;
use super::{node, tileset};
use crate::cell::{Land, LandFlags};
use crate::format::error::{MapFileError, excerpt};
use crate::format::map_format::MapFormat;
use crate::map::TileMap;
use crate::store::{Cells, Patch};

/// Makes a [`TileMap`] from a [`TiledMap`]. It is read-only.
///
/// A cell's land id is the gid of its topmost tile. It is walkable unless one of its tiles, or an
/// object that [covers](crate::TiledObject::cells) it, blocks, and void if it has no tile.
/// Tiled has no standard way to say what blocks, so nothing does until you say. Nor has it heights:
/// add them with [`TileMap::read_elevation`].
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
    classes: Vec<String>,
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

    /// Every tile and object blocks in the layers, or groups, of this name. A map without one is
    /// refused, so that a slip of the pen does not open every wall.
    #[must_use]
    pub fn with_blocking_layer(mut self, name: impl Into<String>) -> Self {
        self.layers.push(name.into());
        self
    }

    /// Tiles and objects of this class block, and so does all in layers and groups of it.
    #[must_use]
    pub fn with_blocking_class(mut self, class: impl Into<String>) -> Self {
        self.classes
            .extend(Some(class.into()).filter(|class| !class.is_empty()));
        self
    }

    /// A tile blocks if it, its layer or a group round that has this custom property switched on:
    /// set to anything but `false`, 0, `no` or nothing. An object blocks likewise, but its
    /// [own value](crate::TiledObject::property) overrides its layer's. A member of a property of a
    /// class type is `property.member`.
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

    /// A tile with any collision shape blocks its whole cell. Placed as an object, it blocks the cells
    /// that its shapes cover, or among diamonds those that it stands on.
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

    /// Whether a layer, or a group round it, blocks by its name or class.
    fn names(&self, layer: &Label) -> bool {
        layer
            .with_groups()
            .any(|it| self.layers.contains(&it.name) || self.classes.contains(&it.properties.class))
    }

    fn blocked_by_objects(&self, tiled: &TiledMap) -> Result<Blocked, MapFileError> {
        let mut blocked = Blocked::new(tiled.grid.layout);
        let looks_at_objects =
            self.shapes || !self.classes.is_empty() || !self.properties.is_empty();
        for layer in tiled.object_layers() {
            let layer_blocks = self.names(&layer.label);
            if !(layer_blocks || looks_at_objects) {
                continue;
            }
            for object in layer
                .objects()?
                .iter()
                .filter(|it| it.shape() != TiledShape::Text)
            {
                let fault = |reason: &str| MapFileError::Tiled {
                    reason: layer
                        .label
                        .blame(&format!("object {}: {reason}", object.id())),
                };
                let blocks_whole = layer_blocks
                    || self.classes.iter().any(|class| class == object.class())
                    || self.blocks(|name| object.property(name).or_else(|| layer.property(name)));
                let shaped = object
                    .image
                    .as_ref()
                    .filter(|(tile, _)| self.shapes && tile.has_shapes);
                if !blocks_whole && shaped.is_none() {
                    continue;
                }
                if tiled.tile_size().min_element() == 0 {
                    return Err(fault(
                        "it cannot be placed, since the map gives no tile size",
                    ));
                }
                if let (false, Some((tile, Some(to_cells)))) = (blocks_whole, shaped) {
                    for (figure, to_image) in
                        tile.shapes.as_ref().map_err(|reason| fault(reason))?
                    {
                        blocked.add(&figure.outline(*to_cells * *to_image));
                    }
                } else {
                    blocked.add(&object.ground_outline());
                }
            }
        }
        Ok(blocked)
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
        let labels = || tiled.labels().flat_map(Label::with_groups);
        if let Some(name) = self
            .layers
            .iter()
            .find(|&name| !labels().any(|it| it.name == *name))
        {
            let names: Vec<_> = tiled.labels().map(|label| label.name.as_str()).collect();
            let reason = format!(
                "no layer is named `{name}`; the map has: {}",
                excerpt(&names.join(", "))
            );
            return Err(MapFileError::Tiled { reason });
        }
        let tile_blocks = |gid| {
            let facts =
                tileset::find(tiled.tilesets(), gid).and_then(|(tiles, id)| tiles.facts.get(&id));
            facts.is_some_and(|facts| {
                self.shapes && facts.has_shapes
                    || self.classes.contains(&facts.properties.class)
                    || self.blocks(|name| facts.properties.get(name))
            })
        };

        let mut cells = self.empty_cells(tiled);
        for layer in tiled.layers() {
            let layer_blocks = self.names(&layer.label) || self.blocks(|name| layer.property(name));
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
        self.blocked_by_objects(tiled)?.apply(&mut cells);
        cells.share_pages();
        Ok(TileMap::from_cells(cells))
    }

    fn write(&self, _: &TileMap) -> Result<TiledMap, MapFileError> {
        Err(MapFileError::ReadOnly)
    }
}
