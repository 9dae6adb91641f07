//! One cell's two triangles: the single definition of the surface.

use glam::{DVec2, DVec3, UVec2, Vec3};

use super::grid::Grid;

/// How close to a cell's edge counts as on it, in cells.
pub(super) const EDGE: f64 = 1e-9;

/// A cell none of whose corners is a hole. Positions in it run from (0, 0) to (1, 1).
#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub at: UVec2,
    /// The heights at (0, 0), (1, 0), (0, 1) and (1, 1).
    pub corners: [f64; 4],
}

impl Cell {
    /// The rise per cell along X and Z of the triangle with corner (1, 0), or else of the other.
    #[inline]
    pub fn rise(&self, along_x: bool) -> DVec2 {
        let [a, b, c, d] = self.corners;
        // An index, since a branch here is mispredicted half the time.
        [DVec2::new(d - c, c - a), DVec2::new(b - a, d - b)][usize::from(along_x)]
    }

    /// The height and the rise at a position in the cell.
    #[inline]
    pub fn plane(&self, within: DVec2) -> (f64, DVec2) {
        let rise = self.rise(within.x >= within.y);
        (self.corners[0] + rise.dot(within), rise)
    }
}

impl Grid {
    #[inline]
    pub fn cell(&self, at: UVec2) -> Option<Cell> {
        let (first, columns) = (self.layout.index(at), self.layout.size.x as usize);
        let span = &self.heights[first..first + columns + 2];
        let [a, b, c, d] = [span[0], span[1], span[columns], span[columns + 1]];
        (!((a + b) + (c + d)).is_nan()).then(|| Cell {
            at,
            corners: [a.into(), b.into(), c.into(), d.into()],
        })
    }

    /// The ground cell that holds a point given in cells, and the position in it.
    #[inline(always)]
    pub fn locate(&self, at: DVec2) -> Option<(Cell, DVec2)> {
        let cell = self
            .cell(self.layout.cell_of(at))
            .or_else(|| self.on_rim(at))?;
        Some((cell, at - cell.at.as_dvec2()))
    }

    /// The rim of a hole belongs to the ground beside it.
    #[cold]
    fn on_rim(&self, at: DVec2) -> Option<Cell> {
        let nudges = [[-EDGE, -EDGE], [EDGE, -EDGE], [-EDGE, EDGE], [EDGE, EDGE]];
        nudges
            .into_iter()
            .find_map(|nudge| self.cell(self.layout.cell_of(at + DVec2::from(nudge))))
    }

    /// The upward normal, not of unit length, of a plane with this rise per cell.
    #[inline]
    pub fn normal_of(&self, rise: DVec2) -> DVec3 {
        let slope = DVec2::ZERO - rise * self.layout.cells_per_metre;
        DVec3::new(slope.x, 1.0, slope.y)
    }

    #[inline]
    pub fn unit_normal_of(&self, rise: DVec2) -> Vec3 {
        self.normal_of(rise).as_vec3().normalize()
    }

    /// A cell's triangles in the world; none for a hole.
    pub fn triangles(&self, at: UVec2) -> impl Iterator<Item = [DVec3; 3]> {
        self.cell(at).into_iter().flat_map(move |cell| {
            let [a, b, c, d] = [0, 1, 2, 3].map(|corner| {
                let column = self
                    .layout
                    .to_world(at + UVec2::new(corner & 1, corner >> 1));
                DVec3::new(column.x, cell.corners[corner as usize], column.y)
            });
            [[a, c, d], [a, d, b]]
        })
    }
}
