//! Rays, and what they hit.

use glam::{DVec3, Vec3};

use crate::order::min;
use crate::surface::Part;

/// Where a ray first meets a surface.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct RayHit {
    /// Metres from the ray's origin.
    pub distance: f32,
    /// The point that was hit.
    pub point: Vec3,
    /// The unit normal on the side that the ray came from.
    pub normal: Vec3,
    /// The place, from 0, of the surface that was hit in the outermost composite or tuple.
    pub member: Option<u32>,
    /// What was hit of that surface.
    pub part: Option<Part>,
}

/// Equal places are equal hits, whatever `member` and `part` they were found on.
impl PartialEq for RayHit {
    fn eq(&self, other: &Self) -> bool {
        (self.distance, self.point, self.normal) == (other.distance, other.point, other.normal)
    }
}

impl RayHit {
    /// A hit, for a surface of your own.
    pub fn new(distance: f32, point: impl Into<Vec3>, normal: impl Into<Vec3>) -> Self {
        Self {
            distance,
            point: point.into(),
            normal: normal.into(),
            member: None,
            part: None,
        }
    }

    #[inline]
    pub(crate) fn on(self, part: Part) -> Self {
        Self {
            part: Some(part),
            ..self
        }
    }
}

/// A checked ray, in `f64` so that no `f32` input can overflow it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ray {
    pub origin: DVec3,
    /// Of unit length.
    pub direction: DVec3,
    /// The direction before it was normalised, and its length.
    pub given: DVec3,
    pub length: f64,
    /// How far to look: a little past `range`, since distances are rounded before they are compared.
    pub reach: f64,
    range: f32,
}

/// A meeting of a ray and a surface, before rounding.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Crossing {
    pub distance: f64,
    /// Of any length but zero, and on either side.
    pub normal: DVec3,
}

impl Ray {
    #[inline(always)]
    pub fn new(origin: Vec3, direction: Vec3, range: f32) -> Option<Self> {
        let direction = direction.as_dvec3();
        let length = direction.length();
        ((origin.as_dvec3().element_sum() + length).is_finite() & (length > 0.0) & (range >= 0.0))
            .then(|| Self {
                origin: origin.as_dvec3(),
                direction: direction * length.recip(),
                given: direction,
                length,
                reach: f64::from(range) * (1.0 + f64::from(f32::EPSILON)),
                range,
            })
    }

    /// The segment between two points, which may be the same.
    #[inline]
    pub fn between(from: Vec3, to: Vec3) -> Option<Self> {
        let along = to.as_dvec3() - from.as_dvec3();
        let span = along.length();
        let (given, length) = if span > 0.0 {
            (along, span)
        } else {
            (DVec3::NEG_Y, 1.0)
        };
        span.is_finite().then(|| Self {
            origin: from.as_dvec3(),
            direction: given / length,
            given,
            length,
            reach: span * (1.0 + 1e-12),
            range: f32::MAX,
        })
    }

    #[inline]
    pub fn at(&self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }

    #[inline]
    pub fn reaches(&self, distance: f64) -> bool {
        (0.0..=self.reach).contains(&distance)
    }

    /// The hit, unless it rounds to a distance past the range.
    #[inline(always)]
    pub fn hit(&self, crossing: Crossing) -> Option<RayHit> {
        let (distance, point) = self.rounded(crossing.distance)?;
        let normal = crossing.normal.normalize_or(DVec3::Y);
        let facing = if crossing.normal.dot(self.direction) > 0.0 {
            -normal
        } else {
            normal
        };
        Some(RayHit::new(distance, point, facing.as_vec3() + Vec3::ZERO))
    }

    /// A distance and its point as they are reported, unless it rounds to past the range.
    #[inline(always)]
    pub fn rounded(&self, exact: f64) -> Option<(f32, Vec3)> {
        // Adding zero clears the sign of a negative zero.
        let distance = exact as f32 + 0.0;
        (distance <= min(self.range, f32::MAX)).then(|| (distance, self.at(exact).as_vec3()))
    }
}

/// One over `step`, with a huge finite number for a zero, so that slab tests never meet a NaN.
#[inline]
pub(crate) fn reciprocal(step: f64) -> f64 {
    if step == 0.0 { 1e150 } else { 1.0 / step }
}

/// The distances between which a line is inside a box, or an empty interval. `inverse` holds the
/// [`reciprocal`] of its direction.
#[inline]
pub(crate) fn slab(origin: DVec3, inverse: DVec3, min: DVec3, max: DVec3) -> [f64; 2] {
    let (a, b) = ((min - origin) * inverse, (max - origin) * inverse);
    [a.min(b).max_element(), a.max(b).min_element()]
}
