//! Circles and capsules.

use glam::Vec2;

/// A filled circle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Circle {
    center: Vec2,
    radius: f32,
}

impl Circle {
    /// Everything within `radius` metres of `center`. A radius of 0 makes a point.
    #[inline]
    pub fn new(center: impl Into<Vec2>, radius: f32) -> Self {
        Self {
            center: center.into(),
            radius,
        }
    }

    /// The centre, in metres.
    #[inline]
    pub fn center(&self) -> Vec2 {
        self.center
    }

    /// The radius, in metres.
    #[inline]
    pub fn radius(&self) -> f32 {
        self.radius
    }
}

/// A segment with a thickness and round ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Capsule {
    start: Vec2,
    end: Vec2,
    radius: f32,
}

impl Capsule {
    /// Everything within `radius` metres of the segment. A radius of 0 makes a thin wall.
    #[inline]
    pub fn new(start: impl Into<Vec2>, end: impl Into<Vec2>, radius: f32) -> Self {
        Self {
            start: start.into(),
            end: end.into(),
            radius,
        }
    }

    /// The centre of one round end, in metres.
    #[inline]
    pub fn start(&self) -> Vec2 {
        self.start
    }

    /// The centre of the other round end, in metres.
    #[inline]
    pub fn end(&self) -> Vec2 {
        self.end
    }

    /// Half the thickness, in metres.
    #[inline]
    pub fn radius(&self) -> f32 {
        self.radius
    }
}
