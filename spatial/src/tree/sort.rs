//! Puts items in the order of a Z curve that adapts to any layout.
//!
//! One counting sort spreads the items over a square grid with about as many cells as items. Each
//! cell that is still crowded is sorted again, over a grid fitted to what it holds, so outliers and
//! far-apart clusters cost one more pass and no precision. Items much larger than a cell would bloat
//! their neighbours' nodes; they are set aside as if in one more cell.

use alloc::vec::Vec;

use glam::Vec2;
use wide::{f32x4, u32x4};

use super::item::{Item, pick, transpose};
use super::node::WIDTH;

/// The finest grid has 2¹⁶ cells, whose counters fit in a level 2 cache.
const MAX_BITS: u32 = 16;

/// The most nested sorts. It keeps a rebuild linear even if positions form a geometric series.
const MAX_DEPTH: u32 = 24;

/// An item is large if it spans this many cells, which is about two leaves...
const LARGE_CELLS: f32 = 8.0;
/// ...and is this many times the typical size.
const LARGE_RATIO: f32 = 4.0;

/// Higher than any border between items.
pub(super) const OUTER_BORDER: u32 = (MAX_DEPTH + 1) << (MAX_BITS + 1);

/// A sorted list of items, and the borders between them.
#[derive(Debug, Default)]
pub(super) struct Curve {
    pub ids: Vec<u32>,
    /// For each place, a rank of the border before it: the larger the cells it parts, the higher.
    pub borders: Vec<u32>,
    /// The runs that are still to be sorted. They do not overlap.
    crowded: Vec<Run>,
    footprints: Vec<Footprints>,
    unsorted: Vec<[u32; 4]>,
    cells: Vec<[u32; 4]>,
    places: Vec<u32>,
    counts: Vec<u32>,
}

/// A part of the curve with more items than fit in a leaf.
#[derive(Clone, Copy, Debug)]
struct Run {
    start: u32,
    count: u32,
    /// How many sorts it may still go through.
    depth: u32,
}

/// The centres and the longer sides of four items, halved so that no difference overflows.
#[derive(Clone, Copy, Debug, Default)]
struct Footprints {
    x: f32x4,
    y: f32x4,
    size: f32x4,
}

impl Curve {
    /// Makes room for `count` items, and to read a node's width past the last.
    pub fn make_room(&mut self, count: usize) {
        self.ids.resize(count + WIDTH, 0);
        self.borders.clear();
        self.borders.resize(count + WIDTH + 1, 0);
        self.crowded.reserve(count / WIDTH);
        self.footprints
            .resize(count.div_ceil(4), Footprints::default());
        self.unsorted.resize(count.div_ceil(4), [0; 4]);
        self.cells.resize(count.div_ceil(4), [0; 4]);
        self.places.resize(count, 0);
        self.counts.resize((1 << grid_bits(count)) + 1, 0);
    }

    /// Makes each id equal to its place.
    pub fn number_in_order(&mut self) {
        self.ids
            .iter_mut()
            .zip(0..)
            .for_each(|(id, place)| *id = place);
    }

    /// Gives the number of times that an item was looked at.
    pub fn sort(&mut self, items: &[Item]) -> usize {
        self.number_in_order();
        self.borders[0] = OUTER_BORDER;
        if items.len() > WIDTH {
            self.crowded.push(Run {
                start: 0,
                count: items.len() as u32,
                depth: MAX_DEPTH,
            });
        }
        let mut work = 0;
        while let Some(run) = self.crowded.pop() {
            work += run.count as usize;
            if let Some(grid) = self.gather(items, run) {
                self.spread(run, &grid);
            }
        }
        work
    }

    /// Copies out the ids and footprints of a run, and fits a grid to them if they can be told apart.
    fn gather(&mut self, items: &[Item], run: Run) -> Option<Grid> {
        let ids = &self.ids[run.start as usize..][..run.count as usize];
        let unsorted = &mut self.unsorted[..ids.len().div_ceil(4)];
        // Spare lanes repeat an item, which leaves the bounds as they are.
        *unsorted.last_mut()? = [ids[0]; 4];
        unsorted.as_flattened_mut()[..ids.len()].copy_from_slice(ids);

        let (mut min, mut max) = ([f32x4::splat(f32::MAX); 2], [f32x4::splat(f32::MIN); 2]);
        for (footprints, &ids) in self.footprints.iter_mut().zip(&*unsorted) {
            let [left, bottom, right, top] = transpose(pick(items, ids));
            let (left, bottom, right, top) = (left * 0.25, bottom * 0.25, right * 0.25, top * 0.25);
            let (x, y) = (left + right, bottom + top);
            *footprints = Footprints {
                x,
                y,
                size: (right - left).fast_max(top - bottom) * 2.0,
            };
            min = [min[0].fast_min(x), min[1].fast_min(y)];
            max = [max[0].fast_max(x), max[1].fast_max(y)];
        }
        let corner = Vec2::new(min[0].fast_reduce_min(), min[1].fast_reduce_min());
        let side =
            (Vec2::new(max[0].fast_reduce_max(), max[1].fast_reduce_max()) - corner).max_element();

        // At least half of these four are no larger, so that something always stays behind.
        let size = |fifth: usize| self.footprints[unsorted.len() * fifth / 5].size.as_array()[0];
        let typical = Vec2::new(size(1), size(2))
            .min(Vec2::new(size(3), size(4)))
            .max_element();
        let cell = side / libm::sqrtf(ids.len() as f32);
        (side > 1e-30).then(|| Grid {
            corner,
            steps_per_unit: 255.9 / side,
            bits: grid_bits(ids.len()),
            large: Vec2::new(LARGE_CELLS * cell, LARGE_RATIO * typical).max_element(),
        })
    }

    /// A stable counting sort by cell, of the run that was surveyed last.
    fn spread(&mut self, run: Run, grid: &Grid) {
        let (start, count) = (run.start as usize, run.count as usize);
        for (cells, footprints) in self.cells[..count.div_ceil(4)]
            .iter_mut()
            .zip(&self.footprints)
        {
            *cells = grid.cells(footprints).to_array();
        }
        let cells = &self.cells.as_flattened()[..count];
        let places = &mut self.places[..count];
        let counts = &mut self.counts[..=1 << grid.bits];
        counts.fill(0);
        for (place, &cell) in places.iter_mut().zip(cells) {
            *place = counts[cell as usize];
            counts[cell as usize] = *place + 1;
        }

        let borders = &mut self.borders[start..=start + count];
        let outer = [borders[0], borders[count]];
        let (mut place, mut rank) = (0, 0);
        for (slot, cell) in counts.iter_mut().zip(0_u32..) {
            let held = core::mem::replace(slot, place);
            // A cell's lowest set bit is the size of the largest block that begins with it. An empty
            // cell hands its border on to the next.
            rank |= cell & cell.wrapping_neg();
            borders[place as usize] = run.depth << (MAX_BITS + 1) | rank;
            rank &= u32::from(held != 0).wrapping_sub(1);
            if held as usize > WIDTH && run.depth > 1 {
                self.crowded.push(Run {
                    start: run.start + place,
                    count: held,
                    depth: run.depth - 1,
                });
            }
            place += held;
        }
        [borders[0], borders[count]] = outer;

        let ids = &mut self.ids[start..start + count];
        // Two loops, since one that stores where it has just looked up is slower.
        for (place, &cell) in places.iter_mut().zip(cells) {
            *place += counts[cell as usize];
        }
        for (&place, &id) in places.iter().zip(self.unsorted.as_flattened()) {
            ids[place as usize] = id;
        }
    }
}

/// A square of 256 by 256 steps, split into `2^bits` cells that are numbered along a Z curve.
struct Grid {
    corner: Vec2,
    steps_per_unit: f32,
    bits: u32,
    large: f32,
}

impl Grid {
    #[inline(always)]
    fn cells(&self, footprints: &Footprints) -> u32x4 {
        // Adding 1.5 × 2²³ leaves the nearest whole number in the low bits, faster than a cast.
        let step = |offset: f32x4| {
            (offset * self.steps_per_unit - 0.45 + 12_582_912.0).to_bits() & u32x4::splat(0xFF)
        };
        let mut both: u32x4 =
            step(footprints.x - self.corner.x) << 16 | step(footprints.y - self.corner.y);
        for (shift, keep) in [(4, 0x0F0F_0F0F), (2, 0x3333_3333), (1, 0x5555_5555)] {
            both = (both | both << shift) & u32x4::splat(keep);
        }
        let woven: u32x4 = (both >> 15 | both) & u32x4::splat(0xFFFF);
        let large = footprints.size.simd_gt(self.large).to_bits();
        large.select(
            u32x4::splat(1 << self.bits),
            woven >> (MAX_BITS - self.bits),
        )
    }
}

fn grid_bits(count: usize) -> u32 {
    (count | 1).ilog2().min(MAX_BITS)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn passes_per_item(place: impl Fn(u32) -> [f32; 2]) -> f32 {
        let item = |id| Item {
            sides: [0, 1, 0, 1].map(|axis| place(id)[axis]),
            ..Item::EMPTY
        };
        let items: Vec<Item> = (0..100_000).map(item).collect();
        let mut curve = Curve::default();
        curve.make_room(items.len());
        curve.sort(&items) as f32 / items.len() as f32
    }

    #[test]
    fn the_work_is_linear_in_any_layout() {
        let grid = |id: u32| [(id % 316) as f32, (id / 316) as f32];
        assert_eq!(passes_per_item(|_| [3.0, 3.0]), 1.0);
        assert_eq!(passes_per_item(grid), 1.0);
        assert!(passes_per_item(|id| if id == 7 { [1e9, 1e9] } else { grid(id) }) <= 2.0);
        let every_scale = |id: u32| [f32::from_bits(id * 21_000), 0.0];
        assert!(passes_per_item(every_scale) <= MAX_DEPTH as f32);
    }
}
