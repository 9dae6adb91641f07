//! Where the open list keeps the entries whose turn is far off.
//!
//! They lie unsorted in a ring of buckets by total cost, and a bucket joins the heap only when it is
//! next. So the heap stays small, and the order is still exact.

use alloc::vec;
use alloc::vec::Vec;

use super::entry::Entry;

const RING: usize = 4096;
const END: u32 = u32::MAX;

/// It never grows: what does not fit goes to the heap.
#[derive(Clone)]
pub(super) struct Buckets<E> {
    /// A bucket holds `2^shift` totals.
    shift: u32,
    /// How many buckets after the current one take entries: none, or all but one of the ring.
    span: u64,
    /// Every entry is in a later bucket than this.
    current: u64,
    /// The first place of each bucket that is `occupied`.
    heads: Vec<u32>,
    occupied: [u64; RING / 64],
    entries: Vec<E>,
    /// For each place, the next of its bucket or of the free places.
    next: Vec<u32>,
    free: u32,
    /// How many places have ever been used, and how many are now.
    used: u32,
    count: u32,
}

impl<E: Entry> Buckets<E> {
    pub fn with_capacity(capacity: usize) -> Self {
        Self {
            shift: 0,
            span: 0,
            current: 0,
            heads: vec![0; if capacity == 0 { 0 } else { RING }],
            occupied: [0; RING / 64],
            entries: vec![E::default(); capacity],
            next: vec![0; capacity],
            free: END,
            used: 0,
            count: 0,
        }
    }

    pub fn capacity(&self) -> usize {
        self.entries.len()
    }

    /// It then takes nothing until it is opened.
    #[inline]
    pub fn clear(&mut self) {
        if self.count > 0 {
            self.occupied.fill(0);
        }
        (self.span, self.current, self.free, self.used, self.count) = (0, 0, END, 0, 0);
    }

    /// Begins to take entries, in buckets that are about `width` wide.
    #[inline]
    pub fn open(&mut self, width: u64) {
        if self.span == 0 {
            (self.shift, self.span) = (
                (width | 1).ilog2(),
                self.heads.len().saturating_sub(1) as u64,
            );
        }
    }

    #[inline(always)]
    pub fn is_open(&self) -> bool {
        self.span > 0
    }

    /// False if the entry belongs in the heap.
    #[inline(always)]
    pub fn take(&mut self, entry: E) -> bool {
        let bucket = entry.total() >> self.shift;
        if bucket.wrapping_sub(self.current).wrapping_sub(1) >= self.span {
            return false;
        }
        let place = if self.free != END {
            let next = self.next[self.free as usize];
            core::mem::replace(&mut self.free, next)
        } else if (self.used as usize) < self.entries.len() {
            self.used += 1;
            self.used - 1
        } else {
            return false;
        };
        let at = bucket as usize % RING;
        let (word, bit) = (&mut self.occupied[at / 64], 1 << (at % 64));
        let head = core::mem::replace(&mut self.heads[at], place);
        self.next[place as usize] = if *word & bit == 0 { END } else { head };
        (self.entries[place as usize], *word, self.count) = (entry, *word | bit, self.count + 1);
        true
    }

    /// Empties the next bucket into `visit`, unless all its entries come after `best`. Then it returns
    /// false.
    #[inline(always)]
    pub fn release(&mut self, best: E, mut visit: impl FnMut(E)) -> bool {
        let bucket = best.total() >> self.shift;
        if bucket <= self.current {
            return false;
        }
        let Some(next) = self.next_occupied().filter(|&next| next <= bucket) else {
            self.current = if best == E::NONE {
                self.current
            } else {
                bucket
            };
            return false;
        };
        let at = next as usize % RING;
        self.occupied[at / 64] &= !(1 << (at % 64));
        let mut place = self.heads[at];
        while place != END {
            visit(self.entries[place as usize]);
            let after = core::mem::replace(&mut self.next[place as usize], self.free);
            (self.free, place, self.count) = (place, after, self.count - 1);
        }
        self.current = next;
        true
    }

    #[inline(always)]
    fn next_occupied(&self) -> Option<u64> {
        let mut bucket = (self.count > 0).then_some(self.current + 1)?;
        loop {
            debug_assert!(bucket - self.current <= self.span);
            match self.occupied[bucket as usize % RING / 64] >> (bucket % 64) {
                0 => bucket = (bucket | 63) + 1,
                word => return Some(bucket + u64::from(word.trailing_zeros())),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use alloc::collections::BTreeSet;

    use underfoot_fixtures::Rng;

    use crate::engine::entry::{Entry, Narrow};
    use crate::engine::queue::Queue;

    #[test]
    fn a_queue_with_buckets_gives_its_entries_in_order() {
        for mut rng in (0..60).map(Rng::new) {
            let (mut queue, mut sorted, mut last) =
                (Queue::<Narrow>::with_capacity(0), BTreeSet::new(), 100u64);
            queue.reserve_buckets(rng.pick(&[3, 5000]));
            queue.use_buckets(rng.pick(&[1, 16, 1000]));
            let spread = rng.pick(&[10, 5000, 1_000_000]);
            for key in 0..3000 {
                if rng.chance(0.55) {
                    let entry = Narrow::new(
                        (last + u64::from(rng.below(spread))).saturating_sub(5),
                        0,
                        key,
                    );
                    queue.push(entry);
                    sorted.insert(entry);
                } else {
                    assert_eq!(queue.peek(), sorted.first().copied());
                    let best = queue.pop();
                    assert_eq!(best, sorted.pop_first());
                    last = best.map_or(last, Entry::total);
                }
            }
        }
    }
}
