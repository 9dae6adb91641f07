//! One cell's two triangles: the single definition of the surface.

use glam::{DVec2, DVec3, UVec2, Vec2, Vec3};

use super::grid::Grid;
use super::samples::{Page, SIDE, STRIDE, place};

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
    /// The cell at `at`, which is in this page; none if it is a hole.
    #[inline(always)]
    pub fn in_page(page: &Page, at: UVec2) -> Option<Self> {
        let span = &page[place(at % SIDE)..];
        let [a, b, c, d] = [span[0], span[1], span[STRIDE], span[STRIDE + 1]];
        (!((a + b) + (c + d)).is_nan()).then(|| Self {
            at,
            corners: [a.into(), b.into(), c.into(), d.into()],
        })
    }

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
        Cell::in_page(self.heights.page(at / SIDE), at)
    }

    /// The ground cell that holds a column or is nearest on the border, and the position in it.
    #[inline(always)]
    pub fn locate(&self, column: Vec2) -> Option<(Cell, DVec2)> {
        let at = self.layout.to_grid(column);
        match self.cell(self.layout.cell_of(at)) {
            Some(cell) => Some((cell, at - cell.at.as_dvec2())),
            None => self.on_rim(column),
        }
    }

    /// The rim of a hole belongs to the ground beside it, wherever rounding has put it.
    #[cold]
    fn on_rim(&self, column: Vec2) -> Option<(Cell, DVec2)> {
        let (at, give) = (
            self.layout.to_grid(column),
            self.layout.rounding(column) + EDGE,
        );
        let ways = [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]].map(DVec2::from);
        let cell =
            (ways.into_iter()).find_map(|way| self.cell(self.layout.cell_of(at + way * give)))?;
        Some((
            cell,
            (at - cell.at.as_dvec2()).clamp(DVec2::ZERO, DVec2::ONE),
        ))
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
