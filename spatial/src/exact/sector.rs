//! A cone, made ready to test against solids.

use core::f64::consts::PI;

use glam::DVec2;

use super::ray::Ray;
use super::solid::{Solid, at_least_zero, narrow};
use crate::shape::{Cone, Rect};

/// Further than any two shapes can be apart, and small enough to multiply.
const BEYOND_EVERYTHING: f64 = 1e40;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sector {
    /// Down the middle.
    axis: Ray,
    radius: f64,
    /// The cosine and sine of half the aperture, which is in `0..=π`.
    turn: DVec2,
}

impl Sector {
    /// `None` if the cone can find nothing.
    pub fn new(cone: Cone) -> Option<Self> {
        let axis = Ray::new(cone.origin(), cone.direction(), 0.0)?;
        if cone.radius().is_nan() || cone.aperture().is_nan() {
            return None;
        }
        let half = at_least_zero(cone.aperture().into()) / 2.0;
        let (sin, cos) = if half < PI {
            libm::sincos(half)
        } else {
            (0.0, -1.0)
        };
        let radius = f64::from(cone.radius()).clamp(0.0, BEYOND_EVERYTHING);
        Some(Self {
            axis,
            radius,
            turn: DVec2::new(cos, sin),
        })
    }

    pub fn origin(&self) -> DVec2 {
        self.axis.origin
    }

    /// Whether the aperture is above π.
    pub fn is_reflex(&self) -> bool {
        self.turn.x < 0.0
    }

    /// The unit normals of the two edges, pointing out of the sector.
    pub fn edge_normals(&self) -> [DVec2; 2] {
        let [left, right] = self.edges().map(|edge| edge / self.axis.speed);
        [left.perp(), -right.perp()]
    }

    pub fn bounds(&self) -> Rect {
        let edges = self.edges().map(|edge| edge / self.axis.speed);
        let bulges = DVec2::AXES
            .into_iter()
            .flat_map(|axis| [axis, -axis])
            .filter(|&way| self.faces(way));
        let (min, max) = bulges
            .chain(edges)
            .fold((DVec2::ZERO, DVec2::ZERO), |(min, max), way| {
                (min.min(way), max.max(way))
            });
        // An edge reaches whatever is at a distance that rounds to the radius.
        let reach = self.radius * (1.0 + f64::from(f32::EPSILON));
        Rect::new(
            narrow(self.origin() + min * reach),
            narrow(self.origin() + max * reach),
        )
    }

    /// The part of a solid that is within the radius is convex and holds the solid's nearest point.
    /// So if it meets the sector, either that point is in the sector or the part crosses an edge.
    pub fn touches(&self, solid: &Solid) -> bool {
        let gap = solid.core.gap(self.origin());
        let reach = self.radius + solid.radius;
        let crosses = |direction| {
            let edge = Ray {
                direction,
                ..self.axis
            };
            edge.enter(solid)
                .is_some_and(|impact| f64::from(edge.distance(&impact)) <= self.radius)
        };
        gap.squared <= reach * reach
            && (self.faces(-gap.offset) || self.edges().into_iter().any(crosses))
    }

    /// The left and the right edge, each as long as the axis.
    fn edges(&self) -> [DVec2; 2] {
        [self.turn, self.turn.with_y(-self.turn.y)].map(|turn| turn.rotate(self.axis.direction))
    }

    /// Whether `way` is within half the aperture of the axis.
    fn faces(&self, way: DVec2) -> bool {
        let (ahead, aside) = (
            self.axis.direction.dot(way),
            self.axis.direction.perp_dot(way).abs(),
        );
        aside * self.turn.x <= ahead * self.turn.y && (ahead >= 0.0 || self.is_reflex())
    }
}
