//! A parabola against triangles.

use core::cell::Cell;

use glam::{DVec3, Vec3};

use super::shot::{ShotHit, Trajectory};
use super::sweep::{
    ACROSS_THE_WORLD, First, Raycast, Shape, Sweep, Touch, Triangle, holds, normal, rounding,
};
use crate::order::{max, min};
use crate::ray::{reciprocal, slab};
use crate::surface::Part;

/// How far the first chords stray from the arc where there are no triangles, in metres.
const SAG: f64 = 0.01;
const MAX_CHORDS: u32 = 1024;

/// The first hit on what `show` shows to the shot.
pub(crate) fn cast_shot(shot: Trajectory, show: &dyn Fn(&dyn Sweep)) -> Option<ShotHit> {
    if !shot.is_valid() {
        return None;
    }
    let (velocity, gravity) = (shot.velocity().as_dvec3(), f64::from(shot.gravity()));
    let horizon = if gravity > 0.0 {
        2.0 * velocity.y.abs() / gravity + libm::sqrt(2.0 * ACROSS_THE_WORLD / gravity)
    } else {
        ACROSS_THE_WORLD / velocity.length()
    };
    let origin = shot.origin().as_dvec3();
    let flight = Flight {
        shot,
        origin,
        velocity,
        inverse: velocity.with_y(0.0).map(reciprocal),
        gravity,
        give: rounding(origin),
        first: First::new(shot.duration(), horizon),
    };
    show(&flight);
    let (time, touch) = flight.first.found()?;
    Some(ShotHit {
        part: touch.part,
        ..ShotHit::new(
            time,
            touch.point.as_vec3(),
            touch.normal.as_vec3() + Vec3::ZERO,
        )
    })
}

struct Flight {
    shot: Trajectory,
    origin: DVec3,
    velocity: DVec3,
    /// The [`reciprocal`] of the velocity over the ground.
    inverse: DVec3,
    gravity: f64,
    give: f64,
    first: First,
}

impl Flight {
    fn meet_triangle(&self, triangle: Triangle, part: Option<Part>) {
        let Some(normal) = normal(triangle) else {
            return;
        };
        // The height above the plane is `height + rate * time + pull * time²`.
        let height = normal.dot(self.origin - triangle[0]);
        let (rate, pull) = (normal.dot(self.velocity), -0.5 * self.gravity * normal.y);
        let square = rate * rate - 4.0 * pull * height;
        let offer = |time: f64, facing: DVec3| {
            let point = self.at(time);
            // Neighbours overlap by a hair, so nothing slips between them.
            let hair = 1e-12 * (point.abs() + self.origin.abs() + triangle[0].abs()).max_element();
            if holds(triangle, normal, point, hair) {
                self.first.offer(Touch {
                    progress: time,
                    point,
                    normal: facing,
                    part,
                });
            }
        };
        // A shot from the surface itself is taken to start outside, whichever way it was rounded.
        let on_plane = height.abs() <= self.give;
        if on_plane && (rate < 0.0 || (height <= 0.0 && pull < 0.0 && square <= 0.0)) {
            offer(0.0, normal);
        }
        // Each root in the form that keeps its digits. A missing one comes out infinite or NaN.
        let root = libm::sqrt(square);
        let [entry, exit] = if rate < 0.0 {
            [2.0 * height / (root - rate), (root - rate) / (2.0 * pull)]
        } else {
            [-(root + rate) / (2.0 * pull), -2.0 * height / (root + rate)]
        };
        let within = |time: f64| (0.0..=self.first.limit.get()).contains(&time);
        if within(entry) {
            offer(entry, normal);
        }
        if within(exit) && !(on_plane && rate >= 0.0) {
            offer(exit, -normal);
        }
    }
}

impl Sweep for Flight {
    fn limit(&self) -> &Cell<f64> {
        &self.first.limit
    }

    fn at(&self, time: f64) -> DVec3 {
        self.shot.at(time)
    }

    fn reach(&self) -> f64 {
        self.give
    }

    fn enter(&self, low: DVec3, high: DVec3) -> Option<f64> {
        let (low, high) = (low - self.give, high + self.give);
        let [enter, exit] = slab(
            self.origin.with_y(0.0),
            self.inverse,
            low.with_y(-1.0),
            high.with_y(1.0),
        );
        let (enter, exit) = (max(0.0, enter), min(self.first.limit.get(), exit));
        if enter > exit {
            return None;
        }
        let apex = min(exit, max(enter, self.velocity.y / self.gravity));
        let [first, top, last] = [enter, apex, exit].map(|time| self.at(time).y);
        (top >= low.y && min(first, last) <= high.y).then_some(enter)
    }

    fn meet(&self, shape: Shape<'_>, part: Option<Part>) {
        shape.triangles(|triangle| self.meet_triangle(triangle, part));
    }

    fn meet_by_rays(&self, raycast: Raycast<'_>) {
        let (mut start, step) = (0.0, libm::sqrt(8.0 * SAG / self.gravity));
        for _ in 0..MAX_CHORDS {
            let end = min(self.first.limit.get(), start + max(step, start / 256.0));
            if start >= end {
                break;
            }
            let (mut from, chord) = (self.at(start), self.at(end) - self.at(start));
            if start == 0.0 {
                from.y += self.give;
            }
            if let Some(hit) = raycast(
                from.as_vec3(),
                chord.as_vec3(),
                (chord.length() + rounding(from)) as f32,
            ) {
                let share = min(1.0, f64::from(hit.distance) / chord.length());
                return self.first.offer(Touch {
                    progress: start + (end - start) * share,
                    point: hit.point.as_dvec3(),
                    normal: hit.normal.as_dvec3(),
                    part: hit.part,
                });
            }
            start = end;
        }
    }
}
