//! The tiles that wait to be re-baked, and their order.

use alloc::vec::Vec;
use core::cmp::Reverse;

use glam::{IVec2, Vec2};
use underfoot_nav::{FloorGrid, TILE_SIDE};
use underfoot_terrain::Terrain;

/// Any change that is deeper than this many millimetres stops a walker just as well.
pub(super) const DEEPEST: u16 = 2000;
/// The millimetres that one call's wait is worth.
const WAIT: u32 = 10;
/// How many cells along each side of a change are measured. A crater is wider than the gaps.
const SAMPLES: usize = 16;

/// A rectangle, as (x, z) in metres.
#[derive(Clone, Copy, Debug)]
pub(super) struct Area {
    pub min: Vec2,
    pub max: Vec2,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Waiting {
    /// The tile's row and column.
    pub tile: [u16; 2],
    /// The box round its changes.
    pub area: Area,
    /// How far its ground is from its floors at most, in millimetres.
    pub depth: u16,
    /// How many calls have passed it over.
    pub waited: u16,
}

/// Between calls it holds each tile at most once, the most urgent first.
#[derive(Clone, Debug, Default)]
pub(super) struct Backlog {
    pub tiles: Vec<Waiting>,
}

impl Area {
    /// Adding 0 makes -0 into 0, so that the least of two never depends on their order.
    pub fn point(at: Vec2) -> Self {
        Self {
            min: at + 0.0,
            max: at + 0.0,
        }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min) + 0.0,
            max: self.max.max(other.max) + 0.0,
        }
    }

    pub fn bits(self) -> [u32; 4] {
        [self.min.x, self.min.y, self.max.x, self.max.y].map(f32::to_bits)
    }
}

impl Backlog {
    /// Adds the part of `area` in each tile. What lies off the grid goes to the nearest tile, since
    /// the floors at the edge look a little beyond it.
    pub fn add(&mut self, floors: &FloorGrid, area: Area, depth: impl Fn(Area) -> u16) {
        let side = floors.cell_size() * TILE_SIDE as f32;
        let last = floors.size_in_tiles().as_ivec2() - 1;
        let in_tiles = |at: Vec2| (at - floors.origin()) / side;
        let low = in_tiles(area.min)
            .floor()
            .as_ivec2()
            .clamp(IVec2::ZERO, last);
        let high = (in_tiles(area.max).ceil() - 1.0)
            .as_ivec2()
            .clamp(low, last);
        let corner =
            |tile: IVec2| (floors.origin() + tile.as_vec2() * side).clamp(area.min, area.max);
        for row in low.y..=high.y {
            for column in low.x..=high.x {
                let tile = IVec2::new(column, row);
                let part = Area {
                    min: Vec2::select(tile.cmpeq(low), area.min, corner(tile)) + 0.0,
                    max: Vec2::select(tile.cmpeq(high), area.max, corner(tile + 1)) + 0.0,
                };
                self.tiles.push(Waiting {
                    tile: [row as u16, column as u16],
                    area: part,
                    depth: depth(part),
                    waited: 0,
                });
            }
        }
    }

    /// Merges the entries of each tile, puts the most urgent first, and tells how many are due.
    #[expect(
        clippy::disallowed_methods,
        reason = "ties are merged in a way that ignores their order, and then there are none"
    )]
    pub fn rank(&mut self, budget: Option<u32>) -> usize {
        self.tiles.sort_unstable_by_key(|it| it.tile);
        self.tiles.dedup_by(|next, kept| {
            let is_same = next.tile == kept.tile;
            if is_same {
                kept.area = kept.area.union(next.area);
                kept.depth = kept.depth.max(next.depth);
                kept.waited = kept.waited.max(next.waited);
            }
            is_same
        });
        let urgency = |it: &Waiting| u32::from(it.depth) + WAIT * u32::from(it.waited);
        self.tiles
            .sort_unstable_by_key(|it| (Reverse(urgency(it)), it.tile));
        budget.map_or(self.tiles.len(), |tiles| {
            self.tiles.len().min(tiles as usize)
        })
    }

    pub fn first(&self, count: usize) -> impl Iterator<Item = [Vec2; 2]> + Clone {
        self.tiles[..count]
            .iter()
            .map(|it| [it.area.min, it.area.max])
    }

    /// Drops the first `count` tiles, and lets the others wait.
    pub fn finish(&mut self, count: usize) {
        self.tiles.drain(..count);
        for tile in &mut self.tiles {
            tile.waited = tile.waited.saturating_add(1);
        }
    }
}

/// How far the terrain is from the nearest open floor above or below it, at most, in millimetres.
/// Where no floor is open, nobody can be misled.
pub(super) fn depth(terrain: &Terrain, floors: &FloorGrid, area: Area) -> u16 {
    let last = floors.size().as_ivec2() - 1;
    let [low, high] = [area.min, area.max].map(|at| {
        let cell = ((at - floors.origin()) / floors.cell_size()).floor();
        cell.as_ivec2().clamp(IVec2::ZERO, last)
    });
    let along = |axis: usize| {
        let stride = ((high[axis] - low[axis]) as usize).div_ceil(SAMPLES);
        (low[axis]..=high[axis]).step_by(stride.max(1))
    };
    let cells = along(1).flat_map(|row| along(0).map(move |column| [column, row]));
    let gaps = cells.filter_map(|cell| {
        let gap = |node| {
            let at = floors.position(node);
            let gap = terrain.height_at(at.x, at.z).map(|y| (y - at.y).abs());
            gap.map_or(DEEPEST, |metres| (metres * 1000.0) as u16)
        };
        floors.nodes_at(cell).map(gap).min()
    });
    gaps.max().unwrap_or(0).min(DEEPEST)
}
