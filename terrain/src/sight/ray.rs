//! Rays and lines of sight.

use glam::{IVec2, Vec2, Vec3};

use super::bounds::raised;
use super::trace::Path;
use crate::field::store::Ground;
use crate::math::{least, most, unit};
use crate::terrain::Terrain;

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
        let ground = &self.state.ground;
        from.is_finite()
            && to.is_finite()
            && !ground.is_sure_to_hide(start, to)
            && ground.raycast(start, line, length - 2.0 * MARGIN).is_none()
    }
}

impl Ground {
    pub fn raycast(&self, origin: Vec3, direction: Vec3, range: f32) -> Option<RayHit> {
        let path = self.ray(origin, direction, range)?;
        let (distance, facet) = self.trace::<false>(&path)?;
        let grid = &self.setup.grid;
        let hit = RayHit {
            distance: most(0.0, distance as f32),
            point: path.point_at(grid, distance),
            normal: facet.normal(grid.step as f32),
        };
        (hit.distance <= range && hit.distance.is_finite() && hit.point.is_finite()).then_some(hit)
    }

    /// Whether a line starts above the ground and is under it at one of a few points, which settles
    /// most lines that are blocked without finding where. False decides nothing.
    #[inline]
    fn is_sure_to_hide(&self, from: Vec3, to: Vec3) -> bool {
        /// Shares of the way.
        const SHARES: [f32; 9] = [0.5, 0.2, 0.8, 0.08, 0.92, 0.35, 0.65, 0.03, 0.97];
        let (grid, bounds) = (&self.setup.grid, &self.setup.base_bounds);
        let ends = [from, to].map(|end| Vec2::new(end.x, end.z));
        let is_low = least(from.y, to.y) < bounds.whole[1] + self.offsets[1];
        if !(bounds.can_probe && is_low && ends.iter().all(|&end| grid.contains(end))) {
            return false;
        }
        let ([start, end], level) = (ends.map(|end| grid.to_cells(end)), bounds.finest_kept);
        if (end - start).abs().max_element() < f64::from(16 << level) {
            return false;
        }
        // The line that a ray follows differs from this one by its rounding.
        let slack = 0.01 + (from.abs() + to.abs()).max_element() * 1e-5;
        let cell_at = |share: f32| {
            (start + (end - start) * f64::from(share))
                .as_ivec2()
                .min(grid.cells - 1)
        };
        let is_under = |share: f32| {
            let (cell, height) = (cell_at(share), from.y + (to.y - from.y) * share + slack);
            let [low, high] = raised(self.base_span(level, cell >> level), self.offsets);
            height < low || (height < high && height < self.floor_of(cell, level))
        };
        let starts_above = || {
            from.y - slack > self.base_span(level, cell_at(0.0) >> level)[1] + self.offsets[1]
                || self
                    .height_at(ends[0])
                    .is_some_and(|height| from.y - slack > height)
        };
        SHARES.into_iter().any(is_under) && starts_above()
    }

    /// A height that no part of a cell is under, found without asking the base.
    #[inline]
    fn floor_of(&self, cell: IVec2, level: u32) -> f32 {
        let grid = &self.setup.grid;
        let at = grid.chunk_of(cell);
        match self.chunk(at) {
            Some(chunk) => chunk
                .corners(grid, at, cell)
                .into_iter()
                .fold(f32::MAX, least),
            None => self.base_span(level, cell >> level)[0],
        }
    }

    /// A path whose parameter is in metres.
    #[inline]
    fn ray(&self, origin: Vec3, direction: Vec3, range: f32) -> Option<Path> {
        let direction = unit(direction).filter(|_| origin.is_finite() && range >= 0.0)?;
        Path::new(&self.setup.grid, origin, direction.into(), 0.0, range)
    }
}
