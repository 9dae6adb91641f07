//! One value for each chunk.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::iter::repeat_n;
use core::ops::{Index, IndexMut};

use glam::IVec2;

use super::layout::{Chunk, Layout, SIDE};

/// Held by rows, which a clone shares. So a clone and an edit copy one row, and a read has no more
/// bounds to check than a flat table would.
#[derive(Clone)]
pub(crate) struct Table<T> {
    rows: Vec<Arc<[T]>>,
}

impl<T: Clone> Table<T> {
    pub fn filled(layout: Layout, value: T) -> Self {
        let chunks = layout.size_in_chunks();
        let row = |_| repeat_n(value.clone(), chunks.x as usize).collect();
        Self {
            rows: (0..chunks.y).map(row).collect(),
        }
    }

    /// The entry for the chunk of any cell, if there is such a chunk.
    #[inline]
    pub fn find(&self, cell: IVec2) -> Option<&T> {
        self.rows
            .get(cell.y as u32 as usize / SIDE)?
            .get(cell.x as u32 as usize / SIDE)
    }

    /// Row by row.
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.rows.iter().flat_map(|row| row.iter())
    }

    #[inline]
    pub fn row_mut(&mut self, row: usize) -> &mut [T] {
        Arc::make_mut(&mut self.rows[row])
    }
}

impl<T> Index<Chunk> for Table<T> {
    type Output = T;

    #[inline]
    fn index(&self, chunk: Chunk) -> &T {
        &self.rows[chunk.row][chunk.column]
    }
}

impl<T: Clone> IndexMut<Chunk> for Table<T> {
    #[inline]
    fn index_mut(&mut self, chunk: Chunk) -> &mut T {
        &mut self.row_mut(chunk.row)[chunk.column]
    }
}

impl<T: PartialEq> PartialEq for Table<T> {
    fn eq(&self, other: &Self) -> bool {
        let mut pairs = self.rows.iter().zip(&other.rows);
        self.rows.len() == other.rows.len() && pairs.all(|(a, b)| Arc::ptr_eq(a, b) || a == b)
    }
}

impl<T: Eq> Eq for Table<T> {}
