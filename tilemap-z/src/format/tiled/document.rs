//! A Tiled map as its file has it.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use std::io;

use glam::{IVec2, UVec2};
use serde_json::Value;

use super::grid::{Area, Axes, Grid, TiledOrientation};
use super::layer::{Outline, TiledLayer};
use super::node;
use super::tileset::{self, TiledTileset};
use crate::format::error::MapFileError;

/// The tile layers and tilesets of a Tiled map. [`TiledFormat`](crate::TiledFormat) makes a
/// [`TileMap`](crate::TileMap) of it, and a renderer can draw from it.
#[derive(Clone)]
pub struct TiledMap {
    pub(super) grid: Grid,
    declared_size: UVec2,
    tile_size: UVec2,
    infinite: bool,
    layers: Vec<TiledLayer>,
    tilesets: Vec<TiledTileset>,
}

impl TiledMap {
    /// Reads a `.tmx`, `.tmj` or `.json` file, in any encoding and compression that Tiled writes.
    ///
    /// `fetch_tileset` is given the path of each external tileset as the map spells it, relative to
    /// the map's file, and returns that file's bytes. If the map is not your own, check the path.
    /// Images, object layers and templates are not read.
    ///
    /// # Errors
    /// If the map is hexagonal or malformed, a tileset cannot be fetched, a layer has the wrong
    /// number of cells, or the map is over 32,768 cells on a side or 1 GiB of tiles.
    pub fn from_bytes(
        bytes: impl AsRef<[u8]>,
        fetch_tileset: impl FnMut(&str) -> io::Result<Vec<u8>>,
    ) -> Result<Self, MapFileError> {
        let malformed = |reason| MapFileError::Tiled { reason };
        let root = node::parse(bytes.as_ref(), "map").map_err(malformed)?;
        if node::text(&root, "orientation") == "hexagonal" {
            return Err(MapFileError::Hexagonal);
        }
        let map = Self::without_tilesets(&root).map_err(malformed)?;
        Ok(Self {
            tilesets: tileset::read_all(&root, fetch_tileset)?,
            ..map
        })
    }

    fn without_tilesets(root: &Value) -> Result<Self, String> {
        let axes = Axes::read(root)?;
        let infinite = node::is_on(&node::as_text(&root["infinite"]));
        let declared_size = node::size(root, infinite.then_some(UVec2::ZERO))?;
        let outlines = Outline::all(root, declared_size, infinite)?;
        let stored = || outlines.iter().flat_map(Outline::areas);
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
            layers: outlines
                .into_iter()
                .map(Outline::decode)
                .collect::<Result<_, _>>()?,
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
