//! The stored form of a floor grid: what the source said, the obstacles and the links. The rest
//! follows from them.

mod packed;
mod version_1;

use alloc::sync::Arc;
use alloc::vec::Vec;

use glam::IVec2;
use serde::{Deserialize, Serialize};

use self::packed::TileWire;
use self::version_1::FloorWire;
use super::floor_grid::FloorGrid;
use super::node::FloorNode;
use super::store::Settings;
use super::tile::TileWriter;
use super::walker::Walker;
use crate::check::CELL_SIZE;
use crate::error::NavError;
use crate::save::{self, Extended, Grown, Stored, ensure, stored};
use crate::store::slots::{Slots, SlotsWire};
use crate::surface::obstacle::Obstacle;
use crate::surface::wire::{LinksWire, ObstacleWire};
use crate::tiles::tiling::TILE_SIDE;

stored!(FloorGrid, b"UFNF");
stored!(FloorNode);
stored!(Walker);

const TILE_MAGIC: &[u8; 4] = b"UFNT";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct FloorGridWire {
    size: [u32; 2],
    origin: [f32; 2],
    cell_size: f32,
    walker: WalkerWire,
    /// Version 1: how many floors each cell has, row by row. Empty if `more` follows.
    counts: Vec<u8>,
    /// In that order, and lowest first.
    floors: Vec<FloorWire>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    more: Option<Tiled>,
}

/// Version 2.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tiled {
    max_radius: f32,
    edge_is_wall: bool,
    min_region_area: f32,
    /// Row by row, and `None` where one is not loaded.
    tiles: Vec<Option<TileWire>>,
    obstacles: SlotsWire<Extended<ObstacleWire>>,
    /// The empty slots in the order of reuse, last first.
    free: Vec<u32>,
    links: LinksWire,
}

/// One tile, and which it is.
#[derive(Serialize, Deserialize)]
struct LooseTile {
    /// A hash of the grid's layout and settings.
    grid: u64,
    tile: [i32; 2],
    floors: Option<TileWire>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct WalkerWire {
    radius: f32,
    height: f32,
    max_step: f32,
    max_drop: f32,
    max_slope: f32,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct NodeWire {
    cell: [u16; 2],
    /// 255 if `more` follows.
    layer: u8,
    /// Version 2: the layer, and how many floors its column had.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    more: Option<[u8; 2]>,
}

impl Grown for FloorGridWire {
    const NAME: &str = "FloorGridWire";
    const FIELDS: &[&str] = &[
        "size",
        "origin",
        "cell_size",
        "walker",
        "counts",
        "floors",
        "more",
    ];
    type More = Tiled;

    fn more(&mut self) -> Option<&mut Option<Tiled>> {
        self.counts.is_empty().then_some(&mut self.more)
    }
}

impl Grown for NodeWire {
    const NAME: &str = "NodeWire";
    const FIELDS: &[&str] = &["cell", "layer", "more"];
    type More = [u8; 2];

    fn more(&mut self) -> Option<&mut Option<[u8; 2]>> {
        (self.layer == u8::MAX).then_some(&mut self.more)
    }
}

impl FloorGrid {
    /// One tile's floors as compact bytes, so that a streamed world need not be baked as it is played.
    ///
    /// # Errors
    /// If the tile is off the grid.
    pub fn save_tile(&self, tile: impl Into<IVec2>) -> Result<Vec<u8>, NavError> {
        let tile = tile.into();
        let floors = TileWire::of(&self.store.tiles[self.tile_number(tile)?]);
        Ok(save::to_bytes(
            TILE_MAGIC,
            &LooseTile {
                grid: self.plan_hash(),
                tile: tile.into(),
                floors,
            },
        ))
    }

    /// Puts back what [`Self::save_tile`] wrote, and returns which tile that is.
    ///
    /// # Errors
    /// If the bytes are damaged, or from a grid with another layout or other settings.
    pub fn load_tile_from_bytes(&mut self, bytes: &[u8]) -> Result<IVec2, NavError> {
        let LooseTile { grid, tile, floors } = save::from_bytes(TILE_MAGIC, bytes)?;
        ensure(
            grid == self.plan_hash(),
            "the tile is of a grid with another layout or other settings",
        )?;
        let (number, mut writer) = (self.tile_number(tile.into())?, TileWriter::default());
        floors.map_or(Ok(()), |floors| {
            floors.unpack(&self.store, number, &mut writer)
        })?;
        self.replace_tile(number, writer.tile.clone());
        Ok(tile.into())
    }

    fn plan_hash(&self) -> u64 {
        self.stamps.shape ^ self.store.settings.hash()
    }
}

impl Stored for LooseTile {
    type Wire = Self;

    fn to_wire(&self) -> Self {
        Self {
            floors: self.floors.clone(),
            ..*self
        }
    }

    fn from_wire(wire: Self) -> Result<Self, NavError> {
        Ok(wire)
    }
}

impl Stored for FloorGrid {
    type Wire = Extended<FloorGridWire>;
    const VERSION: u16 = 2;

    fn to_wire(&self) -> Self::Wire {
        let Settings {
            walker,
            max_radius,
            edge_is_wall,
            min_region_area,
        } = self.store.settings;
        let (obstacles, free) = self.obstacles.to_wire(Obstacle::to_wire);
        let (tiles, links) = (
            self.store
                .tiles
                .iter()
                .map(|tile| TileWire::of(tile))
                .collect(),
            LinksWire::of(&self.links),
        );
        Extended(FloorGridWire {
            size: self.size().into(),
            origin: self.origin().into(),
            cell_size: self.cell_size(),
            walker: walker.to_wire(),
            counts: Vec::new(),
            floors: Vec::new(),
            more: Some(Tiled {
                max_radius,
                edge_is_wall,
                min_region_area,
                tiles,
                obstacles,
                free,
                links,
            }),
        })
    }

    fn from_wire(Extended(wire): Self::Wire) -> Result<Self, NavError> {
        const MISMATCH: &str = "its floors do not match its size";
        let walker = Walker::from_wire(wire.walker)?;
        let new = |settings| {
            Self::new(
                wire.size.into(),
                wire.origin.into(),
                wire.cell_size,
                settings,
            )
        };
        let Some(Tiled {
            max_radius,
            edge_is_wall,
            min_region_area,
            tiles,
            obstacles,
            free,
            links,
        }) = wire.more
        else {
            let floors: u64 = wire.counts.iter().map(|&count| u64::from(count)).sum();
            let cells = u64::from(wire.size[0]) * u64::from(wire.size[1]);
            ensure(
                cells == wire.counts.len() as u64 && floors == wire.floors.len() as u64,
                MISMATCH,
            )?;
            let grid = new(Settings::of(walker))?;
            let tiles = version_1::tiles(&grid.store, &wire.counts, &wire.floors)?;
            return Ok(grid.with_tiles(tiles));
        };
        let expected: u64 = wire
            .size
            .iter()
            .map(|side| u64::from(side.div_ceil(TILE_SIDE)))
            .product();
        ensure(
            expected == tiles.len() as u64 && wire.counts.is_empty() && wire.floors.is_empty(),
            MISMATCH,
        )?;
        let (mut grid, mut writer) = (
            new(Settings {
                walker,
                max_radius,
                edge_is_wall,
                min_region_area,
            })?,
            TileWriter::default(),
        );
        let unpack = |(number, tile): (usize, Option<TileWire>)| match tile {
            Some(tile) => tile
                .unpack(&grid.store, number, &mut writer)
                .map(|()| Arc::new(writer.tile.clone())),
            None => Ok(Arc::clone(&grid.store.tiles[number])),
        };
        let tiles = tiles
            .into_iter()
            .enumerate()
            .map(unpack)
            .collect::<Result<_, _>>()?;
        let (obstacles, layout) = (
            Slots::from_wire(obstacles, &free, Obstacle::from_wire)?,
            grid.store.layout,
        );
        for (handle, obstacle) in obstacles.iter() {
            let under = grid
                .bands_under(obstacle)
                .flat_map(|cells| layout.tiling.touched_by(cells));
            under.for_each(|tile| grid.stamped.insert(tile, handle.index));
        }
        grid.obstacles = obstacles;
        grid.links.adopt(&layout, links.load(&layout, &grid.links)?);
        Ok(grid.with_tiles(tiles))
    }
}

impl Stored for Walker {
    type Wire = WalkerWire;

    fn to_wire(&self) -> WalkerWire {
        WalkerWire {
            radius: self.radius(),
            height: self.height(),
            max_step: self.max_step(),
            max_drop: self.max_drop(),
            max_slope: self.max_slope(),
        }
    }

    fn from_wire(wire: WalkerWire) -> Result<Self, NavError> {
        let walker = Self::default()
            .with_radius(wire.radius)
            .with_height(wire.height)
            .with_max_step(wire.max_step)
            .with_max_drop(wire.max_drop)
            .with_max_slope(wire.max_slope);
        walker.check(CELL_SIZE.1).map(|()| walker)
    }
}

impl Stored for FloorNode {
    type Wire = Extended<NodeWire>;

    fn to_wire(&self) -> Self::Wire {
        let more = (self.floors > 0 || self.layer == u8::MAX).then_some([self.layer, self.floors]);
        let layer = if more.is_some() { u8::MAX } else { self.layer };
        Extended(NodeWire {
            cell: self.cell.to_array().map(|index| index as u16),
            layer,
            more,
        })
    }

    fn from_wire(Extended(wire): Self::Wire) -> Result<Self, NavError> {
        let [layer, floors] = wire.more.unwrap_or([wire.layer, 0]);
        Ok(Self {
            cell: wire.cell.map(i32::from).into(),
            layer,
            floors,
        })
    }
}
