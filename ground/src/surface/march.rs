//! Rays against a surface that can only be sampled.
//!
//! The number of floors above the ray changes when it passes through a floor, or under the edge of
//! one. Bisection finds the place, and the number of floors in the whole column tells which it was.

use glam::{DVec3, Vec3};

use super::hit::SurfaceHit;
use crate::order::{max, min};
use crate::ray::{Crossing, Ray, RayHit};

const MAX_STEPS: u32 = 2048;
const MAX_FLOORS: usize = 64;
const BISECTIONS: u32 = 40;

type SampleBand<'a> = &'a dyn Fn(f32, f32, f32, f32) -> Option<SurfaceHit>;

/// The first hit between the distances `start` and `end`.
pub(crate) fn march(ray: &Ray, [start, end]: [f64; 2], sample_band: SampleBand) -> Option<RayHit> {
    let probe = Probe { ray, sample_band };
    let first = probe.point(start);
    if let Some(floor) = sample_band(first.x, first.z, first.y, first.y.next_up()) {
        return ray.hit(Crossing {
            distance: start,
            normal: floor.tilt.as_dvec3(),
        });
    }
    // Steps are measured on the ground plane, so a steep ray takes longer ones.
    let stretch = 1.0 / max(ray.direction.with_y(0.0).length(), 1.0 / 64.0);
    let (mut near, mut above) = (start, probe.above(start));
    for _ in 0..MAX_STEPS {
        if near >= end {
            break;
        }
        let mut far = min(end, near + max(0.25 * stretch, (near - start) / 256.0));
        if probe.above(far) != above {
            for _ in 0..BISECTIONS {
                let middle = (near + far) / 2.0;
                if probe.above(middle) == above {
                    near = middle;
                } else {
                    far = middle;
                }
            }
            if let Some(normal) = probe.normal_between(near, far) {
                return ray.hit(Crossing {
                    distance: far,
                    normal,
                });
            }
            above = probe.above(far);
        }
        near = far;
    }
    None
}

struct Probe<'a> {
    ray: &'a Ray,
    sample_band: SampleBand<'a>,
}

impl Probe<'_> {
    fn point(&self, distance: f64) -> Vec3 {
        self.ray.at(distance).as_vec3()
    }

    /// The floors at or above `lo` in the column of `point`, from the top.
    fn floors(&self, point: Vec3, lo: f32) -> impl Iterator<Item = SurfaceHit> {
        let below = move |hi| (self.sample_band)(point.x, point.z, lo, hi);
        core::iter::successors(below(f32::INFINITY), move |floor| below(floor.y)).take(MAX_FLOORS)
    }

    /// How many floors are above the ray. One that it touches counts as passed.
    fn above(&self, distance: f64) -> usize {
        let point = self.point(distance);
        let rising = self.ray.direction.y > 0.0;
        self.floors(point, if rising { point.y.next_up() } else { point.y })
            .count()
    }

    /// The normal of what the ray meets between two neighbouring distances, if it meets anything.
    fn normal_between(&self, near: f64, far: f64) -> Option<DVec3> {
        let (before, after) = (self.point(near), self.point(far));
        let column = |point| self.floors(point, f32::NEG_INFINITY);
        let inside =
            |point: Vec3| column(point).any(|floor| (floor.underside..=floor.y).contains(&point.y));
        if column(before).count() != column(after).count() && inside(before) == inside(after) {
            return None;
        }
        // With no floor at the ray's own height it has met a cliff, whose direction is unknown.
        let tolerance = 1e-3 + 1e-5 * after.abs().max_element();
        let floor = column(after).find(|floor| (floor.y - after.y).abs() <= tolerance);
        Some(floor.map_or(self.ray.direction.with_y(0.0), |floor| {
            floor.tilt.as_dvec3()
        }))
    }
}
