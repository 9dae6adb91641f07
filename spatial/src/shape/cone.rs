//! Fields of view.

use glam::Vec2;

/// A filled sector of a circle, with its edges and its arc.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cone {
    origin: Vec2,
    direction: Vec2,
    radius: f32,
    aperture: f32,
}

impl Cone {
    /// Everything within `radius` metres of `origin` and `aperture / 2` radians of `direction`.
    ///
    /// `direction` may have any length but 0. A negative radius counts as 0. An aperture of 0 or less
    /// makes a segment, and one of 2π or more a circle.
    #[inline]
    pub fn new(
        origin: impl Into<Vec2>,
        direction: impl Into<Vec2>,
        radius: f32,
        aperture: f32,
    ) -> Self {
        Self {
            origin: origin.into(),
            direction: direction.into(),
            radius,
            aperture,
        }
    }

    /// The tip, in metres.
    #[inline]
    pub fn origin(&self) -> Vec2 {
        self.origin
    }

    /// The middle of the view, as it was given.
    #[inline]
    pub fn direction(&self) -> Vec2 {
        self.direction
    }

    /// How far the view reaches, in metres.
    #[inline]
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// The full angle from edge to edge, in radians.
    #[inline]
    pub fn aperture(&self) -> f32 {
        self.aperture
    }
}
