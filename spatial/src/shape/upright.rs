//! Circles and axis-aligned boxes.

use core::fmt;

use glam::Vec2;

/// A box grown by a radius. Circles and boxes are both stored as one, so that a mix of the two is
/// indexed without a branch to mispredict.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Grown {
    /// The least x and y before growing, then the greatest.
    pub sides: [f32; 4],
    pub radius: f32,
}

/// A filled circle.
#[derive(Clone, Copy, PartialEq)]
pub struct Circle(pub(crate) Grown);

impl Circle {
    /// Everything within `radius` metres of `center`. A radius of 0 makes a point.
    #[inline]
    pub fn new(center: impl Into<Vec2>, radius: f32) -> Self {
        let Vec2 { x, y } = center.into();
        Self(Grown {
            sides: [x, y, x, y],
            radius,
        })
    }

    /// The centre, in metres.
    #[inline]
    pub fn center(&self) -> Vec2 {
        Vec2::from_slice(&self.0.sides)
    }

    /// The radius, in metres.
    #[inline]
    pub fn radius(&self) -> f32 {
        self.0.radius
    }
}

impl fmt::Debug for Circle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Circle")
            .field("center", &self.center())
            .field("radius", &self.radius())
            .finish()
    }
}

/// A filled axis-aligned box.
#[derive(Clone, Copy, PartialEq)]
pub struct Rect(pub(crate) Grown);

impl Rect {
    /// The box from `min` to `max`, in metres, both inclusive.
    #[inline]
    pub fn new(min: impl Into<Vec2>, max: impl Into<Vec2>) -> Self {
        let (min, max) = (min.into(), max.into());
        Self(Grown {
            sides: [min.x, min.y, max.x, max.y],
            radius: 0.0,
        })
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
        Vec2::from_slice(&self.0.sides)
    }

    /// The corner with the greatest x and y, in metres.
    #[inline]
    pub fn max(&self) -> Vec2 {
        Vec2::from_slice(&self.0.sides[2..])
    }

    /// The centre, in metres.
    #[inline]
    pub fn center(&self) -> Vec2 {
        self.min() * 0.5 + self.max() * 0.5
    }

    /// The full width and height, in metres.
    #[inline]
    pub fn size(&self) -> Vec2 {
        self.max() - self.min()
    }
}

impl fmt::Debug for Rect {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Rect")
            .field("min", &self.min())
            .field("max", &self.max())
            .finish()
    }
}
