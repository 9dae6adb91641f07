//! What a renderer needs: dirty chunks, their meshes and their vertices.

use alloc::vec::Vec;

use glam::{IVec2, UVec2, Vec2, Vec3};

use super::vertex::{TerrainVertex, mesh_vertex, smooth_normal};
use crate::field::grid::Area;
use crate::field::store::Ground;
use crate::field::surface::triangles;
use crate::field::vertex::Node;
use crate::query::TerrainColumn;
use crate::terrain::Terrain;

/// The triangles of a chunk or a square of them. Use one again and again, and meshing allocates
/// nothing.
#[derive(Clone, Debug, Default)]
pub struct ChunkMesh {
    pub(crate) vertices: Vec<TerrainVertex>,
    pub(crate) indices: Vec<u32>,
    /// The chunk's vertices and the ring round them, which the normals need.
    nodes: Vec<Node>,
    /// For each vertex of a square's mesh, whether it has ground.
    pub(crate) is_ground: Vec<bool>,
}

impl ChunkMesh {
    /// An empty mesh.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Row by row: every vertex of the chunk, or the four corners of a flat one. A square has
    /// those of its level, and then those that it shares with finer neighbours.
    #[must_use]
    pub fn vertices(&self) -> &[TerrainVertex] {
        &self.vertices
    }

    /// Three to a triangle, counter-clockwise from above.
    #[must_use]
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }
}

/// A square of the ground, touched or not. Neighbours share their edge exactly.
#[derive(Clone, Copy)]
pub struct TerrainChunk<'a> {
    ground: &'a Ground,
    index: IVec2,
}

impl core::fmt::Debug for TerrainChunk<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("TerrainChunk")
            .field("index", &self.index)
            .finish_non_exhaustive()
    }
}

/// # Drawing
impl Terrain {
    /// Cells along the side of a chunk.
    #[must_use]
    pub fn chunk_size(&self) -> u32 {
        self.setup().grid.chunk_size as u32
    }

    /// `[columns, rows]` of chunks.
    #[must_use]
    pub fn chunk_counts(&self) -> UVec2 {
        self.setup().grid.chunks.as_uvec2()
    }

    /// The chunk `[column, row]`, if there is one.
    #[must_use]
    pub fn chunk(&self, index: impl Into<UVec2>) -> Option<TerrainChunk<'_>> {
        let index = index.into();
        index
            .cmplt(self.chunk_counts())
            .all()
            .then(|| TerrainChunk {
                ground: &self.state.ground,
                index: index.as_ivec2(),
            })
    }

    /// The chunk under a column, if that is in the bounds.
    #[must_use]
    pub fn chunk_at(&self, x: f32, z: f32) -> Option<TerrainChunk<'_>> {
        let (grid, place) = (&self.setup().grid, Vec2::new(x, z));
        grid.contains(place).then(|| TerrainChunk {
            ground: &self.state.ground,
            index: grid.chunk_of(grid.locate(place).0),
        })
    }

    /// Replaces `out` with as many chunks to redraw as the budget allows, longest waiting first.
    ///
    /// A new terrain has none: a renderer starts by meshing the chunks that it can see.
    pub fn drain_dirty_chunks(&mut self, out: &mut Vec<UVec2>) {
        self.drain_dirty_chunks_up_to(self.budgets().chunks_per_frame() as usize, out);
    }

    /// Like [`drain_dirty_chunks`](Self::drain_dirty_chunks), with a limit of the caller's own.
    pub fn drain_dirty_chunks_up_to(&mut self, limit: usize, out: &mut Vec<UVec2>) {
        out.clear();
        out.extend(
            core::iter::from_fn(|| self.journal.next_dirty())
                .take(limit)
                .map(|chunk| chunk.as_uvec2()),
        );
    }
}

impl<'a> TerrainChunk<'a> {
    /// Its `[column, row]` among the chunks.
    #[must_use]
    pub fn index(&self) -> UVec2 {
        self.index.as_uvec2()
    }

    /// Its least (x, z), in metres.
    #[must_use]
    pub fn min(&self) -> Vec2 {
        self.ground.setup.grid.place_of(self.area().min)
    }

    /// Its greatest (x, z), in metres.
    #[must_use]
    pub fn max(&self) -> Vec2 {
        self.ground.setup.grid.place_of(self.area().max)
    }

    /// `[columns, rows]` of cells, which is less than the chunk size at the terrain's far edges.
    #[must_use]
    pub fn size(&self) -> UVec2 {
        (self.area().size() - 1).as_uvec2()
    }

    /// Whether it is untouched, level and of one profile, so that its mesh is one quad.
    #[must_use]
    pub fn is_flat(&self) -> bool {
        let (ground, area) = (self.ground, self.area());
        let grid = &ground.setup.grid;
        // The ring counts too, since it tilts the normals on the edge.
        let ringed = area.grow(1).overlap(grid.vertices());
        let is_untouched = || {
            grid.chunks_over(ringed)
                .points()
                .all(|at| ground.chunk(at).is_none())
        };
        if ground.setup.base.is_flat()
            && ground.zoning.profile_over(grid, area).is_some()
            && is_untouched()
        {
            return true;
        }
        let first = ground.node(area.min);
        ringed.points().all(|vertex| {
            let node = ground.node(vertex);
            node.height() == first.base
                && (!area.contains(vertex)
                    || node.wear.is_untouched() && node.profile == first.profile)
        })
    }

    /// The state of each vertex, row by row, for a renderer to fill arrays or textures of its own.
    ///
    /// There is one more each way than [`size`](Self::size), even in a flat chunk. `None` is a hole
    /// in the base.
    pub fn columns(&self) -> impl Iterator<Item = Option<TerrainColumn>> + use<'a> {
        let ground = self.ground;
        self.area().points().map(move |vertex| {
            let node = ground.node(vertex);
            node.is_ground()
                .then(|| TerrainColumn::new(&ground.setup, &node, node.height()))
        })
    }

    /// Replaces `out` with the triangles that heights and rays use.
    pub fn mesh(&self, out: &mut ChunkMesh) {
        let (setup, area) = (&*self.ground.setup, self.area());
        out.vertices.clear();
        out.indices.clear();
        out.nodes.clear();
        if self.is_flat() {
            let node = self.ground.node(area.min);
            let corners = [
                area.min,
                area.min.with_x(area.max.x),
                area.max.with_x(area.min.x),
                area.max,
            ];
            out.vertices
                .extend(corners.map(|corner| mesh_vertex(setup, corner, &node, Vec3::Y)));
            out.indices.extend(
                triangles()
                    .as_flattened()
                    .iter()
                    .map(|corner| (corner.y * 2 + corner.x) as u32),
            );
            return;
        }

        let ringed = area.grow(1);
        ringed
            .points()
            .for_each(|vertex| out.nodes.push(self.ground.node(vertex)));
        let node = |vertex: IVec2| &out.nodes[ringed.position(vertex)];
        area.points().for_each(|vertex| {
            let normal = smooth_normal(&setup.grid, vertex, |it| node(it).height());
            out.vertices
                .push(mesh_vertex(setup, vertex, node(vertex), normal));
        });
        Area::new(area.min, area.max - 1).points().for_each(|cell| {
            for corners in triangles().map(|triangle| triangle.map(|corner| cell + corner)) {
                if corners.iter().all(|&corner| node(corner).is_ground()) {
                    out.indices
                        .extend(corners.map(|corner| area.position(corner) as u32));
                }
            }
        });
    }

    fn area(&self) -> Area {
        self.ground.setup.grid.vertices_of(self.index)
    }
}
