//! Hashed grids on the ground plane, which find the parts over a column in constant time.
//!
//! Each part goes into the grid whose cells are 2 to 8 times its own size, so it touches at most
//! 2 x 2 of them however sizes are mixed, and empty space costs nothing. Cells that wide are few,
//! and list few parts twice, so the index of a large level still fits in the cache.

use glam::Vec2;
use hashbrown::HashTable;

use super::roster::{Patch, Roster, Store};
use crate::bounds::Region;

/// Each level's cells are four times as wide as the last one's, from 1/4 m to past the limits.
const LEVELS: usize = 19;
/// A cell is divided into 256 steps each way.
const STEP_BITS: u32 = 8;
/// A query that would read more cells than this, or sift more entries of one, or visit more of
/// its parts, is left to the tree.
const MAX_CELLS: i64 = 6;
const MAX_ENTRIES: usize = 1024;
const MAX_VISITS: u32 = 32;

#[derive(Clone, Debug, Default)]
pub(super) struct Grid {
    cells: HashTable<Cell>,
    store: Store,
    /// The parts on each level.
    counts: [u32; LEVELS],
    /// A bit for each level that has any.
    occupied: u32,
}

/// Cells whose keys collide share one list, which only adds candidates.
#[derive(Clone, Debug)]
struct Cell {
    key: u64,
    entries: Roster,
}

/// The grid cannot answer quickly. Some parts may have been visited already.
pub(super) struct Crowded;

impl Grid {
    pub fn insert(&mut self, part: u32, region: Region) {
        let level = level_of(region);
        self.counts[level as usize] += 1;
        self.occupied |= 1 << level;
        for (key, patch) in Cover::new(level, region).cells() {
            let cell = self
                .cells
                .entry(key, |cell| cell.key == key, |cell| cell.key);
            let cell = cell.or_insert_with(|| Cell {
                key,
                entries: Roster::default(),
            });
            self.store.push(&mut cell.into_mut().entries, part, patch);
        }
    }

    pub fn remove(&mut self, part: u32, region: Region) {
        let level = level_of(region);
        self.counts[level as usize] -= 1;
        if self.counts[level as usize] == 0 {
            self.occupied &= !(1 << level);
        }
        for (key, _) in Cover::new(level, region).cells() {
            if let Ok(mut cell) = self.cells.find_entry(key, |cell| cell.key == key) {
                self.store.remove(&mut cell.get_mut().entries, part);
                if cell.get().entries.len() == 0 {
                    cell.remove();
                }
            }
        }
    }

    /// Visits at least every part over a column.
    #[inline]
    pub fn column(&self, at: Vec2, mut visit: impl FnMut(u32)) -> Result<(), Crowded> {
        self.levels().try_for_each(|level| {
            let steps = steps(level, at);
            let within = steps.map(|step| step as u8);
            let patch = Patch {
                min: within,
                max: within,
            };
            self.read(
                key(level, steps.map(|step| step >> STEP_BITS)),
                patch,
                &mut visit,
            )
        })
    }

    /// Visits at least every part over a small rectangle, some of them more than once.
    #[inline]
    pub fn region(&self, region: Region, mut visit: impl FnMut(u32)) -> Result<(), Crowded> {
        self.levels().try_for_each(|level| {
            let cover = Cover::new(level, region);
            if cover.count() > MAX_CELLS {
                return Err(Crowded);
            }
            cover
                .cells()
                .try_for_each(|(key, patch)| self.read(key, patch, &mut visit))
        })
    }

    #[inline]
    fn levels(&self) -> impl Iterator<Item = u32> {
        let mut left = self.occupied;
        core::iter::from_fn(move || {
            let level = (left != 0).then(|| left.trailing_zeros())?;
            left &= left - 1;
            Some(level)
        })
    }

    #[inline]
    fn read(&self, key: u64, patch: Patch, visit: &mut impl FnMut(u32)) -> Result<(), Crowded> {
        let Some(cell) = self.cells.find(key, |cell| cell.key == key) else {
            return Ok(());
        };
        if cell.entries.len() > MAX_ENTRIES {
            return Err(Crowded);
        }
        let mut left = MAX_VISITS;
        self.store.overlapping(cell.entries, patch, |part| {
            left = left.checked_sub(1).ok_or(Crowded)?;
            visit(part);
            Ok(())
        })
    }
}

/// A rectangle in the steps of one level.
struct Cover {
    level: u32,
    min: [i64; 2],
    max: [i64; 2],
}

impl Cover {
    #[inline]
    fn new(level: u32, region: Region) -> Self {
        Self {
            level,
            min: steps(level, region.min),
            max: steps(level, region.max),
        }
    }

    #[inline]
    fn count(&self) -> i64 {
        let side = |axis: usize| (self.max[axis] >> STEP_BITS) - (self.min[axis] >> STEP_BITS) + 1;
        side(0).saturating_mul(side(1))
    }

    #[inline]
    fn cells(self) -> impl Iterator<Item = (u64, Patch)> {
        let Self { level, min, max } = self;
        let along = move |axis: usize| min[axis] >> STEP_BITS..(max[axis] >> STEP_BITS) + 1;
        along(1).flat_map(move |row| {
            along(0).map(move |column| {
                let cell = [column, row];
                let within = |steps: [i64; 2]| {
                    [0, 1].map(|axis| (steps[axis] - (cell[axis] << STEP_BITS)).clamp(0, 255) as u8)
                };
                (
                    key(level, cell),
                    Patch {
                        min: within(min),
                        max: within(max),
                    },
                )
            })
        })
    }
}

/// The first level whose cells are at least twice as wide as the rectangle.
fn level_of(region: Region) -> u32 {
    let extent = (region.max - region.min).max_element();
    let last = LEVELS as u32 - 1;
    (0..last)
        .find(|level| extent * 8.0 <= (1u64 << (2 * level)) as f32)
        .unwrap_or(last)
}

/// A point in steps. Only order matters: a greater coordinate never gives a smaller step.
#[inline]
fn steps(level: u32, at: Vec2) -> [i64; 2] {
    // 2 to the power of 10 - 2 * level.
    let per_metre = f32::from_bits((127 + 10 - 2 * level) << 23);
    // The shift keeps parts with round coordinates from touching one more row of cells.
    at.to_array()
        .map(|metres| (metres * per_metre + 93.0) as i64)
}

#[inline]
fn key(level: u32, [column, row]: [i64; 2]) -> u64 {
    let packed = ((column as u64) << 32).wrapping_add(row as u64) ^ u64::from(level) << 58;
    let mixed = (packed ^ packed >> 17).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    mixed ^ mixed >> 32
}
