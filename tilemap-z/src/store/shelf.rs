//! The statics of one chunk.

use alloc::vec::Vec;
use core::ops::Range;

use super::layout::SIDE;
use super::mix::mix_all;
use crate::cell::Static;

/// Each cell's statics lie together in one list. A cell that outgrows its room moves to the end
/// with twice as much, so adding takes constant time on average, however full the chunk is.
#[derive(Clone, Default)]
pub(super) struct Shelf {
    /// A bit for each cell of each row that holds any.
    occupied: [u32; SIDE],
    /// How many cells are occupied in the rows before each.
    before: [u16; SIDE],
    /// One for each occupied cell. Counting the occupied cells before a cell finds its own.
    spans: Vec<Span>,
    /// What lies outside the spans means nothing.
    items: Vec<Static>,
    count: usize,
    /// The sum of each static's [`term`].
    hash: u64,
}

/// Where in the list one cell's statics are: `start < end <= limit`.
#[derive(Clone, Copy)]
struct Span {
    start: u32,
    end: u32,
    /// The end of the cell's room.
    limit: u32,
}

impl Span {
    fn new(items: Range<usize>, limit: usize) -> Self {
        debug_assert!(items.start <= items.end && items.end <= limit);
        Self {
            start: items.start as u32,
            end: items.end as u32,
            limit: limit
                .try_into()
                .expect("a chunk's statics take under 64 GiB"),
        }
    }

    #[inline]
    fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl Shelf {
    #[inline]
    pub fn at(&self, slot: usize) -> &[Static] {
        if self.holds(slot) {
            &self.items[self.spans[self.rank(slot)].range()]
        } else {
            &[]
        }
    }

    /// The occupied slots in order, with their statics.
    pub fn stacks(&self) -> impl Iterator<Item = (usize, &[Static])> {
        let slots = (0..SIDE * SIDE).filter(|&slot| self.holds(slot));
        slots.zip(self.spans.iter().map(|span| &self.items[span.range()]))
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    #[inline]
    pub fn hash(&self) -> u64 {
        self.hash
    }

    pub fn reserve(&mut self, cells: usize, statics: usize) {
        self.spans.reserve_exact(cells);
        self.items.reserve_exact(statics);
    }

    pub fn push(&mut self, slot: usize, item: Static) {
        let (rank, tail) = (self.rank(slot), self.items.len());
        if !self.holds(slot) {
            self.spans.insert(rank, Span::new(tail..tail, tail));
            self.toggle(slot);
        }
        let (mut stack, mut limit) = (self.spans[rank].range(), self.spans[rank].limit as usize);
        if stack.end == tail {
            limit += 1;
            self.items.push(item);
        } else if stack.end == limit {
            self.items.extend_from_within(stack.clone());
            (stack, limit) = (tail..tail + stack.len(), tail + 2 * stack.len());
            self.items.resize(limit, item);
        }
        self.items[stack.end] = item;
        self.spans[rank] = Span::new(stack.start..stack.end + 1, limit);
        self.hash = self.hash.wrapping_add(term(slot, stack.len(), item));
        self.count += 1;
        self.limit_waste();
    }

    /// Removes statics of an occupied slot by their places in it, which must rise.
    pub fn remove(&mut self, slot: usize, indices: impl Iterator<Item = usize>) {
        debug_assert!(self.holds(slot));
        let (rank, mut indices) = (self.rank(slot), indices.peekable());
        let stack = &mut self.items[self.spans[rank].range()];
        let first = indices.peek().copied().unwrap_or(stack.len());
        let mut kept = first;
        for index in first..stack.len() {
            let item = stack[index];
            self.hash = self.hash.wrapping_sub(term(slot, index, item));
            if indices.next_if_eq(&index).is_none() {
                self.hash = self.hash.wrapping_add(term(slot, kept, item));
                stack[kept] = item;
                kept += 1;
            }
        }
        debug_assert!(indices.next().is_none());
        self.count -= stack.len() - kept;
        self.spans[rank].end = self.spans[rank].start + kept as u32;
        if kept == 0 {
            self.spans.remove(rank);
            self.toggle(slot);
        }
        self.limit_waste();
    }

    /// The longest that the list may be. Packing it is paid for by the edits that made the waste.
    fn longest_list(&self) -> usize {
        4 * self.count + SIDE
    }

    fn limit_waste(&mut self) {
        if self.items.len() > self.longest_list() {
            let mut packed = Vec::with_capacity(self.count);
            for span in &mut self.spans {
                let start = packed.len();
                packed.extend_from_slice(&self.items[span.range()]);
                *span = Span::new(start..packed.len(), packed.len());
            }
            self.items = packed;
        }
    }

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

    fn toggle(&mut self, slot: usize) {
        self.occupied[slot / SIDE] ^= 1 << (slot % SIDE);
        let change = if self.holds(slot) { 1 } else { -1 };
        for count in &mut self.before[slot / SIDE + 1..] {
            *count = count.wrapping_add_signed(change);
        }
    }

    /// Panics unless the ranks, count and hash are what the statics give, and no two cells share room.
    #[cfg(test)]
    pub fn validate(&self) {
        let slots = Vec::from_iter((0..SIDE * SIDE).filter(|&slot| self.holds(slot)));
        assert!(
            slots
                .iter()
                .map(|&slot| self.rank(slot))
                .eq(0..self.spans.len())
        );
        let mut rooms = Vec::from_iter(self.spans.iter().map(|it| [it.start, it.end, it.limit]));
        rooms.sort_unstable();
        assert!(rooms.as_flattened().is_sorted() && rooms.iter().all(|room| room[0] < room[1]));
        assert!(
            rooms
                .iter()
                .all(|room| room[2] as usize <= self.items.len())
        );
        assert!(self.items.len() <= self.longest_list());
        let terms = Vec::from_iter(self.stacks().flat_map(|(slot, stack)| {
            (0..stack.len()).map(move |index| term(slot, index, stack[index]))
        }));
        assert_eq!(self.count, terms.len());
        assert_eq!(self.hash, terms.into_iter().fold(0, u64::wrapping_add));
    }
}

impl PartialEq for Shelf {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash && self.stacks().eq(other.stacks())
    }
}

impl Eq for Shelf {}

/// A hash of a static and its place. The order in a cell counts, since it can decide a step.
#[inline]
fn term(slot: usize, index: usize, item: Static) -> u64 {
    let bits = item.to_bits();
    mix_all([
        (index as u64) << 16 | slot as u64,
        bits as u64,
        (bits >> 64) as u64,
    ])
}
