//! Turns slots into the keys of a path.

use alloc::vec::Vec;

use glam::IVec2;

use super::route_hierarchy::RouteHierarchy;
use super::slots::{Address, corner};
use crate::space::built_in::Sealed;
use crate::space::search_space::SearchSpace;

/// It first lists cells and ranks, and looks them all up at the end. The cells of a long route are
/// not in the cache, and that way many are fetched at once.
pub(super) struct PathWriter<'a, S> {
    space: &'a S,
    hierarchy: &'a RouteHierarchy,
    /// Until it is finished, each is a rank, a row and a column, in 32, 16 and 16 bits.
    path: &'a mut Vec<u64>,
    /// The last tile, and its corner.
    tile: (usize, IVec2),
}

impl<'a, S: SearchSpace> PathWriter<'a, S> {
    pub fn new(space: &'a S, hierarchy: &'a RouteHierarchy, path: &'a mut Vec<u64>) -> Self {
        path.clear();
        Self {
            space,
            hierarchy,
            path,
            tile: (0, IVec2::ZERO),
        }
    }

    /// A node that is the last one again is left out.
    #[inline(always)]
    pub fn push(&mut self, tile: usize, slot: u32) {
        if tile != self.tile.0 {
            self.tile = (tile, corner(&self.hierarchy.tiling, tile));
        }
        let Address { cell, rank } = self.hierarchy.tables[tile]
            .slots
            .address(slot)
            .moved(self.tile.1);
        let packed = u64::from(rank) << 32 | (cell.y as u64) << 16 | cell.x as u64;
        if self.path.last() != Some(&packed) {
            self.path.push(packed);
        }
    }

    /// It fails, with an empty path, if one of them is no node of the space.
    pub fn finish(self) -> Option<()> {
        let (space, cells) = (self.space, self.hierarchy.tiling.all_cells());
        let is_whole = self.path.iter_mut().all(|packed| {
            let cell = IVec2::new((*packed as u16).into(), ((*packed >> 16) as u16).into());
            let address = Address {
                cell,
                rank: (*packed >> 32) as u32,
            };
            let key = || {
                let fast = space.built_in(Sealed).filter(|_| address.rank == 0);
                fast.and_then(|fast| fast.first_key(cell))
                    .or_else(|| space.key(address.node(space.tiles()?)?))
            };
            cells
                .contains(cell)
                .then(key)
                .flatten()
                .map(|key| *packed = key)
                .is_some()
        });
        if !is_whole {
            self.path.clear();
        }
        is_whole.then_some(())
    }
}
