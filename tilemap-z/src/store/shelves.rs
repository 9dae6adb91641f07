//! The statics of every cell.

use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use glam::IVec2;

use super::layout::{Layout, SIDE, slot};
use crate::cell::Static;

/// A shelf for each chunk that holds a static.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Shelves {
    layout: Layout,
    shelves: Vec<Option<Arc<Shelf>>>,
}

/// One chunk's statics, cell after cell. Counting the occupied cells before a cell finds its own.
#[derive(Clone, Default, PartialEq, Eq)]
struct Shelf {
    /// A bit for each cell of each row that holds any.
    occupied: [u32; SIDE],
    /// How many cells are occupied in the rows before each.
    before: [u16; SIDE],
    /// Where in `items` each occupied cell's statics end.
    ends: Vec<usize>,
    items: Vec<Static>,
}

impl Shelves {
    pub fn empty(layout: Layout) -> Self {
        Self {
            layout,
            shelves: vec![None; layout.chunk_count()],
        }
    }

    #[inline]
    pub fn at(&self, cell: IVec2) -> &[Static] {
        match self.layout.find(&self.shelves, cell) {
            Some(Some(shelf)) if shelf.holds(slot(cell)) => {
                &shelf.items[shelf.span(shelf.rank(slot(cell)))]
            }
            _ => &[],
        }
    }

    /// One chunk's statics, row by row, and in each cell in stored order.
    pub fn in_chunk(&self, chunk: usize) -> impl Iterator<Item = (IVec2, &Static)> {
        self.shelves[chunk].iter().flat_map(move |shelf| {
            let origin = self.layout.origin(chunk);
            let slots = (0..SIDE * SIDE).filter(|&slot| shelf.holds(slot));
            slots.enumerate().flat_map(move |(rank, slot)| {
                let cell = origin + IVec2::new((slot % SIDE) as i32, (slot / SIDE) as i32);
                shelf.items[shelf.span(rank)]
                    .iter()
                    .map(move |item| (cell, item))
            })
        })
    }

    /// Adds `item` after the others of a cell on the map.
    pub fn push(&mut self, cell: IVec2, item: Static) {
        let shelf = self.shelves[self.layout.chunk(cell)].get_or_insert_default();
        Arc::make_mut(shelf).push(slot(cell), item);
    }

    /// Adds statics in any order of cells, without shifting those already added for each one.
    pub fn extend(&mut self, mut items: Vec<(IVec2, Static)>) {
        let layout = self.layout;
        items.sort_by_key(|&(cell, _)| (layout.chunk(cell), slot(cell)));
        for run in items.chunk_by(|a, b| layout.chunk(a.0) == layout.chunk(b.0)) {
            let shelf = Arc::make_mut(self.shelves[layout.chunk(run[0].0)].get_or_insert_default());
            shelf.items.reserve_exact(run.len());
            for &(cell, item) in run {
                shelf.push(slot(cell), item);
            }
        }
    }

    /// Takes every static out of one chunk.
    pub fn clear_chunk(&mut self, chunk: usize) {
        self.shelves[chunk] = None;
    }

    /// Removes the static at `index` among those of `cell`.
    pub fn remove(&mut self, cell: IVec2, index: usize) {
        let entry = &mut self.shelves[self.layout.chunk(cell)];
        match entry {
            Some(shelf) if shelf.items.len() > 1 => Arc::make_mut(shelf).remove(slot(cell), index),
            _ => *entry = None,
        }
    }
}

impl Shelf {
    #[inline]
    fn holds(&self, slot: usize) -> bool {
        self.occupied[slot / SIDE] >> (slot % SIDE) & 1 == 1
    }

    /// How many occupied cells come before `slot`.
    #[inline]
    fn rank(&self, slot: usize) -> usize {
        let to_the_left = self.occupied[slot / SIDE] & ((1 << (slot % SIDE)) - 1);
        usize::from(self.before[slot / SIDE]) + to_the_left.count_ones() as usize
    }

    #[inline]
    fn start(&self, rank: usize) -> usize {
        rank.checked_sub(1)
            .map_or(0, |previous| self.ends[previous])
    }

    #[inline]
    fn span(&self, rank: usize) -> Range<usize> {
        self.start(rank)..self.ends[rank]
    }

    fn push(&mut self, slot: usize, item: Static) {
        let rank = self.rank(slot);
        if !self.holds(slot) {
            self.ends.insert(rank, self.start(rank));
            self.toggle(slot);
        }
        self.items.insert(self.ends[rank], item);
        self.ends[rank..].iter_mut().for_each(|end| *end += 1);
    }

    fn remove(&mut self, slot: usize, index: usize) {
        let rank = self.rank(slot);
        self.items.remove(self.start(rank) + index);
        self.ends[rank..].iter_mut().for_each(|end| *end -= 1);
        if self.span(rank).is_empty() {
            self.ends.remove(rank);
            self.toggle(slot);
        }
    }

    fn toggle(&mut self, slot: usize) {
        self.occupied[slot / SIDE] ^= 1 << (slot % SIDE);
        let change = if self.holds(slot) { 1 } else { -1 };
        for count in &mut self.before[slot / SIDE + 1..] {
            *count = count.wrapping_add_signed(change);
        }
    }
}
