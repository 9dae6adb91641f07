//! A moving sphere against triangles.
//!
//! A first pass finds what the sphere starts in contact with and is not moving into. Whatever lies
//! behind such a contact's plane is then ignored, so that it slides over the seams of a floor.

use core::cell::Cell;

use glam::{DVec3, Vec3};

use super::sweep::{
    ACROSS_THE_WORLD, First, Raycast, Shape, Sweep, Touch, Triangle, holds, normal, rounding,
};
use super::touch::{nearest_point, reaches};
use crate::check::{MAX_COORDINATE, is_coordinate};
use crate::order::{max, min};
use crate::ray::{Ray, reciprocal, slab};
use crate::surface::Part;

/// A sphere that closes on a plane by less than this share of its way moves along it.
const ALONG: f64 = 1e-5;
/// A smaller sphere could slip between neighbouring triangles. In metres.
const MIN_RADIUS: f64 = 1e-6;

/// Where a moving sphere first touches a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SphereHit {
    /// The metres that the sphere has moved.
    pub distance: f32,
    /// Its centre by then.
    pub center: Vec3,
    /// The point of the surface that it touches.
    pub point: Vec3,
    /// The unit normal of the contact, towards the sphere.
    pub normal: Vec3,
    /// The place, from 0, of the surface that was hit in the outermost composite or tuple.
    pub member: Option<u32>,
    /// What was hit of that surface.
    pub part: Option<Part>,
}

impl SphereHit {
    /// A hit, for a surface of your own.
    pub fn new(
        distance: f32,
        center: impl Into<Vec3>,
        point: impl Into<Vec3>,
        normal: impl Into<Vec3>,
    ) -> Self {
        Self {
            distance,
            center: center.into(),
            point: point.into(),
            normal: normal.into(),
            member: None,
            part: None,
        }
    }
}

/// The first hit on what `show` shows to the sphere.
pub(crate) fn cast_sphere(
    center: Vec3,
    radius: f32,
    direction: Vec3,
    range: f32,
    show: &dyn Fn(&dyn Sweep),
) -> Option<SphereHit> {
    let ray = Ray::new(center, direction, range)?;
    if !(center.to_array().into_iter().all(is_coordinate)
        && (0.0..=MAX_COORDINATE).contains(&radius))
    {
        return None;
    }
    let radius = max(MIN_RADIUS, radius.into());
    let mut sphere = Sphere {
        ray,
        inverse: ray.direction.map(reciprocal),
        radius,
        give: rounding(ray.origin.abs() + radius),
        moving: false,
        left: Cell::new([None; 4]),
        buried: Cell::new(false),
        first: First::new(0.0, 0.0),
    };
    show(&sphere);
    (sphere.moving, sphere.first) = (true, First::new(range, ACROSS_THE_WORLD));
    show(&sphere);
    let (distance, touch) = sphere.first.found()?;
    let (center, normal) = (ray.at(touch.progress).as_vec3(), touch.normal.as_vec3());
    Some(SphereHit {
        part: touch.part,
        ..SphereHit::new(distance, center, touch.point.as_vec3(), normal + Vec3::ZERO)
    })
}

struct Sphere {
    ray: Ray,
    inverse: DVec3,
    radius: f64,
    give: f64,
    /// False in the first pass.
    moving: bool,
    /// The nearest of the contacts that it is leaving, nearest first.
    left: Cell<[Option<Contact>; 4]>,
    /// Whether its centre starts under land.
    buried: Cell<bool>,
    first: First,
}

/// The nearest point of a triangle to the sphere's centre.
#[derive(Clone, Copy)]
struct Contact {
    point: DVec3,
    normal: DVec3,
    distance: f64,
}

impl Sphere {
    fn contact(&self, triangle: Triangle, outward: DVec3, progress: f64) -> Contact {
        let center = self.ray.at(progress);
        let point = nearest_point(triangle, outward, center);
        let distance = center.distance(point);
        // A centre within rounding of the face has no side to speak of.
        let normal = if distance > self.give {
            (center - point) / distance
        } else if progress > 0.0 && self.closes_on(-outward) {
            -outward
        } else {
            outward
        };
        Contact {
            point,
            normal,
            distance,
        }
    }

    fn closes_on(&self, normal: DVec3) -> bool {
        normal.dot(self.ray.direction) < -ALONG
    }

    /// If the centre starts in the shape's matter, the way out.
    fn way_out(&self, shape: Shape<'_>) -> Option<Contact> {
        let center = self.ray.origin;
        let (mut inside, mut nearest) = (true, None::<Contact>);
        match shape {
            Shape::Land(triangle) if holds(triangle, DVec3::Y, center, 0.0) => {}
            Shape::Solid(_) => {}
            _ => return None,
        }
        shape.triangles(|triangle| {
            if inside && let Some(normal) = normal(triangle) {
                let distance = normal.dot(triangle[0] - center);
                inside = distance > 0.0;
                if nearest.is_none_or(|nearest| distance < nearest.distance) {
                    let point = center + normal * distance;
                    nearest = Some(Contact {
                        point,
                        normal,
                        distance,
                    });
                }
            }
        });
        nearest.filter(|_| inside)
    }

    /// Keeps a contact that the sphere starts in and is leaving.
    fn note(&self, contact: Contact) {
        let mut left = self.left.get();
        let order = |contact: &Contact| (contact.distance, contact.normal.to_array());
        let mut carried = contact;
        for place in &mut left {
            match place {
                Some(kept) if order(kept) == order(&carried) => break,
                Some(kept) if order(kept) < order(&carried) => {}
                Some(kept) => core::mem::swap(kept, &mut carried),
                None => {
                    *place = Some(carried);
                    break;
                }
            }
        }
        self.left.set(left);
    }

    fn run_into(&self, triangle: Triangle, outward: DVec3, part: Option<Part>) {
        let hides = |plane: &Contact| {
            let behind = |&corner: &DVec3| plane.normal.dot(corner - plane.point) <= self.give;
            triangle.iter().all(behind)
        };
        if self.left.get().iter().flatten().any(hides) {
            return;
        }
        let start = self.contact(triangle, outward, 0.0);
        let reached = |radius| reaches(triangle, outward, &self.ray, radius);
        let progress = if start.distance <= self.radius {
            self.closes_on(start.normal).then_some(0.0)
        } else {
            reached(self.radius)
        };
        let Some(progress) = progress.filter(|&progress| progress <= self.first.limit.get()) else {
            return;
        };
        // A graze no deeper than rounding is no hit.
        let clear = min(self.radius, start.distance);
        let core = max(
            clear / 2.0,
            clear - self.give - rounding(DVec3::splat(progress)),
        );
        if (progress == 0.0 && start.distance <= self.give) || reached(core).is_some() {
            self.offer(progress, self.contact(triangle, outward, progress), part);
        }
    }

    fn offer(&self, progress: f64, Contact { point, normal, .. }: Contact, part: Option<Part>) {
        self.first.offer(Touch {
            progress,
            point,
            normal,
            part,
        });
    }
}

impl Sweep for Sphere {
    fn limit(&self) -> &Cell<f64> {
        &self.first.limit
    }

    fn at(&self, distance: f64) -> DVec3 {
        self.ray.at(distance)
    }

    fn reach(&self) -> f64 {
        self.radius + self.give
    }

    fn enter(&self, low: DVec3, high: DVec3) -> Option<f64> {
        let [enter, exit] = slab(
            self.ray.origin,
            self.inverse,
            low - self.reach(),
            high + self.reach(),
        );
        let enter = max(0.0, enter);
        (enter <= min(exit, self.first.limit.get())).then_some(enter)
    }

    fn meet(&self, shape: Shape<'_>, part: Option<Part>) {
        let is_land = matches!(shape, Shape::Land(_));
        if let Some(way_out) = self.way_out(shape) {
            self.buried.set(self.buried.get() | is_land);
            if self.moving && self.closes_on(way_out.normal) {
                self.offer(0.0, way_out, part);
            }
            return;
        }
        shape.triangles(|triangle| {
            let Some(outward) = normal(triangle) else {
                return;
            };
            if !self.moving {
                let contact = self.contact(triangle, outward, 0.0);
                if contact.distance <= self.reach() && !self.closes_on(contact.normal) {
                    self.note(contact);
                }
            } else if !(is_land && self.buried.get()) || self.closes_on(outward) {
                self.run_into(triangle, outward, part);
            }
        });
    }

    /// Takes the surface to be flat around where the centre's own ray meets it.
    fn meet_by_rays(&self, raycast: Raycast<'_>) {
        let Ray {
            origin, direction, ..
        } = self.ray;
        let range = (self.first.limit.get() + 64.0 * self.radius) as f32;
        if self.moving
            && let Some(hit) = raycast(
                origin.as_vec3().with_y((origin.y + self.give) as f32),
                direction.as_vec3(),
                range,
            )
            && let normal = hit.normal.as_dvec3()
            && self.closes_on(normal)
        {
            let progress = max(
                0.0,
                f64::from(hit.distance) + self.radius / normal.dot(direction),
            );
            let center = self.ray.at(progress);
            let distance = normal.dot(center - hit.point.as_dvec3());
            let point = center - normal * distance;
            self.offer(
                progress,
                Contact {
                    point,
                    normal,
                    distance,
                },
                hit.part,
            );
        }
    }
}
