//! Rays and lines of sight, and the field as a [`GroundSurface`].

use glam::{UVec2, Vec2, Vec3};

use super::height_field::HeightField;
use super::probe::dips_below;
use super::trace::{Goal, OutOfSteps, trace};
use super::walk::{Contact, Walked, walk};
use crate::bounds::Region;
use crate::cast::casts_by_sweep;
use crate::ray::{Crossing, Ray, RayHit};
use crate::surface::{Geometry, GroundSurface, Part, SurfaceHit};

/// Where a ray first meets a [`HeightField`]: a [`RayHit`] with its cell.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FieldHit {
    /// Metres from the ray's origin.
    pub distance: f32,
    /// The point that was hit.
    pub point: Vec3,
    /// The triangle's unit normal, on the side that the ray came from.
    pub normal: Vec3,
    /// The cell's `[column, row]`, which is that of its first corner.
    pub cell: UVec2,
}

impl From<FieldHit> for RayHit {
    fn from(hit: FieldHit) -> Self {
        Self::new(hit.distance, hit.point, hit.normal).on(Part::Cell(hit.cell))
    }
}

/// How a ray with a step budget ended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub enum RayOutcome {
    /// The closest hit.
    Hit(FieldHit),
    /// There is no hit within the range.
    Miss,
    /// The budget ran out first. There may or may not be a hit.
    OutOfBudget,
}

impl HeightField {
    /// The closest hit within `range` metres, from above, below or outside. `direction` may have
    /// any length, and `range` may be infinite. No ray slips between triangles.
    #[inline]
    pub fn raycast(
        &self,
        origin: impl Into<Vec3>,
        direction: impl Into<Vec3>,
        range: f32,
    ) -> Option<FieldHit> {
        self.cast(origin.into(), direction.into(), range, u32::MAX)
            .ok()
            .flatten()
    }

    /// Like [`raycast`](Self::raycast), but gives up after `steps` steps. A step tests one triangle,
    /// cell or group of 16 blocks, and a ray across a landscape takes a few dozen.
    pub fn raycast_with_budget(
        &self,
        origin: impl Into<Vec3>,
        direction: impl Into<Vec3>,
        range: f32,
        steps: u32,
    ) -> RayOutcome {
        match self.cast(origin.into(), direction.into(), range, steps) {
            Ok(hit) => hit.map_or(RayOutcome::Miss, RayOutcome::Hit),
            Err(OutOfSteps) => RayOutcome::OutOfBudget,
        }
    }

    /// Whether the surface neither crosses nor touches the segment; false if a point is not finite.
    ///
    /// Pass eyes, not feet: a point on the ground touches it, and so sees nothing.
    #[inline]
    pub fn line_of_sight(&self, from: impl Into<Vec3>, to: impl Into<Vec3>) -> bool {
        self.meets(from.into(), to.into(), Goal::Any) == Some(false)
    }

    fn meets(&self, from: Vec3, to: Vec3, goal: Goal) -> Option<bool> {
        let (ray, mut steps) = (Ray::between(from, to)?, u32::MAX);
        Some(
            match walk(&self.grid, self.pyramid.range[1], &ray, &mut steps) {
                Walked::Hit(_) => true,
                Walked::Miss => false,
                Walked::Aloft if dips_below(&self.grid, &self.pyramid, &ray) => true,
                Walked::Aloft | Walked::Undecided => {
                    trace(&self.grid, &self.pyramid, &ray, goal, steps)
                        .ok()?
                        .is_some()
                }
            },
        )
    }

    #[inline(always)]
    fn cast(
        &self,
        origin: Vec3,
        direction: Vec3,
        range: f32,
        steps: u32,
    ) -> Result<Option<FieldHit>, OutOfSteps> {
        if direction.x == 0.0 && direction.z == 0.0 && steps > 0 {
            return Ok(self.cast_vertical(origin, direction.y, range));
        }
        self.cast_near(origin, direction, range, steps)
    }

    #[inline]
    fn cast_near(
        &self,
        origin: Vec3,
        direction: Vec3,
        range: f32,
        mut steps: u32,
    ) -> Result<Option<FieldHit>, OutOfSteps> {
        let Some(ray) = Ray::new(origin, direction, range) else {
            return Ok(None);
        };
        match walk(&self.grid, self.pyramid.range[1], &ray, &mut steps) {
            // A walk only ever hits from above.
            Walked::Hit(Contact {
                distance,
                cell,
                rise,
            }) => Ok(ray.rounded(distance).map(|(distance, point)| FieldHit {
                distance,
                point,
                normal: self.grid.unit_normal_of(rise),
                cell,
            })),
            Walked::Miss => Ok(None),
            Walked::Aloft | Walked::Undecided => self.cast_far(origin, direction, range, steps),
        }
    }

    /// Checks the ray afresh, so that the common case never has to store it.
    fn cast_far(
        &self,
        origin: Vec3,
        direction: Vec3,
        range: f32,
        steps: u32,
    ) -> Result<Option<FieldHit>, OutOfSteps> {
        let Some(ray) = Ray::new(origin, direction, range) else {
            return Ok(None);
        };
        let found = trace(&self.grid, &self.pyramid, &ray, Goal::Nearest, steps)?;
        Ok(found.and_then(
            |Contact {
                 distance,
                 cell,
                 rise,
             }| {
                let RayHit {
                    distance,
                    point,
                    normal,
                    ..
                } = ray.hit(Crossing {
                    distance,
                    normal: self.grid.normal_of(rise),
                })?;
                Some(FieldHit {
                    distance,
                    point,
                    normal,
                    cell,
                })
            },
        ))
    }

    #[inline(always)]
    fn cast_vertical(&self, origin: Vec3, direction: f32, range: f32) -> Option<FieldHit> {
        let (cell, within) = self.locate(origin.x, origin.z)?;
        let (y, rise) = cell.plane(within);
        let (y, sign) = (y as f32, direction.signum());
        let distance = (y - origin.y) * sign + 0.0;
        let valid = direction != 0.0 && direction.is_finite() && distance.is_finite();
        (valid && (0.0..=range).contains(&distance)).then(|| FieldHit {
            distance,
            point: origin.with_y(y),
            normal: self.grid.unit_normal_of(rise) * -sign + Vec3::ZERO,
            cell: cell.at,
        })
    }
}

/// The normal is the triangle's, and everything at or below the surface obstructs.
impl GroundSurface for HeightField {
    #[inline]
    fn sample_band(&self, x: f32, z: f32, lo: f32, hi: f32) -> Option<SurfaceHit> {
        let (cell, within) = self.locate(x, z)?;
        let (y, rise) = cell.plane(within);
        (lo..hi).contains(&(y as f32)).then(|| {
            SurfaceHit::new(y as f32, self.grid.unit_normal_of(rise))
                .with_underside(f32::NEG_INFINITY)
                .on(Part::Cell(cell.at))
        })
    }

    fn raycast(&self, origin: Vec3, direction: Vec3, range: f32) -> Option<RayHit> {
        HeightField::raycast(self, origin, direction, range).map(RayHit::from)
    }

    casts_by_sweep!();

    fn geometry(&self, min: Vec2, max: Vec2, _: f32, visit: &mut dyn FnMut(Geometry<'_>)) {
        self.grid.sheets(Region { min, max }, visit);
    }

    fn obstructs(&self, from: Vec3, to: Vec3) -> bool {
        self.meets(from, to, Goal::Solid) == Some(true)
    }
}
