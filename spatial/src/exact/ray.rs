//! Where a ray, or a circle moving along it, enters a solid.

use glam::{DVec2, Vec2};

use super::solid::{Core, Solid, at_least_zero, narrow};

/// The path of a circle's centre. A plain ray has radius 0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ray {
    pub origin: DVec2,
    /// As given, since normalising would round a ray that grazes a corner off it.
    pub direction: DVec2,
    /// The length of `direction`, above 0.
    pub speed: f64,
    pub radius: f64,
}

/// The first touch.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Impact {
    /// In lengths of the ray's direction.
    time: f64,
    /// Of any length, and zero if the cast starts in or on the solid.
    normal: DVec2,
}

impl Impact {
    /// The solid's outward unit normal; none if the cast starts in or on it.
    #[inline]
    pub fn normal(&self) -> Option<DVec2> {
        (self.normal != DVec2::ZERO).then(|| self.normal / self.normal.length())
    }
}

impl Ray {
    /// `None` for a NaN, an infinite vector or a zero direction. A negative radius counts as 0.
    #[inline]
    pub fn new(origin: Vec2, direction: Vec2, radius: f32) -> Option<Self> {
        let valid = origin.is_finite()
            && direction.is_finite()
            && direction != Vec2::ZERO
            && !radius.is_nan();
        let direction = direction.as_dvec2();
        valid.then(|| Self {
            origin: origin.into(),
            direction,
            speed: direction.length(),
            radius: at_least_zero(radius.into()),
        })
    }

    #[inline]
    pub fn enter(&self, solid: &Solid) -> Option<Impact> {
        let radius = solid.radius + self.radius;
        let gap = solid.core.gap(self.origin);
        if gap.squared <= radius * radius {
            return Some(Impact {
                time: 0.0,
                normal: DVec2::ZERO,
            });
        }
        // A convex solid lies wholly beyond its nearest point. So whatever the ray's line meets is
        // ahead if the ray closes on that point, and behind if not.
        if gap.offset.dot(self.direction) >= 0.0 {
            return None;
        }
        // From here on, positions are relative to the origin.
        let impact = match solid.core {
            Core::Point(center) => self.enter_circle(center - self.origin, radius),
            Core::Upright { min, max } if radius == 0.0 => {
                self.enter_box(min - self.origin, max - self.origin)
            }
            core => self.enter_outline(core.corners(self.origin), radius),
        }?;
        Some(Impact {
            time: at_least_zero(impact.time),
            ..impact
        })
    }

    /// Metres to the impact.
    #[inline]
    pub fn distance(&self, impact: &Impact) -> f32 {
        self.reached(impact).0 as f32
    }

    /// Metres to the impact, and the circle's centre there, before rounding.
    #[inline]
    pub fn reached(&self, impact: &Impact) -> (f64, DVec2) {
        (
            impact.time * self.speed,
            self.origin + self.direction * impact.time,
        )
    }

    /// The point of contact and the unit normal there.
    #[inline]
    pub fn contact(&self, impact: &Impact) -> (Vec2, Vec2) {
        let Some(normal) = impact.normal() else {
            return (narrow(self.origin), narrow(-self.direction / self.speed));
        };
        let (_, center) = self.reached(impact);
        (narrow(center - normal * self.radius), narrow(normal))
    }

    /// Measures from the line's nearest approach, which stays precise far from the circle.
    #[inline]
    fn enter_circle(&self, center: DVec2, radius: f64) -> Option<Impact> {
        let (direction, offset) = (self.direction, -center);
        let (side, speed_squared) = (direction.perp_dot(offset), direction.length_squared());
        let depth_squared = radius * radius * speed_squared - side * side;
        (depth_squared >= 0.0).then(|| {
            let depth = libm::sqrt(depth_squared);
            let normal = direction.perp() * side - direction * depth;
            Impact {
                time: (-direction.dot(offset) - depth) / speed_squared,
                normal: if radius > 0.0 { normal } else { -direction },
            }
        })
    }

    /// At a corner, the side that faces along x wins.
    #[inline]
    fn enter_box(&self, min: DVec2, max: DVec2) -> Option<Impact> {
        let slab = |low: f64, high: f64, step: f64| {
            if step == 0.0 {
                let within = low <= 0.0 && high >= 0.0;
                return within.then_some([f64::NEG_INFINITY, f64::INFINITY]);
            }
            let (a, b) = (low / step, high / step);
            Some([if a < b { a } else { b }, if a > b { a } else { b }])
        };

        let x = slab(min.x, max.x, self.direction.x)?;
        let y = slab(min.y, max.y, self.direction.y)?;
        let (time, axis) = if x[0] >= y[0] {
            (x[0], DVec2::X)
        } else {
            (y[0], DVec2::Y)
        };
        (time <= x[1] && time <= y[1]).then(|| Impact {
            time,
            normal: -self.direction * axis,
        })
    }

    /// The outline is the sides pushed out by `radius`, joined by arcs around the corners.
    fn enter_outline(&self, corners: [DVec2; 4], radius: f64) -> Option<Impact> {
        let side = (0..4).find_map(|i| self.enter_side(corners[i], corners[(i + 1) % 4], radius));
        side.or_else(|| {
            let arcs = corners
                .iter()
                .filter_map(|&corner| self.enter_circle(corner, radius));
            arcs.reduce(|best, arc| if arc.time < best.time { arc } else { best })
        })
    }

    fn enter_side(&self, start: DVec2, end: DVec2, radius: f64) -> Option<Impact> {
        let normal = (start - end).perp();
        let closing = -self.direction.dot(normal);
        if closing <= 0.0 {
            return None;
        }
        let length = normal.length();
        let push = self.direction.perp_dot(normal) * radius / length;
        // Neighbouring sides compute the same number for their shared corner, so no ray slips between.
        let leftward = |corner: DVec2| self.direction.perp_dot(corner) + push;
        (leftward(start) >= 0.0 && leftward(end) <= 0.0).then(|| Impact {
            time: (-start.dot(normal) - radius * length) / closing,
            normal,
        })
    }
}
