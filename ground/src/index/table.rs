//! A hash table of cells in shared pages, with linear probing.

use super::lists::List;
use crate::paged::Paged;

const LEAST_ROOM: usize = 256;

/// At most half full, so that a search is short and always ends.
#[derive(Clone, Debug, Default)]
pub(super) struct Table {
    places: Paged<Cell, LEAST_ROOM>,
    len: usize,
}

/// A place without parts is free. Cells whose keys collide share one list, which only adds
/// candidates.
#[derive(Clone, Copy, Debug, Default)]
struct Cell {
    key: u32,
    list: List,
}

impl Table {
    /// A cell's list, which may be empty. The table must have had a cell.
    #[inline]
    pub fn get(&self, key: u32) -> List {
        self.places[self.find(key)].list
    }

    /// Changes a cell's list.
    pub fn edit(&mut self, key: u32, edit: impl FnOnce(&mut List)) {
        if 2 * (self.len + 1) > self.places.len() {
            self.grow();
        }
        let at = self.find(key);
        let cell = &mut self.places[at];
        let was_free = cell.list.is_empty();
        cell.key = key;
        edit(&mut cell.list);
        match (was_free, cell.list.is_empty()) {
            (true, false) => self.len += 1,
            (false, true) => self.close_gap(at),
            _ => {}
        }
    }

    /// The cell's place, or the free one where it would go.
    #[inline]
    fn find(&self, key: u32) -> usize {
        let mask = self.places.len() - 1;
        let mut at = key as usize & mask;
        while (self.places[at].key != key) & !self.places[at].list.is_empty() {
            at = (at + 1) & mask;
        }
        at
    }

    /// Moves back the cells that a search would no longer reach past a freed place.
    fn close_gap(&mut self, mut gap: usize) {
        self.len -= 1;
        let mask = self.places.len() - 1;
        let mut at = (gap + 1) & mask;
        while !self.places[at].list.is_empty() {
            let strayed = at.wrapping_sub(self.places[at].key as usize) & mask;
            if strayed >= at.wrapping_sub(gap) & mask {
                self.places[gap] = core::mem::take(&mut self.places[at]);
                gap = at;
            }
            at = (at + 1) & mask;
        }
    }

    fn grow(&mut self) {
        let room = LEAST_ROOM.max(2 * self.places.len());
        let old = core::mem::replace(&mut self.places, Paged::filled(room, &Cell::default()));
        for cell in old.iter().filter(|cell| !cell.list.is_empty()) {
            let at = self.find(cell.key);
            self.places[at] = *cell;
        }
    }

    /// Every cell, after a check that a search finds it.
    #[cfg(test)]
    pub fn validated(&self) -> alloc::vec::Vec<(u32, List)> {
        let used = (self.places.iter().enumerate()).filter(|(_, cell)| !cell.list.is_empty());
        let checked = used.map(|(at, cell)| {
            assert_eq!(self.find(cell.key), at);
            (cell.key, cell.list)
        });
        let cells: alloc::vec::Vec<_> = checked.collect();
        assert!(cells.len() == self.len && 2 * self.len <= self.places.len());
        cells
    }
}
