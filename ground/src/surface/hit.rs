//! A floor in a column.

use glam::Vec3;

use super::part::Part;

/// A floor in one column. To build one, start from [`SurfaceHit::new`] and assign what differs.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SurfaceHit {
    /// The floor's height in metres.
    pub y: f32,
    /// The unit normal, for movement.
    pub normal: Vec3,
    /// The unit up vector for a pose. Unlike `normal`, it also follows a bank that is changing.
    pub tilt: Vec3,
    /// Where this floor's solid ends below: `y` for a thin floor, and minus infinity for the earth.
    pub underside: f32,
    /// The unit direction of the route; +X where there is none.
    pub tangent: Vec3,
    /// Metres along the route; 0 where there is none.
    pub distance: f32,
    /// Metres from the centre line, along the surface. Right is positive; 0 where there is no route.
    pub lateral: f32,
    /// Half the route's width in metres; infinite where there is none.
    pub half_width: f32,
    /// The route's roll in radians. Positive lifts the right edge.
    pub bank: f32,
    /// The place, from 0, of the surface that was hit in the outermost composite or tuple.
    pub member: Option<u32>,
    /// What was hit of that surface.
    pub part: Option<Part>,
}

/// Equal places are equal hits, whatever `member` and `part` they were found on.
impl PartialEq for SurfaceHit {
    fn eq(&self, other: &Self) -> bool {
        let place = |hit: &Self| {
            let route = [hit.distance, hit.lateral, hit.half_width, hit.bank];
            (
                hit.y,
                hit.underside,
                [hit.normal, hit.tilt, hit.tangent],
                route,
            )
        };
        place(self) == place(other)
    }
}

impl SurfaceHit {
    /// A thin floor that is no route. `normal` should have unit length.
    #[inline]
    pub fn new(y: f32, normal: impl Into<Vec3>) -> Self {
        let normal = normal.into();
        Self {
            y,
            normal,
            tilt: normal,
            underside: y,
            tangent: Vec3::X,
            distance: 0.0,
            lateral: 0.0,
            half_width: f32::INFINITY,
            bank: 0.0,
            member: None,
            part: None,
        }
    }

    /// The same floor, solid down to `underside`.
    #[inline]
    #[must_use]
    pub fn with_underside(self, underside: f32) -> Self {
        Self { underside, ..self }
    }

    #[inline]
    pub(crate) fn on(self, part: Part) -> Self {
        Self {
            part: Some(part),
            ..self
        }
    }
}
