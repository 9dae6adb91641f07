//! How near a point is to a triangle, and when a moving one comes within a radius of it.

use glam::DVec3;

use super::sweep::{Triangle, holds};
use crate::order::min;
use crate::ray::Ray;

/// The nearest point of a triangle whose unit normal is `normal`.
pub(super) fn nearest_point(triangle: Triangle, normal: DVec3, point: DVec3) -> DVec3 {
    let [a, b, c] = triangle;
    if holds(triangle, normal, point, 0.0) {
        return point - normal * normal.dot(point - a);
    }
    let on_edge = |(from, to): (DVec3, DVec3)| {
        let share = (point - from).dot(to - from) / from.distance_squared(to);
        from + (to - from) * share.clamp(0.0, 1.0)
    };
    let nearer = |a: DVec3, b: DVec3| {
        if b.distance_squared(point) < a.distance_squared(point) {
            b
        } else {
            a
        }
    };
    let [first, second, third] = [(a, b), (b, c), (c, a)].map(on_edge);
    nearer(nearer(first, second), third)
}

/// How far a ray that starts more than `radius` from a triangle goes until it is that near.
pub(super) fn reaches(triangle: Triangle, normal: DVec3, ray: &Ray, radius: f64) -> Option<f64> {
    let [a, b, c] = triangle;
    let (height, rate) = (normal.dot(ray.origin - a), normal.dot(ray.direction));
    if height.abs() > radius {
        let distance = (radius.copysign(height) - height) / rate;
        if !(distance >= 0.0 && distance.is_finite()) {
            return None;
        }
        if holds(triangle, normal, ray.at(distance), 0.0) {
            return Some(distance);
        }
    }
    let corners = triangle.map(|corner| enters(ray.origin - corner, ray.direction, radius));
    let edges = [(a, b), (b, c), (c, a)].map(|(from, to)| {
        let (edge, square) = (to - from, from.distance_squared(to));
        let across = |vector: DVec3| vector - edge * (vector.dot(edge) / square);
        enters(across(ray.origin - from), across(ray.direction), radius)
            .filter(|&distance| (0.0..=square).contains(&(ray.at(distance) - from).dot(edge)))
    });
    corners.into_iter().chain(edges).flatten().reduce(min)
}

/// When `offset + velocity * time` comes within `radius` of zero, if that is still to come.
fn enters(offset: DVec3, velocity: DVec3, radius: f64) -> Option<f64> {
    // Measured from the nearest approach, which keeps its digits far from the start.
    let square = velocity.length_squared();
    let nearest = -offset.dot(velocity) / square;
    let spare = radius * radius - (offset + velocity * nearest).length_squared();
    Some(nearest - libm::sqrt(spare / square)).filter(|&time| time >= 0.0)
}
