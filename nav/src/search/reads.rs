//! Which tiles a search in slices has read, so that an edit elsewhere need not restart it.

use alloc::vec::Vec;

use crate::space::tiled_space::TiledSpace;
use crate::tiles::rect::Rect;
use crate::tiles::tiling::Tiling;

#[derive(Clone, Default)]
pub(super) struct Reads {
    tiling: Tiling,
    /// How many cells round those that are noted were read too.
    reach: i32,
    /// A bit for each tile.
    seen: Vec<u64>,
    tiles: Vec<usize>,
    /// Those of the tiles that were read before the last pause.
    stamps: Vec<u64>,
}

impl Reads {
    pub fn begin(&mut self, tiling: Tiling, reach: u32) {
        self.tiles
            .drain(..)
            .for_each(|tile| self.seen[tile / 64] = 0);
        self.stamps.clear();
        self.seen
            .resize(self.seen.len().max(tiling.count().div_ceil(64)), 0);
        (self.tiling, self.reach) = (tiling, reach.min(1 << 16) as i32);
    }

    #[inline]
    pub fn note(&mut self, cells: Rect) {
        for tile in self.tiling.touched_by(cells.grown(self.reach)) {
            if self.seen[tile / 64] >> (tile % 64) & 1 == 0 {
                self.seen[tile / 64] |= 1 << (tile % 64);
                self.tiles.push(tile);
            }
        }
    }

    pub fn pause<N>(&mut self, space: &dyn TiledSpace<N>) {
        let new = self.tiles[self.stamps.len()..].iter();
        self.stamps
            .extend(new.map(|&tile| space.tile_stamp(self.tiling.tile(tile).as_uvec2())));
    }

    pub fn are_unchanged<N>(&self, space: &dyn TiledSpace<N>) -> bool {
        let stamps = self
            .tiles
            .iter()
            .map(|&tile| space.tile_stamp(self.tiling.tile(tile).as_uvec2()));
        space.cells().tiling() == self.tiling && stamps.eq(self.stamps.iter().copied())
    }
}
