//! Lower bounds on the remaining cost from a table of distances to landmarks (Goldberg and
//! Harrelson, 2005).

use alloc::vec::Vec;

use crate::store::key_index::KeyIndex;

/// The most columns that a table has.
pub(crate) const MAX_WIDTH: usize = 128;
/// The largest value in a table.
pub(crate) const FAR: u32 = (1 << 29) - 1;
/// Added to a difference of two values, it gives the bits of a normal, positive `f32`. Those sort
/// as the integers do, and every CPU has a vector maximum for floats, which SSE2 lacks for integers.
const BIAS: u32 = 1 << 30;
/// Values in a cache line.
const LINE: usize = 16;

/// A row per node. Along any step, no column rises by more than the step's cost, so the rise that
/// is left to the goal is a lower bound. In a two-way table no column falls by more, either.
pub(crate) struct Table {
    pub index: KeyIndex,
    pub width: usize,
    /// A value times `2^shift` is a cost.
    pub shift: u32,
    pub two_way: bool,
    values: Vec<u32>,
    /// Where the first row starts, so that rows do not straddle cache lines.
    first: usize,
}

impl Table {
    pub fn zeroed(index: KeyIndex, width: usize, shift: u32, two_way: bool) -> Self {
        let values = alloc::vec![0; index.len() * width + LINE];
        let first = values.as_ptr().align_offset(LINE * size_of::<u32>()) % LINE;
        Self {
            index,
            width,
            shift,
            two_way,
            values,
            first,
        }
    }

    pub fn values(&self) -> &[u32] {
        &self.values[self.first..][..self.index.len() * self.width]
    }

    pub fn values_mut(&mut self) -> &mut [u32] {
        &mut self.values[self.first..][..self.index.len() * self.width]
    }

    #[inline(always)]
    pub fn row(&self, key: u64) -> Option<&[u32]> {
        let start = self.first + self.index.slot(key)? as usize * self.width;
        self.values.get(start..start + self.width)
    }

    /// Whether a step of this cost keeps the table's promise.
    pub fn allows(&self, from: u64, to: u64, cost: u64) -> bool {
        let (Some(from), Some(to)) = (self.row(from), self.row(to)) else {
            return false;
        };
        let change = |(&from, &to): (&u32, &u32)| {
            if self.two_way {
                from.abs_diff(to)
            } else {
                to.saturating_sub(from)
            }
        };
        u64::from(from.iter().zip(to).map(change).max().unwrap_or(0)) <= cost >> self.shift
    }
}

/// The range of each column over all goals, with the bias added.
#[derive(Clone)]
pub(crate) struct GoalRows {
    low: [u32; MAX_WIDTH],
    high: [u32; MAX_WIDTH],
}

impl GoalRows {
    pub fn new() -> Self {
        Self {
            low: [0; MAX_WIDTH],
            high: [0; MAX_WIDTH],
        }
    }

    pub fn clear(&mut self, width: usize) {
        self.low[..width].fill(BIAS + FAR);
        self.high[..width].fill(BIAS);
    }

    pub fn add(&mut self, row: &[u32]) {
        for ((low, high), &value) in self.low.iter_mut().zip(&mut self.high).zip(row) {
            *low = (*low).min(BIAS + value);
            *high = (*high).min(BIAS - value);
        }
    }
}

/// A table aimed at the goals of one search.
#[derive(Clone, Copy)]
pub(crate) struct Guide<'a> {
    pub table: &'a Table,
    pub goals: &'a GoalRows,
}

impl Guide<'_> {
    #[inline(always)]
    pub fn estimate(&self, key: u64) -> u64 {
        let Some(row) = self.table.row(key) else {
            return 0;
        };
        let larger = |a: f32, b: f32| if a > b { a } else { b };
        let rise = |low: u32, value: u32| f32::from_bits(low.wrapping_sub(value));
        let fall = |high: u32, value: u32| f32::from_bits(high.wrapping_add(value));
        let GoalRows { low, high } = self.goals;

        let (lines, rest) = row.as_chunks::<LINE>();
        let mut lanes = [f32::from_bits(BIAS); 4];
        for ((line, low), high) in lines
            .iter()
            .zip(low.as_chunks::<LINE>().0)
            .zip(high.as_chunks::<LINE>().0)
        {
            let mut bounds: [f32; LINE] = core::array::from_fn(|i| rise(low[i], line[i]));
            if self.table.two_way {
                bounds = core::array::from_fn(|i| larger(bounds[i], fall(high[i], line[i])));
            }
            let half: [f32; 8] = core::array::from_fn(|i| larger(bounds[i], bounds[i + 8]));
            lanes = core::array::from_fn(|i| larger(lanes[i], larger(half[i], half[i + 4])));
        }
        let mut best = larger(larger(lanes[0], lanes[2]), larger(lanes[1], lanes[3])).to_bits();
        if !rest.is_empty() {
            best = best.max(self.of_columns(row.len() - rest.len(), rest));
        }
        u64::from(best - BIAS) << self.table.shift
    }

    /// The biased bound from the columns that do not fill a line.
    #[inline(never)]
    fn of_columns(&self, first: usize, values: &[u32]) -> u32 {
        let columns = values
            .iter()
            .zip(&self.goals.low[first..])
            .zip(&self.goals.high[first..]);
        let bounds = columns.map(|((value, low), high)| {
            (low - value).max(if self.table.two_way { high + value } else { 0 })
        });
        bounds.max().unwrap_or(0)
    }
}
