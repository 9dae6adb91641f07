//! What a surface is made of, for those who need more than samples.

use glam::{UVec2, Vec2, Vec3};

/// A piece of a surface, from [`GroundSurface::geometry`](crate::GroundSurface::geometry).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Geometry<'a> {
    /// A sheet of land, solid at and below its surface. Each cell is split from corner (0, 0) to
    /// (1, 1).
    ///
    /// Sample `[column, row]` of the sheet stands at `origin + (first + [column, row]) * spacing`,
    /// so it has the same bits in whatever sheet it comes.
    Land {
        /// The (x, z) of the whole land's first sample.
        origin: Vec2,
        /// The metres between samples along X and Z.
        spacing: Vec2,
        /// Where this sheet's first sample lies in the whole land.
        first: UVec2,
        /// The number of samples in a row of this sheet.
        columns: u32,
        /// Row by row. NaN is a hole, which removes the cells round it.
        heights: &'a [f32],
    },
    /// All the faces of one closed convex solid, counter-clockwise from outside. The solid may be
    /// flat, and a face may have no area.
    Solid(&'a [[Vec3; 3]]),
    /// Faces of a mesh, each of which obstructs from both sides.
    Faces(&'a [[Vec3; 3]]),
    /// Thin floors that obstruct nothing, counter-clockwise from above.
    Decks(&'a [[Vec3; 3]]),
    /// A part that can only be sampled.
    Unknown,
}

/// Gathers triangles, and hands them on several at a time.
pub(crate) struct Batch<F> {
    triangles: [[Vec3; 3]; 32],
    len: usize,
    take: F,
}

impl<F: FnMut(&[[Vec3; 3]])> Batch<F> {
    /// Passes everything that `fill` pushes to `take`.
    pub fn gather(take: F, fill: impl FnOnce(&mut Self)) {
        let mut batch = Self {
            triangles: [[Vec3::ZERO; 3]; 32],
            len: 0,
            take,
        };
        fill(&mut batch);
        batch.flush();
    }

    pub fn push(&mut self, triangle: [Vec3; 3]) {
        if self.len == self.triangles.len() {
            self.flush();
        }
        self.triangles[self.len] = triangle;
        self.len += 1;
    }

    /// Adds a quad, split from its first corner to the opposite one.
    pub fn push_quad(&mut self, [a, b, c, d]: [Vec3; 4]) {
        self.push([a, b, c]);
        self.push([a, c, d]);
    }

    fn flush(&mut self) {
        if self.len > 0 {
            (self.take)(&self.triangles[..self.len]);
            self.len = 0;
        }
    }
}
