//! The lowest and highest sample of every block of 4 x 4 cells, of 16 x 16, and so on up.
//!
//! A node keeps its 16 blocks side by side, so that a ray can be tested against all of them at once.

use alloc::vec::Vec;

use glam::UVec2;

use super::grid::{Grid, rectangle};
use super::samples::STRIDE;
use crate::order::{max, min};
use crate::paged::Paged;

/// The range of a block that holds only holes.
pub(super) const EMPTY: [f32; 2] = [f32::INFINITY, f32::NEG_INFINITY];

/// The lows, then the highs, of 4 rows of 4 blocks.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Node(pub [[[f32; 4]; 4]; 2]);

impl Node {
    fn range(&self) -> [f32; 2] {
        let [lows, highs] = self
            .0
            .each_ref()
            .map(|rows| rows.as_flattened().iter().copied());
        [lows.fold(EMPTY[0], min), highs.fold(EMPTY[1], max)]
    }
}

#[derive(Clone)]
struct Level {
    columns: u32,
    nodes: Paged<Node, 64>,
}

/// A block of rank `r` is 4^r cells wide, and includes the samples on its edges. From rank 2 up it
/// has a node.
#[derive(Clone)]
pub(super) struct Pyramid {
    levels: Vec<Level>,
    /// The range of the whole field.
    pub range: [f32; 2],
    /// Whether the field has no hole. It may stay false after the last one is filled.
    pub unbroken: bool,
}

/// A block that holds some ground, as [`Pyramid::search`] shows it.
#[derive(Clone, Copy)]
pub(super) struct Block {
    /// Its first and last sample.
    pub min: UVec2,
    pub max: UVec2,
    pub range: [f32; 2],
}

/// A branch-and-bound walk over the blocks.
pub(super) trait Search {
    /// How promising a block is, least first; none if it cannot improve the answer.
    fn priority(&self, block: &Block) -> Option<f64>;
    /// Takes in a block and returns true, or returns false to be shown its parts. The smallest
    /// blocks have none.
    fn take(&mut self, block: &Block, smallest: bool) -> bool;
}

impl Pyramid {
    pub fn new(grid: &Grid) -> Self {
        let empty = Node(EMPTY.map(|bound| [[bound; 4]; 4]));
        let (mut levels, mut size) = (Vec::new(), (grid.layout.last() + 3) / 4);
        while levels.is_empty() || size != UVec2::ONE {
            size = (size + 3) / 4;
            levels.push(Level {
                columns: size.x,
                nodes: Paged::filled(size.element_product() as usize, &empty),
            });
        }
        let mut pyramid = Self {
            levels,
            range: EMPTY,
            unbroken: true,
        };
        pyramid.update(grid, UVec2::ZERO, grid.layout.last());
        pyramid
    }

    /// Takes in a change to the samples from `min` to `max`.
    pub fn update(&mut self, grid: &Grid, min: UVec2, max: UVec2) {
        let last = grid.layout.last();
        self.unbroken |= min == UVec2::ZERO && max == last;
        for row in min.y..max.y + 1 {
            grid.heights.runs(row, [min.x, max.x], |run| {
                self.unbroken &= !run.iter().fold(false, |any, y| any | y.is_nan());
            });
        }
        let (mut first, mut end) = (min.saturating_sub(UVec2::ONE) / 4, max.min(last - 1) / 4);
        for rank in 1..self.top() {
            for parent in rectangle(first / 4, end / 4) {
                let mut node = *self.node(rank + 1, parent);
                for at in rectangle(first.max(parent * 4), end.min(parent * 4 + 3)) {
                    let range = if rank == 1 {
                        block_range(grid, at * 4)
                    } else {
                        self.node(rank, at).range()
                    };
                    for (bounds, bound) in node.0.iter_mut().zip(range) {
                        bounds[at.y as usize % 4][at.x as usize % 4] = bound;
                    }
                }
                let level = &mut self.levels[rank as usize - 1];
                level.nodes[(parent.y * level.columns + parent.x) as usize] = node;
            }
            (first, end) = (first / 4, end / 4);
        }
        self.range = self.node(self.top(), UVec2::ZERO).range();
    }

    /// The rank of the one block that holds the whole field.
    #[inline]
    pub fn top(&self) -> u32 {
        self.levels.len() as u32 + 1
    }

    #[inline]
    pub fn node(&self, rank: u32, at: UVec2) -> &Node {
        let level = &self.levels[rank as usize - 2];
        &level.nodes[(at.y * level.columns + at.x) as usize]
    }

    /// The lowest sample of the block of 4 x 4 cells that holds a cell.
    #[inline]
    pub fn low_around(&self, cell: UVec2) -> f32 {
        let slot = cell / 4 % 4;
        self.node(2, cell / 16).0[0][slot.y as usize][slot.x as usize]
    }

    /// The highest sample of a block of 4 x 4 cells.
    #[inline]
    pub fn high_of(&self, block: UVec2) -> f32 {
        self.node(2, block / 4).0[1][block.y as usize % 4][block.x as usize % 4]
    }

    pub fn search(&self, grid: &Grid, search: &mut impl Search) {
        self.descend(grid.layout.last(), self.top(), UVec2::ZERO, search);
    }

    fn descend(&self, last: UVec2, rank: u32, at: UVec2, search: &mut impl Search) {
        let (node, width) = (self.node(rank, at), 1 << (2 * rank - 2));
        let block = |slot: usize| {
            let min = (at * 4 + UVec2::new(slot as u32 % 4, slot as u32 / 4)) * width;
            Block {
                min,
                max: (min + width).min(last),
                range: [0, 1].map(|side| node.0[side][slot / 4][slot % 4]),
            }
        };
        let mut waiting: [Option<f64>; 16] = core::array::from_fn(|slot| {
            Some(block(slot))
                .filter(|block| block.range != EMPTY)
                .and_then(|block| search.priority(&block))
        });
        while let Some((_, slot)) = (0..16)
            .filter_map(|slot| Some((waiting[slot]?, slot)))
            .reduce(min)
        {
            waiting[slot] = None;
            let block = block(slot);
            if search.priority(&block).is_some() && !search.take(&block, rank == 2) {
                self.descend(last, rank - 1, block.min / width, search);
            }
        }
    }
}

/// The range of the samples from `first` to `last`.
pub(super) fn scan(grid: &Grid, first: UVec2, last: UVec2) -> [f32; 2] {
    let mut range = EMPTY;
    for row in first.y..last.y + 1 {
        grid.heights
            .runs(row, [first.x, last.x], |run| range = widened(range, run));
    }
    range
}

/// The range of the 4 x 4 cells from `first`.
#[inline]
fn block_range(grid: &Grid, first: UVec2) -> [f32; 2] {
    let heights = grid.heights.of_cell(first);
    (0..5).fold(EMPTY, |range, row| {
        widened(range, &heights[row * STRIDE..][..5])
    })
}

#[inline]
fn widened(range: [f32; 2], heights: &[f32]) -> [f32; 2] {
    (heights.iter()).fold(range, |[low, high], &y| [min(low, y), max(high, y)])
}

#[cfg(test)]
impl Pyramid {
    /// Panics unless every block has the range that a scan of its samples gives.
    pub fn validate(&self, grid: &Grid) {
        let last = grid.layout.last();
        for rank in 2..=self.top() {
            let width = 1 << (2 * rank - 2);
            for at in rectangle(UVec2::ZERO, (last - 1) / width / 4 * 4 + 3) {
                let (first, node) = (at * width, self.node(rank, at / 4));
                let kept = node
                    .0
                    .map(|side| side[at.y as usize % 4][at.x as usize % 4]);
                let samples = rectangle(first, first + width).filter(|_| first.cmplt(last).all());
                let heights = samples.filter_map(|at| grid.height(at));
                assert_eq!(
                    kept,
                    heights.fold(EMPTY, |range, y| widened(range, &[y])),
                    "rank {rank} at {at}"
                );
            }
        }
        assert_eq!(self.range, scan(grid, UVec2::ZERO, last));
        assert!(!self.unbroken || grid.heights.iter().all(|y| !y.is_nan()));
    }
}
