//! What goes into an index.

use glam::Vec2;

use crate::shape::{Capsule, Circle, Rect, RotatedRect, Shape};

/// A shape that belongs to one of the game's entities, which may have several.
///
/// It starts on layer 1 and meets every layer. Its numbers are checked when it is indexed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Collider<E> {
    entity: E,
    /// Read in place by hot loops, since reading a fresh copy of an enum stalls the CPU.
    pub(crate) shape: Shape,
    layer: u64,
    mask: u64,
}

impl<E: Copy> Collider<E> {
    /// A collider of any shape.
    pub fn new(entity: E, shape: impl Into<Shape>) -> Self {
        Self {
            entity,
            shape: shape.into(),
            layer: 1,
            mask: u64::MAX,
        }
    }

    /// A [`Circle`] of `radius` metres.
    pub fn circle(entity: E, center: impl Into<Vec2>, radius: f32) -> Self {
        Self::new(entity, Circle::new(center, radius))
    }

    /// A [`Rect`] from `min` to `max`, both inclusive.
    pub fn rect(entity: E, min: impl Into<Vec2>, max: impl Into<Vec2>) -> Self {
        Self::new(entity, Rect::new(min, max))
    }

    /// A [`Rect`] of full width and height `size`.
    pub fn rect_centered(entity: E, center: impl Into<Vec2>, size: impl Into<Vec2>) -> Self {
        Self::new(entity, Rect::centered(center, size))
    }

    /// A [`RotatedRect`] of full `size`, turned by `angle` radians from +X towards +Y.
    pub fn rotated_rect(
        entity: E,
        center: impl Into<Vec2>,
        size: impl Into<Vec2>,
        angle: f32,
    ) -> Self {
        Self::new(entity, RotatedRect::new(center, size, angle))
    }

    /// A [`Capsule`]: everything within `radius` metres of a segment.
    pub fn capsule(entity: E, start: impl Into<Vec2>, end: impl Into<Vec2>, radius: f32) -> Self {
        Self::new(entity, Capsule::new(start, end, radius))
    }

    /// Sets the layers that the collider is on, one bit each.
    #[must_use]
    pub fn with_layer(self, layer: u64) -> Self {
        Self { layer, ..self }
    }

    /// Sets the layers that the collider meets in pairs and under a mutual filter.
    #[must_use]
    pub fn with_mask(self, mask: u64) -> Self {
        Self { mask, ..self }
    }

    /// Whose collider it is.
    pub fn entity(&self) -> E {
        self.entity
    }

    /// Its shape.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The layers that it is on.
    pub fn layer(&self) -> u64 {
        self.layer
    }

    /// The layers that it meets.
    pub fn mask(&self) -> u64 {
        self.mask
    }
}
