//! What a search knows about each node that it has met.

use alloc::vec;
use alloc::vec::Vec;

use crate::store::key_index::KeyIndex;

// The second word of a record: the parent's slot, two flags, the way in, and the search's number.
const CLOSED: u64 = 1 << 32;
const GOAL: u64 = 1 << 33;
const VIA_SHIFT: u32 = 34;
const FIRST_STAMP: u64 = 1 << 38;

/// How a node was entered, in 4 bits whose meaning is the space's.
pub(crate) type Via = u8;
/// The way into a node by a teleport, in a space that has them. A walk is 0.
pub(crate) const TELEPORT: Via = 1;
/// The way into a node where the search began.
pub(crate) const SOURCE: Via = 8;

/// A record from an earlier search has a lower stamp and counts as blank, so starting is free.
#[derive(Clone)]
pub(crate) struct Records {
    /// Cost so far, then the packed word. Plain arrays get zeroed memory lazily from the system.
    cells: Vec<[u64; 2]>,
    index: KeyIndex,
    stamp: u64,
}

/// A node that has been reached.
#[derive(Clone, Copy)]
pub struct Visit {
    pub key: u64,
    pub cost: u64,
    pub via: Via,
}

impl Records {
    pub fn new(dense: u32, spare: usize) -> Self {
        let cells = vec![[0; 2]; dense as usize + spare];
        Self {
            cells,
            index: KeyIndex::new(dense, spare),
            stamp: FIRST_STAMP,
        }
    }

    pub fn clear(&mut self) {
        self.index.clear();
        self.stamp = self.stamp.checked_add(FIRST_STAMP).unwrap_or_else(|| {
            self.cells.fill([0; 2]);
            FIRST_STAMP
        });
    }

    #[inline(always)]
    pub fn slot(&mut self, key: u64) -> u32 {
        if key < u64::from(self.index.dense()) {
            key as u32
        } else {
            self.sparse_slot(key)
        }
    }

    #[inline(never)]
    fn sparse_slot(&mut self, key: u64) -> u32 {
        let slot = self.index.insert(key);
        if slot as usize == self.cells.len() {
            self.cells.push([0; 2]);
        }
        slot
    }

    /// Whether `cost` beats the best known way to a node.
    #[inline(always)]
    pub fn improves(&self, slot: u32, cost: u64) -> bool {
        let [known, word] = self.cells[slot as usize];
        (word < self.stamp) | (cost < known)
    }

    /// Notes a better way to a node, and opens it.
    #[inline(always)]
    pub fn reach(&mut self, slot: u32, cost: u64, parent: u32, via: Via) {
        let cell = &mut self.cells[slot as usize];
        let goal = if cell[1] < self.stamp {
            0
        } else {
            cell[1] & GOAL
        };
        *cell = [
            cost,
            self.stamp | u64::from(via) << VIA_SHIFT | goal | u64::from(parent),
        ];
    }

    /// Marks a node as a goal, before any is reached. False if it was one already.
    pub fn mark_goal(&mut self, key: u64) -> bool {
        let slot = self.slot(key) as usize;
        let old = core::mem::replace(&mut self.cells[slot], [u64::MAX, self.stamp | GOAL]);
        old[1] < self.stamp
    }

    #[inline(always)]
    pub fn is_goal(&self, slot: u32) -> bool {
        self.cells[slot as usize][1] & GOAL != 0
    }

    #[inline(always)]
    pub fn is_closed(&self, slot: u32) -> bool {
        self.cells[slot as usize][1] & CLOSED != 0
    }

    #[inline(always)]
    pub fn close(&mut self, slot: u32) {
        self.cells[slot as usize][1] |= CLOSED;
    }

    #[inline(always)]
    pub fn visit(&self, slot: u32, key: u64) -> Visit {
        let [cost, word] = self.cells[slot as usize];
        Visit {
            key,
            cost,
            via: (word >> VIA_SHIFT) as Via & 15,
        }
    }

    /// A node that this search has expanded, and its parent's key.
    pub fn settled(&self, key: u64) -> Option<(Visit, u64)> {
        let slot = self.index.slot(key)?;
        let word = self.cells[slot as usize][1];
        (word >= self.stamp && word & CLOSED != 0)
            .then(|| (self.visit(slot, key), self.index.key(word as u32)))
    }

    /// The nodes from the source to `end`. It turns the parent links round, which needs no memory
    /// and ends the search, unless the trail from the source is then asked for too.
    pub fn trail(&mut self, end: u64) -> Trail<'_> {
        let mut slot = self.slot(end);
        let mut child = slot;
        loop {
            let word = &mut self.cells[slot as usize][1];
            let parent = *word as u32;
            *word = *word >> 32 << 32 | u64::from(child);
            if parent == slot {
                return Trail {
                    records: self,
                    next: Some(slot),
                };
            }
            (child, slot) = (slot, parent);
        }
    }
}

/// The nodes of a finished search's route, in order.
pub struct Trail<'a> {
    records: &'a Records,
    next: Option<u32>,
}

impl Trail<'_> {
    #[inline]
    pub(crate) fn next(&mut self) -> Option<Visit> {
        let slot = self.next?;
        let child = self.records.cells[slot as usize][1] as u32;
        self.next = (child != slot).then_some(child);
        Some(self.records.visit(slot, self.records.index.key(slot)))
    }
}
