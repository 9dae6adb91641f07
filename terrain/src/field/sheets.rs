//! The surface of a rectangle, in bulk.

use glam::{DVec3, IVec2, UVec2, Vec2, Vec3};

use super::grid::{Area, Grid};
use super::store::Ground;
use super::surface::triangles;
use crate::math::floor2;
use crate::terrain::Terrain;

/// Cells along the side of a sheet. As a power of two it scales a cell size without rounding.
const SIDE: i32 = 32;

/// A piece of the surface, from [`Terrain::geometry`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum TerrainGeometry<'a> {
    /// Heights on a lattice, whose cells are split from corner (0, 0) to (1, 1).
    ///
    /// Sample `[column, row]` stands at `terrain.min() + (first + [column, row]) * spacing`.
    #[non_exhaustive]
    Land {
        /// The metres between samples: the cell size, or a multiple of it on level ground.
        spacing: f32,
        /// Where its first sample lies, in steps of `spacing`.
        first: UVec2,
        /// The number of samples in a row, at least 2.
        columns: u32,
        /// Row by row. A cell with a NaN at any corner is left out.
        heights: &'a [f32],
    },
    /// Ground that no sheet can hold, counter-clockwise from above: half a cell beside a hole, or
    /// part of a cell that the bounds cut.
    Triangle([Vec3; 3]),
}

impl Terrain {
    /// Visits the surface of at least the rectangle from `min` to `max`, both (x, z) and inclusive.
    /// It allocates nothing, and is many times faster than asking for each height.
    ///
    /// Untouched ground may be left out where the [base](crate::TerrainBase::max_gradient) is sure to
    /// rise less than `min_gradient` in a metre. With 0, nothing is.
    ///
    /// Each part comes once. Equal ground gives equal parts, whatever its history and chunk size.
    pub fn geometry(
        &self,
        min: impl Into<Vec2>,
        max: impl Into<Vec2>,
        min_gradient: f32,
        mut visit: impl FnMut(TerrainGeometry<'_>),
    ) {
        let (ground, grid) = (&self.state.ground, &self.setup().grid);
        // Wherever a caller's own rounding puts a vertex, its cells are included.
        let give = grid.min.abs().max(grid.max.abs()) * (4.0 * f32::EPSILON);
        let (min, max) = (min.into(), max.into());
        let (low, high) = (min - give, max + give);
        if !(min.cmple(max).all() && low.cmple(grid.max).all() && high.cmpge(grid.min).all()) {
            return;
        }
        let [first, last] = [low, high].map(|at| grid.locate(at.clamp(grid.min, grid.max)).0);
        let cells = Area::new(first, last);
        let whole = Area::new(IVec2::ZERO, floor2(grid.to_cells(grid.max) + 1e-3) - 1);
        let mut heights = [0.0; ((SIDE + 1) * (SIDE + 1)) as usize];
        for at in Area::new(first / SIDE, last / SIDE).points() {
            let square = Area::new(at * SIDE, at * SIDE + SIDE - 1);
            if whole.contains(square.max) && ground.is_level(square.corners(), &mut heights) {
                visit(TerrainGeometry::Land {
                    spacing: self.cell_size() * SIDE as f32,
                    first: at.as_uvec2(),
                    columns: 2,
                    heights: &[0.0; 4],
                });
                continue;
            }
            let wanted = square.overlap(cells);
            if ground.is_gentler(min_gradient, wanted.corners()) {
                continue;
            }
            let (sheet, mut has_holes) = (wanted.overlap(whole), false);
            if !sheet.is_empty() {
                let heights = &mut heights[..sheet.corners().count() as usize];
                ground.fill_heights(sheet.corners(), heights);
                has_holes = heights.iter().fold(false, |any, it| any | it.is_nan());
                visit(TerrainGeometry::Land {
                    spacing: self.cell_size(),
                    first: sheet.min.as_uvec2(),
                    columns: sheet.size().x as u32 + 1,
                    heights,
                });
            }
            if has_holes || sheet != wanted {
                ground.fill_heights(wanted.corners(), &mut heights);
                for cell in wanted.points() {
                    let height = |vertex: IVec2| heights[wanted.corners().position(vertex)];
                    let corners = Area::point(cell).corners();
                    if !sheet.contains(cell) || corners.points().any(|it| height(it).is_nan()) {
                        grid.triangles_of(cell, height, |it| {
                            visit(TerrainGeometry::Triangle(it.map(DVec3::as_vec3)))
                        });
                    }
                }
            }
        }
    }
}

impl Ground {
    /// Writes the heights of `vertices`, which are in the grid, row by row. NaN is a hole.
    pub fn fill_heights(&self, vertices: Area, out: &mut [f32]) {
        let grid = &self.setup.grid;
        // A chunk repeats its far edges, so the last vertices need no chunk of their own.
        let cells = Area::new(vertices.min, (vertices.max - 1).max(vertices.min));
        for at in grid.chunks_over(cells).points() {
            let (part, chunk) = (grid.vertices_of(at).overlap(vertices), self.chunk(at));
            for z in part.min.y..part.max.y + 1 {
                let first = part.min.with_y(z);
                let row = &mut out[vertices.position(first)..][..part.size().x as usize];
                match chunk {
                    Some(chunk) => row.copy_from_slice(&chunk.heights[grid.row(at, part, z)]),
                    None => self.setup.base.fill_line(grid, first, IVec2::X, row),
                }
            }
        }
    }

    /// Writes the heights of vertices from `first` on, each `stride` further along `axis`. All are
    /// in the grid.
    #[inline]
    pub fn fill_line(&self, mut first: IVec2, axis: usize, stride: i32, mut out: &mut [f32]) {
        let (grid, step) = (&self.setup.grid, IVec2::AXES[axis] * stride);
        while !out.is_empty() {
            let at = grid.owner_of(first);
            let count = (grid.vertices_of(at).max[axis] - first[axis]) / stride + 1;
            let (run, rest) = out.split_at_mut(out.len().min(count as usize));
            if let Some(chunk) = self.chunk(at) {
                let (heights, apart) = (
                    &chunk.heights[grid.slot(at, first)..],
                    step.x as usize + step.y as usize * grid.stride(),
                );
                run.iter_mut()
                    .enumerate()
                    .for_each(|(index, height)| *height = heights[index * apart]);
            } else {
                self.setup.base.fill_line(grid, first, step, run);
            }
            (first, out) = (first + step * count, rest);
        }
    }

    /// Whether `vertices` are untouched, and sure to rise less than `gradient` in a metre.
    fn is_gentler(&self, gradient: f32, vertices: Area) -> bool {
        let (grid, base) = (&self.setup.grid, &self.setup.base);
        let [min, max] = [vertices.min, vertices.max].map(|vertex| grid.place_of(vertex));
        let is_untouched = || {
            grid.chunks_over(vertices)
                .points()
                .all(|at| self.chunk(at).is_none())
        };
        let source = base.0.as_ref().filter(|_| gradient > 0.0 && is_untouched());
        source
            .and_then(|source| source.max_gradient(min, max))
            .is_some_and(|most| {
                // Heights and places are rounded, which tilts a small cell a little.
                let size = base.height(grid, vertices.min).abs()
                    + most * (2.0 * min.abs().max(max.abs()).max_element() + min.distance(max));
                1.001 * most + 8.0 * f32::EPSILON * size / (grid.step as f32) < gradient
            })
    }

    /// Whether the base is flat and all of `vertices` lie on it. `heights` is room for them.
    fn is_level(&self, vertices: Area, heights: &mut [f32]) -> bool {
        let mut chunks = self.setup.grid.chunks_over(vertices).points();
        self.setup.base.is_flat()
            && (chunks.all(|at| self.chunk(at).is_none()) || {
                self.fill_heights(vertices, heights);
                heights.iter().all(|&height| height == 0.0)
            })
    }
}

impl Grid {
    /// Visits the ground of a cell as triangles, less what lies in a hole or beyond the bounds.
    pub fn triangles_of(
        &self,
        cell: IVec2,
        height: impl Fn(IVec2) -> f32,
        mut visit: impl FnMut([DVec3; 3]),
    ) {
        for corners in triangles() {
            let triangle = corners.map(|corner| {
                let place = self.to_world((cell + corner).as_dvec2());
                DVec3::new(place.x, height(cell + corner).into(), place.y)
            });
            if triangle.iter().any(|corner| corner.y.is_nan()) {
                continue;
            }
            if cell.cmplt(self.cells - 1).all() {
                visit(triangle);
            } else {
                cut_off(triangle, 0, self.max.x.into(), &mut |part| {
                    cut_off(part, 2, self.max.y.into(), &mut visit)
                });
            }
        }
    }
}

/// Visits the part of a triangle that is at most `limit` along an axis.
fn cut_off(mut corners: [DVec3; 3], axis: usize, limit: f64, visit: &mut impl FnMut([DVec3; 3])) {
    let is_kept = |corner: &DVec3| corner[axis] <= limit;
    match corners.iter().filter(|it| is_kept(it)).count() {
        0 => return,
        3 => return visit(corners),
        _ => {}
    }
    while is_kept(&corners[1]) != is_kept(&corners[2]) {
        corners.rotate_left(1);
    }
    let [odd, second, third] = corners;
    let [early, late] =
        [second, third].map(|to| odd + (to - odd) * ((limit - odd[axis]) / (to[axis] - odd[axis])));
    if is_kept(&odd) {
        visit([odd, early, late]);
    } else {
        visit([early, second, third]);
        visit([early, third, late]);
    }
}
