//! Which patches burn, wait to burn or have burnt.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use glam::{IVec2, Vec2};

use crate::field::grid::{Area, Grid};
use crate::hash::{Hasher, pack};
use crate::math::floor2;

/// The side of a patch, in metres.
pub(crate) const PATCH: f32 = 0.5;
/// How many steps a patch burns.
pub(crate) const LIFE: u32 = 190;

/// A square of burning ground. Patch `[0, 0]` is in the terrain's least corner.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Patch {
    pub at: IVec2,
    /// The middle of the flame that started this fire.
    pub source: Vec2,
    /// Steps that it has burnt.
    pub age: u32,
}

pub(crate) fn patch_at(grid: &Grid, place: Vec2) -> IVec2 {
    floor2((place.as_dvec2() - grid.min.as_dvec2()) / f64::from(PATCH))
}

pub(crate) fn all_patches(grid: &Grid) -> Area {
    Area::new(IVec2::ZERO, patch_at(grid, grid.max))
}

/// The middle of a patch, which for the last one may be out of bounds.
pub(crate) fn patch_middle(grid: &Grid, at: IVec2) -> Vec2 {
    grid.min + (at.as_vec2() + 0.5) * PATCH
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Fire {
    /// In the order in which they caught. As many as the budget allows burn; the others wait.
    pub patches: VecDeque<Patch>,
    /// A bit for each patch that has ever caught, in squares of 8 by 8, sorted by the square's key.
    pub caught: Vec<(u64, u64)>,
}

impl Fire {
    pub fn burning(&self, budget: u32) -> usize {
        self.patches.len().min(budget as usize)
    }

    pub fn has_caught(&self, at: IVec2) -> bool {
        self.square(at)
            .is_ok_and(|position| self.caught[position].1 & bit(at) != 0)
    }

    pub fn light(&mut self, at: IVec2, source: Vec2) {
        const ROOM: usize = 512;
        if self.patches.capacity() < ROOM {
            self.patches.reserve(ROOM);
            self.caught.reserve(ROOM);
        }
        match self.square(at) {
            Ok(position) => self.caught[position].1 |= bit(at),
            Err(position) => self.caught.insert(position, (pack(at >> 3), bit(at))),
        }
        self.patches.push_back(Patch { at, source, age: 0 });
    }

    pub fn hash(&self, hash: Hasher) -> Hasher {
        let hash = hash.words(self.caught.iter().flat_map(|&(key, bits)| [key, bits]));
        self.patches.iter().fold(hash, |hash, patch| {
            hash.word(pack(patch.at))
                .word(patch.age)
                .floats(&patch.source.to_array())
        })
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.patches.clone_from(&other.patches);
        self.caught.clone_from(&other.caught);
    }

    fn square(&self, at: IVec2) -> Result<usize, usize> {
        self.caught
            .binary_search_by_key(&pack(at >> 3), |&(key, _)| key)
    }
}

fn bit(at: IVec2) -> u64 {
    1 << ((at.y & 7) * 8 + (at.x & 7))
}
