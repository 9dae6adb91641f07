//! The chunks that have been touched, and bounds on how far their ground has moved.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec;

use glam::IVec2;

use super::base::Span;
use super::grid::{Area, Grid};
use super::vertex::Node;
use crate::layout::zoning::Zoning;
use crate::math::{least, most};
use crate::setup::Setup;
use crate::sparse::shared::{BLOCK_BITS, SharedGrid};

/// The vertices of one chunk, row by row.
#[derive(Clone, Debug)]
pub(crate) struct Chunk {
    /// With the far edges repeated from the neighbours, so that one look-up serves any cell.
    pub heights: Box<[f32]>,
    /// The wear and profile are kept up only for those that the chunk owns.
    pub nodes: Box<[Node]>,
    /// Like [`Offsets`], for the 4 by 4 parts of the chunk.
    offsets: [[Span; 4]; 4],
}

impl Chunk {
    /// The heights at the corners of a cell of this chunk, which is `at`, row by row.
    #[inline]
    pub fn corners(&self, grid: &Grid, at: IVec2, cell: IVec2) -> [f32; 4] {
        let (first, stride) = (grid.slot(at, cell), grid.stride());
        let rows = &self.heights[first..first + stride + 2];
        [rows[0], rows[1], rows[stride], rows[stride + 1]]
    }

    /// The offsets of the part that holds a cell, which is counted from the chunk's least.
    #[inline]
    pub fn offsets_at(&self, grid: &Grid, cell: IVec2) -> Span {
        let part = cell >> grid.part_level();
        self.offsets[part.y as usize % 4][part.x as usize % 4]
    }

    /// Notes that some `vertices` of this chunk, which is `at`, now have these offsets.
    #[inline]
    pub fn widen(&mut self, grid: &Grid, at: IVec2, vertices: Area, by: Span) {
        let own = grid.cells_of(at);
        let cells = Area::new(vertices.min - 1, vertices.max).overlap(own);
        let [min, max] =
            [cells.min - own.min, cells.max - own.min].map(|it| it >> grid.part_level());
        for z in min.y..max.y + 1 {
            for x in min.x..max.x + 1 {
                let span = &mut self.offsets[z as usize % 4][x as usize % 4];
                *span = join(*span, by);
            }
        }
    }

    fn untouched(setup: &Setup, zoning: &Zoning, at: IVec2) -> Self {
        let grid = &setup.grid;
        let (vertices, count) = (grid.vertices_of(at), grid.stride() * grid.stride());
        let uniform = zoning.profile_over(grid, vertices);
        let first = Node {
            base: 0.0,
            profile: uniform.unwrap_or(Node::VOID.profile),
            ..Node::VOID
        };
        let mut chunk = Self {
            heights: vec![0.0; count].into(),
            nodes: vec![first; count].into(),
            offsets: Default::default(),
        };
        if uniform.is_none() {
            for (vertex, profile) in vertices.points().zip(zoning.profiles(grid, vertices)) {
                chunk.nodes[grid.slot(at, vertex)].profile = profile;
            }
        }
        if !setup.base.is_flat() {
            for z in vertices.min.y..=vertices.max.y {
                let row = grid.row(at, vertices, z);
                let heights = &mut chunk.heights[row.clone()];
                setup
                    .base
                    .fill_line(grid, vertices.min.with_y(z), IVec2::X, heights);
                for (node, &height) in chunk.nodes[row].iter_mut().zip(&*heights) {
                    node.base = height;
                }
            }
        }
        chunk
    }
}

/// For each square of 1, 2, 4, 8 and 16 chunks in a block, a span that holds zero and every height
/// above the base that a corner of its cells has had.
#[derive(Clone, Debug)]
pub(crate) struct Offsets([Span; 341]);

impl Default for Offsets {
    fn default() -> Self {
        Self([[0.0; 2]; 341])
    }
}

impl Offsets {
    /// Of the square of 2 to the power `level` chunks that holds chunk `at`.
    #[inline]
    pub fn span(&self, at: IVec2, level: u32) -> Span {
        self.0[Self::position(at, level)]
    }

    #[inline]
    pub fn widen(&mut self, at: IVec2, by: Span) {
        for level in 0..=BLOCK_BITS {
            let span = &mut self.0[Self::position(at, level)];
            if span[0] <= by[0] && by[1] <= span[1] {
                return;
            }
            *span = join(*span, by);
        }
    }

    #[inline]
    fn position(at: IVec2, level: u32) -> usize {
        let square = (at & ((1 << BLOCK_BITS) - 1)) >> level;
        [0, 256, 320, 336, 340][level as usize]
            + ((square.y << (BLOCK_BITS - level)) + square.x) as usize
    }
}

/// The chunks in memory. A clone shares each until one of the two writes to it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Chunks {
    pub map: SharedGrid<Option<Arc<Chunk>>, Offsets>,
    pub count: usize,
}

impl Chunks {
    /// Brings a chunk into memory if need be, and makes it this terrain's own.
    #[inline]
    pub fn writable(
        &mut self,
        setup: &Setup,
        zoning: &Zoning,
        at: IVec2,
    ) -> (&mut Chunk, &mut Offsets) {
        let (slot, offsets) = self.map.entry(at);
        self.count += usize::from(slot.is_none());
        let chunk = slot.get_or_insert_with(|| Arc::new(Chunk::untouched(setup, zoning, at)));
        (Arc::make_mut(chunk), offsets)
    }
}

/// The span that holds both. A NaN in `other` is left out.
#[inline]
pub(crate) fn join(span: Span, other: Span) -> Span {
    [least(span[0], other[0]), most(span[1], other[1])]
}
