//! The exact tests that the peers, which index only boxes, need to give the same answers.

use underfoot::spatial::glam::{DVec2, Vec2};
use underfoot::spatial::{Collider, Shape};

/// A collider with nothing but its geometry, so that the peers read as little memory as they can.
#[derive(Clone, Copy)]
pub enum Body {
    Circle { center: Vec2, radius: f32 },
    Rect { min: Vec2, max: Vec2 },
}

impl Body {
    pub fn new(collider: &Collider<u32>) -> Self {
        match collider.shape() {
            Shape::Circle(circle) => Self::Circle {
                center: circle.center(),
                radius: circle.radius(),
            },
            Shape::Rect(rect) => Self::Rect {
                min: rect.min(),
                max: rect.max(),
            },
            _ => unreachable!("the timed scenes hold only circles and upright boxes"),
        }
    }

    #[inline]
    pub fn bounds(&self) -> [Vec2; 2] {
        match *self {
            Self::Circle { center, radius } => [center - radius, center + radius],
            Self::Rect { min, max } => [min, max],
        }
    }

    #[inline]
    pub fn is_within(&self, point: Vec2, reach: f32) -> bool {
        let (nearest, radius) = match *self {
            Self::Circle { center, radius } => (center, radius),
            Self::Rect { min, max } => (point.max(min).min(max), 0.0),
        };
        let reach = f64::from(reach) + f64::from(radius);
        nearest.as_dvec2().distance_squared(point.into()) <= reach * reach
    }

    /// How far a ray goes before it enters. `direction` has length 1 and is not along an axis.
    #[inline]
    pub fn cast(&self, origin: DVec2, direction: DVec2) -> Option<f32> {
        let (entry, exit) = match *self {
            Self::Circle { center, radius } => {
                let offset = center.as_dvec2() - origin;
                let (ahead, aside, radius) = (
                    direction.dot(offset),
                    direction.perp_dot(offset),
                    f64::from(radius),
                );
                if aside.abs() > radius {
                    return None;
                }
                let depth = (radius * radius - aside * aside).sqrt();
                (ahead - depth, ahead + depth)
            }
            Self::Rect { min, max } => {
                let [a, b] = [min, max].map(|corner| (corner.as_dvec2() - origin) / direction);
                (a.min(b).max_element(), a.max(b).min_element())
            }
        };
        (entry <= exit && exit >= 0.0).then_some(if entry > 0.0 { entry as f32 } else { 0.0 })
    }
}
