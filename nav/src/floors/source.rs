//! What a bake asks of the game's geometry.

use glam::Vec3;

use crate::Tags;

/// The geometry that a [`FloorGrid`](crate::FloorGrid) is baked from. It must give the same answers
/// each time, and on each machine.
pub trait FloorSource {
    /// Calls `visit` with each floor of the column at (x, z), in any order, walkable or not.
    fn floors(&self, x: f32, z: f32, visit: impl FnMut(Floor));

    /// Whether solid matter crosses the segment. It is how a wall thinner than a cell is found.
    fn obstructs(&self, from: Vec3, to: Vec3) -> bool {
        let _ = (from, to);
        false
    }
}

impl<S: FloorSource + ?Sized> FloorSource for &S {
    fn floors(&self, x: f32, z: f32, visit: impl FnMut(Floor)) {
        (**self).floors(x, z, visit);
    }

    fn obstructs(&self, from: Vec3, to: Vec3) -> bool {
        (**self).obstructs(from, to)
    }
}

/// An upward-facing surface in one column.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Floor {
    /// Its height, in metres.
    pub y: f32,
    /// The direction that it faces, of any length but zero.
    pub normal: Vec3,
    /// The height at which the solid under it ends: `y` for a thin floor, minus infinity for land.
    pub underside: f32,
    /// How many times dearer than plain ground it is: 1 to 1000.
    pub cost: f32,
    /// A query that avoids one of these does not enter it.
    pub tags: Tags,
}

impl Floor {
    /// A thin, level floor of plain ground at height `y`.
    #[inline]
    pub fn new(y: f32) -> Self {
        Self {
            y,
            normal: Vec3::Y,
            underside: y,
            cost: 1.0,
            tags: Tags::NONE,
        }
    }

    /// The same floor facing this way.
    #[must_use]
    #[inline]
    pub fn with_normal(self, normal: impl Into<Vec3>) -> Self {
        Self {
            normal: normal.into(),
            ..self
        }
    }

    /// The same floor, solid down to this height.
    #[must_use]
    #[inline]
    pub fn with_underside(self, underside: f32) -> Self {
        Self { underside, ..self }
    }

    /// The same floor at this cost.
    #[must_use]
    #[inline]
    pub fn with_cost(self, cost: f32) -> Self {
        Self { cost, ..self }
    }

    /// The same floor with these tags.
    #[must_use]
    #[inline]
    pub fn with_tags(self, tags: impl Into<Tags>) -> Self {
        Self {
            tags: tags.into(),
            ..self
        }
    }
}
