//! The tiles of one grid, which clones share, and the way from a floor to its neighbours.

use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use glam::IVec2;

use super::node::FloorNode;
use super::tile::{Kind, OPEN, Record, Tile};
use super::walker::Walker;
use crate::check::{DISTANCE, Limits};
use crate::cost::SCALE;
use crate::error::NavError;
use crate::sqrt::sqrt;
use crate::store::mix::{bits, mix_all};
use crate::tiles::direction::{OFFSETS, in_mask};
use crate::tiles::layout::Layout;
use crate::tiles::tiling::place_in_tile;

/// What a grid was baked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Settings {
    pub walker: Walker,
    /// In metres. At least the walker's radius.
    pub max_radius: f32,
    pub edge_is_wall: bool,
    /// In square metres.
    pub min_region_area: f32,
}

#[derive(Clone)]
pub(super) struct Store {
    pub layout: Layout,
    pub settings: Settings,
    /// The rise per metre of the steepest ground.
    pub max_gradient: f32,
    /// The most clearance that is kept, in cells: enough that a body anywhere in a cell can move a
    /// little without looking for walls.
    pub max_clearance: f32,
    /// The layout's units of cost in a metre.
    cost_scale: f32,
    pub tiles: Vec<Arc<Tile>>,
}

/// A floor that exists, open or not.
#[derive(Clone, Copy)]
pub(super) struct FloorRef<'a> {
    pub node: FloorNode,
    pub tile: &'a Tile,
    pub index: usize,
}

impl Settings {
    /// What a grid of format 1 was baked for.
    #[cfg(feature = "serde")]
    pub fn of(walker: Walker) -> Self {
        Self {
            walker,
            max_radius: walker.radius(),
            edge_is_wall: false,
            min_region_area: 0.0,
        }
    }

    pub fn check(&self, cell_size: f32) -> Result<(), NavError> {
        self.walker.check(cell_size)?;
        Limits(
            self.walker.radius(),
            32.0 * cell_size,
            "from the walker's radius up to 32 cells",
        )
        .check("max_radius", self.max_radius)?;
        DISTANCE.check("the least area of a region", self.min_region_area)
    }

    pub fn hash(&self) -> u64 {
        let walker = self.walker;
        let numbers = [
            walker.height(),
            walker.max_step(),
            walker.max_drop(),
            walker.max_slope(),
            self.max_radius,
            self.min_region_area,
        ];
        mix_all(
            numbers
                .map(bits)
                .into_iter()
                .chain([self.edge_is_wall.into()]),
        )
    }
}

impl FloorRef<'_> {
    #[inline(always)]
    pub fn record(&self) -> Record {
        self.tile.records[self.index]
    }

    #[inline(always)]
    pub fn y(&self) -> f32 {
        self.tile.heights[self.index]
    }

    #[inline(always)]
    pub fn kind(&self) -> Kind {
        self.tile.kind(self.index)
    }

    #[inline(always)]
    pub fn has(&self, flags: u8) -> bool {
        self.record().flags & flags != 0
    }

    /// Whether the baked walker fits.
    #[inline(always)]
    pub fn is_open(&self) -> bool {
        self.has(OPEN)
    }

    /// The layer that it reaches in a direction, if any.
    #[inline(always)]
    pub fn reached_layer(&self, direction: usize) -> Option<u8> {
        (self.record().reach >> direction & 1 == 1)
            .then(|| self.tile.layers(self.index, self.node.layer)[direction])
    }
}

impl Store {
    /// With no tile loaded. The settings are checked.
    pub fn new(layout: Layout, settings: Settings) -> Self {
        // A little over, so that a ramp built at exactly the limit is walkable.
        let angle = settings.walker.max_slope() + 1e-4;
        Self {
            layout,
            settings,
            max_gradient: if angle < 1.57 { libm::tanf(angle) } else { 1e4 },
            max_clearance: settings.max_radius / layout.cell_size + 1.5,
            cost_scale: SCALE as f32 / (1u64 << layout.shift) as f32,
            tiles: vec![Arc::default(); layout.tiling.count()],
        }
    }

    /// The most floors in a column, so that every key fits 32 bits.
    pub fn max_layers(&self) -> usize {
        (u32::MAX / self.layout.cell_count()).min(u8::MAX.into()) as usize
    }

    /// The most cells that a drop spans: far enough for a body to land clear of the ledge.
    #[inline]
    pub fn drop_span(&self, radius: f32) -> i32 {
        (radius / self.layout.cell_size) as i32 + 2
    }

    /// How many cells beyond a ledge the widest body gets, with its far side, before it falls.
    pub fn drop_depth(&self) -> i32 {
        2 * self.drop_span(self.settings.max_radius) - 1
    }

    /// From how many cells away a floor or its walls can change what is derived for another.
    pub fn influence(&self) -> i32 {
        self.max_clearance as i32 + 2
    }

    /// The lowest floors come first, so their keys are dense.
    #[inline(always)]
    pub fn key(&self, node: FloorNode) -> u32 {
        u32::from(node.layer) * self.layout.cell_count() + self.layout.key(node.cell)
    }

    /// The node of a key, as it would be if it matched any column.
    #[inline(always)]
    pub fn loose_node(&self, key: u32) -> FloorNode {
        let cells = self.layout.cell_count();
        let (layer, key) = if key < cells {
            (0, key)
        } else {
            (key / cells, key % cells)
        };
        FloorNode {
            cell: self.layout.cell(key),
            layer: layer as u8,
            floors: 0,
        }
    }

    /// The floors of any cell, lowest first.
    #[inline(always)]
    pub fn column(&self, cell: IVec2) -> impl Iterator<Item = FloorRef<'_>> + Clone {
        let is_on_grid = self.layout.contains(cell);
        let tile = &*self.tiles[if is_on_grid {
            self.layout.tiling.index_of(cell)
        } else {
            0
        }];
        let column = if is_on_grid {
            tile.column(place_in_tile(cell))
        } else {
            0..0
        };
        let (start, floors) = (column.start, column.len() as u8);
        column.map(move |index| FloorRef {
            node: FloorNode {
                cell,
                layer: (index - start) as u8,
                floors,
            },
            tile,
            index,
        })
    }

    #[inline(always)]
    pub fn at(&self, cell: IVec2, layer: u8) -> Option<FloorRef<'_>> {
        if !self.layout.contains(cell) {
            return None;
        }
        let tile = &*self.tiles[self.layout.tiling.index_of(cell)];
        let column = tile.column(place_in_tile(cell));
        let (index, floors) = (column.start + usize::from(layer), column.len() as u8);
        (layer < floors).then_some(FloorRef {
            node: FloorNode {
                cell,
                layer,
                floors,
            },
            tile,
            index,
        })
    }

    /// The floor of a node, unless that is stale.
    #[inline(always)]
    pub fn floor(&self, node: FloorNode) -> Option<FloorRef<'_>> {
        self.at(node.cell, node.layer)
            .filter(|floor| node.floors == 0 || node.floors == floor.node.floors)
    }

    /// The floor that a walker with no width reaches in a direction.
    #[inline(always)]
    pub fn reached(&self, from: FloorRef<'_>, direction: usize) -> Option<FloorRef<'_>> {
        self.at(
            from.node.cell + OFFSETS[direction],
            from.reached_layer(direction)?,
        )
    }

    /// The same, if it can also get back.
    #[inline(always)]
    pub fn joined(&self, from: FloorRef<'_>, direction: usize) -> Option<FloorRef<'_>> {
        if from.record().joins >> direction & 1 == 1 {
            self.reached(from, direction)
        } else {
            None
        }
    }

    /// Whether a floor reaches into a tile that is not loaded, where it cannot be told if it drops.
    pub fn faces_unloaded(&self, floor: FloorRef<'_>) -> bool {
        let record = floor.record();
        in_mask(record.reach & !record.joins)
            .any(|direction| self.reached(floor, direction).is_none())
    }

    /// The 3D length between two neighbours times their mean cost, in the layout's unit.
    #[inline(always)]
    pub fn step_units(&self, direction: usize, rise: f32, costs: [f32; 2]) -> u32 {
        let (level, rise) = (
            (self.layout.step_cost(direction) >> self.layout.shift) as i32 as f32,
            rise * self.cost_scale,
        );
        let length = sqrt(level * level + rise * rise);
        (length * ((costs[0] + costs[1]) / 2.0) + 0.99) as u32
    }

    #[inline(always)]
    pub fn units_between(&self, from: FloorRef<'_>, to: FloorRef<'_>, direction: usize) -> u32 {
        self.step_units(
            direction,
            to.y() - from.y(),
            [from.kind().cost, to.kind().cost],
        )
    }
}
