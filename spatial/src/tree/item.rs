//! What the tree knows of a collider, or of a finished node.

use glam::Vec2;
use wide::f32x4;

use crate::exact::Solid;
use crate::shape::{Circle, Rect, Shape};

/// Lengths up to this can be added and squared in `f32`.
pub(super) const MODERATE: f32 = 1e18;

/// The [`Item::rounding`] of a shape that its box does not describe. Only its sign tells it from 0.
const UNKNOWN: f32 = -0.0;

/// The share of its size by which even `f64` can misplace a shape's outline. Boxes allow for it, so
/// that they hold all that the exact geometry would find.
const EXACT_ERROR: f32 = 1e-14;

/// The way in which each side moves as a box grows.
pub(super) const OUTWARD: f32x4 = f32x4::from_array([-1.0, -1.0, 1.0, 1.0]);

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
    pub const EMPTY: Self = Self {
        sides: [
            f32::INFINITY,
            f32::INFINITY,
            f32::NEG_INFINITY,
            f32::NEG_INFINITY,
        ],
        rounding: 0.0,
        layers: 0,
    };

    /// The short way, for a valid circle or upright box of moderate size.
    #[inline]
    pub fn plain(shape: &Shape, layer: u64) -> Option<Self> {
        let (Shape::Circle(Circle(grown)) | Shape::Rect(Rect(grown))) = shape else {
            return None;
        };
        let ([left, bottom, right, top], radius) = (grown.sides, grown.radius);
        let sizes = f32x4::from_array([right - left, top - bottom, radius, radius]);
        let valid = (sizes.simd_ge(0.0) & sizes.simd_lt(MODERATE)).all();
        valid.then(|| {
            let growth = OUTWARD * radius;
            Self {
                sides: (f32x4::from_array(grown.sides) + growth + growth * EXACT_ERROR).to_array(),
                rounding: radius,
                layers: fold_layers(layer),
            }
        })
    }

    /// The long way, for any valid shape. It writes in place, since a returned item would share its
    /// stack slot with those of the short way, and reading that back stalls the CPU.
    pub fn bound(&mut self, shape: &Shape, layer: u64) {
        *self = Self {
            sides: padded(Solid::new(shape).bounds()).0.sides,
            rounding: UNKNOWN,
            layers: fold_layers(layer),
        };
    }

    pub fn is_empty(&self) -> bool {
        self.sides == Self::EMPTY.sides
    }
}

/// A finite box around all that the exact geometry could take for part of a shape with these `bounds`.
#[inline]
pub(super) fn padded(bounds: Rect) -> Rect {
    let error = (bounds.max() * EXACT_ERROR - bounds.min() * EXACT_ERROR).max_element();
    Rect::new(
        (bounds.min() - error).max(Vec2::MIN),
        (bounds.max() + error).min(Vec2::MAX),
    )
}

/// Which of four roundings are not [`UNKNOWN`].
#[inline(always)]
pub(super) fn is_known(rounding: f32x4) -> f32x4 {
    f32x4::from_bits(rounding.to_bits().cast_signed().simd_gt(-1).cast_unsigned())
}

/// The sides of four items, one side to a vector.
#[inline(always)]
pub(super) fn transpose([a, b, c, d]: [&Item; 4]) -> [f32x4; 4] {
    f32x4::transpose([
        a.sides.into(),
        b.sides.into(),
        c.sides.into(),
        d.sides.into(),
    ])
}

/// The items with these `ids`.
#[inline(always)]
pub(super) fn pick(items: &[Item], [a, b, c, d]: [u32; 4]) -> [&Item; 4] {
    [
        &items[a as usize],
        &items[b as usize],
        &items[c as usize],
        &items[d as usize],
    ]
}

/// Layers in half the space. Two sets that meet still meet when folded.
#[inline]
pub(super) fn fold_layers(layers: u64) -> u32 {
    (layers | layers >> 32) as u32
}
