//! The shapes that callers describe. They are plain data: `exact` does the geometry.

mod cone;
mod slanted;
mod upright;

use glam::Vec2;

pub use cone::Cone;
pub use slanted::{Capsule, RotatedRect};
pub use upright::{Circle, Rect};

/// The filled outline of a collider.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A disc, or a point.
    Circle(Circle),
    /// An axis-aligned box.
    Rect(Rect),
    /// A box at any angle.
    RotatedRect(RotatedRect),
    /// A segment with a thickness and round ends.
    Capsule(Capsule),
}

macro_rules! shape_from {
    ($($kind:ident),*) => {$(
        impl From<$kind> for Shape {
            #[inline]
            fn from(shape: $kind) -> Self {
                Self::$kind(shape)
            }
        }

        impl From<$kind> for QueryShape {
            #[inline]
            fn from(shape: $kind) -> Self {
                Self::Shape(shape.into())
            }
        }
    )*};
}
shape_from!(Circle, Rect, RotatedRect, Capsule);

/// Where an overlap query looks. Every shape, a [`Cone`] and a point convert into one.
///
/// A negative radius counts as 0. A box with a negative size is empty.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum QueryShape {
    /// The inside and outline of a shape. A point is a circle of radius 0.
    Shape(Shape),
    /// A field of view.
    Cone(Cone),
}

impl From<Shape> for QueryShape {
    #[inline]
    fn from(shape: Shape) -> Self {
        Self::Shape(shape)
    }
}

impl From<Cone> for QueryShape {
    #[inline]
    fn from(cone: Cone) -> Self {
        Self::Cone(cone)
    }
}

impl From<Vec2> for QueryShape {
    #[inline]
    fn from(point: Vec2) -> Self {
        Circle::new(point, 0.0).into()
    }
}

impl From<[f32; 2]> for QueryShape {
    #[inline]
    fn from(point: [f32; 2]) -> Self {
        Vec2::from(point).into()
    }
}
