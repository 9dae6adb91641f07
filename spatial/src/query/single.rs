//! Questions about one shape, with no index.

use glam::Vec2;

use crate::exact::{Area, Solid};
use crate::shape::{QueryShape, Rect, Shape};

impl Shape {
    /// The smallest axis-aligned box around the shape, with each side rounded to the nearest finite
    /// `f32`. It means nothing for a shape that an index would reject.
    #[must_use]
    pub fn bounds(&self) -> Rect {
        Solid::new(self).bounds()
    }

    /// Whether the shape overlaps or touches `region`, as an overlap query judges it.
    #[must_use]
    pub fn overlaps(&self, region: impl Into<QueryShape>) -> bool {
        let both = Area::new(region.into()).zip(Area::solid(*self));
        both.is_some_and(|(area, solid)| area.touches(&solid))
    }

    /// Metres from `point` to the shape, and 0 inside it. Infinite for a NaN or an empty box.
    #[must_use]
    pub fn distance(&self, point: impl Into<Vec2>) -> f32 {
        let point = point.into();
        let solid = Area::solid(*self).filter(|_| point.is_finite());
        solid.map_or(f32::INFINITY, |solid| solid.nearest(point).0)
    }
}
