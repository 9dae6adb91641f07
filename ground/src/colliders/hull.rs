//! The faces of a convex hull.

use alloc::vec::Vec;

use glam::{DVec3, Vec3};

use crate::error::GroundError;
use crate::order::{max, min};

/// The half-space of points whose dot product with `normal` is at most `offset`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Plane {
    pub normal: DVec3,
    pub offset: f64,
}

/// Every plane through three of the points that has all the others on one side.
///
/// Hulls are small, and unlike an incremental hull this has no topology that repeated, collinear
/// or coplanar points could break. Most triples are dropped after a look at a few points.
pub(super) fn faces(points: &[Vec3]) -> Result<Vec<Plane>, GroundError> {
    let points: Vec<DVec3> = points.iter().map(|point| point.as_dvec3()).collect();
    let size = points
        .iter()
        .fold(0.0, |size, point| max(size, point.distance(points[0])));
    let mut faces: Vec<Plane> = Vec::new();
    for (i, &a) in points.iter().enumerate() {
        for (j, &b) in points.iter().enumerate().skip(i + 1) {
            for &c in &points[j + 1..] {
                if let Some(normal) = (b - a).cross(c - a).try_normalize()
                    && let Some(normal) = outward(normal, a, &points, size * 1e-10)?
                    && faces
                        .iter()
                        .all(|face| face.normal.distance_squared(normal) > 1e-18)
                {
                    faces.push(Plane {
                        normal,
                        offset: normal.dot(a),
                    });
                }
            }
        }
    }
    if faces.len() < 4 {
        Err(GroundError::FlatHull)
    } else {
        Ok(faces)
    }
}

/// `normal` or its opposite, whichever has no point in front of the plane through `anchor`.
fn outward(
    normal: DVec3,
    anchor: DVec3,
    points: &[DVec3],
    tolerance: f64,
) -> Result<Option<DVec3>, GroundError> {
    let (mut behind, mut ahead) = (0.0, 0.0);
    for &point in points {
        let side = normal.dot(point - anchor);
        (behind, ahead) = (min(behind, side), max(ahead, side));
        if behind < -tolerance && ahead > tolerance {
            return Ok(None);
        }
    }
    match (behind < -tolerance, ahead > tolerance) {
        (true, _) => Ok(Some(normal)),
        (_, true) => Ok(Some(-normal)),
        _ => Err(GroundError::FlatHull),
    }
}
