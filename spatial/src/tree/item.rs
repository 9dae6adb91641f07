//! What the tree knows of a collider, or of a finished node.

use glam::Vec2;

use crate::exact::Solid;
use crate::shape::Shape;

/// Lengths up to this can be added and squared in `f32`.
pub(super) const MODERATE: f32 = 1e18;

/// The [`Item::rounding`] of a shape that its box does not describe. Only its sign tells it from 0.
const UNKNOWN: f32 = -0.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Item {
    /// The least x and y, then the greatest.
    pub(super) sides: [f32; 4],
    /// The shape is its box with the corners rounded by this radius, unless this is [`UNKNOWN`].
    pub(super) rounding: f32,
    /// See [`fold_layers`].
    pub(super) layers: u32,
}

impl Item {
    /// Fills a lane that no query can meet.
    pub(super) const EMPTY: Self = Self {
        sides: [
            f32::INFINITY,
            f32::INFINITY,
            f32::NEG_INFINITY,
            f32::NEG_INFINITY,
        ],
        rounding: 0.0,
        layers: 0,
    };

    /// The short way, for a valid circle or upright box of moderate size and place.
    #[inline]
    pub fn plain(shape: Shape, layer: u64) -> Option<Self> {
        let (min, max, radius) = match shape {
            Shape::Circle(circle) => (circle.center(), circle.center(), circle.radius()),
            Shape::Rect(rect) => (rect.min(), rect.max(), 0.0),
            _ => return None,
        };
        let (low, high) = (min - radius, max + radius);
        let ordered = (min.x <= max.x) & (min.y <= max.y) & (radius >= 0.0);
        let moderate = (high.x - low.x) + (high.y - low.y) + radius < MODERATE;
        (ordered & moderate).then(|| Self {
            sides: [low.x, low.y, high.x, high.y],
            rounding: radius,
            layers: fold_layers(layer),
        })
    }

    /// For any valid shape.
    pub fn bounding(shape: Shape, layer: u64) -> Self {
        let bounds = Solid::new(shape).bounds();
        let (min, max) = (bounds.min(), bounds.max());
        Self {
            sides: [min.x, min.y, max.x, max.y],
            rounding: UNKNOWN,
            layers: fold_layers(layer),
        }
    }

    /// The centre and the longer side, both halved so that no difference overflows.
    #[inline]
    pub(super) fn footprint(&self) -> (Vec2, f32) {
        let [left, bottom, right, top] = self.sides.map(|side| side * 0.25);
        let (width, height) = (right - left, top - bottom);
        (
            Vec2::new(left + right, bottom + top),
            2.0 * if width > height { width } else { height },
        )
    }
}

/// Layers in half the space. Two sets that meet still meet when folded.
#[inline]
pub(super) fn fold_layers(layers: u64) -> u32 {
    (layers | layers >> 32) as u32
}
