//! A Tiled map as its file has it.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use std::io;

use glam::{IVec2, UVec2};
use serde_json::Value;

use super::grid::{Area, Axes, Grid, TiledOrientation};
use super::label::Label;
use super::layer::{PackedLayer, TiledLayer};
use super::node;
use super::object::TiledObjectLayer;
use super::object_reader::ObjectReader;
use super::properties::{Classes, Properties};
use super::screen::Screen;
use super::tileset::{self, Fetch, TiledTileset};
use crate::format::error::MapFileError;

/// The layers and tilesets of a Tiled map. [`TiledFormat`](crate::TiledFormat) makes a
/// [`TileMap`](crate::TileMap) of it, and a renderer can draw from it.
#[derive(Clone)]
pub struct TiledMap {
    pub(super) grid: Grid,
    declared_size: UVec2,
    tile_size: UVec2,
    infinite: bool,
    layers: Vec<TiledLayer>,
    object_layers: Vec<TiledObjectLayer>,
    tilesets: Vec<TiledTileset>,
}

impl TiledMap {
    /// Reads a `.tmx`, `.tmj` or `.json` file, in any encoding and compression that Tiled writes.
    ///
    /// `fetch` is given the path of each external tileset and template, relative to the map's file,
    /// and returns that file's bytes. If the map is not your own, check the path. Images are not read.
    ///
    /// # Errors
    /// If the map is hexagonal or malformed, a tileset cannot be fetched, a layer has the wrong
    /// number of cells, or the map is over 32,768 cells on a side or 1 GiB of tiles. A fault in an
    /// object or its template is kept until its layer's [objects](TiledObjectLayer::objects) are needed.
    pub fn from_bytes(
        bytes: impl AsRef<[u8]>,
        mut fetch: impl FnMut(&str) -> io::Result<Vec<u8>>,
    ) -> Result<Self, MapFileError> {
        Self::read(bytes.as_ref(), &Classes::default(), &mut fetch)
    }

    /// Like [`Self::from_bytes`], with the `.tiled-project` file that defines the map's classes. Their
    /// members' default values, which no map stores, then count as custom properties.
    ///
    /// # Errors
    /// Also if the project is not JSON.
    pub fn from_bytes_in_project(
        bytes: impl AsRef<[u8]>,
        project: impl AsRef<[u8]>,
        mut fetch: impl FnMut(&str) -> io::Result<Vec<u8>>,
    ) -> Result<Self, MapFileError> {
        let classes =
            Classes::read(project.as_ref()).map_err(|reason| MapFileError::Tiled { reason })?;
        Self::read(bytes.as_ref(), &classes, &mut fetch)
    }

    fn read(bytes: &[u8], classes: &Classes, fetch: Fetch<'_>) -> Result<Self, MapFileError> {
        let malformed = |reason| MapFileError::Tiled { reason };
        let root = node::parse(bytes, "map").map_err(malformed)?;
        if node::text(&root, "orientation") == "hexagonal" {
            return Err(MapFileError::Hexagonal);
        }
        let layers = Label::all(&root, classes).map_err(malformed)?;
        let map = Self::with_tiles_only(&root, &layers).map_err(malformed)?;
        let tilesets = tileset::read_all(&root, fetch, classes)?;
        let mut reader = ObjectReader {
            screen: Screen::read(&root, map.grid, map.tile_size),
            map_size: map.grid.layout.size(),
            tilesets: &tilesets,
            classes,
            fetch,
            templates: BTreeMap::new(),
        };
        let object_layers = layers
            .into_iter()
            .filter(|(node, _)| node["type"] == "objectgroup")
            .map(|(node, label)| reader.read_layer(node, label))
            .collect();
        Ok(Self {
            object_layers,
            tilesets,
            ..map
        })
    }

    fn with_tiles_only(root: &Value, layers: &[(&Value, Arc<Label>)]) -> Result<Self, String> {
        let axes = Axes::read(root)?;
        let infinite = node::is_on(&node::as_text(&root["infinite"]));
        let declared_size = node::size(root, infinite.then_some(UVec2::ZERO))?;
        let packed = PackedLayer::all(layers, declared_size, infinite)?;
        let stored = || packed.iter().flat_map(PackedLayer::areas);
        // Taking in the declared rectangle keeps Tiled's own coordinates wherever none is negative.
        let grid = match axes.grid_round(stored().chain([Area {
            origin: IVec2::ZERO,
            size: declared_size,
        }])) {
            Err(_) if infinite && stored().next().is_some() => axes.grid_round(stored()),
            grid => grid,
        }?;
        Ok(Self {
            grid,
            declared_size,
            tile_size: UVec2::new(
                node::number(root, "tilewidth", Some(0))?,
                node::number(root, "tileheight", Some(0))?,
            ),
            infinite,
            layers: packed
                .into_iter()
                .map(PackedLayer::decode)
                .collect::<Result<_, _>>()?,
            object_layers: Vec::new(),
            tilesets: Vec::new(),
        })
    }

    /// How it is laid out.
    pub fn orientation(&self) -> TiledOrientation {
        self.grid.axes.orientation
    }

    /// The `width` and `height` in the file. The `TileMap` of a staggered or infinite map has
    /// another size.
    pub fn declared_size(&self) -> UVec2 {
        self.declared_size
    }

    /// The width and height of a tile in pixels, or 0 where the file does not say.
    pub fn tile_size(&self) -> UVec2 {
        self.tile_size
    }

    /// Whether its layers are stored in chunks, which may lie anywhere.
    pub fn is_infinite(&self) -> bool {
        self.infinite
    }

    /// Its tile layers in document order, from the bottom up, with groups flattened.
    pub fn layers(&self) -> &[TiledLayer] {
        &self.layers
    }

    /// Its object layers in document order, with groups flattened.
    pub fn object_layers(&self) -> &[TiledObjectLayer] {
        &self.object_layers
    }

    /// Whether any layer, group, tile or object has this custom property, on or off. Ask in order to
    /// catch a slip of the pen in [`with_blocking_property`](crate::TiledFormat::with_blocking_property).
    pub fn has_property(&self, name: &str) -> bool {
        self.all_properties().any(|it| it.get(name).is_some())
    }

    /// Whether any layer, group, tile or object is of this class.
    pub fn has_class(&self, class: &str) -> bool {
        self.all_properties().any(|it| it.class == class)
    }

    fn all_properties(&self) -> impl Iterator<Item = &Properties> {
        let tiles = self.tilesets.iter().flat_map(|it| it.tiles.facts.values());
        let objects = self
            .object_layers
            .iter()
            .flat_map(|it| it.objects.iter().flatten());
        let shared = tiles
            .map(|it| &it.properties)
            .chain(objects.flat_map(|it| &it.properties));
        let labels = self.labels().flat_map(Label::with_groups);
        labels
            .map(|it| &it.properties)
            .chain(shared.map(Arc::as_ref))
    }

    /// Those of its tile layers, then those of its object layers.
    pub(super) fn labels(&self) -> impl Iterator<Item = &Label> {
        let objects = self.object_layers.iter().map(|it| &*it.label);
        self.layers.iter().map(|it| &*it.label).chain(objects)
    }

    /// Its tilesets, in order of first gid.
    pub fn tilesets(&self) -> &[TiledTileset] {
        &self.tilesets
    }

    /// The cell of the `TileMap` for a place in Tiled's coordinates, if that is on the map.
    ///
    /// They are the same, except that a staggered map is turned into diamond coordinates and an
    /// infinite one is moved so that no chunk is negative. A sidecar uses the `TileMap`'s cells.
    pub fn to_cell(&self, at: impl Into<IVec2>) -> Option<IVec2> {
        self.grid.to_cell(at.into())
    }
}

impl fmt::Debug for TiledMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TiledMap")
            .field("orientation", &self.orientation())
            .field("declared_size", &self.declared_size)
            .field("layers", &self.layers)
            .finish_non_exhaustive()
    }
}
