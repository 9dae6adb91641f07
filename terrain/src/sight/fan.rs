//! Rays side by side, moving outwards one strip of the ground at a time.
//!
//! Each ray keeps its horizon: the steepest rise from the eye to the ground so far. A target is seen
//! if it rises above the horizon between its two rays. This is the R2 method (Franklin, Ray and
//! Mehta, 1994), with the folds inside a strip taken in.

use core::ops::Range;

use glam::IVec2;
use wide::f32x4;

use super::quarter::Quarter;
use super::strip::{Strip, interpolate};
use super::view_grid::ViewGrid;
use crate::field::grid::Area;
use crate::math::{floor, least, most, set_bits};

/// The gaps between the rays of a fan. None is ever wider than a sample.
const GAPS: usize = 63;
/// A short view still gets the rays of one this many samples deep.
const LEAST_DEPTH: f64 = 32.0;
/// The strips that are skipped together when all of them are hidden.
const BAND: i32 = 8;
/// A target this near a line of samples stands on it, and is not hidden by it.
const ON_LINE: f64 = 0.01;
const LANES: f32x4 = f32x4::from_array([0.0, 1.0, 2.0, 3.0]);

pub(crate) struct Fan<'a> {
    quarter: &'a Quarter<'a>,
    /// Those of the first ray and the last, and the difference from one ray to the next.
    turns: [f64; 2],
    gap: f64,
    horizons: [f32; GAPS + 2],
    /// The fours of rays beside which there are still cells to judge.
    fours: Range<usize>,
    strip: Strip,
    /// The index across of the strip's first sample, and the eye's place counted from there.
    left: i32,
    eye: f64,
}

impl<'a> Fan<'a> {
    /// Marks what is seen of a quarter.
    pub fn look(quarter: &'a Quarter<'a>, view: &mut ViewGrid) {
        let [low, high] = [quarter.cells.min, quarter.cells.max]
            .map(|cell| quarter.start + cell.as_dvec2() * quarter.pitch);
        let (near, far) = (most(1e-9, low.x), high.x);
        // A ray's turn is how far it goes across for each sample ahead.
        let from = most(-1.0, least(low.y / near, low.y / far)) - 1e-12;
        let to = least(1.0, most(high.y / near, high.y / far)) + 1e-12;
        if far < near || from > to {
            return;
        }
        let fans = ((to - from) * most(far + 2.0, LEAST_DEPTH) / (GAPS as f64 + 0.01)) as u32 + 1;
        let width = (to - from) / f64::from(fans);
        for fan in 0..fans {
            Self::new(
                quarter,
                [fan, fan + 1].map(|fan| from + width * f64::from(fan)),
            )
            .sweep(far, view);
        }
    }

    fn new(quarter: &'a Quarter<'a>, turns: [f64; 2]) -> Self {
        Self {
            quarter,
            turns,
            gap: (turns[1] - turns[0]) / GAPS as f64,
            horizons: [-1e30; _],
            fours: 0..(GAPS + 1) / 4,
            strip: Strip::new(),
            left: 0,
            eye: 0.0,
        }
    }

    /// Marks what it sees of the view, whose last row is `far` ahead.
    fn sweep(&mut self, far: f64, view: &mut ViewGrid) {
        let &Quarter {
            eye,
            start,
            pitch,
            cells,
            samples,
            slight,
            ..
        } = self.quarter;
        let row_past = |depth: f64| cells.min.x.max(floor((depth - start.x) / pitch) + 1);
        let (mut row, last_row) = (row_past(1e-6), cells.max.x.min(row_past(far + 1e-6) - 1));
        let (mut line, mut is_loaded) = (samples.min.x.max(floor(eye.x)), false);
        while row <= last_row && line < samples.max.x {
            let depth = f64::from(line) - eye.x;
            self.strip.depth = depth;
            if depth > 1.0 && !self.narrow(depth) {
                return;
            }
            if line % BAND == 0 && depth > 0.0 && self.hides_band(line) {
                (line, is_loaded) = (line + BAND, false);
                row = row.max(row_past(depth + f64::from(BAND)));
                continue;
            }

            if !core::mem::replace(&mut is_loaded, true) {
                self.load(line, depth);
                self.raise_to_line(depth);
            }
            self.load(line + 1, depth + 1.0);
            let [left, right] = self.span(depth, depth + 1.0);
            let left = (left.max(samples.min.y - 1) - self.left).max(0) as usize;
            let right = (right.min(samples.max.y + 1) - self.left).max(0) as usize;
            self.strip.find_folds(left..right, slight);
            let depth_of = |row: i32| start.x + f64::from(row) * pitch;
            while row <= last_row && depth_of(row) <= depth + 1.0 + ON_LINE {
                self.judge(row, depth_of(row), view);
                row += 1;
            }
            self.raise_to_folds();
            self.raise_to_line(depth + 1.0);
            line += 1;
        }
    }

    /// Drops the rays that have left the range or the view at `depth`, and tells whether any remain.
    #[inline]
    fn narrow(&mut self, depth: f64) -> bool {
        let half = self.quarter.half_width(depth) + 1e-3;
        let [left, right] = self.quarter.sides();
        let ray_at = |across: f64| (across / depth - self.turns[0]) / self.gap;
        let first = ray_at(most(-half, least(left, 0.0)));
        let last = ray_at(least(half, most(right, 0.0)));
        // One more ray on each side, since a cell is judged between two.
        let end = ((last + 5.01) as usize / 4).min(self.fours.end);
        self.fours = (first - 0.01) as usize / 4..end;
        !self.fours.is_empty()
    }

    /// The first and last sample across of the cells that it passes over between two depths.
    #[inline]
    fn span(&self, near: f64, far: f64) -> [i32; 2] {
        let ([left, right], eye, near) = (self.turns, self.quarter.eye.y, most(0.0, near));
        [
            floor(eye + least(left * near, left * far) - 2.0 * ON_LINE),
            floor(eye + most(right * near, right * far) + 2.0 * ON_LINE) + 1,
        ]
    }

    /// Whether no target in the band beyond a line could reach the lowest horizon.
    fn hides_band(&self, line: i32) -> bool {
        let (quarter, near) = (self.quarter, self.strip.depth);
        let far = near + f64::from(BAND);
        let [left, right] = self.span(near, far);
        let band = Area::new(IVec2::new(line, left), IVec2::new(line + BAND, right));
        let horizons = &self.horizons[4 * self.fours.start..4 * self.fours.end];
        let lowest = f64::from(horizons.iter().copied().fold(f32::MAX, least));
        let ceiling = least(lowest * near, lowest * far) as f32 + quarter.eye_height;
        band.overlap(quarter.samples).is_empty()
            || quarter.top_of(band) + quarter.target_height < ceiling
    }

    /// Makes a line the far side, with the samples that the strips on both sides of it need.
    fn load(&mut self, line: i32, depth: f64) {
        let [left, right] = self.span(depth - 1.0, depth + 1.0);
        let far = self
            .strip
            .advance(left - self.left, (right - left + 1) as usize);
        self.quarter.fill(IVec2::new(line, left), far);
        far.iter_mut()
            .for_each(|height| *height -= self.quarter.eye_height);
        (self.left, self.eye) = (left, self.quarter.eye.y - f64::from(left));
    }

    /// Raises each four horizons to what `rise` makes of them, their numbers and their places at `depth`.
    #[inline(always)]
    fn raise(&mut self, depth: f64, rise: impl Fn(&Strip, [f32x4; 3]) -> f32x4) {
        let first = (self.eye + self.turns[0] * depth) as f32;
        let step = (self.gap * depth) as f32;
        let mut rays = LANES + (4 * self.fours.start) as f32;
        for four in &mut self.horizons.as_chunks_mut::<4>().0[self.fours.clone()] {
            let old = f32x4::from(*four);
            let new = rise(&self.strip, [old, rays, rays * step + first]);
            // A hole raises nothing.
            *four = new.simd_gt(old).select(new, old).to_array();
            rays += f32x4::splat(4.0);
        }
    }

    /// Raises the horizons to where the rays cross the line that was loaded last.
    fn raise_to_line(&mut self, depth: f64) {
        if depth >= 1e-4 {
            let per_depth = 1.0 / depth as f32;
            self.raise(depth, |strip, [.., places]| {
                strip.on_far_side(places) * per_depth
            });
        }
    }

    fn raise_to_folds(&mut self) {
        let (turn, gap) = (self.turns[0] as f32, self.gap as f32);
        self.raise(self.strip.depth, |strip, [horizons, rays, places]| {
            if horizons.simd_lt(strip.folds_near(places)).any() {
                strip.rise_at_folds(places, rays * gap + turn, 1.0)
            } else {
                horizons
            }
        });
    }

    /// Marks what it sees of one row of the view.
    fn judge(&self, row: i32, depth: f64, view: &mut ViewGrid) {
        let &Quarter {
            ground,
            start,
            pitch,
            cells,
            stride,
            eye_height,
            target_height,
            ..
        } = self.quarter;
        let half = self.quarter.half_width(depth);
        let (left, right) = (
            most(-half, self.turns[0] * depth),
            least(half, self.turns[1] * depth),
        );
        // A little more, so that rounding leaves no cell between two fans.
        let first = cells.min.y.max(-floor((start.y - left) / pitch + 1e-9));
        let last = cells.max.y.min(floor((right - start.y) / pitch + 1e-9));
        let (share, per_depth) = ((depth - self.strip.depth) as f32, 1.0 / depth);
        let across = start.y + f64::from(first) * pitch;
        // Each of these is that of the first cell, and the step to the next.
        let (turn, turn_step) = (across * per_depth, pitch * per_depth);
        let places = [(self.eye + across) as f32, pitch as f32];
        let turns = [turn as f32, turn_step as f32];
        let rays = [
            ((turn - self.turns[0]) / self.gap) as f32,
            (turn_step / self.gap) as f32,
        ];
        let cell_at = |index: i32| self.quarter.turn(IVec2::new(row, index)).as_uvec2();

        for index in (first..last + 1).step_by(4) {
            // Lanes past the end repeat the last cell.
            let steps =
                (LANES + (index - first) as f32).fast_min(f32x4::splat((last - first) as f32));
            let at = |[first, step]: [f32; 2]| steps * step + first;
            let mut heights = match stride {
                1 => self.strip.ground_at(share, at(places)),
                _ => f32x4::splat(f32::NAN),
            };
            if heights.is_nan().any() {
                let mut lanes = heights.to_array();
                for (index, height) in (index..=last).zip(&mut lanes).filter(|it| it.1.is_nan()) {
                    let exact = ground.height_at(view.center(cell_at(index)));
                    *height = exact.map_or(f32::NAN, |it| it - eye_height);
                }
                heights = f32x4::from(lanes);
            }
            let rise = (heights + target_height) * per_depth as f32;
            let rays = at(rays)
                .fast_max(f32x4::ZERO)
                .fast_min(f32x4::splat(GAPS as f32 - 1e-3));
            let mut seen = rise.simd_gt(interpolate(&self.horizons, rays));
            let in_doubt = seen & rise.simd_le(self.strip.folds_near(at(places)));
            if in_doubt.any() {
                let entries = at(places) - at(turns) * share;
                let folds = self
                    .strip
                    .rise_at_folds(entries, at(turns), share - ON_LINE as f32);
                seen &= !(in_doubt & rise.simd_le(folds));
            }
            let wanted = !(!0 << (last - index + 1).min(4));
            set_bits((seen.to_bitmask() & wanted).into())
                .for_each(|lane| view.mark(cell_at(index + lane as i32)));
        }
    }
}
