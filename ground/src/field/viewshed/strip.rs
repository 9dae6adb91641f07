//! The ground between two neighbouring lines of samples, read four points at a time.

use glam::UVec2;
use wide::f32x4;

use crate::field::grid::Grid;
use crate::field::samples::{HOLE, SIDE, STRIDE};
use crate::order::max;

/// The most cells in a strip.
const CELLS: usize = 128;

/// A stretch of one row of cells, or of one column. Past the border there are holes.
pub(super) struct Strip {
    /// The line with the lower number, then the other.
    lines: [[f32; CELLS + 1]; 2],
}

impl Strip {
    pub fn new() -> Self {
        Self {
            lines: [[HOLE; CELLS + 1]; 2],
        }
    }

    /// Reads `count` samples of the lines `line` and `line + 1` of the axis `AHEAD`, from `first`.
    #[inline(always)]
    pub fn load<const AHEAD: usize>(&mut self, grid: &Grid, line: u32, first: i32, count: usize) {
        debug_assert!(count + 4 <= CELLS);
        let cells = grid.layout.last()[1 - AHEAD] as i32;
        let end = first + count as i32 - 1;
        if first < 0 || end > cells {
            (self.lines.iter_mut()).for_each(|line| line[..count + 4].fill(HOLE));
        }
        let (mut at, end) = (first.max(0), end.min(cells));
        while at < end {
            let place = (at - first) as usize;
            let run = ((end - at) as usize).min((SIDE - at as u32 % SIDE) as usize);
            let [near, far] = &mut self.lines;
            let (near, far) = (
                &mut near[place..=place + run],
                &mut far[place..=place + run],
            );
            if AHEAD == 1 {
                let page = grid.heights.of_cell(UVec2::new(at as u32, line));
                near.copy_from_slice(&page[..=run]);
                far.copy_from_slice(&page[STRIDE..][..=run]);
            } else {
                let page = grid.heights.of_cell(UVec2::new(line, at as u32));
                for (row, (near, far)) in near.iter_mut().zip(far).enumerate() {
                    let pair = &page[row * STRIDE..][..2];
                    (*near, *far) = (pair[0], pair[1]);
                }
            }
            at += run as i32;
        }
    }

    /// The highest of the first `count` samples of each line, and the sharpest change of slope at
    /// an edge between the lines.
    #[inline(always)]
    pub fn relief(&self, count: usize) -> (f32, f32) {
        let (mut top, mut crease) = (f32x4::splat(f32::MIN), f32x4::ZERO);
        let four = |line: usize, at: usize| {
            let run = &self.lines[line][at..at + 4];
            f32x4::from([run[0], run[1], run[2], run[3]])
        };
        let most =
            |old: f32x4, new: f32x4, wanted: f32x4| (new.simd_gt(old) & wanted).select(new, old);
        let mut left = f32x4::splat(count as f32) - f32x4::from([0.0, 1.0, 2.0, 3.0]);
        for at in (0..count.min(CELLS - 4)).step_by(4) {
            let has = |samples: f32| left.simd_ge(f32x4::splat(samples));
            let (a, b, c, d, e) = (
                four(0, at),
                four(0, at + 1),
                four(1, at),
                four(1, at + 1),
                four(1, at + 2),
            );
            top = most(most(top, a, has(1.0)), c, has(1.0));
            crease = most(crease, ((b - a) - (d - c)).abs(), has(2.0));
            crease = most(crease, ((b - a) - (e - d)).abs(), has(3.0));
            left -= f32x4::splat(4.0);
        }
        let greatest = |lanes: f32x4| lanes.to_array().into_iter().fold(f32::MIN, max);
        (greatest(top), greatest(crease))
    }

    /// The heights at four places, in cells from the first sample, on one of the two lines.
    #[inline(always)]
    pub fn on_line(&self, side: usize, places: f32x4) -> f32x4 {
        let (cells, along) = split(places);
        let [start, end] = pairs(&self.lines[side], cells);
        start + (end - start) * along
    }

    /// The heights `share` of the way along four edges, which start at these samples of the first
    /// line or, going `backwards`, of the second.
    #[inline(always)]
    pub fn on_edges(
        &self,
        starts: f32x4,
        is_diagonal: bool,
        backwards: bool,
        share: f32x4,
    ) -> f32x4 {
        let firsts = starts - f32::from(is_diagonal && backwards);
        let firsts = firsts.fast_trunc_int().to_array();
        let first = pairs(&self.lines[0], firsts)[0];
        let second = pairs(&self.lines[1], firsts)[usize::from(is_diagonal)];
        first + (second - first) * if backwards { 1.0 - share } else { share }
    }

    /// The heights at four places, `share` of the way from the first line to the second.
    #[inline(always)]
    pub fn between(&self, share: f32x4, places: f32x4) -> f32x4 {
        let (cells, along) = split(places);
        let ([a, b], [c, d]) = (pairs(&self.lines[0], cells), pairs(&self.lines[1], cells));
        // The bend at the diagonal, written so that a hole at any corner gives a hole.
        a + (b - a) * along + (c - a) * share + ((d - b) - (c - a)) * along.fast_min(share)
    }
}

/// The whole and the broken parts of places from 0 to below [`CELLS`].
#[inline(always)]
pub(super) fn split(places: f32x4) -> ([i32; 4], f32x4) {
    let whole = places.fast_trunc_int();
    (whole.to_array(), places - whole.round_float())
}

/// The values at four places, and those after them.
#[inline(always)]
pub(super) fn pairs<const N: usize>(values: &[f32; N], [a, b, c, d]: [i32; 4]) -> [f32x4; 2] {
    let at = |place: i32, next: usize| values[place as usize % (N - 1) + next];
    [
        f32x4::from([at(a, 0), at(b, 0), at(c, 0), at(d, 0)]),
        f32x4::from([at(a, 1), at(b, 1), at(c, 1), at(d, 1)]),
    ]
}
