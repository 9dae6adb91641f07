//! Boxes, upright and rotated.

use glam::Vec2;

/// A filled axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    min: Vec2,
    max: Vec2,
}

impl Rect {
    /// The box from `min` to `max`, in metres, both inclusive.
    #[inline]
    pub fn new(min: impl Into<Vec2>, max: impl Into<Vec2>) -> Self {
        Self {
            min: min.into(),
            max: max.into(),
        }
    }

    /// The box of full width and height `size` around `center`. Its corners are rounded to `f32`.
    #[inline]
    pub fn centered(center: impl Into<Vec2>, size: impl Into<Vec2>) -> Self {
        let (center, size) = (center.into(), size.into());
        let (min, max) = (center - size * 0.5, center + size * 0.5);
        // Rounding must not turn a slightly negative size into a valid 0.
        let keep_sign = |size: f32, min: f32, max: f32| {
            if size < 0.0 && min == max {
                max.next_down()
            } else {
                max
            }
        };
        Self::new(
            min,
            [
                keep_sign(size.x, min.x, max.x),
                keep_sign(size.y, min.y, max.y),
            ],
        )
    }

    /// The corner with the least x and y, in metres.
    #[inline]
    pub fn min(&self) -> Vec2 {
        self.min
    }

    /// The corner with the greatest x and y, in metres.
    #[inline]
    pub fn max(&self) -> Vec2 {
        self.max
    }

    /// The centre, in metres.
    #[inline]
    pub fn center(&self) -> Vec2 {
        self.min * 0.5 + self.max * 0.5
    }

    /// The full width and height, in metres.
    #[inline]
    pub fn size(&self) -> Vec2 {
        self.max - self.min
    }
}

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
