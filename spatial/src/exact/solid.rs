//! Every shape as a convex core grown by a radius.

use glam::{DVec2, Vec2};

use crate::shape::{Rect, Shape};

/// Everything within `radius` of `core`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Solid {
    pub(super) core: Core,
    pub(super) radius: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Core {
    Point(DVec2),
    Upright {
        min: DVec2,
        max: DVec2,
    },
    /// `axis` has length 1.
    Turned {
        center: DVec2,
        axis: DVec2,
        half: DVec2,
    },
    /// The ends differ.
    Segment {
        start: DVec2,
        end: DVec2,
    },
}

/// The way from the nearest point of a core to some point.
#[derive(Clone, Copy)]
pub(super) struct Gap {
    pub offset: DVec2,
    pub squared: f64,
}

impl Solid {
    /// A negative radius counts as 0.
    #[inline]
    pub fn new(shape: &Shape) -> Self {
        let (core, radius) = match shape {
            Shape::Circle(circle) => (Core::Point(circle.center().into()), circle.radius()),
            Shape::Rect(rect) => (
                Core::Upright {
                    min: rect.min().into(),
                    max: rect.max().into(),
                },
                0.0,
            ),
            Shape::RotatedRect(rect) if rect.size() == Vec2::ZERO => {
                (Core::Point(rect.center().into()), 0.0)
            }
            Shape::RotatedRect(rect) => {
                let axis = rect.axis().as_dvec2();
                let (center, half) = (rect.center().into(), rect.size().as_dvec2() * 0.5);
                (
                    Core::Turned {
                        center,
                        axis: axis / axis.length(),
                        half,
                    },
                    0.0,
                )
            }
            Shape::Capsule(capsule) => {
                let (start, end) = (capsule.start().into(), capsule.end().into());
                let core = if start == end {
                    Core::Point(start)
                } else {
                    Core::Segment { start, end }
                };
                (core, capsule.radius())
            }
        };
        Self {
            core,
            radius: at_least_zero(radius.into()),
        }
    }

    /// The smallest box around the solid, with each side rounded to the nearest finite `f32`.
    #[inline]
    pub fn bounds(&self) -> Rect {
        let (min, max) = match self.core {
            Core::Point(point) => (point, point),
            Core::Upright { min, max } => (min, max),
            Core::Turned { center, axis, half } => {
                let reach = axis.abs() * half.x + axis.perp().abs() * half.y;
                (center - reach, center + reach)
            }
            Core::Segment { start, end } => (start.min(end), start.max(end)),
        };
        Rect::new(narrow(min - self.radius), narrow(max + self.radius))
    }

    /// The distance from `point` to the solid, and the point of the solid that is so near.
    #[inline]
    pub fn nearest(&self, point: Vec2) -> (f32, Vec2) {
        let gap = self.core.gap(point.into());
        if gap.squared <= self.radius * self.radius {
            return (0.0, point);
        }
        let to_core = libm::sqrt(gap.squared);
        let distance = at_least_zero(to_core - self.radius);
        (
            distance as f32,
            narrow(point.as_dvec2() - gap.offset / to_core * distance),
        )
    }

    /// Whether the two share a point.
    #[inline]
    pub fn touches(&self, other: &Self) -> bool {
        let reach = self.radius + other.radius;
        let squared = match (&self.core, &other.core) {
            (&Core::Point(point), core) | (core, &Core::Point(point)) => core.gap(point).squared,
            (
                &Core::Upright { min, max },
                &Core::Upright {
                    min: low,
                    max: high,
                },
            ) => (min - high)
                .max(low - max)
                .max(DVec2::ZERO)
                .length_squared(),
            (a, b) => return a.is_within(b, reach),
        };
        squared <= reach * reach
    }
}

impl Core {
    #[inline]
    pub fn gap(&self, point: DVec2) -> Gap {
        self.gap_from(point, DVec2::ZERO)
    }

    /// The gap to the point that is `step` from `origin`, without rounding their sum.
    #[inline(always)]
    fn gap_from(&self, origin: DVec2, step: DVec2) -> Gap {
        let plain = |offset: DVec2| Gap {
            offset,
            squared: offset.length_squared(),
        };
        let from = |point: DVec2| step - (point - origin);
        match *self {
            Self::Point(center) => plain(from(center)),
            Self::Upright { min, max } => {
                plain(from(min).min(DVec2::ZERO) + from(max).max(DVec2::ZERO))
            }
            Self::Turned { center, axis, half } => {
                let local = DVec2::new(axis.dot(from(center)), axis.perp_dot(from(center)));
                plain(axis.rotate(local - local.max(-half).min(half)))
            }
            Self::Segment { start, end } => {
                let along = end - start;
                let (from_start, from_end) = (from(start), from(end));
                if from_start.dot(along) <= 0.0 {
                    return plain(from_start);
                }
                if from_end.dot(along) >= 0.0 {
                    return plain(from_end);
                }
                // The nearer end gives the smaller error.
                let nearer = if from_start.length_squared() <= from_end.length_squared() {
                    from_start
                } else {
                    from_end
                };
                let (side, length_squared) = (along.perp_dot(nearer), along.length_squared());
                Gap {
                    offset: along.perp() * (side / length_squared),
                    squared: side * side / length_squared,
                }
            }
        }
    }

    /// Counter-clockwise, as seen from `origin`. A point or a segment repeats its corners.
    pub fn corners(&self, origin: DVec2) -> [DVec2; 4] {
        match *self {
            Self::Point(point) => [point - origin; 4],
            Self::Upright { min, max } => {
                let (min, max) = (min - origin, max - origin);
                [min, max.with_y(min.y), max, min.with_y(max.y)]
            }
            Self::Turned { center, axis, half } => {
                let (center, x, y) = (center - origin, axis * half.x, axis.perp() * half.y);
                [
                    center - x - y,
                    center + x - y,
                    center + x + y,
                    center - x + y,
                ]
            }
            Self::Segment { start, end } => {
                [start - origin, end - origin, end - origin, start - origin]
            }
        }
    }

    /// A point of the core that is known exactly, and the square of the core's diameter.
    fn anchor(&self) -> (DVec2, f64) {
        match *self {
            Self::Point(point) => (point, 0.0),
            Self::Upright {
                min: start,
                max: end,
            }
            | Self::Segment { start, end } => (start, start.distance_squared(end)),
            Self::Turned { center, half, .. } => (center, 4.0 * half.length_squared()),
        }
    }

    /// A direction that every side runs along or across.
    fn axis(&self) -> DVec2 {
        match *self {
            Self::Point(_) | Self::Upright { .. } => DVec2::X,
            Self::Turned { axis, .. } => axis,
            Self::Segment { start, end } => end - start,
        }
    }

    /// Convex shapes meet unless an axis of one parts them, and then they are nearest at a corner.
    fn is_within(&self, other: &Self, reach: f64) -> bool {
        // Measuring from the smaller one keeps its corners apart, however far it is from zero.
        let (a, b) = (self.anchor(), other.anchor());
        let origin = if a.1 <= b.1 { a.0 } else { b.0 };
        let (ours, theirs) = (self.corners(origin), other.corners(origin));
        let parts = |axis: DVec2| {
            let (a, b) = (span(ours, axis), span(theirs, axis));
            a[1] < b[0] || b[1] < a[0]
        };
        let reaches = |core: &Self, corners: [DVec2; 4]| {
            corners
                .iter()
                .any(|&corner| core.gap_from(origin, corner).squared <= reach * reach)
        };
        let parted = [self.axis(), other.axis()]
            .iter()
            .any(|&axis| parts(axis) || parts(axis.perp()));
        !parted || (reach > 0.0 && (reaches(self, theirs) || reaches(other, ours)))
    }
}

/// The least and the greatest projection of `corners` on `axis`.
fn span(corners: [DVec2; 4], axis: DVec2) -> [f64; 2] {
    corners
        .iter()
        .fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], corner| {
            let at = corner.dot(axis);
            [
                if at < low { at } else { low },
                if at > high { at } else { high },
            ]
        })
}

#[inline]
pub(super) fn at_least_zero(value: f64) -> f64 {
    if value > 0.0 { value } else { 0.0 }
}

/// The nearest finite `f32` point, with no negative zero.
#[inline]
pub(crate) fn narrow(point: DVec2) -> Vec2 {
    point.as_vec2().max(Vec2::MIN).min(Vec2::MAX) + 0.0
}
