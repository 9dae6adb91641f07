//! One triangle, as columns and rays meet it.

use glam::{DVec2, DVec3, Vec2, Vec3, Vec3Swizzles};

use crate::ray::Ray;
use crate::surface::SurfaceHit;

#[derive(Clone, Copy, Debug)]
pub(super) struct Triangle(pub [Vec3; 3]);

impl Triangle {
    pub fn normal(&self) -> DVec3 {
        let [a, b, c] = self.0.map(|corner| corner.as_dvec3());
        (b - a).cross(c - a)
    }

    /// It as a thin floor.
    #[inline]
    pub fn hit(&self, y: f32) -> SurfaceHit {
        SurfaceHit::new(y, self.normal().normalize().as_vec3())
    }

    /// Its height in a column, and whether it faces up.
    #[inline]
    pub fn height(&self, column: Vec2) -> Option<(f32, bool)> {
        let around = self
            .0
            .map(|corner| corner.xz().as_dvec2() - column.as_dvec2());
        let (y, area) = interpolate(around, self.0.map(|corner| f64::from(corner.y)))?;
        Some((y as f32, area < 0.0))
    }

    /// Of four points right beside a column that it holds, how many it holds too. Each such point
    /// is in just one of the triangles that meet at an edge or a corner.
    #[inline]
    pub fn sides(&self, column: Vec2, up: bool) -> u8 {
        let [a, b, c] = (self.0).map(|corner| corner.xz().as_dvec2() - column.as_dvec2());
        let mut held = 0b1111u8;
        for (from, to) in [(a, b), (b, c), (c, a)] {
            if from.perp_dot(to) == 0.0 {
                let inward = if up { from - to } else { to - from }.perp();
                // The points lie along +X and +Z, turned a little towards the other, and opposite.
                let [x, z] =
                    [inward, DVec2::new(inward.y, inward.x)].map(|at| (at.x, at.y) > (0.0, 0.0));
                held &= if x { 0b0001 } else { 0b0010 } | if z { 0b0100 } else { 0b1000 };
            }
        }
        held.count_ones() as u8
    }
}

/// Space sheared so that a ray is one of its axes (Woop, Benthin and Wald, 2013).
pub(super) struct View {
    origin: DVec3,
    /// The last is the one that the ray runs most along.
    axes: [usize; 3],
    shear: DVec3,
}

impl View {
    pub fn new(ray: &Ray) -> Self {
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

    pub fn distance(&self, triangle: &Triangle) -> Option<f64> {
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
