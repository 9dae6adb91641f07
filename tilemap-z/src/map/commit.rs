//! The one way in which a map's contents change: writes that keep its hashes and history in step.

use alloc::vec;
use alloc::vec::Vec;

use glam::IVec2;

use super::change::{Change, Write};
use super::history::{Edit, Sort};
use super::tile_map::TileMap;
use crate::store::{Cells, Chunk, HashSums};

impl TileMap {
    /// Makes one checked write an edit, if it changes anything. See
    /// [`History::record`](super::history::History::record) for `sort` and `detail`.
    #[inline]
    pub(super) fn commit_one(&mut self, write: Write, sort: Sort, detail: &[u8]) {
        let before = self.sums.total();
        if self.apply(write) {
            self.history
                .record(before, Edit::One(write.area(), write), sort, detail);
        }
    }

    /// Makes checked writes one edit, reported as `changes`, which must cover them.
    pub(crate) fn commit(&mut self, writes: Vec<Write>, changes: Vec<Change>) {
        let before = self.sums.total();
        for run in writes.chunk_by(Write::continues_removal) {
            self.apply_run(run);
        }
        self.record_outcome(before, Edit::new(changes, Some(writes)));
    }

    /// Swaps in new contents of the same size, as one edit of the whole map.
    pub(crate) fn replace_cells(&mut self, cells: Cells) {
        debug_assert!(cells.layout() == self.cells.layout());
        let before = self.sums.total();
        (self.sums, self.cells) = (HashSums::new(&cells), cells);
        self.record_outcome(before, Edit::new(vec![self.whole_area()], None));
    }

    /// Records an edit that has been made, unless it left the map as it was `before`.
    pub(super) fn record_outcome(&mut self, before: u64, edit: Edit) {
        let after = self.sums.total();
        if after != before {
            self.history
                .record(before, edit, Sort::Outcome, &after.to_le_bytes());
        }
    }

    /// Makes one write, or a run of removals from one cell in a single pass.
    fn apply_run(&mut self, run: &[Write]) {
        if let [Write::RemoveStatic { cell, .. }, _, ..] = *run {
            let indices = run.iter().rev().filter_map(|write| match *write {
                Write::RemoveStatic { index, .. } => Some(index as usize),
                _ => None,
            });
            self.in_chunk(cell, |cells| cells.statics.remove(cell, indices));
        } else {
            self.apply(run[0]);
        }
    }

    /// Says whether anything changed.
    #[inline]
    fn apply(&mut self, write: Write) -> bool {
        let Change { min, max } = write.area();
        debug_assert!(self.cells.layout().check_rectangle(min, max).is_ok());
        match write {
            Write::AddStatic { cell, item } => {
                self.in_chunk(cell, |cells| cells.statics.push(cell, item));
                true
            }
            Write::RemoveStatic { cell, index } => {
                let indices = [index as usize].into_iter();
                self.in_chunk(cell, |cells| cells.statics.remove(cell, indices));
                true
            }
            Write::Land { patch, .. } if Chunk::of(min) == Chunk::of(max) => {
                self.in_chunk(min, |cells| cells.fill(min, max, patch))
            }
            Write::Land { patch, .. } => {
                for chunk in Chunk::all_in(min, max) {
                    self.sums
                        .add(chunk, self.cells.chunk_hash(chunk).wrapping_neg());
                }
                let changed = self.cells.fill(min, max, patch);
                for chunk in Chunk::all_in(min, max) {
                    self.sums.add(chunk, self.cells.chunk_hash(chunk));
                }
                changed
            }
        }
    }

    /// Runs `work`, which may change only the chunk of `cell`.
    #[inline]
    fn in_chunk<T>(&mut self, cell: IVec2, work: impl FnOnce(&mut Cells) -> T) -> T {
        let chunk = Chunk::of(cell);
        let before = self.cells.chunk_hash(chunk);
        let result = work(&mut self.cells);
        self.sums
            .add(chunk, self.cells.chunk_hash(chunk).wrapping_sub(before));
        result
    }
}

impl Write {
    /// Whether `next` removes an earlier static of the same cell.
    pub(crate) fn continues_removal(&self, next: &Self) -> bool {
        matches!(
            (self, next),
            (Self::RemoveStatic { cell: a, index: later }, Self::RemoveStatic { cell: b, index: earlier })
                if a == b && earlier < later
        )
    }
}
