//! Puts items in the order of a Z curve that adapts to any layout.
//!
//! One counting sort spreads the items over a square grid with about as many cells as items. Each
//! cell that is still crowded is sorted again, over a grid fitted to what it holds, so outliers and
//! far-apart clusters cost one more pass and no precision. Items much larger than a cell would bloat
//! their neighbours' nodes; they are set aside as if in one more cell.

use alloc::vec::Vec;

use glam::Vec2;

use super::item::Item;
use super::node::WIDTH;

/// The finest grid has 2¹⁶ cells, whose counters fit in a level 2 cache.
const MAX_BITS: u32 = 16;

/// The most nested sorts. It keeps a rebuild linear even if positions form a geometric series.
const MAX_DEPTH: u32 = 24;

/// An item is large if it spans this many cells, which is about two leaves...
const LARGE_CELLS: f32 = 8.0;
/// ...and is this many times the typical size.
const LARGE_RATIO: f32 = 4.0;

/// Each byte with a zero put before every bit.
const SPREAD: [u16; 256] = {
    let mut table = [0; 256];
    let mut byte = 1;
    while byte < 256 {
        table[byte] = table[byte >> 1] << 2 | (byte & 1) as u16;
        byte += 1;
    }
    table
};

/// A sorted list of items, and the borders between them.
#[derive(Debug, Default)]
pub(super) struct Curve {
    pub ids: Vec<u32>,
    /// For each place, a rank of the border before it: the larger the cells it parts, the higher.
    pub borders: Vec<u32>,
    unsorted: Vec<[u32; 2]>,
    counts: Vec<u32>,
}

/// Higher than any border between items.
pub(super) const OUTER_BORDER: u32 = (MAX_DEPTH + 1) << (MAX_BITS + 1);

impl Curve {
    /// Sorts `items`, and leaves room to read a node's width past the last.
    pub fn sort(&mut self, items: &[Item]) {
        let count = items.len();
        self.ids.clear();
        self.ids.extend(0..(count + WIDTH) as u32);
        self.borders.clear();
        self.borders.resize(count + WIDTH + 1, 0);
        self.unsorted.resize(count, [0; 2]);
        self.counts.resize((1 << grid_bits(count)) + 1, 0);
        if count > WIDTH {
            self.sort_run(items, 0, count, MAX_DEPTH);
        }
        self.borders[0] = OUTER_BORDER;
    }

    fn sort_run(&mut self, items: &[Item], start: usize, end: usize, depth: u32) {
        let Some(grid) = Grid::fit(items, &self.ids[start..end]).filter(|_| depth > 0) else {
            self.borders[start..end].fill(0);
            return;
        };
        self.spread(items, start, end, &grid);

        // `borders` holds each item's cell until this loop reaches it.
        let (mut place, mut previous) = (start, 0);
        while place < end {
            let cell = self.borders[place];
            let mut next = place + 1;
            if place + WIDTH < end && self.borders[place + WIDTH] == cell {
                next = place
                    + self.borders[place..end]
                        .iter()
                        .take_while(|&&other| other == cell)
                        .count();
                self.sort_run(items, place, next, depth - 1);
            }
            self.borders[place] = depth << (MAX_BITS + 1) | (cell ^ previous);
            (place, previous) = (next, cell);
        }
    }

    /// A stable counting sort by cell.
    fn spread(&mut self, items: &[Item], start: usize, end: usize, grid: &Grid) {
        let (ids, cells) = (&mut self.ids[start..end], &mut self.borders[start..end]);
        let unsorted = &mut self.unsorted[..ids.len()];
        let counts = &mut self.counts[..=1 << grid.bits];
        counts.fill(0);
        for (entry, &id) in unsorted.iter_mut().zip(&*ids) {
            let cell = grid.cell(&items[id as usize]);
            counts[cell as usize] += 1;
            *entry = [id, cell];
        }
        let mut total = 0;
        for count in &mut *counts {
            total += core::mem::replace(count, total);
        }
        for &[id, cell] in &*unsorted {
            let place = counts[cell as usize] as usize;
            counts[cell as usize] += 1;
            (ids[place], cells[place]) = (id, cell);
        }
    }
}

/// A square of 256 by 256 steps around some items' centres, whose cells are numbered along a Z curve.
struct Grid {
    corner: Vec2,
    steps_per_unit: f32,
    bits: u32,
    large: f32,
}

impl Grid {
    /// `None` if the centres are too close together to tell apart.
    fn fit(items: &[Item], ids: &[u32]) -> Option<Self> {
        let (min, max) = ids.iter().fold((Vec2::MAX, Vec2::MIN), |(min, max), &id| {
            let (center, _) = items[id as usize].footprint();
            (min.min(center), max.max(center))
        });
        let side = (max - min).max_element();
        let bits = grid_bits(ids.len());
        let size = |fifth: usize| items[ids[ids.len() * fifth / 5] as usize].footprint().1;
        let typical = Vec2::new(size(1), size(2))
            .min(Vec2::new(size(3), size(4)))
            .max_element();
        let cell = side / libm::sqrtf(ids.len() as f32);
        (side > 1e-30).then(|| Self {
            corner: min,
            steps_per_unit: 255.9 / side,
            bits,
            large: Vec2::new(LARGE_CELLS * cell, LARGE_RATIO * typical).max_element(),
        })
    }

    #[inline]
    fn cell(&self, item: &Item) -> u32 {
        // Adding 1.5 × 2²³ leaves the nearest whole number in the low bits, faster than a cast.
        let step = |at: f32| u32::from(SPREAD[usize::from((at + 12_582_912.0).to_bits() as u8)]);
        let (center, size) = item.footprint();
        let at = (center - self.corner) * self.steps_per_unit - 0.45;
        let cell = (step(at.x) << 1 | step(at.y)) >> (MAX_BITS - self.bits);
        if size > self.large {
            1 << self.bits
        } else {
            cell
        }
    }
}

fn grid_bits(count: usize) -> u32 {
    (count | 1).ilog2().min(MAX_BITS)
}
