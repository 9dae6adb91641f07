//! What a bake asks of the game's geometry.

use glam::{UVec2, Vec2, Vec3};

use crate::tags::Tags;

/// The geometry that a [`FloorGrid`](crate::FloorGrid) is baked from. It must give the same answers
/// each time, and on each machine.
pub trait FloorSource {
    /// Calls `visit` with each floor of the column at (x, z), in any order, walkable or not.
    fn floors(&self, x: f32, z: f32, visit: impl FnMut(Floor));

    /// Whether solid matter crosses the segment. It is how a wall thinner than a cell is found where
    /// the [geometry](Self::geometry) is unknown.
    fn obstructs(&self, from: Vec3, to: Vec3) -> bool {
        let _ = (from, to);
        false
    }

    /// Calls `visit` with at least all that touches the rectangle from `min` to `max`, as (x, z) in
    /// metres, in any order. A thing's corners must have the same bits whatever the rectangle.
    ///
    /// Land with no hole may be left out where it rises less than `min_gradient` in a metre.
    ///
    /// From these a bake finds every wall, however thin, and needs no rays. The default is
    /// [`Geometry::Unknown`].
    fn geometry(
        &self,
        min: Vec2,
        max: Vec2,
        min_gradient: f32,
        visit: &mut dyn FnMut(Geometry<'_>),
    ) {
        let _ = (min, max, min_gradient);
        visit(Geometry::Unknown);
    }
}

/// A piece of a [`FloorSource`]. Triangles are counter-clockwise from outside, or from above.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Geometry<'a> {
    /// A sheet of land. Sample `[column, row]` stands at `origin + (first + [column, row]) * spacing`,
    /// and each cell is split from corner (0, 0) to (1, 1).
    Land {
        /// The (x, z) of the whole land's first sample, in metres.
        origin: Vec2,
        /// The metres between samples along X and Z.
        spacing: Vec2,
        /// Where this sheet's first sample lies in the whole land.
        first: UVec2,
        /// The number of samples in a row of this sheet.
        columns: u32,
        /// Row by row, in metres. NaN is a hole, which removes the cells round it.
        heights: &'a [f32],
    },
    /// All the faces of one closed solid.
    Solid(&'a [[Vec3; 3]]),
    /// Faces of a mesh or of thin decks. A body passes none of them, from either side.
    Faces(&'a [[Vec3; 3]]),
    /// A part that can only be sampled, with floors and rays. If a source has one anywhere, it must
    /// say so for every rectangle.
    Unknown,
}

impl<S: FloorSource + ?Sized> FloorSource for &S {
    fn floors(&self, x: f32, z: f32, visit: impl FnMut(Floor)) {
        (**self).floors(x, z, visit);
    }

    fn obstructs(&self, from: Vec3, to: Vec3) -> bool {
        (**self).obstructs(from, to)
    }

    fn geometry(
        &self,
        min: Vec2,
        max: Vec2,
        min_gradient: f32,
        visit: &mut dyn FnMut(Geometry<'_>),
    ) {
        (**self).geometry(min, max, min_gradient, visit);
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
