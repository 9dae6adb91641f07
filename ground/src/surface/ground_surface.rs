//! The questions that any floor can answer.

use glam::{Vec2, Vec3};

use super::geometry::Geometry;
use super::hit::SurfaceHit;
use super::march::march;
use crate::cast::{self, ShotHit, SphereHit, Trajectory, sweep_geometry};
use crate::ray::{Ray, RayHit};

/// How far above the asker [`GroundSurface::sample`] looks, in metres.
pub const SAMPLE_REACH: f32 = 1.2;

/// Anything that can be stood on.
///
/// Only [`sample_band`](Self::sample_band) is required. References, boxes, `Arc`s and tuples of
/// surfaces are surfaces too. A query with a NaN or a zero direction finds nothing.
pub trait GroundSurface {
    /// The highest floor with `lo <= y < hi`. Either end may be infinite.
    ///
    /// Asking again with the last floor's `y` as `hi` walks down the column.
    fn sample_band(&self, x: f32, z: f32, lo: f32, hi: f32) -> Option<SurfaceHit>;

    /// The highest floor at most [`SAMPLE_REACH`] above `at_y`, so that someone under a flyover is
    /// not put on its deck.
    #[inline]
    fn sample(&self, x: f32, z: f32, at_y: f32) -> Option<SurfaceHit> {
        self.sample_band(x, z, f32::NEG_INFINITY, (at_y + SAMPLE_REACH).next_up())
    }

    /// The top floor.
    #[inline]
    fn highest(&self, x: f32, z: f32) -> Option<SurfaceHit> {
        self.sample_band(x, z, f32::NEG_INFINITY, f32::INFINITY)
    }

    /// Visits the floors that a walk down the column with [`sample_band`](Self::sample_band) finds,
    /// as far as the first that is solid all the way down. A surface may do it in one pass.
    #[inline]
    fn column(&self, x: f32, z: f32, visit: &mut dyn FnMut(&SurfaceHit)) {
        walk_down(self, x, z, visit);
    }

    /// The first hit within `range` metres, from either side. `direction` may have any length.
    ///
    /// The default marches over samples: a quarter of a metre at a time for the first 64 m, then
    /// in steps of 1/256 of the distance, for up to about 70 km. It can miss what is narrower than
    /// a step, and sees the 64 floors nearest the top of a column.
    fn raycast(&self, origin: Vec3, direction: Vec3, range: f32) -> Option<RayHit> {
        let ray = Ray::new(origin, direction, range)?;
        march(&ray, [0.0, ray.reach], &|x, z, lo, hi| {
            self.sample_band(x, z, lo, hi)
        })
    }

    /// Where a shot first meets what a ray would, from either side. A shot from a point of the
    /// surface leaves it freely.
    ///
    /// It is exact on the triangles of [`geometry`](Self::geometry), which the default follows for
    /// up to 500 km. Where that is unknown, it casts rays along chords, which keep within 1 cm of
    /// the arc for 23 s on Earth and end after about 8 minutes.
    fn cast_shot(&self, shot: Trajectory) -> Option<ShotHit> {
        cast::cast_shot(shot, &|sweep| sweep_geometry(self, sweep))
    }

    /// Where a sphere that moves up to `range` metres first touches what a ray would meet. None if
    /// the radius is negative, or it or the centre is beyond 10⁹.
    ///
    /// A contact that it starts in is a hit at distance 0 if it moves further in, and no hit if it
    /// moves away or along. It is exact on the triangles of [`geometry`](Self::geometry). Where
    /// that is unknown, it takes the surface to be flat around where its centre's ray meets it.
    fn cast_sphere(
        &self,
        center: Vec3,
        radius: f32,
        direction: Vec3,
        range: f32,
    ) -> Option<SphereHit> {
        cast::cast_sphere(center, radius, direction, range, &|sweep| {
            sweep_geometry(self, sweep)
        })
    }

    /// Whether solid matter crosses or touches the segment. The default is no.
    fn obstructs(&self, from: Vec3, to: Vec3) -> bool {
        let _ = (from, to);
        false
    }

    /// Visits at least everything that touches the rectangle of (x, z) from `min` to `max`, edges
    /// included, so that a bake misses nothing however thin.
    ///
    /// Land with no hole may be left out where it rises less than `min_gradient` in a metre. With 0,
    /// nothing is.
    ///
    /// Each thing comes once, in pieces of any size and in no promised order, and its corners have
    /// the same bits whatever the rectangle. The default visits [`Geometry::Unknown`] once.
    fn geometry(
        &self,
        min: Vec2,
        max: Vec2,
        min_gradient: f32,
        visit: &mut dyn FnMut(Geometry<'_>),
    ) {
        let _ = (min, max, min_gradient);
        visit(Geometry::Unknown);
    }
}

/// [`GroundSurface::column`] from one sample after another.
#[inline]
pub(crate) fn walk_down(
    surface: &(impl GroundSurface + ?Sized),
    x: f32,
    z: f32,
    visit: &mut dyn FnMut(&SurfaceHit),
) {
    let mut above = f32::INFINITY;
    while let Some(hit) = surface.sample_band(x, z, f32::NEG_INFINITY, above) {
        // A surface that ignores the band would otherwise be asked for ever.
        if hit.y >= above {
            break;
        }
        visit(&hit);
        if hit.underside == f32::NEG_INFINITY || hit.y.is_nan() {
            break;
        }
        above = hit.y;
    }
}
