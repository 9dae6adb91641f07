//! The open list.

use alloc::vec::Vec;
use core::hint::select_unpredictable;

use super::buckets::Buckets;
use super::entry::{Entry, Narrow, Wide};

/// One queue of each kind. A space uses one, and the other stays empty.
#[derive(Clone, Default)]
pub(crate) struct Queues {
    pub narrow: Queue<Narrow>,
    pub wide: Queue<Wide>,
}

/// An entry that has a queue of its own among [`Queues`].
pub(crate) trait Queued: Entry {
    fn queue(queues: &mut Queues) -> &mut Queue<Self>;
}

impl Queued for Narrow {
    fn queue(queues: &mut Queues) -> &mut Queue<Self> {
        &mut queues.narrow
    }
}

impl Queued for Wide {
    fn queue(queues: &mut Queues) -> &mut Queue<Self> {
        &mut queues.wide
    }
}

/// A heap of four children a node, with the best of the latest pushes held apart.
///
/// The next node to expand is very often a child of the last, and then it never enters the heap.
/// When it is not, it takes the place of the popped root, which saves a push.
#[derive(Clone)]
pub(crate) struct Queue<E> {
    held: E,
    heap: Vec<E>,
    buckets: Buckets<E>,
}

impl<E: Entry> Default for Queue<E> {
    fn default() -> Self {
        Self::with_capacity(0)
    }
}

impl<E: Entry> Queue<E> {
    pub fn with_capacity(capacity: usize) -> Self {
        Self {
            held: E::NONE,
            heap: Vec::with_capacity(capacity),
            buckets: Buckets::with_capacity(0),
        }
    }

    pub fn clear(&mut self) {
        self.held = E::NONE;
        self.heap.clear();
        self.buckets.clear();
    }

    /// Makes room for so many entries in buckets. It must be empty.
    pub fn reserve_buckets(&mut self, capacity: usize) {
        if self.buckets.capacity() < capacity {
            self.buckets = Buckets::with_capacity(capacity);
        }
    }

    /// Until it is cleared, later entries wait in buckets of about this width. That changes no order,
    /// and pays where thousands are open within a narrow range of totals.
    #[inline]
    pub fn use_buckets(&mut self, width: u64) {
        self.buckets.open(width);
    }

    /// Brings the best entry out of the buckets. Those that it meets and that are `stale` are dropped.
    #[inline(always)]
    fn gather(&mut self, mut stale: impl FnMut(E) -> bool) {
        let (held, heap) = (self.held, &mut self.heap);
        while self.buckets.is_open()
            && self
                .buckets
                .release(heap.first().map_or(held, |&root| root.min(held)), |entry| {
                    if !stale(entry) {
                        insert(heap, entry);
                    }
                })
        {}
    }

    #[inline(always)]
    pub fn push(&mut self, entry: E) {
        let worse = if entry < self.held {
            core::mem::replace(&mut self.held, entry)
        } else {
            entry
        };
        if worse != E::NONE && !(self.buckets.is_open() && self.buckets.take(worse)) {
            insert(&mut self.heap, worse);
        }
    }

    #[inline(always)]
    pub fn peek(&mut self) -> Option<E> {
        self.gather(|_| false);
        Some(
            self.heap
                .first()
                .map_or(self.held, |&root| root.min(self.held)),
        )
        .filter(|&best| best != E::NONE)
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<E> {
        self.pop_dropping(|_| false)
    }

    /// The same, but it may drop any entries that are `stale`.
    #[inline(always)]
    pub fn pop_dropping(&mut self, stale: impl FnMut(E) -> bool) -> Option<E> {
        self.gather(stale);
        let held = core::mem::replace(&mut self.held, E::NONE);
        let Some(&root) = self.heap.first().filter(|&&root| root < held) else {
            return (held != E::NONE).then_some(held);
        };
        let filler = if held == E::NONE {
            self.heap.pop()?
        } else {
            held
        };
        let heap = self.heap.as_mut_slice();
        if heap.is_empty() {
            return Some(root);
        }
        // Sinking the hole to the bottom first needs no branch that depends on the data.
        let lesser = |a: (E, usize), b: (E, usize)| {
            let is_b = b.0 < a.0;
            (
                select_unpredictable(is_b, b.0, a.0),
                select_unpredictable(is_b, b.1, a.1),
            )
        };
        let (mut hole, mut first) = (0, 1);
        while let Some(&[a, b, c, d]) = heap.get(first..first + 4) {
            let (least, child) = lesser(lesser((a, 0), (b, 1)), lesser((c, 2), (d, 3)));
            heap[hole] = least;
            hole = first + child;
            first = 4 * hole + 1;
        }
        if let Some((least, child)) = (first..heap.len())
            .map(|child| (heap[child], child))
            .reduce(lesser)
        {
            heap[hole] = least;
            hole = child;
        }
        rise(heap, hole, filler);
        Some(root)
    }
}

#[inline(always)]
fn insert<E: Entry>(heap: &mut Vec<E>, entry: E) {
    let place = heap.len();
    heap.push(entry);
    rise(heap, place, entry);
}

#[inline(always)]
fn rise<E: Entry>(heap: &mut [E], mut hole: usize, entry: E) {
    while hole > 0 {
        let parent = (hole - 1) / 4;
        if heap[parent] <= entry {
            break;
        }
        heap[hole] = heap[parent];
        hole = parent;
    }
    heap[hole] = entry;
}
