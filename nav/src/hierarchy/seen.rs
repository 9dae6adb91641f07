//! Finds the tiles whose stamps have changed.

use alloc::vec::Vec;

use glam::IVec2;

use crate::space::tiled_space::{TOP_LEVEL, TiledSpace};
use crate::store::paged::Paged;
use crate::tiles::rect::Rect;
use crate::tiles::tiling::Tiling;

/// The stamps of the space that a hierarchy is right for: of each tile, and of each square above.
#[derive(Clone, PartialEq)]
pub(super) struct Seen(pub [Paged<u64, 256>; TOP_LEVEL as usize + 1]);

impl Default for Seen {
    fn default() -> Self {
        Self(core::array::from_fn(|_| Paged::new(0)))
    }
}

impl Seen {
    #[inline]
    pub fn whole(&self) -> u64 {
        self.0[TOP_LEVEL as usize].get(0)
    }

    /// The squares of a level.
    pub fn squares(tiling: &Tiling, level: u32) -> Rect {
        Rect::new(IVec2::ZERO, (tiling.size - 1) >> (3 * level))
    }

    /// Takes the stamps within a square, and lists the tiles whose stamps differ. With `all`, it looks
    /// also where nothing seems to have changed.
    pub fn catch_up<N>(
        &mut self,
        tiles: &dyn TiledSpace<N>,
        level: u32,
        square: IVec2,
        all: bool,
        changed: &mut Vec<usize>,
    ) {
        let tiling = tiles.cells().tiling();
        let stamp = if level == 0 {
            tiles.tile_stamp(square.as_uvec2())
        } else {
            tiles.square_stamp(level, square.as_uvec2())
        };
        let (place, seen) = (
            Self::squares(&tiling, level).place(square),
            &mut self.0[level as usize],
        );
        if seen.get(place) == stamp && !all {
            return;
        }
        seen.set(place, stamp);
        match level.checked_sub(1) {
            None => changed.push(place),
            Some(below) => {
                let inside = Rect::new(square * 8, square * 8 + 7)
                    .intersection(Self::squares(&tiling, below));
                inside
                    .cells()
                    .for_each(|square| self.catch_up(tiles, below, square, all, changed));
            }
        }
    }
}
