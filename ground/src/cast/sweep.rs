//! What shots and spheres share: a surface shows them its triangles, and they keep the first touch.

use core::cell::Cell;

use glam::{DVec3, Vec3};

use crate::ray::RayHit;
use crate::surface::Part;

/// Farther than any two points within the limits are apart, in metres.
pub(super) const ACROSS_THE_WORLD: f64 = 4e9;

pub(super) type Triangle = [DVec3; 3];
pub(super) type Raycast<'a> = &'a dyn Fn(Vec3, Vec3, f32) -> Option<RayHit>;

/// Something to run into. Triangles are counter-clockwise from outside.
#[derive(Clone, Copy)]
pub(crate) enum Shape<'a> {
    /// A triangle with earth below it.
    Land(Triangle),
    /// A closed convex solid.
    Solid(&'a [[Vec3; 3]]),
    /// Triangles with nothing behind them.
    Thin(&'a [[Vec3; 3]]),
}

impl Shape<'_> {
    pub(super) fn triangles(self, mut visit: impl FnMut(Triangle)) {
        match self {
            Self::Land(triangle) => visit(triangle),
            Self::Solid(faces) | Self::Thin(faces) => {
                faces
                    .iter()
                    .for_each(|face| visit(face.map(Vec3::as_dvec3)));
            }
        }
    }
}

/// A moving thing, straight and steady as seen from above. Its progress is a time or a distance.
pub(crate) trait Sweep {
    /// No progress past this is of interest. It falls as things are met.
    fn limit(&self) -> &Cell<f64>;
    /// Its centre.
    fn at(&self, progress: f64) -> DVec3;
    /// How far from its centre it can touch, rounding included.
    fn reach(&self) -> f64;
    /// A progress before which it cannot touch a box; none if it does not within the limit.
    fn enter(&self, min: DVec3, max: DVec3) -> Option<f64>;
    fn meet(&self, shape: Shape<'_>, part: Option<Part>);
    /// Meets a surface that has only rays.
    fn meet_by_rays(&self, raycast: Raycast<'_>);
}

/// Writes a surface's `cast_shot` and `cast_sphere` in terms of its own `sweep`.
macro_rules! casts_by_sweep {
    () => {
        fn cast_shot(&self, shot: crate::cast::Trajectory) -> Option<crate::cast::ShotHit> {
            crate::cast::cast_shot(shot, &|sweep| self.sweep(sweep))
        }

        fn cast_sphere(
            &self,
            center: Vec3,
            radius: f32,
            direction: Vec3,
            range: f32,
        ) -> Option<crate::cast::SphereHit> {
            crate::cast::cast_sphere(center, radius, direction, range, &|sweep| self.sweep(sweep))
        }
    };
}
pub(crate) use casts_by_sweep;

#[derive(Clone, Copy)]
pub(super) struct Touch {
    pub progress: f64,
    pub point: DVec3,
    /// Of unit length, towards the moving thing.
    pub normal: DVec3,
    pub part: Option<Part>,
}

/// The first touch so far. The lowest part wins a tie, so the order of visits does not matter.
pub(super) struct First {
    pub limit: Cell<f64>,
    touch: Cell<Option<Touch>>,
    end: f32,
}

impl First {
    /// `end` is the caller's limit, and nothing lies past `horizon`.
    pub fn new(end: f32, horizon: f64) -> Self {
        // A little more, since progress is rounded before it is compared.
        let limit = f64::from(end) * (1.0 + f64::from(f32::EPSILON));
        Self {
            limit: Cell::new(crate::order::min(limit, horizon)),
            touch: Cell::new(None),
            end,
        }
    }

    pub fn offer(&self, touch: Touch) {
        let order = |touch: Touch| (touch.progress, touch.part.map(Part::order));
        let earlier = self
            .touch
            .get()
            .is_none_or(|best| order(touch) < order(best));
        if earlier && touch.progress <= self.limit.get() {
            self.limit.set(touch.progress);
            self.touch.set(Some(touch));
        }
    }

    /// The touch and its progress as it is reported, unless that is past the end.
    pub fn found(&self) -> Option<(f32, Touch)> {
        let touch = self.touch.get()?;
        // Adding zero clears the sign of a negative zero.
        let progress = touch.progress as f32 + 0.0;
        (progress <= self.end && progress.is_finite()).then_some((progress, touch))
    }
}

/// The unit normal on the outside; none without area.
#[inline]
pub(super) fn normal([a, b, c]: Triangle) -> Option<DVec3> {
    (b - a).cross(c - a).try_normalize()
}

/// Whether a point, seen along `axis` from outside, is within `slack` of the inside of each edge.
#[inline]
pub(super) fn holds([a, b, c]: Triangle, axis: DVec3, point: DVec3, slack: f64) -> bool {
    [(a, b), (b, c), (c, a)].into_iter().all(|(from, to)| {
        let inside = (to - from).cross(point - from).dot(axis);
        inside >= 0.0 || inside * inside <= slack * slack * from.distance_squared(to)
    })
}

/// How far rounding to `f32` may have moved a point, or the surface that it was put on.
#[inline]
pub(super) fn rounding(point: DVec3) -> f64 {
    point.abs().max_element() * (2.0 * f64::from(f32::EPSILON)) + 1e-7
}
