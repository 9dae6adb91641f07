//! What queries return.

use glam::Vec2;

use crate::shape::Shape;

/// A collider that overlaps a region.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit<E> {
    /// Whose collider it is.
    pub entity: E,
    /// The collider's shape.
    pub shape: Shape,
    /// The layers that the collider is on.
    pub layer: u64,
    /// The layers that the collider meets.
    pub mask: u64,
    /// The collider's place in [`SpatialIndex::colliders`](crate::SpatialIndex::colliders).
    pub index: u32,
}

/// Where a ray or a moving circle first touches a collider.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit<E> {
    /// Whose collider it is.
    pub entity: E,
    /// The collider's shape.
    pub shape: Shape,
    /// The layers that the collider is on.
    pub layer: u64,
    /// The layers that the collider meets.
    pub mask: u64,
    /// The collider's place in [`SpatialIndex::colliders`](crate::SpatialIndex::colliders).
    pub index: u32,
    /// Metres travelled from the origin: 0 if the cast starts in or on the collider.
    pub distance: f32,
    /// The point of contact on the collider, or the origin if a plain cast starts in or on it.
    pub point: Vec2,
    /// The collider's outward unit normal there, or the reversed direction if a plain cast starts in or on it.
    pub normal: Vec2,
}

impl<E> RayHit<E> {
    #[inline]
    pub(crate) fn new(hit: Hit<E>, distance: f32, point: Vec2, normal: Vec2) -> Self {
        Self {
            entity: hit.entity,
            shape: hit.shape,
            layer: hit.layer,
            mask: hit.mask,
            index: hit.index,
            distance,
            point,
            normal,
        }
    }
}

/// Where a circle ends up after [`move_and_slide`](crate::SpatialIndex::move_and_slide).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Slide<E> {
    /// The circle's new centre.
    pub center: Vec2,
    /// The last contact that turned or stopped it, with the metres that it had moved by then.
    pub hit: Option<RayHit<E>>,
}

/// A collider near a point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NearHit<E> {
    /// Whose collider it is.
    pub entity: E,
    /// The collider's shape.
    pub shape: Shape,
    /// The layers that the collider is on.
    pub layer: u64,
    /// The layers that the collider meets.
    pub mask: u64,
    /// The collider's place in [`SpatialIndex::colliders`](crate::SpatialIndex::colliders).
    pub index: u32,
    /// Metres from the point to the shape: 0 inside it.
    pub distance: f32,
    /// The nearest point of the filled shape.
    pub point: Vec2,
}

/// Two colliders that overlap.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pair<E> {
    /// The one that was given earlier.
    pub first: Hit<E>,
    /// The one that was given later.
    pub second: Hit<E>,
}
