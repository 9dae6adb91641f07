//! Hashed grids on the ground plane, which find the parts over a column in constant time.
//!
//! Each part goes into the grid whose cells are 2 to 8 times its own size, so it touches at most
//! 2 x 2 of them however sizes are mixed, and empty space costs nothing. Cells that wide are few,
//! and list few parts twice, so the index of a large level still fits in the cache.

use glam::Vec2;

use super::lists::{Extent, Store};
use super::table::Table;
use crate::bounds::Region;

/// Each level's cells are four times as wide as the last one's, from 1/4 m to past the limits.
const LEVELS: usize = 19;
/// A cell is divided into 256 steps each way.
const STEP_BITS: u32 = 8;
/// A query that would read more cells than this, or visit more of the parts of one,
/// is left to the tree.
const MAX_CELLS: i64 = 6;
const MAX_VISITS: u32 = 32;

#[derive(Clone, Debug, Default)]
pub(super) struct Grid {
    cells: Table,
    store: Store,
    /// The parts on each level.
    counts: [u32; LEVELS],
    /// A bit for each level that has any.
    occupied: u32,
}

/// The grid cannot answer quickly. Some parts may have been visited already.
pub(super) struct Crowded;

impl Grid {
    pub fn insert(&mut self, part: u32, region: Region) {
        let level = level_of(region);
        self.counts[level as usize] += 1;
        self.occupied |= 1 << level;
        for (key, extent) in Cover::new(level, region).cells() {
            self.cells
                .edit(key, |list| self.store.push(list, part, extent));
        }
    }

    pub fn remove(&mut self, part: u32, region: Region) {
        let level = level_of(region);
        self.counts[level as usize] -= 1;
        if self.counts[level as usize] == 0 {
            self.occupied &= !(1 << level);
        }
        for (key, _) in Cover::new(level, region).cells() {
            self.cells.edit(key, |list| self.store.remove(list, part));
        }
    }

    /// Visits at least every part over a column.
    #[inline]
    pub fn column(&self, at: Vec2, mut visit: impl FnMut(u32)) -> Result<(), Crowded> {
        self.levels().try_for_each(|level| {
            let steps = steps(level, at);
            let within = steps.map(|step| step as u8);
            let extent = Extent {
                min: within,
                max: within,
            };
            self.read(
                key(level, steps.map(|step| step >> STEP_BITS)),
                extent,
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
                .try_for_each(|(key, extent)| self.read(key, extent, &mut visit))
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
    fn read(&self, key: u32, extent: Extent, visit: &mut impl FnMut(u32)) -> Result<(), Crowded> {
        let list = self.cells.get(key);
        if !list.is_whole() {
            return Err(Crowded);
        }
        let mut left = MAX_VISITS;
        self.store.overlapping(list, extent, |part| {
            left = left.checked_sub(1).ok_or(Crowded)?;
            visit(part);
            Ok(())
        })
    }
}

#[cfg(test)]
impl Grid {
    /// Panics unless each cell has exactly those of the parts that touch it.
    pub fn validate(&self, parts: &[(u32, Region)]) {
        use alloc::collections::BTreeMap;
        use alloc::vec::Vec;

        let (mut expected, mut counts) = (BTreeMap::<u32, Vec<_>>::new(), [0; LEVELS]);
        for &(part, region) in parts {
            counts[level_of(region) as usize] += 1;
            for (key, extent) in Cover::new(level_of(region), region).cells() {
                expected.entry(key).or_default().push((part, extent));
            }
        }
        assert_eq!(self.counts, counts);
        assert!(
            self.levels()
                .eq((0..LEVELS as u32).filter(|&level| counts[level as usize] > 0))
        );
        let (keys, lists): (Vec<u32>, Vec<_>) = self.cells.validated().into_iter().unzip();
        assert_eq!(keys.len(), expected.len());
        for (key, (entries, unlisted)) in keys.iter().zip(self.store.validated(&lists)) {
            let mut left = expected.remove(key).expect("a cell without parts");
            for entry in entries {
                let at = left.iter().position(|&other| other == entry);
                left.swap_remove(at.expect("a part in the wrong cell"));
            }
            assert_eq!(left.len(), unlisted);
        }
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
    fn cells(self) -> impl Iterator<Item = (u32, Extent)> {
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
                    Extent {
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
fn key(level: u32, [column, row]: [i64; 2]) -> u32 {
    let packed = ((column as u64) << 32).wrapping_add(row as u64) ^ u64::from(level) << 58;
    let mixed = (packed ^ packed >> 17).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (mixed >> 32) as u32
}
