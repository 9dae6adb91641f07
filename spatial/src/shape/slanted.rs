//! Shapes that can lie at any angle.

use glam::Vec2;

/// A filled box at any angle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RotatedRect {
    center: Vec2,
    size: Vec2,
    axis: Vec2,
}

impl RotatedRect {
    /// The box of full `size` around `center`, turned by `angle` radians from +X towards +Y.
    #[inline]
    pub fn new(center: impl Into<Vec2>, size: impl Into<Vec2>, angle: f32) -> Self {
        let (sin, cos) = libm::sincosf(angle);
        Self {
            center: center.into(),
            size: size.into(),
            axis: Vec2::new(cos, sin),
        }
    }

    /// The centre, in metres.
    #[inline]
    pub fn center(&self) -> Vec2 {
        self.center
    }

    /// The full length along [`axis`](Self::axis) and the full width across it, in metres.
    #[inline]
    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// The box's own +X as a unit vector: the cosine and sine of its angle.
    #[inline]
    pub fn axis(&self) -> Vec2 {
        self.axis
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
