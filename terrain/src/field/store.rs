//! Reading and writing vertices.

use alloc::sync::Arc;
use alloc::vec::Vec;

use glam::IVec2;

use super::base::Span;
use super::chunk::{Chunk, Chunks, join};
use super::grid::Area;
use super::stamp::Stamp;
#[cfg(feature = "serde")]
use super::vertex::Wear;
use super::vertex::{MAX_LOOSE, Node};
use crate::layout::zoning::Zoning;
use crate::math::to_metres;
use crate::setup::Setup;

/// What an edit changed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edit {
    pub vertices: Area,
    pub heights_moved: bool,
}

impl Edit {
    const NONE: Self = Self {
        vertices: Area::EMPTY,
        heights_moved: false,
    };
}

/// Every vertex of a terrain. A clone shares each chunk until one of the two writes to it.
#[derive(Clone, Debug)]
pub(crate) struct Ground {
    pub setup: Arc<Setup>,
    pub zoning: Arc<Zoning>,
    pub chunks: Chunks,
    /// The sum of every vertex's hash.
    pub hash: u64,
    /// All loose ground, in units. It wraps, as the ledger does.
    pub loose: u64,
    /// Holds every height above the base that a vertex has had.
    pub offsets: Span,
    /// What an edit leaves on each vertex that it changes.
    pub stamp: Stamp,
}

impl Ground {
    pub fn new(setup: Arc<Setup>, zoning: Arc<Zoning>) -> Self {
        Self {
            setup,
            zoning,
            chunks: Chunks::default(),
            hash: 0,
            loose: 0,
            offsets: [0.0; 2],
            stamp: Stamp::NEVER,
        }
    }

    /// A chunk, if it is in memory.
    #[inline]
    pub fn chunk(&self, at: IVec2) -> Option<&Chunk> {
        self.chunks.map.get(at)?.as_deref()
    }

    /// The bytes that one touched chunk takes.
    #[cfg(feature = "serde")]
    pub fn chunk_bytes(&self) -> u64 {
        let stride = self.setup.grid.stride() as u64;
        stride * stride * (size_of::<Node>() + size_of::<f32>()) as u64
    }

    /// A vertex, which is [`Node::VOID`] outside the grid.
    #[inline]
    pub fn node(&self, vertex: IVec2) -> Node {
        let grid = &self.setup.grid;
        if !grid.vertices().contains(vertex) {
            return Node::VOID;
        }
        let at = grid.owner_of(vertex);
        match self.chunk(at) {
            Some(chunk) => chunk.nodes[grid.slot(at, vertex)],
            None => Node {
                base: self.setup.base.height(grid, vertex),
                profile: self.zoning.profile_at(grid, vertex),
                ..Node::VOID
            },
        }
    }

    /// The height of a vertex, which is NaN in a hole or outside the grid.
    #[inline]
    pub fn height_of(&self, vertex: IVec2) -> f32 {
        let grid = &self.setup.grid;
        if !grid.vertices().contains(vertex) {
            return f32::NAN;
        }
        let at = grid.owner_of(vertex);
        match self.chunk(at) {
            Some(chunk) => chunk.heights[grid.slot(at, vertex)],
            None => self.setup.base.height(grid, vertex),
        }
    }

    /// The vertices at `offsets` from `vertex`, none of which is more than one step from it.
    #[inline]
    pub fn nodes_near<const N: usize>(&self, vertex: IVec2, offsets: [IVec2; N]) -> [Node; N] {
        let grid = &self.setup.grid;
        let at = grid.owner_of(vertex);
        match self.chunk(at) {
            Some(chunk) if grid.owned_by(at).grow(-1).contains(vertex) => {
                let mut nodes = [Node::VOID; N];
                for (node, offset) in nodes.iter_mut().zip(offsets) {
                    *node = chunk.nodes[grid.slot(at, vertex + offset)];
                }
                nodes
            }
            _ => offsets.map(|offset| self.node(vertex + offset)),
        }
    }

    /// Lets `change` alter the wear of each vertex of `area` that has ground, in no fixed order.
    #[inline]
    pub fn edit(&mut self, area: Area, change: impl FnMut(&Setup, IVec2, &mut Node)) -> Edit {
        self.edit_where(area, Some, change)
    }

    /// Like [`Self::edit`], for the vertices of which `pick` makes something. The others are not read.
    #[inline]
    pub fn edit_where<T>(
        &mut self,
        area: Area,
        pick: impl Fn(IVec2) -> Option<T> + Copy,
        mut change: impl FnMut(&Setup, T, &mut Node),
    ) -> Edit {
        let area = area.overlap(self.setup.grid.vertices());
        let mut all = Edit::NONE;
        if area.is_empty() {
            return all;
        }
        let chunks = self.setup.grid.chunks_over(area);
        for z in chunks.min.y..chunks.max.y + 1 {
            for x in chunks.min.x..chunks.max.x + 1 {
                let at = IVec2::new(x, z);
                let edit = self.edit_chunk(at, area, pick, &mut change);
                if edit.heights_moved {
                    self.repeat_edges(at, edit.vertices);
                }
                all.vertices = all.vertices.union(edit.vertices);
                all.heights_moved |= edit.heights_moved;
            }
        }
        all
    }

    /// Lays another layout under the ground. A column dug below its new limit is raised to it.
    pub fn rezone(&mut self, zoning: Arc<Zoning>) {
        let (setup, old) = (
            Arc::clone(&self.setup),
            core::mem::replace(&mut self.zoning, zoning),
        );
        let grid = &setup.grid;
        for at in self.touched_over(old.difference(&self.zoning, grid)) {
            let owned = grid.owned_by(at);
            let profiles = self.zoning.profiles(grid, owned);
            let laid = || owned.points().map(|it| grid.slot(at, it)).zip(&profiles);
            let is_same = |it: &Chunk| laid().all(|(slot, &new)| it.nodes[slot].profile == new);
            if self.chunk(at).is_some_and(is_same) {
                continue;
            }
            self.edit(owned, |setup, vertex, node| {
                let profile = profiles[owned.position(vertex)];
                if profile != node.profile {
                    let strata = setup.strata(profile);
                    node.wear.bend = 0;
                    if !strata.allows(node.wear.dug) {
                        node.wear.dug = strata.limit;
                    }
                }
            });
            // Holes have a profile too, which colours their vertices in a mesh.
            let (chunk, _) = self.chunks.writable(&setup, &self.zoning, at);
            laid().for_each(|(slot, &profile)| chunk.nodes[slot].profile = profile);
        }
    }

    /// Like [`Self::edit`], for the chunks that are already in memory.
    #[cfg(feature = "serde")]
    pub fn edit_touched(&mut self, area: Area, mut change: impl FnMut(&Setup, IVec2, &mut Node)) {
        for at in self.touched_over(area) {
            self.edit(self.setup.grid.owned_by(at).overlap(area), &mut change);
        }
    }

    /// Adds the `wanted` vertices of `area` that are in memory to `out`, in no fixed order.
    #[cfg(feature = "serde")]
    pub fn collect(
        &self,
        area: Area,
        wanted: impl Fn(&Node) -> bool,
        out: &mut Vec<(IVec2, Wear)>,
    ) {
        let grid = &self.setup.grid;
        for (at, chunk) in self
            .touched_over(area)
            .into_iter()
            .filter_map(|at| Some((at, self.chunk(at)?)))
        {
            let part = grid.owned_by(at).overlap(area);
            for z in part.min.y..=part.max.y {
                let row = (part.min.x..).zip(&chunk.nodes[grid.row(at, part, z)]);
                out.extend(
                    row.filter(|(_, node)| wanted(node))
                        .map(|(x, node)| (IVec2::new(x, z), node.wear)),
                );
            }
        }
    }

    /// Reports, chunk by chunk, the wear that is not the same in `other`, which has the same setup.
    pub fn differences(&self, other: &Self, mut report: impl FnMut(Edit)) {
        let grid = &self.setup.grid;
        let mut compare = |at: IVec2, ours: &Chunk, theirs: Option<&Chunk>| {
            let mut edit = Edit::NONE;
            let owned = grid.owned_by(at);
            for z in owned.min.y..=owned.max.y {
                let row = grid.row(at, owned, z);
                let theirs = theirs.map_or(&[][..], |chunk| &chunk.nodes[row.clone()]);
                for (column, node) in ours.nodes[row].iter().enumerate() {
                    let other = theirs.get(column).unwrap_or(&Node::VOID);
                    if node.wear != other.wear {
                        edit.vertices = edit
                            .vertices
                            .union(Area::point(IVec2::new(owned.min.x + column as i32, z)));
                        edit.heights_moved |= node.wear.offset() != other.wear.offset();
                    }
                }
            }
            report(edit);
        };
        self.chunks
            .map
            .compare(&other.chunks.map, |at, ours, theirs| match (ours, theirs) {
                (Some(ours), Some(theirs)) if Arc::ptr_eq(ours, theirs) => {}
                (Some(ours), Some(theirs)) => compare(at, ours, Some(theirs)),
                (Some(only), None) | (None, Some(only)) => compare(at, only, None),
                (None, None) => {}
            });
    }

    /// The chunks in memory that own some of `area`.
    pub fn touched_over(&self, area: Area) -> Vec<IVec2> {
        if area.is_empty() {
            return Vec::new();
        }
        let chunks = self.chunks.map.over(self.setup.grid.chunks_over(area));
        chunks
            .filter_map(|(at, chunk)| chunk.as_ref().map(|_| at))
            .collect()
    }

    #[inline]
    fn edit_chunk<T>(
        &mut self,
        at: IVec2,
        area: Area,
        pick: impl Fn(IVec2) -> Option<T>,
        change: &mut impl FnMut(&Setup, T, &mut Node),
    ) -> Edit {
        let setup = &*self.setup;
        let part = area.overlap(setup.grid.owned_by(at));
        let (chunk, bounds) = self.chunks.writable(setup, &self.zoning, at);
        let (mut edit, mut offsets) = (Edit::NONE, [0; 2]);
        let (mut hash, mut loose) = (self.hash, self.loose);
        for z in part.min.y..part.max.y + 1 {
            let row = setup.grid.row(at, part, z);
            let (mut first, mut last) = (i32::MAX, -1);
            let (nodes, heights) = (&mut chunk.nodes[row.clone()], &mut chunk.heights[row]);
            for (column, node) in nodes.iter_mut().enumerate() {
                let vertex = IVec2::new(part.min.x + column as i32, z);
                let Some(picked) = pick(vertex).filter(|_| node.is_ground()) else {
                    continue;
                };
                let before = node.wear;
                change(setup, picked, node);
                if node.wear == before {
                    continue;
                }
                debug_assert!(node.wear.loose <= MAX_LOOSE);
                debug_assert!(node.wear.loose > 0 || node.wear.loose_material == 0);
                hash = hash.wrapping_add(node.wear.hash_change(&before, vertex));
                loose = loose
                    .wrapping_add(node.wear.loose.into())
                    .wrapping_sub(before.loose.into());
                let offset = node.wear.offset();
                edit.heights_moved |= offset != before.offset();
                offsets = [offsets[0].min(offset), offsets[1].max(offset)];
                (heights[column], node.stamp) = (node.height(), self.stamp);
                (first, last) = (first.min(vertex.x), vertex.x);
            }
            if last >= 0 {
                edit.vertices = edit
                    .vertices
                    .union(Area::new(IVec2::new(first, z), IVec2::new(last, z)));
            }
        }
        (self.hash, self.loose) = (hash, loose);
        let offsets = offsets.map(to_metres);
        bounds.widen(at, offsets);
        chunk.widen(&setup.grid, at, edit.vertices, offsets);
        self.offsets = join(self.offsets, offsets);
        edit
    }

    /// Copies changed heights on the near edges of chunk `at` to the chunks that repeat them.
    fn repeat_edges(&mut self, at: IVec2, changed: Area) {
        let grid = &self.setup.grid;
        if changed.min.cmpgt(at * grid.chunk_size).all() {
            return;
        }
        let Some(Some(source)) = self.chunks.map.get(at).cloned() else {
            return;
        };
        for neighbour in [at - IVec2::X, at - IVec2::Y, at - IVec2::ONE] {
            let shared = grid.vertices_of(neighbour).overlap(changed);
            if neighbour.min_element() < 0 || shared.is_empty() {
                continue;
            }
            let (target, bounds) = self.chunks.writable(&self.setup, &self.zoning, neighbour);
            let mut offsets = [0; 2];
            shared.points().for_each(|vertex| {
                let slot = grid.slot(at, vertex);
                let offset = source.nodes[slot].wear.offset();
                target.heights[grid.slot(neighbour, vertex)] = source.heights[slot];
                offsets = [offsets[0].min(offset), offsets[1].max(offset)];
            });
            let offsets = offsets.map(to_metres);
            bounds.widen(neighbour, offsets);
            target.widen(grid, neighbour, shared, offsets);
        }
    }
}
