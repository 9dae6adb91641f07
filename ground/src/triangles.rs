//! A level given as triangles.

use alloc::vec::Vec;

use glam::{DVec2, DVec3, Vec2, Vec3, Vec3Swizzles};

use crate::bounds::Bounds;
use crate::check;
use crate::error::GroundError;
use crate::index::{Floor, PartIndex};
use crate::ray::{Crossing, Ray, RayHit};
use crate::surface::{GroundSurface, SurfaceHit};

/// A triangle list, as a level is exported. Faces wound counter-clockwise from above are floors.
///
/// Every face stops rays and obstructs, from both sides, and nothing slips through a shared edge.
/// If the next face below a floor looks down, it is that floor's underside; otherwise the floor is
/// thin. The first triangle wins a tie.
#[derive(Clone, Debug, Default)]
pub struct MeshSurface {
    triangles: Vec<Triangle>,
    index: PartIndex,
    has_ceilings: bool,
}

impl MeshSurface {
    /// Takes positions in metres, and three indices for each of up to 16,777,216 triangles.
    /// Triangles without area are left out.
    ///
    /// # Errors
    /// If a position is not within ±10⁹, an index has no position, or the indices do not make
    /// whole triangles or make too many.
    pub fn new(
        positions: impl IntoIterator<Item = impl Into<Vec3>>,
        indices: &[u32],
    ) -> Result<Self, GroundError> {
        let (faces, spare) = indices.as_chunks::<3>();
        check::count(
            "the number of triangles",
            faces.len() as u64,
            0..=check::MAX_PARTS as u64,
        )?;
        check::value(
            "the number of indices",
            indices.len() as f32,
            spare.is_empty(),
            "a multiple of 3",
        )?;
        let positions = check::points("the number of positions", positions, 3 * check::MAX_PARTS)?;
        for (place, &index) in indices.iter().enumerate() {
            let known = (index as usize) < positions.len();
            check::value(
                "an index",
                index as f32,
                known,
                "below the number of positions",
            )
            .map_err(|error| error.in_item("triangle", place / 3))?;
        }
        let triangles: Vec<Triangle> = faces
            .iter()
            .map(|face| Triangle(face.map(|index| positions[index as usize])))
            .filter(|triangle| triangle.normal() != DVec3::ZERO)
            .collect();
        Ok(Self {
            index: PartIndex::build(triangles.iter().map(|triangle| Bounds::around(triangle.0))),
            has_ceilings: triangles.iter().any(|triangle| triangle.normal().y < 0.0),
            triangles,
        })
    }

    fn underside(&self, column: Vec2, y: f32) -> f32 {
        let next = self
            .index
            .highest(column, [f32::NEG_INFINITY, y.next_up()], |part, _| {
                let (height, up) = self.triangles[part as usize].height(column)?;
                // A slab may rest on another floor, so the face that looks down wins a tie.
                (!up || height < y).then_some(Floor {
                    y: height,
                    rank: f32::from(up),
                    detail: up,
                })
            });
        next.filter(|face| !face.detail).map_or(y, |face| face.y)
    }
}

impl GroundSurface for MeshSurface {
    fn sample_band(&self, x: f32, z: f32, lo: f32, hi: f32) -> Option<SurfaceHit> {
        let column = Vec2::new(x, z);
        let floor = self.index.highest(column, [lo, hi], |part, _| {
            let triangle = &self.triangles[part as usize];
            let (y, up) = triangle.height(column)?;
            up.then_some(Floor {
                y,
                rank: 0.0,
                detail: triangle,
            })
        })?;
        let hit = SurfaceHit::new(floor.y, floor.detail.normal().normalize().as_vec3());
        Some(if self.has_ceilings {
            hit.with_underside(self.underside(column, hit.y))
        } else {
            hit
        })
    }

    fn raycast(&self, origin: Vec3, direction: Vec3, range: f32) -> Option<RayHit> {
        let ray = Ray::new(origin, direction, range)?;
        let view = View::new(&ray);
        self.index.raycast(&ray, |part| {
            let triangle = &self.triangles[part as usize];
            view.distance(triangle).map(|distance| Crossing {
                distance,
                normal: triangle.normal(),
            })
        })
    }

    fn obstructs(&self, from: Vec3, to: Vec3) -> bool {
        let span = Bounds::around([from, to]);
        self.index.blocked(from, to, |part, ray| {
            let triangle = &self.triangles[part as usize];
            span.overlaps(&Bounds::around(triangle.0))
                && View::new(ray)
                    .distance(triangle)
                    .is_some_and(|distance| ray.reaches(distance))
        })
    }
}

#[derive(Clone, Copy, Debug)]
struct Triangle([Vec3; 3]);

impl Triangle {
    fn normal(&self) -> DVec3 {
        let [a, b, c] = self.0.map(|corner| corner.as_dvec3());
        (b - a).cross(c - a)
    }

    /// Its height in a column, and whether it faces up.
    #[inline]
    fn height(&self, column: Vec2) -> Option<(f32, bool)> {
        let around = self
            .0
            .map(|corner| corner.xz().as_dvec2() - column.as_dvec2());
        let (y, area) = interpolate(around, self.0.map(|corner| f64::from(corner.y)))?;
        Some((y as f32, area < 0.0))
    }
}

/// Space sheared so that a ray is one of its axes (Woop, Benthin and Wald, 2013).
struct View {
    origin: DVec3,
    /// The last is the one that the ray runs most along.
    axes: [usize; 3],
    shear: DVec3,
}

impl View {
    fn new(ray: &Ray) -> Self {
        let main = ray.direction.abs().max_position();
        let axes = [(main + 1) % 3, (main + 2) % 3, main];
        let shear =
            DVec3::new(ray.direction[axes[0]], ray.direction[axes[1]], 1.0) / ray.direction[main];
        Self {
            origin: ray.origin,
            axes,
            shear,
        }
    }

    fn distance(&self, triangle: &Triangle) -> Option<f64> {
        let corners = triangle.0.map(|corner| {
            let offset = (corner.as_dvec3() - self.origin).to_array();
            DVec3::from(self.axes.map(|axis| offset[axis]))
        });
        let around = corners.map(|corner| corner.xy() - self.shear.xy() * corner.z);
        Some(interpolate(around, corners.map(|corner| corner.z * self.shear.z))?.0)
    }
}

/// If a flat triangle holds the origin, the blend of `values` there and twice the signed area.
///
/// Two triangles that share an edge get the same number for it, with opposite signs, so the origin
/// is always in at least one of them. An area that is only rounding noise is a face seen edge-on.
#[inline]
fn interpolate([a, b, c]: [DVec2; 3], values: [f64; 3]) -> Option<(f64, f64)> {
    let (u, v, w) = (b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
    let inside = ((u >= 0.0) & (v >= 0.0) & (w >= 0.0)) | ((u <= 0.0) & (v <= 0.0) & (w <= 0.0));
    let area = u + v + w;
    (inside && area.abs() > 1e-14 * (a.length_squared() + b.length_squared() + c.length_squared()))
        .then(|| {
            (
                values[0] + (v * (values[1] - values[0]) + w * (values[2] - values[0])) / area,
                area,
            )
        })
}
