//! Ground given by functions of (x, z).

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use glam::{DVec3, Vec2, Vec3};

use crate::bounds::Region;
use crate::check;
use crate::error::GroundError;
use crate::order::{max, min};
use crate::ray::{Ray, RayHit, reciprocal, slab};
use crate::surface::{Geometry, GroundSurface, SurfaceHit, march};

/// Half the span of the differences that give normals, in metres.
const STEP: f32 = 1.0 / 32.0;

type Layer = Arc<dyn Fn(f32, f32) -> f32 + Send + Sync>;

/// Thin floors given by pure functions of (x, z). A height that is not finite is no ground.
///
/// Normals come from differences 1/32 m to each side, or to one side at an edge. Rays march, as
/// [`GroundSurface::raycast`] describes. Results are as portable as the functions: use `libm`.
#[derive(Clone)]
pub struct HeightSurface {
    layers: Vec<Layer>,
    bounds: Region,
}

impl HeightSurface {
    /// One floor without bounds.
    pub fn new(height: impl Fn(f32, f32) -> f32 + Send + Sync + 'static) -> Self {
        let bounds = Region {
            min: Vec2::MIN,
            max: Vec2::MAX,
        };
        Self {
            layers: Vec::new(),
            bounds,
        }
        .with_layer(height)
    }

    /// Adds another floor. The first wins a tie.
    #[must_use]
    pub fn with_layer(mut self, height: impl Fn(f32, f32) -> f32 + Send + Sync + 'static) -> Self {
        self.layers.push(Arc::new(height));
        self
    }

    /// Limits every floor to a rectangle of (x, z). The functions are never called outside it.
    ///
    /// # Errors
    /// If a corner is not within ±10⁹, or `max` is below `min`.
    pub fn with_bounds(
        self,
        min: impl Into<Vec2>,
        max: impl Into<Vec2>,
    ) -> Result<Self, GroundError> {
        let (min, max) = (min.into(), max.into());
        check::corners(min.as_ref(), max.as_ref())?;
        Ok(Self {
            bounds: Region { min, max },
            ..self
        })
    }

    fn height(&self, layer: &Layer, x: f32, z: f32) -> Option<f32> {
        self.bounds
            .contains(x, z)
            .then(|| layer(x, z))
            .filter(|y| y.is_finite())
    }
}

impl fmt::Debug for HeightSurface {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HeightSurface")
            .field("layers", &self.layers.len())
            .field("bounds", &self.bounds)
            .finish()
    }
}

impl GroundSurface for HeightSurface {
    fn sample_band(&self, x: f32, z: f32, lo: f32, hi: f32) -> Option<SurfaceHit> {
        let (y, layer) = self
            .layers
            .iter()
            .filter_map(|layer| Some((self.height(layer, x, z)?, layer)))
            .filter(|(y, _)| (lo..hi).contains(y))
            .reduce(|best, next| if next.0 > best.0 { next } else { best })?;
        let along_x = derivative(x, y, |x| self.height(layer, x, z));
        let along_z = derivative(z, y, |z| self.height(layer, x, z));
        Some(SurfaceHit::new(
            y,
            DVec3::new(-along_x, 1.0, -along_z).normalize().as_vec3(),
        ))
    }

    fn geometry(&self, min: Vec2, max: Vec2, _: f32, visit: &mut dyn FnMut(Geometry<'_>)) {
        let region = Region { min, max };
        if !region.is_empty() && region.overlaps(&self.bounds) {
            visit(Geometry::Unknown);
        }
    }

    fn raycast(&self, origin: Vec3, direction: Vec3, range: f32) -> Option<RayHit> {
        let ray = Ray::new(origin, direction, range)?;
        // The margin keeps a ray that runs along an edge inside.
        let corner = |at: Vec2, y: f32, margin: f64| {
            let corner = Vec3::new(at.x, y, at.y).as_dvec3();
            corner + (corner.abs() + 1e-50) * margin
        };
        let [enter, exit] = slab(
            ray.origin,
            ray.direction.map(reciprocal),
            corner(self.bounds.min, f32::MIN, -1e-12),
            corner(self.bounds.max, f32::MAX, 1e-12),
        );
        let span = [max(0.0, enter), min(ray.reach, exit)];
        (span[0] <= span[1])
            .then(|| march(&ray, span, &|x, z, lo, hi| self.sample_band(x, z, lo, hi)))?
    }
}

/// The slope at `at`, where the height is `y`, from whichever sides have ground.
fn derivative(at: f32, y: f32, height: impl Fn(f32) -> Option<f32>) -> f64 {
    let step = max(STEP, at.abs() * (4.0 * f32::EPSILON));
    let side = |to: f32| height(to).map_or([at, y], |y| [to, y]).map(f64::from);
    let ([from, before], [to, after]) = (side(at - step), side(at + step));
    if to > from {
        (after - before) / (to - from)
    } else {
        0.0
    }
}
