//! The vertices that wait to be checked for sliding.

use alloc::collections::VecDeque;

use glam::IVec2;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use crate::field::grid::Area;
use crate::hash::{Hasher, pack, scatter};

/// A queue of rectangles, so that a blow adds one entry however large it is.
#[derive(Debug, Default)]
pub(crate) struct Slides {
    queue: VecDeque<Area>,
    /// How many vertices of the first rectangle have been handed out.
    pub cursor: u64,
    /// The entries that are a single vertex, each of which waits only once.
    singles: HashTable<IVec2>,
}

impl Clone for Slides {
    /// A derived clone would copy the table's empty room too.
    fn clone(&self) -> Self {
        let count = self.singles.len();
        let mut copy = Self {
            queue: VecDeque::with_capacity(self.queue.len()),
            cursor: 0,
            singles: HashTable::with_capacity(count),
        };
        copy.copy_from(self);
        copy
    }
}

impl Slides {
    pub fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    pub fn areas(&self) -> impl Iterator<Item = Area> + '_ {
        self.queue.iter().copied()
    }

    /// Checks that are still to be made.
    pub fn waiting(&self) -> u64 {
        self.areas()
            .fold(0u64, |sum, area| sum.saturating_add(area.count()))
            - self.cursor
    }

    /// `area` must be in the grid and not empty.
    #[inline]
    pub fn push(&mut self, area: Area) {
        if area.min == area.max {
            match self
                .singles
                .entry(scatter(area.min), |&it| it == area.min, |&it| scatter(it))
            {
                Entry::Occupied(_) => return,
                Entry::Vacant(entry) => drop(entry.insert(area.min)),
            }
        }
        self.queue.push_back(area);
    }

    #[inline]
    pub fn pop(&mut self) -> Option<IVec2> {
        let area = *self.queue.front()?;
        if area.min == area.max {
            if let Ok(entry) = self
                .singles
                .find_entry(scatter(area.min), |&it| it == area.min)
            {
                entry.remove();
            }
            self.queue.pop_front();
            return Some(area.min);
        }
        // Working in from both ends by turns favours neither.
        let (half, count) = (self.cursor / 2, area.count());
        let vertex = area.nth(if self.cursor.is_multiple_of(2) {
            half
        } else {
            count - 1 - half
        });
        self.cursor += 1;
        if self.cursor == count {
            self.cursor = 0;
            self.queue.pop_front();
        }
        Some(vertex)
    }

    /// Makes room for the slides of a large shell, so that the queue seldom has to grow.
    pub fn reserve(&mut self) {
        const ROOM: usize = 2048;
        if self.queue.capacity() < ROOM {
            self.queue.reserve(ROOM);
            self.singles.reserve(ROOM, |&it| scatter(it));
        }
    }

    pub fn hash(&self, hash: Hasher) -> Hasher {
        hash.word(self.cursor)
            .words(self.areas().map(|area| pack(area.min) ^ scatter(area.max)))
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.queue.clear();
        if !self.singles.is_empty() {
            self.singles.clear();
        }
        other.areas().for_each(|area| self.push(area));
        self.cursor = other.cursor;
    }
}
