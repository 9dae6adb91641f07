//! Rays against the triangles.
//!
//! A ray walks blocks of chunks, then chunks, then cells, and at each level keeps only the stretch
//! in which it is between the lowest and the highest ground. A hit is worked out from its cell
//! alone, so it does not depend on what was skipped.

use glam::{DVec2, IVec2, Vec3};

use crate::field::base::Span;
use crate::field::grid::Area;
use crate::field::store::Ground;
use crate::field::surface::Facet;
use crate::math::{floor2, least, most, unit};
use crate::terrain::Terrain;

/// Chunks along the side of a block.
const BLOCK: i32 = 16;
/// How far outside a triangle a hit may be, in cells, so that no ray slips between two.
const SEAM: f64 = 1e-7;

/// Where a ray meets the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// Metres from the ray's origin.
    pub distance: f32,
    /// The point on the ground.
    pub point: Vec3,
    /// The upward unit normal of the triangle that was hit, even from below.
    pub normal: Vec3,
}

/// Distances along a ray, in metres.
type Stretch = [f64; 2];

/// A ray whose x and z are in cells, and whose height and parameter are in metres.
struct Ray {
    start: DVec2,
    run: DVec2,
    per_run: DVec2,
    height: f64,
    climb: f64,
    /// Where hits count.
    valid: Stretch,
}

impl Ground {
    pub fn raycast(&self, origin: Vec3, direction: Vec3, range: f32) -> Option<RayHit> {
        let [x, climb, z] = unit(direction).filter(|_| origin.is_finite() && range >= 0.0)?;
        let grid = &self.setup.grid;
        let (start, run) = (
            grid.to_cells(glam::Vec2::new(origin.x, origin.z)),
            DVec2::new(x, z) * grid.per_metre,
        );
        let far = grid.to_cells(grid.max) + SEAM;
        let valid = [-1e-9, f64::from(range) * (1.0 + 1e-6)];
        let valid = clip(
            clip(valid, start.x, run.x, [-SEAM, far.x])?,
            start.y,
            run.y,
            [-SEAM, far.y],
        )?;
        let ray = Ray {
            start,
            run,
            per_run: run.recip(),
            height: origin.y.into(),
            climb,
            valid,
        };

        let stretch = ray.between(valid, self.around_base(self.setup.base_span))?;
        let cross_chunks = |cells, stretch| {
            ray.walk(cells, grid.chunk_size, stretch, |cells, stretch| {
                self.cross_chunk(&ray, cells, stretch)
            })
        };
        let cross_block = |block, stretch| {
            let base = self
                .setup
                .base
                .span(grid, ray.vertices_under(block, stretch));
            cross_chunks(block, ray.between(stretch, self.around_base(base))?)
        };
        let is_short =
            run.abs().max_element() * (stretch[1] - stretch[0]) <= f64::from(grid.chunk_size);
        let (distance, facet) = if is_short {
            cross_chunks(grid.all_cells(), stretch)?
        } else {
            ray.walk(
                grid.all_cells(),
                grid.chunk_size * BLOCK,
                stretch,
                cross_block,
            )?
        };
        let place = grid
            .to_place(start + run * distance)
            .clamp(grid.min, grid.max);
        let hit = RayHit {
            distance: most(0.0, distance as f32),
            point: Vec3::new(place.x, (ray.height + climb * distance) as f32, place.y),
            normal: facet.normal(grid.step as f32),
        };
        (hit.distance <= range && hit.distance.is_finite() && hit.point.is_finite()).then_some(hit)
    }

    fn around_base(&self, base: Span) -> Span {
        [base[0] + self.offsets[0], base[1] + self.offsets[1]]
    }

    fn cross_chunk(&self, ray: &Ray, cells: Area, stretch: Stretch) -> Option<(f64, Facet)> {
        let (grid, base) = (&self.setup.grid, &self.setup.base);
        let at = grid.chunk_of(cells.min);
        let chunk = self.chunks.get(at);
        let span = chunk.map_or_else(
            || base.span(grid, ray.vertices_under(cells, stretch)),
            |chunk| chunk.span,
        );
        ray.walk(cells, 1, ray.between(stretch, span)?, |cell, stretch| {
            let corners = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|corner| match chunk {
                Some(chunk) => chunk.heights[grid.slot(at, cell.min + corner)],
                None => base.height(grid, cell.min + corner),
            });
            let top = corners.into_iter().fold(f32::MIN, most);
            let lowest = ray.height + least(ray.climb * stretch[0], ray.climb * stretch[1]);
            if lowest > padded([top; 2])[1] {
                None
            } else {
                ray.cross_cell(cell.min, corners)
            }
        })
    }
}

impl Ray {
    /// The part of `stretch` in which the ray is within `span`.
    #[inline]
    fn between(&self, stretch: Stretch, span: Span) -> Option<Stretch> {
        clip(stretch, self.height, self.climb, padded(span))
    }

    /// The vertices of those of `cells` that a stretch passes over or touches. A base gives the range of
    /// a small rectangle sooner and more tightly than that of a whole chunk.
    #[inline]
    fn vertices_under(&self, cells: Area, stretch: Stretch) -> Area {
        let [from, to] = stretch.map(|distance| self.start + self.run * distance);
        let cell = |place| floor2(place).clamp(cells.min, cells.max);
        Area::new(cell(from.min(to) - 0.01), cell(from.max(to) + 0.01) + 1)
    }

    /// Visits, in order, the squares of `size` cells that the ray crosses in `cells`, until one hits.
    #[inline]
    fn walk<T>(
        &self,
        cells: Area,
        size: i32,
        stretch: Stretch,
        mut visit: impl FnMut(Area, Stretch) -> Option<T>,
    ) -> Option<T> {
        let entry = floor2(self.start + self.run * stretch[0]).clamp(cells.min, cells.max);
        let mut corner = cells.min + (entry - cells.min) / size * size;
        let mut from = stretch[0];
        while cells.contains(corner) {
            let leaves = [0, 1].map(|axis| {
                let edge = corner[axis] + if self.run[axis] > 0.0 { size } else { 0 };
                if self.run[axis] == 0.0 {
                    f64::INFINITY
                } else {
                    (f64::from(edge) - self.start[axis]) * self.per_run[axis]
                }
            });
            let axis = usize::from(leaves[1] < leaves[0]);
            let to = most(from, least(leaves[axis], stretch[1]));
            let hit = visit(
                Area::new(corner, (corner + size - 1).min(cells.max)),
                [from, to],
            );
            if hit.is_some() || leaves[axis] >= stretch[1] {
                return hit;
            }
            corner[axis] += if self.run[axis] > 0.0 { size } else { -size };
            from = to;
        }
        None
    }

    /// The nearer hit on the triangles of a cell with corners (0, 0), (1, 0), (0, 1) and (1, 1).
    fn cross_cell(&self, cell: IVec2, corners: [f32; 4]) -> Option<(f64, Facet)> {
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
            let distance = (first + slope.dot(start) - self.height) / (self.climb - slope.dot(run));
            let at = start + run * distance;
            let inside = at.x <= 1.0 + SEAM && at.y >= -SEAM && at.y <= at.x + SEAM;
            (inside && distance >= self.valid[0] && distance <= self.valid[1])
                .then_some((distance, Facet { heights, along_x }))
        };
        match (cross(true), cross(false)) {
            (Some(first), Some(second)) if second.0 < first.0 => Some(second),
            (first, second) => first.or(second),
        }
    }
}

/// Wide enough for the rounding of an `f32` height.
#[inline]
fn padded([low, high]: Span) -> [f64; 2] {
    let slack = |height: f32| 1e-4 + f64::from(height.abs()) * 1e-6;
    [f64::from(low) - slack(low), f64::from(high) + slack(high)]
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

/// # Sight
impl Terrain {
    /// The first point at which a ray meets the ground, from above or from below.
    ///
    /// `direction` need not have length one. `range` is in metres and may be infinite; a hit at
    /// exactly that distance counts.
    #[must_use]
    pub fn raycast(
        &self,
        origin: impl Into<Vec3>,
        direction: impl Into<Vec3>,
        range: f32,
    ) -> Option<RayHit> {
        self.state
            .ground
            .raycast(origin.into(), direction.into(), range)
    }

    /// Whether no ground lies between two points; false if a point is not finite.
    ///
    /// The millimetre at each end is left out, so a point on the ground can see and be seen.
    #[must_use]
    pub fn line_of_sight(&self, from: impl Into<Vec3>, to: impl Into<Vec3>) -> bool {
        const MARGIN: f32 = 0.001;
        let (from, to) = (from.into(), to.into());
        let (line, length) = (to - from, (to.as_dvec3() - from.as_dvec3()).length() as f32);
        let start = from + line * (MARGIN / length);
        from.is_finite()
            && to.is_finite()
            && self.raycast(start, line, length - 2.0 * MARGIN).is_none()
    }
}
