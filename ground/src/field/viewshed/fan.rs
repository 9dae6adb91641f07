//! One fan of rays on its way outwards.

use core::ops::Range;

use glam::DVec2;
use wide::f32x4;

use super::sight::{ON_LINE, Sight};
use super::strip::{Strip, pairs, split};
use crate::order::{max, min};
use crate::view_grid::ViewGrid;

/// The most gaps between the rays of a fan. At the far end each is about as wide as a cell of the
/// view, but from [`NARROWEST`] to [`WIDEST`] of the field's.
const GAPS: usize = 47;
const NARROWEST: f64 = 1.8;
const WIDEST: f64 = 2.4;
/// The strips that are skipped together: two blocks of the pyramid.
const BAND: i64 = 8;
/// Within this many cells of the eye no crease is too slight to matter.
const NEAR: f64 = 2.0;
/// A short view still gets the rays of one this many cells deep.
const LEAST_DEPTH: f64 = 23.0;
const LANES: f32x4 = f32x4::from_array([0.0, 1.0, 2.0, 3.0]);

/// Rays side by side that look along the axis `AHEAD`, where 0 is X and 1 is Z. A ray's turn is its
/// way across for each cell of depth, from -1 to 1.
pub(super) struct Fan<'a, const AHEAD: usize> {
    sight: &'a Sight<'a>,
    /// 1 or -1: the way along the axis.
    sign: f64,
    /// Those of the first ray and the last.
    turns: [f64; 2],
    gap: f64,
    /// One over the gap, and over the width of a cell of the view.
    per_gap: f64,
    per_pitch: f64,
    horizons: [f32; 65],
    /// The fours of rays beside which there are still cells to judge.
    fours: Range<usize>,
    strip: Strip,
    /// The depth of the strip's near side.
    depth: f64,
    /// The eye's place across, from the strip's first sample.
    eye: f64,
}

impl<'a, const AHEAD: usize> Fan<'a, AHEAD> {
    const ACROSS: usize = 1 - AHEAD;

    /// Marks what is seen of one quarter of the view.
    pub fn look(sight: &'a Sight<'a>, sign: f64, view: &mut ViewGrid) {
        let [low, high] = [sight.first, sight.last].map(|cell| sight.offset(cell));
        let depths = [low, high].map(|corner| corner[AHEAD] * sign);
        let (near, far) = (
            max(1e-9, min(depths[0], depths[1])),
            max(depths[0], depths[1]),
        );
        let (left, right) = (low[Self::ACROSS], high[Self::ACROSS]);
        let from = max(-1.0, min(left / near, left / far)) - 1e-12;
        let to = min(1.0, max(right / near, right / far)) + 1e-12;
        if far < near || from > to {
            return;
        }
        let spread = sight.pitch[Self::ACROSS].clamp(NARROWEST, WIDEST);
        let gaps = (to - from) * max(far, LEAST_DEPTH) / spread;
        let fans = (gaps / GAPS as f64) as u32 + 1;
        let fours = ((gaps / f64::from(fans)) as usize + 1) / 4 + 1;
        let fours = fours.min((GAPS + 1) / 4);
        let width = (to - from) / f64::from(fans);
        for fan in 0..fans {
            let mut fan = Self {
                sight,
                sign,
                turns: [fan, fan + 1].map(|fan| from + width * f64::from(fan)),
                gap: width / (4 * fours - 1) as f64,
                per_gap: (4 * fours - 1) as f64 / width,
                per_pitch: 1.0 / sight.pitch[Self::ACROSS],
                horizons: [f32::MIN; 65],
                fours: 0..fours,
                strip: Strip::new(),
                depth: 0.0,
                eye: 0.0,
            };
            fan.sweep(far * (1.0 + 1e-9), view);
        }
    }

    fn pair<T: From<[U; 2]>, U>(ahead: U, across: U) -> T {
        T::from(if AHEAD == 0 {
            [ahead, across]
        } else {
            [across, ahead]
        })
    }

    /// How far to each side the range reaches at `depth`.
    #[inline(always)]
    fn half_width(&self, depth: f64) -> f64 {
        let out = depth / self.sight.range[AHEAD];
        self.sight.range[Self::ACROSS] * libm::sqrt(max(0.0, 1.0 - out * out))
    }

    /// Drops the rays that have left the range, or passed the sides of the cells wanted, and tells
    /// whether any remain.
    #[inline(always)]
    fn narrow(&mut self, [left, right]: [f64; 2]) -> bool {
        let half = self.half_width(self.depth) + 1e-3;
        let [first, last] = [max(-half, min(left, 0.0)), min(half, max(right, 0.0))]
            .map(|across| (across / self.depth - self.turns[0]) * self.per_gap);
        // One more ray on each side, since a cell is judged between two.
        let end = ((last + 5.01) as usize / 4).min(self.fours.end);
        self.fours = (first - 0.01) as usize / 4..end;
        !self.fours.is_empty()
    }

    /// Lines of samples and rows of the view are numbered here so that they grow with depth.
    fn sweep(&mut self, far: f64, view: &mut ViewGrid) {
        let Sight {
            grid,
            eye,
            start,
            pitch,
            first,
            last,
            ..
        } = *self.sight;
        let sign = self.sign;
        let outwards = |ends: [u32; 2]| {
            let [low, high] = ends.map(i64::from);
            if sign > 0.0 {
                [low, high]
            } else {
                [-high, -low]
            }
        };
        let (eye, start, pitch) = (eye[AHEAD] * sign, start[AHEAD] * sign, pitch[AHEAD]);
        let [first_line, last_line] = outwards([0, grid.layout.last()[AHEAD]]);
        let [first_row, last_row] = outwards([first[AHEAD], last[AHEAD]]);
        let row_past = |depth: f64| first_row.max(floor((depth - start) / pitch) + 1);
        let (mut line, mut row) = (first_line.max(floor(eye)), row_past(1e-9));
        let last_row = last_row.min(row_past(far) - 1);
        let sides = [first, last].map(|cell| self.sight.offset(cell)[Self::ACROSS]);
        while row <= last_row && line < last_line {
            self.depth = line as f64 - eye;
            if line % 4 == 0 && self.depth > 1.0 && !self.narrow(sides) {
                return;
            }
            if line % BAND == 0 && line + BAND < last_line && self.hides_band(line) {
                line += BAND;
                row = row.max(row_past(self.depth + BAND as f64));
                continue;
            }
            let [left, right] = self.span(1.0);
            let count = (right - left + 2) as usize;
            self.strip
                .load::<AHEAD>(grid, lower(line, 1), left as i32, count);
            self.eye = self.sight.eye[Self::ACROSS] - left as f64;
            if line == first_line && self.depth > 0.0 {
                self.raise_to_line(false);
            }
            // A line does not hide what stands on it, so rows come first.
            let depth = |row: i64| start + row as f64 * pitch;
            while row <= last_row && depth(row) <= self.depth + 1.0 + ON_LINE {
                self.judge(row.unsigned_abs() as u32, depth(row), view);
                row += 1;
            }
            if self.depth + 1.0 > 1e-4 {
                self.raise_to_line(true);
                let (top, crease) = self.strip.relief(count);
                if self.depth < NEAR || crease > self.sight.slight {
                    self.raise_to_creases(top);
                }
            }
            line += 1;
        }
    }

    /// The first and last cell across that it passes over in the next `length` of depth.
    #[inline(always)]
    fn span(&self, length: f64) -> [i64; 2] {
        let rays = [4 * self.fours.start, 4 * self.fours.end - 1];
        let [left, right] = rays.map(|ray| self.turns[0] + self.gap * f64::from(ray as u8));
        let eye = self.sight.eye[Self::ACROSS];
        let (near, far) = (max(0.0, self.depth), self.depth + length);
        [
            floor(eye + min(left * near, left * far) - 2.0 * ON_LINE),
            floor(eye + max(right * near, right * far) + 2.0 * ON_LINE),
        ]
    }

    /// Whether no target in the band beyond a line reaches the lowest horizon.
    fn hides_band(&self, line: i64) -> bool {
        let Sight {
            grid,
            pyramid,
            eye_height,
            target,
            ..
        } = *self.sight;
        let horizons = &self.horizons[4 * self.fours.start..4 * self.fours.end];
        let horizon = f64::from(horizons.iter().copied().fold(f32::MAX, min));
        let rise = min(horizon * self.depth, horizon * (self.depth + BAND as f64));
        let ceiling = rise as f32 + eye_height - target;
        let last = i64::from(grid.layout.last()[Self::ACROSS]) - 1;
        let [left, right] = self
            .span(BAND as f64)
            .map(|cell| cell.clamp(0, last) as u32 / 4);
        let first = lower(line, BAND) / 4;
        (first..first + BAND as u32 / 4).all(|ahead| {
            (left..=right).all(|across| pyramid.high_of(Self::pair(ahead, across)) < ceiling)
        })
    }

    /// Raises the horizons to where the rays cross one side of the strip.
    #[inline(always)]
    fn raise_to_line(&mut self, far: bool) {
        let depth = self.depth + f64::from(far);
        let (first, step) = (
            (self.eye + self.turns[0] * depth) as f32,
            (self.gap * depth) as f32,
        );
        let (per_depth, eye_height) = (1.0 / depth as f32, self.sight.eye_height);
        let side = usize::from(far == (self.sign > 0.0));
        let mut rays = LANES + (4 * self.fours.start) as f32;
        for horizons in &mut self.horizons.as_chunks_mut::<4>().0[self.fours.clone()] {
            let ground = self.strip.on_line(side, rays * step + first);
            *horizons =
                raised(f32x4::from(*horizons), (ground - eye_height) * per_depth).to_array();
            rays += f32x4::splat(4.0);
        }
    }

    /// Raises the horizons to where the rays cross the edges within the strip, none of which is
    /// higher than `top`.
    fn raise_to_creases(&mut self, top: f32) {
        let (depth, sign, eye_height) =
            (self.depth as f32, self.sign as f32, self.sight.eye_height);
        let least = f32x4::splat(max(0.0, 1e-4 - depth));
        let steepest =
            f32x4::splat((top - eye_height) / max(1e-4, depth + f32::from(top < eye_height)));
        let (first, step) = (
            (self.eye + self.turns[0] * self.depth) as f32,
            (self.gap * self.depth) as f32,
        );
        for four in self.fours.clone() {
            let horizons = &mut self.horizons.as_chunks_mut::<4>().0[four];
            let mut horizon = f32x4::from(*horizons);
            if steepest.simd_le(horizon).all() {
                continue;
            }
            let rays = LANES + (4 * four) as f32;
            let (turn, place) = (
                rays * self.gap as f32 + self.turns[0] as f32,
                rays * step + first,
            );
            // Two more keep a place positive in the eye's own strip.
            let (cells, along) = split(place + 2.0);
            let cell = wide::i32x4::from(cells).round_float() - 2.0;
            // When it meets the first edge of a kind, and the next, and where those two start.
            let next = |rate: f32x4| {
                let (period, is_right) = (1.0 / (rate.abs() + 1e-20), rate.simd_gt(f32x4::ZERO));
                let share = is_right.select(1.0 - along, along) * period;
                let after = is_right.select(f32x4::splat(2.0), -f32x4::ONE);
                [
                    (share, cell + (is_right & f32x4::ONE)),
                    (share + period, cell + after),
                ]
            };
            let ([column, _], [diagonal, later]) = (next(turn), next(turn - sign));
            for ((share, start), is_diagonal) in [(column, false), (diagonal, true), (later, true)]
            {
                let within = share.simd_lt(f32x4::ONE) & share.simd_ge(least);
                if within.any() {
                    let ground = self.strip.on_edges(start, is_diagonal, sign < 0.0, share);
                    let rise = (ground - eye_height) / (share + depth);
                    horizon = raised(horizon, within.select(rise, horizon));
                }
            }
            *horizons = horizon.to_array();
        }
    }

    /// Marks what it sees of one row of the view.
    #[inline(always)]
    fn judge(&self, row: u32, depth: f64, view: &mut ViewGrid) {
        let Sight {
            eye_height,
            target,
            start,
            pitch,
            first,
            last,
            ..
        } = *self.sight;
        let (start, pitch) = (start[Self::ACROSS], pitch[Self::ACROSS]);
        let (per_depth, per_gap, per_pitch) = (1.0 / depth, self.per_gap, self.per_pitch);
        let half = self.half_width(depth);
        let (left, right) = (
            max(-half, self.turns[0] * depth),
            min(half, self.turns[1] * depth),
        );
        // A little more, so that rounding leaves no cell between two fans.
        let from = (-floor((start - left) * per_pitch + 1e-9)).max(first[Self::ACROSS].into());
        let to = floor((right - start) * per_pitch + 1e-9).min(last[Self::ACROSS].into());

        let across = start + from as f64 * pitch;
        let first_ray = ((across * per_depth - self.turns[0]) * per_gap) as f32;
        let (ray_step, first_place) = (
            (pitch * per_depth * per_gap) as f32,
            (self.eye + across) as f32,
        );
        let share = (depth - self.depth) as f32;
        let inwards = f32x4::splat(if self.sign > 0.0 { share } else { 1.0 - share });
        let last_ray = f32x4::splat((4 * self.fours.end - 1) as f32 - 1e-4);
        let (mut cells, mut column) = (LANES, from);
        while column <= to {
            let wanted = !(!0 << (to - column + 1).min(4));
            // Lanes past the end repeat the last cell.
            cells = cells.fast_min(f32x4::splat((to - from) as f32));
            let places = cells * pitch as f32 + first_place;
            let mut ground = self.strip.between(inwards, places);
            if ground.is_nan().any() {
                ground = self.on_rims(ground, places, depth);
            }
            let (rays, along) = split(
                (cells * ray_step + first_ray)
                    .fast_max(f32x4::ZERO)
                    .fast_min(last_ray),
            );
            let [low, high] = pairs(&self.horizons, rays);
            let rise = (ground + (target - eye_height)) * per_depth as f32;
            let seen = rise
                .simd_gt(low * (1.0 - along) + high * along)
                .to_bitmask();
            view.mark_along(Self::ACROSS, Self::pair(row, column as u32), seen & wanted);
            cells += f32x4::splat(4.0);
            column += 4;
        }
    }

    /// Gives ground to the targets on the border or the rim of a hole, which a strip does not.
    #[cold]
    fn on_rims(&self, ground: f32x4, places: f32x4, depth: f64) -> f32x4 {
        let (mut ground, eye) = (ground.to_array(), self.sight.eye);
        for (ground, place) in ground.iter_mut().zip(places.to_array()) {
            let at: DVec2 =
                eye + Self::pair::<DVec2, _>(depth * self.sign, f64::from(place) - self.eye);
            let line = (at + 0.5).as_uvec2().as_dvec2();
            let on_line = (at - line).abs().cmple(DVec2::splat(1e-4));
            if ground.is_nan() && on_line.any() {
                *ground = self.sight.height(DVec2::select(on_line, line, at));
            }
        }
        f32x4::from(ground)
    }
}

/// The higher of the two, where a hole raises nothing.
#[inline(always)]
fn raised(horizon: f32x4, rise: f32x4) -> f32x4 {
    rise.simd_gt(horizon).select(rise, horizon)
}

/// The field's number for the lower side of `width` strips beyond a line.
#[inline]
fn lower(line: i64, width: i64) -> u32 {
    line.unsigned_abs().min((line + width).unsigned_abs()) as u32
}

#[inline]
fn floor(value: f64) -> i64 {
    let whole = value as i64;
    whole - i64::from((whole as f64) > value)
}
