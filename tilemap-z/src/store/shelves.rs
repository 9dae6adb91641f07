//! The statics of every cell.

use alloc::sync::Arc;
use alloc::vec::Vec;

use glam::IVec2;

use super::layout::{Chunk, Layout, slot};
use super::shelf::Shelf;
use super::table::Table;
use crate::cell::Static;

/// A shelf for each chunk that holds a static.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Shelves(Table<Option<Arc<Shelf>>>);

impl Shelves {
    pub fn empty(layout: Layout) -> Self {
        Self(Table::filled(layout, None))
    }

    #[inline]
    pub fn at(&self, cell: IVec2) -> &[Static] {
        match self.0.find(cell) {
            Some(Some(shelf)) => shelf.at(slot(cell)),
            _ => &[],
        }
    }

    /// The cells of one chunk that hold statics, row by row.
    pub fn stacks(&self, chunk: Chunk) -> impl Iterator<Item = (IVec2, &[Static])> {
        let stacks = self.0[chunk].iter().flat_map(|shelf| shelf.stacks());
        stacks.map(move |(slot, stack)| (chunk.cell(slot), stack))
    }

    /// One chunk's statics, row by row, and in each cell in stored order.
    pub fn in_chunk(&self, chunk: Chunk) -> impl Iterator<Item = (IVec2, &Static)> {
        self.stacks(chunk)
            .flat_map(|(cell, stack)| stack.iter().map(move |item| (cell, item)))
    }

    pub fn holds_any(&self, chunk: Chunk) -> bool {
        self.0[chunk].is_some()
    }

    #[inline]
    pub fn hash(&self, chunk: Chunk) -> u64 {
        self.0[chunk].as_ref().map_or(0, |shelf| shelf.hash())
    }

    /// Adds `item` after the others of a cell on the map.
    pub fn push(&mut self, cell: IVec2, item: Static) {
        Arc::make_mut(self.0[Chunk::of(cell)].get_or_insert_default()).push(slot(cell), item);
    }

    /// Adds statics in any order of cells. Chunks that had none are left with no spare room.
    pub fn extend(&mut self, mut items: Vec<(IVec2, Static)>) {
        items.sort_by_key(|&(cell, _)| (Chunk::of(cell), slot(cell)));
        for run in items.chunk_by(|a, b| Chunk::of(a.0) == Chunk::of(b.0)) {
            let shelf = Arc::make_mut(self.0[Chunk::of(run[0].0)].get_or_insert_default());
            shelf.reserve(run.chunk_by(|a, b| a.0 == b.0).count(), run.len());
            for &(cell, item) in run {
                shelf.push(slot(cell), item);
            }
        }
    }

    /// Removes statics of `cell` by their places in it, which must rise.
    pub fn remove(&mut self, cell: IVec2, indices: impl Iterator<Item = usize>) {
        let entry = &mut self.0[Chunk::of(cell)];
        if let Some(shelf) = entry.as_mut().map(Arc::make_mut) {
            shelf.remove(slot(cell), indices);
            if shelf.is_empty() {
                *entry = None;
            }
        }
    }

    /// Panics unless every shelf is sound, holds something, and holds nothing off the map.
    #[cfg(test)]
    pub fn validate(&self, layout: Layout) {
        for shelf in self.0.iter().flatten() {
            shelf.validate();
            assert!(!shelf.is_empty());
        }
        let mut stacks = layout.chunks().flat_map(|chunk| self.stacks(chunk));
        assert!(stacks.all(|(cell, _)| layout.contains(cell)));
    }
}
