//! The first triangle that a ray or a shot meets.
//!
//! Both run straight over the ground. They walk squares of cells, going up a level while they are
//! clear of the ground and down where they may not be. A hit is worked out from its cell alone, so
//! it does not depend on what was skipped.

use glam::{DVec2, DVec3, IVec2, Vec2, Vec3};

use super::bounds::{cells_of_square, padded, raised};
use crate::field::base::Span;
use crate::field::grid::{Area, Grid};
use crate::field::store::Ground;
use crate::field::surface::Facet;
use crate::math::{least, most};

/// How far outside a triangle a hit may be, in cells, so that nothing slips between two.
const SEAM: f64 = 1e-7;

/// Values of a path's parameter, which is metres for a ray and seconds for a shot.
type Stretch = [f64; 2];

/// A line or a parabola, whose x and z are in cells and whose height is in metres.
pub(crate) struct Path {
    start: DVec2,
    run: DVec2,
    per_run: DVec2,
    height: f64,
    climb: f64,
    /// Half of gravity.
    pull: f64,
    /// Where hits count.
    valid: Stretch,
    /// A shot that starts this near the ground, in metres, starts on it.
    give: f64,
}

impl Path {
    /// `None` if it is never over the terrain before its `end`.
    #[inline]
    pub fn new(grid: &Grid, origin: Vec3, velocity: DVec3, gravity: f32, end: f32) -> Option<Self> {
        let start = grid.to_cells(Vec2::new(origin.x, origin.z));
        let run = DVec2::new(velocity.x, velocity.z) * grid.per_metre;
        let far = grid.to_cells(grid.max) + SEAM;
        let valid = clip(
            [-1e-9, f64::from(end) * (1.0 + 1e-6)],
            start.x,
            run.x,
            [-SEAM, far.x],
        )?;
        Some(Self {
            start,
            run,
            per_run: run.recip(),
            height: origin.y.into(),
            climb: velocity.y,
            pull: 0.5 * f64::from(gravity),
            valid: clip(valid, start.y, run.y, [-SEAM, far.y])?,
            give: f64::from(1e-6 + origin.abs().max_element() * (2.0 * f32::EPSILON)),
        })
    }

    pub fn point_at(&self, grid: &Grid, at: f64) -> Vec3 {
        let place = grid
            .to_place(self.start + self.run * at)
            .clamp(grid.min, grid.max);
        Vec3::new(place.x, self.height_at::<true>(at) as f32, place.y)
    }

    #[inline]
    fn height_at<const CURVED: bool>(&self, at: f64) -> f64 {
        self.height
            + if CURVED {
                self.climb - self.pull * at
            } else {
                self.climb
            } * at
    }

    /// The lowest and highest that it is in a stretch.
    #[inline]
    fn heights<const CURVED: bool>(&self, [from, to]: Stretch) -> [f64; 2] {
        let (first, last) = (self.height_at::<CURVED>(from), self.height_at::<CURVED>(to));
        let apex = || least(to, most(from, self.climb / (2.0 * self.pull)));
        let top = if CURVED {
            self.height_at::<true>(apex())
        } else {
            most(first, last)
        };
        [least(first, last), top]
    }

    /// A part of `stretch` outside which it is not within `span`.
    #[inline]
    fn between<const CURVED: bool>(&self, stretch: Stretch, span: Span) -> Option<Stretch> {
        let span = padded(span);
        if !CURVED || self.pull == 0.0 {
            return clip(stretch, self.height, self.climb, span);
        }
        let [_, sunk] = roots(self.height - span[0], self.climb, self.pull)?;
        (stretch[0] <= sunk).then_some([stretch[0], least(stretch[1], sunk)])
    }

    /// Where it leaves a square of cells along each axis.
    #[inline]
    fn exits(&self, cells: Area) -> DVec2 {
        let edges = IVec2::select(self.run.cmpgt(DVec2::ZERO), cells.max + 1, cells.min);
        let exits = (edges.as_dvec2() - self.start) * self.per_run;
        DVec2::select(self.run.cmpeq(DVec2::ZERO), DVec2::INFINITY, exits)
    }

    /// The cell of `cells` that it is over at `at`.
    #[inline]
    fn cell_at(&self, at: f64, cells: Area) -> IVec2 {
        (self.start + self.run * at)
            .as_ivec2()
            .max(cells.min)
            .min(cells.max)
    }

    /// The nearer hit on the triangles of a cell with corners (0, 0), (1, 0), (0, 1) and (1, 1).
    #[inline]
    fn cross_cell<const CURVED: bool>(
        &self,
        cell: IVec2,
        corners: [f32; 4],
    ) -> Option<(f64, Facet)> {
        let start = self.start - cell.as_dvec2();
        let cross = |along_x: bool| {
            let heights = [corners[0], corners[if along_x { 1 } else { 2 }], corners[3]];
            let [first, side, last] = heights.map(f64::from);
            let order = |it: DVec2| if along_x { it } else { DVec2::new(it.y, it.x) };
            let (start, run, slope) = (
                order(start),
                order(self.run),
                DVec2::new(side - first, last - side),
            );
            let counts = |&at: &f64| {
                let place = start + run * at;
                let inside = place.x <= 1.0 + SEAM && place.y >= -SEAM && place.y <= place.x + SEAM;
                inside && at >= self.valid[0] && at <= self.valid[1]
            };
            let (depth, rate) = (
                first + slope.dot(start) - self.height,
                self.climb - slope.dot(run),
            );
            let at = if CURVED {
                self.meetings(-depth, rate).into_iter().find(counts)
            } else {
                Some(depth / rate).filter(counts)
            };
            Some((at?, Facet { heights, along_x }))
        };
        match (cross(true), cross(false)) {
            (Some(first), Some(second)) if second.0 < first.0 => Some(second),
            (first, second) => first.or(second),
        }
    }

    /// When a shot meets a plane that it starts `height` above and leaves at `rate`, in order, or
    /// NaN. One that starts on the plane starts above it, whichever way it was rounded.
    fn meetings(&self, height: f64, rate: f64) -> [f64; 2] {
        let roots = roots(height, rate, self.pull);
        let [rising, falling] = roots.unwrap_or([f64::NAN; 2]);
        if height.abs() > self.give {
            [rising, falling]
        } else {
            [
                if rate < 0.0 || roots.is_none() {
                    0.0
                } else {
                    f64::NAN
                },
                falling,
            ]
        }
    }
}

impl Ground {
    /// The first hit: the path's parameter, and the triangle.
    pub fn trace<const CURVED: bool>(&self, path: &Path) -> Option<(f64, Facet)> {
        let (bounds, all) = (&self.setup.base_bounds, self.setup.grid.all_cells());
        let give = if CURVED { path.give as f32 } else { 0.0 };
        let offsets = raised(self.offsets, [-give, give]);
        let [mut from, end] = path.between::<CURVED>(path.valid, raised(bounds.whole, offsets))?;
        let ahead = path.run.cmpgt(DVec2::ZERO);
        let length = (path.run.abs().max_element() * (end - from)) as u32;
        let mut level = (length / 16).max(1).ilog2().clamp(bounds.leaf, bounds.top);
        let mut cell = path.cell_at(from, all);
        loop {
            let square = cell >> level;
            let cells = cells_of_square(level, square);
            let exits = path.exits(cells);
            let exit = least(exits.x, exits.y);
            let stretch = [from, most(from, least(exit, end))];
            let [low, high] = path.heights::<CURVED>(stretch);
            let reaches = |span: Span| {
                let span = padded(span);
                (low <= span[1]) & (high >= span[0])
            };
            let base = raised(self.base_span(level, square), [-give, give]);
            if reaches(raised(base, self.offsets)) {
                // Whether this square has moved matters only if the base alone would let it pass.
                let is_plain = level > bounds.leaf && reaches(base);
                let span = if is_plain {
                    base
                } else {
                    raised(base, self.offset_span(level, square))
                };
                if level > bounds.leaf && reaches(span) {
                    level -= 1;
                    continue;
                }
                if level == bounds.leaf
                    && let Some(stretch) = path.between::<CURVED>(stretch, span)
                    && let Some(hit) = self.cross_cells::<CURVED>(path, cells.overlap(all), stretch)
                {
                    return Some(hit);
                }
            }
            if exit >= end {
                return None;
            }
            // Rounding must never take it back, so the next cell lies between this one and the exit.
            let rest = Area::new(
                IVec2::select(ahead, cell, cells.min),
                IVec2::select(ahead, cells.max, cell),
            );
            let beyond = IVec2::select(ahead, cells.max + 1, cells.min - 1);
            let is_exit = glam::BVec2::new(exits.x <= exits.y, exits.y < exits.x);
            let next = IVec2::select(is_exit, beyond, path.cell_at(stretch[1], rest));
            if !all.contains(next) {
                return None;
            }
            level += u32::from(level < bounds.top && next >> (level + 1) != cell >> (level + 1));
            (cell, from) = (next, stretch[1]);
        }
    }

    /// Tries, in order, those of `cells` that a stretch passes over.
    #[inline]
    fn cross_cells<const CURVED: bool>(
        &self,
        path: &Path,
        cells: Area,
        stretch: Stretch,
    ) -> Option<(f64, Facet)> {
        let (grid, base) = (&self.setup.grid, &self.setup.base);
        let (mut cell, mut from) = (path.cell_at(stretch[0], cells), stretch[0]);
        let mut at = grid.chunk_of(cell);
        let mut chunk = self.chunk(at);
        let mut known = None;
        loop {
            let corners = match chunk {
                Some(chunk) => chunk.corners(grid, at, cell),
                None => base.corners(grid, cell, known),
            };
            let exits = path.exits(Area::point(cell));
            let axis = usize::from(exits.y < exits.x);
            let to = most(from, least(exits[axis], stretch[1]));
            let top = corners.into_iter().fold(f32::MIN, most);
            let give = if CURVED { path.give } else { 0.0 };
            if path.heights::<CURVED>([from, to])[0] <= padded([top; 2])[1] + give
                && let Some(hit) = path.cross_cell::<CURVED>(cell, corners)
            {
                return Some(hit);
            }
            known = Some((cell, corners));
            cell[axis] += if path.run[axis] > 0.0 { 1 } else { -1 };
            if exits[axis] >= stretch[1] || !cells.contains(cell) {
                return None;
            }
            if grid.chunk_of(cell) != at {
                at = grid.chunk_of(cell);
                chunk = self.chunk(at);
            }
            from = to;
        }
    }
}

/// When `height + rate * t - pull * t²` rises through zero and when it falls through it, each in the
/// form that keeps its digits. Without a pull, one of the two is infinite.
#[inline]
fn roots(height: f64, rate: f64, pull: f64) -> Option<[f64; 2]> {
    let square = rate * rate + 4.0 * pull * height;
    let sum = libm::sqrt(square) + rate.abs();
    let (near, far) = (2.0 * height / sum, sum / (2.0 * pull));
    (square >= 0.0).then_some(if rate < 0.0 {
        [-far, near]
    } else {
        [-near, far]
    })
}

/// The part of `stretch` in which `start + rate * distance` is from `low` to `high`.
#[inline]
fn clip(stretch: Stretch, start: f64, rate: f64, [low, high]: [f64; 2]) -> Option<Stretch> {
    if rate == 0.0 {
        return (low <= start && start <= high).then_some(stretch);
    }
    let (enter, leave) = if rate > 0.0 { (low, high) } else { (high, low) };
    let clipped = [
        most(stretch[0], (enter - start) / rate),
        least(stretch[1], (leave - start) / rate),
    ];
    (clipped[0] <= clipped[1]).then_some(clipped)
}
