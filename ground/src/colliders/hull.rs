//! The faces of a convex hull.

use alloc::vec::Vec;

use glam::{DVec3, Vec3};

use crate::bounds::Bounds;
use crate::error::GroundError;
use crate::order::{max, min};

pub(super) const MAX_POINTS: usize = 256;
pub(super) const MAX_TRIANGLES: usize = 2 * MAX_POINTS - 4;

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

/// The faces of the hull, counter-clockwise from outside.
///
/// Points are added one at a time. They are compared as whole numbers of 2⁻⁴⁰ of the hull's size,
/// where every test is exact, so repeated, collinear and coplanar points cannot tear it.
pub(super) fn triangles(points: &[Vec3]) -> Result<Vec<[Vec3; 3]>, GroundError> {
    let bounds = Bounds::around(points.iter().copied());
    let size = (bounds.max.as_dvec3() - bounds.min.as_dvec3()).max_element();
    let scale = libm::scalbn(1.0, 40 - libm::frexp(size).1);
    let whole: Vec<[i64; 3]> = points
        .iter()
        .map(|point| (point.as_dvec3() - bounds.min.as_dvec3()) * scale)
        .map(|point| point.to_array().map(|part| part as i64))
        .collect();
    let offset = |from: usize, to: usize| [0, 1, 2].map(|axis| whole[to][axis] - whole[from][axis]);
    let face = |corners @ [a, b, c]: [usize; 3]| {
        let [u, v] = [offset(a, b), offset(a, c)].map(|edge| edge.map(i128::from));
        let normal = [(1, 2), (2, 0), (0, 1)].map(|(i, j)| u[i] * v[j] - u[j] * v[i]);
        Face { corners, normal }
    };
    let height = |face: &Face, point: usize| -> i128 {
        let parts = face.normal.into_iter().zip(offset(face.corners[0], point));
        parts.map(|(normal, part)| normal * i128::from(part)).sum()
    };
    let first = |test: &dyn Fn(usize) -> bool| {
        (0..points.len())
            .find(|&point| test(point))
            .ok_or(GroundError::FlatHull)
    };
    let b = first(&|b| whole[b] != whole[0])?;
    let c = first(&|c| face([0, b, c]).normal != [0; 3])?;
    let apex = first(&|apex| height(&face([0, b, c]), apex) != 0)?;

    let mut faces = Vec::from([face([0, b, c]), face([0, c, b])]);
    let mut edges = Vec::new();
    for point in [apex].into_iter().chain(0..points.len()) {
        edges.clear();
        for seen in faces.extract_if(.., |face| height(face, point) > 0) {
            let [a, b, c] = seen.corners;
            edges.extend([(a, b), (b, c), (c, a)]);
        }
        edges.sort_unstable(); // No edge comes twice in one direction.
        let horizon = (edges.iter()).filter(|&&(a, b)| edges.binary_search(&(b, a)).is_err());
        faces.extend(horizon.map(|&(a, b)| face([a, b, point])));
    }
    debug_assert!(faces.len() <= MAX_TRIANGLES);
    let corners = faces.iter().map(|face| face.corners.map(|at| points[at]));
    Ok(corners.collect())
}

struct Face {
    corners: [usize; 3],
    normal: [i128; 3],
}
