//! The faces of a convex hull.

use alloc::sync::Arc;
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

/// A convex hull in the two forms that queries need.
pub(super) struct Hull {
    /// Its faces' planes, each once.
    pub planes: Arc<[Plane]>,
    /// Counter-clockwise from outside.
    pub triangles: Arc<[[Vec3; 3]]>,
}

impl Hull {
    pub fn new(points: &[Vec3]) -> Result<Self, GroundError> {
        let corners = triangles(points)?;
        Ok(Self {
            triangles: corners
                .iter()
                .map(|face| face.map(|at| points[at]))
                .collect(),
            planes: planes(points, corners)?.into(),
        })
    }
}

/// Planes are worked out from their corners in the order of the points, not of the hull's growth.
fn planes(points: &[Vec3], mut corners: Vec<[usize; 3]>) -> Result<Vec<Plane>, GroundError> {
    let points: Vec<DVec3> = points.iter().map(|point| point.as_dvec3()).collect();
    let size = points
        .iter()
        .fold(0.0, |size, point| max(size, point.distance(points[0])));
    corners.iter_mut().for_each(|face| face.sort_unstable());
    corners.sort_unstable(); // No two faces have the same corners.
    let mut faces: Vec<Plane> = Vec::new();
    for [a, b, c] in corners.into_iter().map(|face| face.map(|at| points[at])) {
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

/// The corners of each face of the hull, counter-clockwise from outside.
///
/// Points are added one at a time. They are compared as whole numbers of 2⁻⁴⁰ of the hull's size,
/// where every test is exact, so repeated, collinear and coplanar points cannot tear it.
fn triangles(points: &[Vec3]) -> Result<Vec<[usize; 3]>, GroundError> {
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
    Ok(faces.iter().map(|face| face.corners).collect())
}

struct Face {
    corners: [usize; 3],
    normal: [i128; 3],
}
