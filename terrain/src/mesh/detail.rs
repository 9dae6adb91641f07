//! Meshes of squares of chunks, at levels of detail.
//!
//! The lines of a level are among those of every finer one. Along a seam, both sides use the
//! vertices of the finer of the two, so they share every edge: there is no crack and no T-junction.

use core::ops::Range;

use glam::{IVec2, UVec2};

use super::chunk::ChunkMesh;
use super::vertex::{mesh_vertex, smooth_normal};
use crate::accessors::accessors;
use crate::check::check_count;
use crate::error::TerrainError;
use crate::field::grid::{Area, CORNERS, Grid};
use crate::field::store::Ground;
use crate::terrain::Terrain;

/// The most vertices of its own level that one mesh may have.
const MAX_VERTICES: u32 = 2049 * 2049;
/// A square of 2 to this power chunks holds any terrain.
const WIDEST: u32 = 22;

/// A square of chunks, and the level of detail at which to mesh it.
///
/// Its side is a power of two, and it starts at a multiple of its side, as in a quadtree.
///
/// ```
/// use underfoot_terrain::glam::UVec2;
/// use underfoot_terrain::{ChunkMesh, ChunkSquare, Terrain};
///
/// let terrain = Terrain::builder([0.0, 0.0], [1000.0, 1000.0]).base_fn(|x, z| 1e-4 * x * z).build()?;
/// // Single chunks in full near the camera, and squares of 16 by 16 elsewhere.
/// let drawn_at = |chunk: UVec2| match chunk.max_element() {
///     0..16 => ChunkSquare::containing(chunk, 1),
///     _ => ChunkSquare::containing(chunk, 16).with_level(5),
/// };
/// let mut mesh = ChunkMesh::new();
/// terrain.mesh_square(drawn_at(UVec2::new(100, 100)), drawn_at, &mut mesh)?;
/// assert_eq!(mesh.vertices().len(), 17 * 17);
/// # Ok::<(), underfoot_terrain::TerrainError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ChunkSquare {
    first: UVec2,
    side: u32,
    level: u32,
}

impl ChunkSquare {
    /// The square of `side` chunks that holds a chunk, at level 0. `side` is rounded up to a power
    /// of two, from 1 to 2²².
    ///
    /// Of all the squares of one side, a dirty chunk dirties only this one, at any level.
    #[must_use]
    pub fn containing(chunk: impl Into<UVec2>, side: u32) -> Self {
        let side = side.min(1 << WIDEST).next_power_of_two();
        Self {
            first: chunk.into() / side * side,
            side,
            level: 0,
        }
    }

    /// Its least chunk, as `[column, row]`.
    #[must_use]
    pub fn first(&self) -> UVec2 {
        self.first
    }

    /// Chunks along its side. At the terrain's far edges it holds fewer.
    #[must_use]
    pub fn side(&self) -> u32 {
        self.side
    }

    accessors! {
        /// A quad of its mesh is 2 to this power cells wide, but never wider than the square. If the
        /// chunk size is no power of two, quads also end at a chunk's edge, or span whole chunks.
        level, with_level: u32;
    }

    fn lines(&self, grid: &Grid) -> Lines {
        let chunk_level = grid.chunk_level;
        Lines {
            level: self.level.min(chunk_level + self.side.ilog2()),
            chunk_level,
            chunk_size: grid.chunk_size,
        }
    }
}

impl Terrain {
    /// Every square that a change to `chunk` dirties, at level 0: from the chunk alone up to the
    /// square that holds the whole terrain. There are none if it is no chunk of this terrain.
    pub fn squares_dirtied_by<C: Into<UVec2>>(
        &self,
        chunk: C,
    ) -> impl Iterator<Item = ChunkSquare> + use<C> {
        let (chunk, counts) = (chunk.into(), self.chunk_counts());
        let sizes = 0..=counts.max_element().next_power_of_two().ilog2();
        sizes
            .filter(move |_| chunk.cmplt(counts).all())
            .map(move |bits| ChunkSquare::containing(chunk, 1 << bits))
    }

    /// Replaces `out` with the triangles of a square at its level of detail.
    ///
    /// `drawn_at` gives the square in which the caller draws a chunk, and is asked about those
    /// round this one. Meshes then meet without a crack, whatever their sizes and levels. Mesh a
    /// square again when a neighbour's level changes. A triangle with a corner in a hole is left out.
    ///
    /// # Errors
    /// If the square is outside the terrain, or would have more than 2,049² vertices. `out` is then
    /// as it was.
    pub fn mesh_square(
        &self,
        square: ChunkSquare,
        drawn_at: impl Fn(UVec2) -> ChunkSquare,
        out: &mut ChunkMesh,
    ) -> Result<(), TerrainError> {
        let (grid, last) = (&self.setup().grid, self.chunk_counts() - 1);
        check_count("chunk column", square.first.x as usize, 0..=last.x)?;
        check_count("chunk row", square.first.y as usize, 0..=last.y)?;
        let far = (square.first + (square.side - 1)).min(last).as_ivec2();
        let area = grid
            .vertices_of(square.first.as_ivec2())
            .union(grid.vertices_of(far));
        let lines = square.lines(grid);
        let along = |axis: usize| lines.from(area.min[axis], area.max[axis]);
        let [columns, rows] = [0, 1].map(|axis| along(axis).count());
        check_count(
            "number of vertices",
            columns.saturating_mul(rows),
            0..=MAX_VERTICES,
        )?;

        out.vertices.clear();
        out.indices.clear();
        out.is_ground.clear();
        let mut mesher = Mesher {
            ground: &self.state.ground,
            area,
            lines,
            drawn_at,
            out,
        };
        along(1).for_each(|z| along(0).for_each(|x| mesher.add_vertex(IVec2::new(x, z))));
        for (row, (near, far)) in along(1).zip(along(1).skip(1)).enumerate() {
            for (column, (left, right)) in along(0).zip(along(0).skip(1)).enumerate() {
                let quad = Area::new(IVec2::new(left, near), IVec2::new(right, far));
                let first = (row * columns + column) as u32;
                mesher.add_quad(
                    quad,
                    CORNERS.map(|it| first + it.x as u32 + it.y as u32 * columns as u32),
                );
            }
        }
        Ok(())
    }
}

/// The rows or columns of vertices that a level keeps.
#[derive(Clone, Copy)]
struct Lines {
    level: u32,
    /// The level at which a quad is a chunk.
    chunk_level: u32,
    chunk_size: i32,
}

impl Lines {
    /// The first one past `line`, or else `end`.
    fn after(self, line: i32, end: i32) -> i32 {
        let (chunk, size) = (
            i64::from(line / self.chunk_size),
            i64::from(self.chunk_size),
        );
        let past = |index: i64, bits: u32| ((index >> bits) + 1) << bits;
        let next = match self.level.checked_sub(self.chunk_level) {
            Some(bits) => past(chunk, bits) * size,
            None => chunk * size + past((line % self.chunk_size).into(), self.level).min(size),
        };
        next.min(end.into()) as i32
    }

    fn from(self, start: i32, end: i32) -> impl Iterator<Item = i32> {
        core::iter::successors(Some(start), move |&line| {
            (line < end).then(|| self.after(line, end))
        })
    }
}

struct Mesher<'a, F> {
    ground: &'a Ground,
    area: Area,
    lines: Lines,
    drawn_at: F,
    out: &'a mut ChunkMesh,
}

impl<F: Fn(UVec2) -> ChunkSquare> Mesher<'_, F> {
    fn add_vertex(&mut self, vertex: IVec2) {
        let (ground, node) = (self.ground, self.ground.node(vertex));
        let height = |at: IVec2| {
            if at == vertex {
                node.height()
            } else {
                ground.height_of(at)
            }
        };
        let normal = smooth_normal(&ground.setup.grid, vertex, height);
        self.out
            .vertices
            .push(mesh_vertex(&ground.setup, vertex, &node, normal));
        self.out.is_ground.push(node.is_ground());
    }

    /// `corners` are the positions in the mesh of the quad's [`CORNERS`].
    fn add_quad(&mut self, quad: Area, [first, right, below, last]: [u32; 4]) {
        let [top, bottom] = [quad.min.y, quad.max.y].map(|z| self.add_seam(quad, 0, z));
        let [left, side] = [quad.min.x, quad.max.x].map(|x| self.add_seam(quad, 1, x));
        self.add_half([last, right, first], side.rev(), top.rev());
        self.add_half([first, below, last], left, bottom);
    }

    /// Adds the vertices that finer neighbours have inside the side of `quad` that runs along `axis`
    /// on `line`, and gives their positions in the mesh.
    fn add_seam(&mut self, quad: Area, axis: usize, line: i32) -> Range<u32> {
        let (ground, start) = (self.ground, self.out.vertices.len() as u32);
        let (grid, across) = (&ground.setup.grid, 1 - axis);
        let (mut vertex, mut beyond) = (quad.min, IVec2::ZERO);
        (vertex[across], beyond[across]) = (line, -i32::from(line == self.area.min[across]));
        let is_border = line == self.area.min[across] || line == self.area.max[across];
        while is_border && grid.all_cells().contains(vertex + beyond) {
            let theirs = (self.drawn_at)(grid.chunk_of(vertex + beyond).as_uvec2()).lines(grid);
            let finer = Lines {
                level: theirs.level.min(self.lines.level),
                ..theirs
            };
            vertex[axis] = finer.after(vertex[axis], quad.max[axis]);
            if vertex[axis] == quad.max[axis] {
                break;
            }
            self.add_vertex(vertex);
        }
        start..self.out.vertices.len() as u32
    }

    /// Adds a triangle whose right angle is at `corner`, with the vertices that lie on the way from
    /// `start` to there and from there to `end`.
    fn add_half(
        &mut self,
        [start, corner, end]: [u32; 3],
        inward: impl Iterator<Item = u32>,
        outward: impl Iterator<Item = u32>,
    ) {
        let mut outward = outward.chain([end]);
        let pivot = outward.next().unwrap_or(end);
        self.add_fan(pivot, start, inward.chain([corner]));
        self.add_fan(start, pivot, outward);
    }

    fn add_fan(&mut self, hub: u32, mut previous: u32, rim: impl Iterator<Item = u32>) {
        for next in rim {
            let triangle = [hub, core::mem::replace(&mut previous, next), next];
            if triangle
                .iter()
                .all(|&index| self.out.is_ground[index as usize])
            {
                self.out.indices.extend(triangle);
            }
        }
    }
}
