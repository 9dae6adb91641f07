//! The tiles that a search over portals has been in. Each portal of those is a *state*, and a tile's
//! states are numbered together.

use alloc::vec::Vec;
use core::ops::{Index, Range};

use super::route_hierarchy::RouteHierarchy;
use crate::tiles::direction::OFFSETS;

/// No way is counted as dearer than this, so that sums do not overflow.
pub(super) const MOST: u64 = 1 << 62;

/// A portal of a tile.
#[derive(Clone, Copy)]
pub(super) struct Gate {
    pub tile: usize,
    pub portal: usize,
}

/// The states of one tile.
#[derive(Clone, Copy)]
pub(super) struct Block {
    pub tile: usize,
    pub first: usize,
    /// Where the portals of each side start, then the rest, and where those end.
    starts: [u32; 6],
}

#[derive(Clone, Default)]
pub(super) struct Blocks {
    /// For each tile, its place in `blocks` if the block there is its own.
    places: Vec<u32>,
    blocks: Vec<Block>,
}

impl Block {
    #[inline]
    pub fn states(&self) -> Range<usize> {
        self.first..self.first + self.starts[5] as usize
    }

    #[inline]
    pub fn side(&self, side: usize) -> Range<usize> {
        self.first + self.starts[side] as usize..self.first + self.starts[side + 1] as usize
    }

    /// The side that a portal is on, or 4 for an end of a jump.
    #[inline]
    pub fn side_of(&self, portal: usize) -> usize {
        let is_past = |&start: &u32| usize::from(portal as u32 >= start);
        self.starts[1..5].iter().map(is_past).sum()
    }

    /// The tile beyond a side that has portals.
    #[inline]
    pub fn beyond(&self, hierarchy: &RouteHierarchy, side: usize) -> usize {
        let way = OFFSETS[2 * side];
        self.tile
            .wrapping_add_signed((way.y * hierarchy.tiling.size.x + way.x) as isize)
    }
}

impl Blocks {
    pub fn clear(&mut self, hierarchy: &RouteHierarchy) {
        self.places
            .resize(self.places.len().max(hierarchy.tables.len()), 0);
        self.blocks.clear();
    }

    /// The number of a tile's block, if it has one.
    #[inline]
    pub fn find(&self, tile: usize) -> Option<usize> {
        Some(*self.places.get(tile)? as usize).filter(|&place| {
            self.blocks
                .get(place)
                .is_some_and(|block| block.tile == tile)
        })
    }

    /// Gives a tile the states from `first` on, which come after all others. Returns its block's number.
    #[inline]
    pub fn add(&mut self, hierarchy: &RouteHierarchy, tile: usize, first: usize) -> usize {
        let table = &hierarchy.tables[tile];
        let [a, b, c, d] = table.sides;
        let starts = [0, a, b, c, d, table.portals.len() as u32];
        self.places[tile] = self.blocks.len() as u32;
        self.blocks.push(Block {
            tile,
            first,
            starts,
        });
        self.blocks.len() - 1
    }

    /// The portal of a state.
    pub fn gate(&self, state: u32) -> Gate {
        let after = self
            .blocks
            .partition_point(|block| block.first <= state as usize);
        let Block { tile, first, .. } = self.blocks[after - 1];
        Gate {
            tile,
            portal: state as usize - first,
        }
    }

    pub fn tiles(&self) -> impl Iterator<Item = usize> {
        self.blocks.iter().map(|block| block.tile)
    }
}

impl Index<usize> for Blocks {
    type Output = Block;

    #[inline(always)]
    fn index(&self, block: usize) -> &Block {
        &self.blocks[block]
    }
}
