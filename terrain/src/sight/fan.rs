//! Rays side by side, moving outwards one strip of the ground at a time.
//!
//! Each ray keeps its horizon: the steepest rise from the eye to the ground so far. A target is seen
//! if it rises above the horizon between its two rays. This is the R2 method (Franklin, Ray and
//! Mehta, 1994), with the folds inside a strip taken in.

use glam::IVec2;

use super::view_grid::ViewGrid;
use super::viewshed::Quarter;
use crate::field::grid::Area;
use crate::math::{floor, least, most};

/// The gaps between the rays of a fan. None is ever wider than a sample.
pub(crate) const GAPS: usize = 64;
/// The strips that are skipped together when all of them are hidden.
const BAND: i32 = 8;
/// A target this near a line of samples stands on it, and is not hidden by it.
const ON_LINE: f64 = 0.01;
/// Room for a line of samples. As a power of two it spares each look-up its check.
const ROOM: usize = 128;

pub(crate) struct Fan<'a> {
    quarter: &'a Quarter<'a>,
    /// Those of the first ray and the last.
    turns: [f64; 2],
    horizons: [f32; GAPS + 1],
    /// The heights above the eye on the strip's near side and its far side.
    lines: [[f32; ROOM]; 2],
    /// For each cell of the strip, a rise that no fold in or beside it is above.
    folds: [f32; ROOM],
    /// How far ahead of the eye the near side is.
    depth: f64,
    /// The index across of the first sample of both lines, and the eye's place counted from there.
    left: i32,
    eye: f64,
}

impl<'a> Fan<'a> {
    pub fn new(quarter: &'a Quarter<'a>, turns: [f64; 2]) -> Self {
        Self {
            quarter,
            turns,
            horizons: [-1e30; _],
            lines: [[f32::NAN; _]; 2],
            folds: [0.0; _],
            depth: 0.0,
            left: 0,
            eye: 0.0,
        }
    }

    /// Marks what it sees of the view, whose last row is `far` ahead.
    pub fn sweep(&mut self, far: f64, view: &mut ViewGrid) {
        let &Quarter {
            eye,
            start,
            pitch,
            cells,
            samples,
            range,
            ..
        } = self.quarter;
        let straightest = least(most(0.0, self.turns[0]), self.turns[1]);
        let far = least(far, range / libm::sqrt(1.0 + straightest * straightest)) + 1e-6;
        let row_past = |depth: f64| cells.min.x.max(floor((depth - start.x) / pitch) + 1);
        let (mut row, last_row) = (row_past(1e-6), cells.max.x.min(row_past(far) - 1));
        let (mut line, mut is_loaded) = (samples.min.x.max(floor(eye.x)), false);
        while row <= last_row && line < samples.max.x {
            self.depth = f64::from(line) - eye.x;
            if line % BAND == 0 && self.depth > 0.0 && self.hides_band(line) {
                (line, is_loaded) = (line + BAND, false);
                row = row.max(row_past(self.depth + f64::from(BAND)));
                continue;
            }

            if !core::mem::replace(&mut is_loaded, true) {
                self.load(line, self.depth);
                self.raise_to_line(self.depth);
            }
            self.load(line + 1, self.depth + 1.0);
            let [left, right] = self
                .span(self.depth, self.depth + 1.0)
                .map(|it| (it - self.left) as usize);
            self.find_folds(left, right);
            let depth_of = |row: i32| start.x + f64::from(row) * pitch;
            while row <= last_row && depth_of(row) <= self.depth + 1.0 + ON_LINE {
                self.judge(row, depth_of(row), view);
                row += 1;
            }
            self.raise_to_folds();
            self.raise_to_line(self.depth + 1.0);
            line += 1;
        }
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
        let (quarter, far) = (self.quarter, self.depth + f64::from(BAND));
        let [left, right] = self.span(self.depth, far);
        let band = Area::new(IVec2::new(line, left), IVec2::new(line + BAND, right));
        let lowest = f64::from(self.horizons.into_iter().fold(f32::MAX, least));
        let ceiling = least(lowest * self.depth, lowest * far) as f32 + quarter.eye_height;
        band.overlap(quarter.samples).is_empty()
            || quarter.top_of(band) + quarter.target_height < ceiling
    }

    /// Makes a line the far side, with the samples that the strips on both sides of it need.
    fn load(&mut self, line: i32, depth: f64) {
        let [left, right] = self.span(depth - 1.0, depth + 1.0);
        let (count, [near, far]) = ((right - left + 1) as usize, &mut self.lines);
        let shift = (left - self.left).clamp(-4, 4);
        let [from, to] = [shift.max(0), (-shift).max(0)].map(|it| it as usize);
        near[to..to + count].copy_from_slice(&far[from..from + count]);
        self.quarter.fill(IVec2::new(line, left), &mut far[..count]);
        far[..count]
            .iter_mut()
            .for_each(|height| *height -= self.quarter.eye_height);
        (self.left, self.eye) = (left, self.quarter.eye.y - f64::from(left));
    }

    /// Finds the edges inside the strip that are enough of a fold, or that border a hole.
    fn find_folds(&mut self, left: usize, right: usize) {
        if self.depth < 2.0 {
            return self.folds.fill(f32::MAX);
        }
        let ([near, far], slight) = (&self.lines, self.quarter.slight);
        let (per_near, per_far) = (1.0 / self.depth as f32, 1.0 / (self.depth as f32 + 1.0));
        let (right, mut tops) = (right.min(ROOM - 3), [f32::MIN; ROOM]);
        for at in left..right {
            let (a, b, c, d) = (near[at], near[at + 1], far[at], far[at + 1]);
            let beside = if at + 1 < right {
                far[at + 2] - d
            } else {
                b - a
            };
            let is_slight =
                (((b - a) - (d - c)).abs() <= slight) & (((b - a) - beside).abs() <= slight);
            let top = most(most(most(most(f32::MIN, a), b), c), d);
            tops[at + 1] = if is_slight {
                f32::MIN
            } else {
                most(top * per_near, top * per_far)
            };
        }
        for at in left..right {
            self.folds[at] = most(most(tops[at], tops[at + 1]), tops[at + 2]);
        }
    }

    /// Raises the horizons to where the rays cross the line that was loaded last.
    fn raise_to_line(&mut self, depth: f64) {
        if depth < 1e-4 {
            return;
        }
        let (first, gap) = (
            (self.eye + self.turns[0] * depth) as f32,
            (self.gap() * depth) as f32,
        );
        let (line, per_depth) = (&self.lines[1], 1.0 / depth as f32);
        // Three passes, so that all but the look-ups are vectorised.
        let (mut whole, mut along) = ([0; GAPS + 1], [0.0; GAPS + 1]);
        for ray in 0..GAPS + 1 {
            (whole[ray], along[ray]) = split(first + gap * ray as i32 as f32);
        }
        let (mut low, mut high) = ([0.0; GAPS + 1], [0.0; GAPS + 1]);
        for ray in 0..GAPS + 1 {
            let at = usize::from(whole[ray]).min(ROOM - 2);
            (low[ray], high[ray]) = (line[at], line[at + 1]);
        }
        for ray in 0..GAPS + 1 {
            let rise = (low[ray] + (high[ray] - low[ray]) * along[ray]) * per_depth;
            self.horizons[ray] = most(self.horizons[ray], rise);
        }
    }

    fn raise_to_folds(&mut self) {
        let gap = self.gap();
        let (first, step) = (
            (self.eye + self.turns[0] * self.depth) as f32,
            (gap * self.depth) as f32,
        );
        for ray in 0..GAPS + 1 {
            if self.horizons[ray] < self.fold_near(first + step * ray as i32 as f32) {
                let rise = self.rise_at_folds(self.turns[0] + gap * ray as f64, 1.0);
                self.horizons[ray] = most(self.horizons[ray], rise);
            }
        }
    }

    #[inline]
    fn fold_near(&self, place: f32) -> f32 {
        self.folds[usize::from(split(place).0) % ROOM]
    }

    /// The steepest rise to where a ray crosses an edge in the first `length` of the strip.
    #[inline]
    fn rise_at_folds(&self, turn: f64, length: f32) -> f32 {
        let (place, depth, turn) = (
            (self.eye + turn * self.depth) as f32,
            self.depth as f32,
            turn as f32,
        );
        let along = split(place + 2.0).1;
        let column = if turn > 0.0 { 1.0 - along } else { along } / turn.abs();
        let per_diagonal = 1.0 / (1.0 - turn);
        let mut rise = f32::MIN;
        for share in [column, along * per_diagonal, (along + 1.0) * per_diagonal] {
            if share >= 0.0 && share < length && depth + share > 1e-4 {
                rise = most(
                    rise,
                    self.ground_at(share, place + turn * share) / (depth + share),
                );
            }
        }
        rise
    }

    /// The ground above the eye, `share` of the way over the strip.
    #[inline]
    fn ground_at(&self, share: f32, place: f32) -> f32 {
        let (at, along) = split(place);
        let (at, [near, far]) = (usize::from(at), &self.lines);
        let (first, last) = (near[at % ROOM], far[(at + 1) % ROOM]);
        let side =
            core::hint::select_unpredictable(along > share, near[(at + 1) % ROOM], far[at % ROOM]);
        first + (side - first) * most(along, share) + (last - side) * least(along, share)
    }

    /// Marks what it sees of one row of the view.
    fn judge(&self, row: i32, depth: f64, view: &mut ViewGrid) {
        let &Quarter {
            ground,
            start,
            pitch,
            cells,
            range,
            stride,
            eye_height,
            target_height,
            ..
        } = self.quarter;
        let half = libm::sqrt(most(0.0, range * range - depth * depth));
        let (left, right) = (
            most(-half, self.turns[0] * depth),
            least(half, self.turns[1] * depth),
        );
        // A little more, so that rounding leaves no cell between two fans.
        let first = cells.min.y.max(-floor((start.y - left) / pitch + 1e-9));
        let last = cells.max.y.min(floor((right - start.y) / pitch + 1e-9));
        let (share, per_depth, per_gap) =
            ((depth - self.depth) as f32, 1.0 / depth, 1.0 / self.gap());
        let across = start.y + f64::from(first) * pitch;
        let places = [self.eye + across, pitch].map(|it| it as f32);
        let rays =
            [across * per_depth - self.turns[0], pitch * per_depth].map(|it| (it * per_gap) as f32);
        let (corner, next) = (
            self.quarter.turn(IVec2::new(row, first)),
            self.quarter.turn(IVec2::Y),
        );
        for index in 0..last - first + 1 {
            let (cell, step) = ((corner + next * index).as_uvec2(), index as f32);
            let place = places[0] + places[1] * step;
            let mut height = if stride == 1 {
                self.ground_at(share, place)
            } else {
                f32::NAN
            };
            if height.is_nan() {
                height = ground
                    .height_at(view.center(cell))
                    .map_or(height, |it| it - eye_height);
            }
            let rise = (height + target_height) * per_depth as f32;
            let (ray, along) = split(least(
                GAPS as f32 - 1e-3,
                most(0.0, rays[0] + rays[1] * step),
            ));
            let ray = usize::from(ray) % GAPS;
            let turn = || (across + f64::from(index) * pitch) * per_depth;
            if rise > self.horizons[ray] * (1.0 - along) + self.horizons[ray + 1] * along
                && (rise > self.fold_near(place)
                    || rise > self.rise_at_folds(turn(), share - ON_LINE as f32))
            {
                view.mark(cell);
            }
        }
    }

    #[inline]
    fn gap(&self) -> f64 {
        (self.turns[1] - self.turns[0]) / GAPS as f64
    }
}

/// The whole and the broken part of a place from 0 to 255, read off the mantissa: unlike a cast,
/// that vectorises.
#[inline]
fn split(place: f32) -> (u8, f32) {
    let bits = (place + 256.0).to_bits();
    ((bits >> 15) as u8, (bits & 0x7FFF) as i32 as f32 / 32_768.0)
}
