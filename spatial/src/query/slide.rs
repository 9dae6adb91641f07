//! Moving a circle that may already touch something.

use glam::Vec2;

use super::resting::{Block, Resting};
use crate::exact::{Contact, narrow};
use crate::filter::Filter;
use crate::hit::{RayHit, Slide};
use crate::index::SpatialIndex;
use crate::shape::Circle;

/// The most straight stretches of one slide.
const MAX_STRETCHES: usize = 8;
/// A smaller circle could come to rest right on a thin wall, and forget its side. In metres.
const MIN_RADIUS: f32 = 1e-4;

impl<E: Copy + Eq> SpatialIndex<E> {
    /// Like [`circle_cast`](Self::circle_cast), but finds only what blocks the way.
    ///
    /// A collider that the circle starts in or on, or only grazes, is no hit if it moves away from
    /// it or along it. If it moves further in, the hit is at distance 0, with the collider's
    /// nearest point and its outward normal there. A circle of radius 0 is a ray.
    #[must_use]
    pub fn circle_cast_blocking(
        &self,
        circle: Circle,
        direction: impl Into<Vec2>,
        range: f32,
        filter: Filter<E>,
    ) -> Option<RayHit<E>> {
        let block = Resting::new(self, circle, filter)?.cast(direction.into(), range)?;
        Some(self.block_hit(&block, 0.0))
    }

    /// Moves a circle by `motion`, sliding along whatever blocks it and stopping in corners.
    ///
    /// It never goes further than `motion` is long, nor deeper into anything than it starts, and
    /// it turns at most 8 times. With a NaN or an infinity it stays where it is. A radius below
    /// 0.1 mm counts as that.
    ///
    /// ```
    /// use underfoot_spatial::{Circle, Collider, Filter, SpatialIndex};
    ///
    /// let index = SpatialIndex::from_iter([Collider::rect("wall", [4.0, -9.0], [5.0, 9.0])]);
    /// let slide = index.move_and_slide(Circle::new([0.0, 0.0], 0.5), [7.0, 7.0], Filter::any());
    /// assert!(slide.center.abs_diff_eq([3.5, 7.0].into(), 1e-6));
    /// assert!(slide.hit.is_some_and(|hit| hit.entity == "wall"));
    /// ```
    #[must_use]
    pub fn move_and_slide(
        &self,
        circle: Circle,
        motion: impl Into<Vec2>,
        filter: Filter<E>,
    ) -> Slide<E> {
        let mut slide = Slide {
            center: circle.center(),
            hit: None,
        };
        let radius = circle.radius().clamp(MIN_RADIUS, f32::INFINITY);
        let (mut left, mut travelled) = (motion.into().as_dvec2(), 0.0);
        if !(left.is_finite() && radius.is_finite()) {
            return slide;
        }
        for _ in 0..MAX_STRETCHES {
            let Some(resting) = Resting::new(self, Circle::new(slide.center, radius), filter)
            else {
                break;
            };
            let (way, deflected) = resting.deflect(left);
            slide.hit = deflected
                .map(|block| self.block_hit(&block, travelled))
                .or(slide.hit);
            let length = way.length();
            if way.as_vec2() == Vec2::ZERO {
                break;
            }
            let Some(block) = resting.cast(way.as_vec2(), (length as f32).next_up()) else {
                slide.center = resting.moved_to(resting.center + way);
                break;
            };
            slide.hit = Some(self.block_hit(&block, travelled));
            slide.center = resting.moved_to(block.center);
            if block.distance >= length || block.distance == 0.0 {
                break;
            }
            // What is left is deflected afresh, so a circle never rebounds against its motion.
            left *= 1.0 - block.distance / length;
            travelled += block.distance;
        }
        slide
    }

    fn block_hit(&self, block: &Block, travelled: f64) -> RayHit<E> {
        let Contact { distance, normal } = block.contact;
        let (point, way) = (block.center - normal * distance, travelled + block.distance);
        RayHit::new(
            self.slots().hit(block.slot),
            way as f32,
            narrow(point),
            narrow(normal),
        )
    }
}
