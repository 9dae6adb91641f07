//! Sums of the chunks' hashes over any rectangle.

use core::iter::successors;

use super::cells::Cells;
use super::layout::{Chunk, Layout};
use super::table::Table;

/// A Fenwick tree in two dimensions (Fenwick, 1994). A change and a sum each take the product of
/// the logarithms of the map's sides. All arithmetic wraps.
#[derive(Clone)]
pub(crate) struct HashSums {
    layout: Layout,
    tree: Table<u64>,
    total: u64,
    /// What has been added for the latest chunk and is not in the tree yet, since edits come in runs.
    pending: (Chunk, u64),
}

impl HashSums {
    pub fn new(cells: &Cells) -> Self {
        let layout = cells.layout();
        let mut sums = Self {
            layout,
            tree: Table::filled(layout, 0),
            total: 0,
            pending: (Chunk { row: 0, column: 0 }, 0),
        };
        for chunk in layout.chunks() {
            sums.add(chunk, cells.chunk_hash(chunk));
        }
        sums
    }

    #[inline]
    pub fn total(&self) -> u64 {
        self.total
    }

    #[inline]
    pub fn add(&mut self, chunk: Chunk, change: u64) {
        if change == 0 {
            return;
        }
        self.total = self.total.wrapping_add(change);
        if chunk != self.pending.0 {
            let (earlier, sum) = core::mem::replace(&mut self.pending, (chunk, 0));
            self.add_to_tree(earlier, sum);
        }
        self.pending.1 = self.pending.1.wrapping_add(change);
    }

    fn add_to_tree(&mut self, chunk: Chunk, change: u64) {
        let size = self.layout.size_in_chunks();
        for row in holders(chunk.row, size.y as usize) {
            let row = self.tree.row_mut(row);
            for column in holders(chunk.column, size.x as usize) {
                row[column] = row[column].wrapping_add(change);
            }
        }
    }

    /// The sum over the chunks from `first` to `last`, both inclusive.
    pub fn sum(&self, first: Chunk, last: Chunk) -> u64 {
        let band = |rows| {
            let (to, from) = (
                self.corner(rows, last.column + 1),
                self.corner(rows, first.column),
            );
            to.wrapping_sub(from)
        };
        band(last.row + 1).wrapping_sub(band(first.row))
    }

    /// The sum over the first so many rows and columns.
    #[inline]
    fn corner(&self, rows: usize, columns: usize) -> u64 {
        let (latest, pending) = self.pending;
        let is_inside = latest.row < rows && latest.column < columns;
        parts(rows)
            .flat_map(|row| parts(columns).map(move |column| self.tree[Chunk { row, column }]))
            .fold(if is_inside { pending } else { 0 }, u64::wrapping_add)
    }

    /// Panics unless every sum from the first chunk is that of the chunks' hashes.
    #[cfg(test)]
    pub fn validate(&self, cells: &Cells) {
        let plain = |last: glam::IVec2| {
            let hashes =
                Chunk::all_in(glam::IVec2::ZERO, last).map(|chunk| cells.chunk_hash(chunk));
            hashes.fold(0, u64::wrapping_add)
        };
        for chunk in self.layout.chunks() {
            assert_eq!(
                self.corner(chunk.row + 1, chunk.column + 1),
                plain(chunk.origin())
            );
        }
        assert_eq!(self.total, plain(self.layout.last_cell()));
    }
}

/// The entries, of `count` along one axis, whose ranges hold `index`.
#[inline]
fn holders(index: usize, count: usize) -> impl Iterator<Item = usize> {
    successors(Some(index), move |index| {
        Some(index | (index + 1)).filter(|&next| next < count)
    })
}

/// The entries whose ranges make up the first `count`.
#[inline]
fn parts(count: usize) -> impl Iterator<Item = usize> {
    successors(count.checked_sub(1), |index| {
        (index & (index + 1)).checked_sub(1)
    })
}
