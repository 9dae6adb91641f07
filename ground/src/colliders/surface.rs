//! The tops of solids as floors.

use glam::{Vec2, Vec3};

use super::set::ColliderSet;
use crate::bounds::{Bounds, Region};
use crate::cast::{Shape, Sweep, casts_by_sweep};
use crate::check;
use crate::error::GroundError;
use crate::order::{max, min};
use crate::ray::{Ray, RayHit};
use crate::surface::{Geometry, GroundSurface, Part, SurfaceHit};

/// A view of a [`ColliderSet`] in which the top of every solid is a floor, even inside another.
///
/// It looks only from `min_y` to `max_y`, both included. Of tops at one height, the one with the
/// deepest underside wins, then the lowest id. A ray from inside a solid hits it on the way out.
#[derive(Clone, Copy, Debug)]
pub struct ColliderSurface<'a> {
    set: &'a ColliderSet,
    min_y: f32,
    max_y: f32,
}

impl<'a> ColliderSurface<'a> {
    /// A view between two heights in metres. It costs nothing, so make one whenever you need it.
    ///
    /// # Errors
    /// Unless both are finite and `min_y < max_y`.
    pub fn new(set: &'a ColliderSet, min_y: f32, max_y: f32) -> Result<Self, GroundError> {
        check::value("min_y", min_y, min_y.is_finite(), "finite")?;
        check::value(
            "max_y",
            max_y,
            max_y.is_finite() && max_y > min_y,
            "finite and above min_y",
        )?;
        Ok(Self { set, min_y, max_y })
    }

    /// Whether any of the ray between two distances is in the window.
    fn sees(&self, ray: &Ray, distances: [f64; 2]) -> bool {
        let [a, b] = distances.map(|distance| ray.at(distance).y);
        // A face on the window's own edge must not be lost to rounding.
        let give = 1e-12 * (ray.origin.y.abs() + distances[1]);
        min(a, b) - give <= f64::from(self.max_y) && max(a, b) + give >= f64::from(self.min_y)
    }

    fn sweep(&self, sweep: &dyn Sweep) {
        self.set.index().sweep(sweep, |slot| {
            if let Some(solid) = self.set.in_slot(slot) {
                let part = Some(Part::Solid(self.set.id(slot)));
                solid.faces_between([self.min_y, self.max_y], |faces| {
                    sweep.meet(Shape::Solid(faces), part)
                });
            }
        });
    }
}

impl GroundSurface for ColliderSurface<'_> {
    fn sample_band(&self, x: f32, z: f32, lo: f32, hi: f32) -> Option<SurfaceHit> {
        let column = Vec2::new(x, z);
        let band = [max(lo, self.min_y), min(hi, self.max_y.next_up())];
        let (floor, part) = self.set.index().highest(column, band, |slot, least| {
            self.set.in_slot(slot)?.floor(column, [least, band[1]])
        })?;
        let hit = SurfaceHit::new(floor.y, floor.detail).with_underside(floor.rank);
        Some(hit.on(Part::Solid(self.set.id(part))))
    }

    fn raycast(&self, origin: Vec3, direction: Vec3, range: f32) -> Option<RayHit> {
        let ray = Ray::new(origin, direction, range)?;
        let found = self.set.index().raycast(&ray, |slot| {
            let span = self.set.in_slot(slot)?.span(ray.origin, ray.direction)?;
            span.into_iter()
                .find(|face| face.distance >= 0.0 && self.sees(&ray, [face.distance; 2]))
        });
        found.map(|(hit, part)| hit.on(Part::Solid(self.set.id(part))))
    }

    fn obstructs(&self, from: Vec3, to: Vec3) -> bool {
        let bounds = Bounds::around([from, to]);
        self.set.index().blocked(from, to, |slot, ray| {
            let near = self
                .set
                .in_slot(slot)
                .filter(|solid| solid.bounds().overlaps(&bounds));
            near.and_then(|solid| solid.span(ray.origin, ray.direction))
                .is_some_and(|[enter, exit]| {
                    let inside = [max(0.0, enter.distance), min(ray.reach, exit.distance)];
                    enter.distance <= ray.reach && exit.distance >= 0.0 && self.sees(ray, inside)
                })
        })
    }

    casts_by_sweep!();

    fn geometry(&self, min: Vec2, max: Vec2, _: f32, visit: &mut dyn FnMut(Geometry<'_>)) {
        self.set.index().over(Region { min, max }, |slot| {
            if let Some(solid) = self.set.in_slot(slot) {
                solid.faces_between([self.min_y, self.max_y], |faces| {
                    visit(Geometry::Solid(faces))
                });
            }
        });
    }
}
