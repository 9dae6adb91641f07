//! The A* loop.
//!
//! A node is opened again when a cheaper way to it turns up, so an estimate need only never be too
//! high: rounding may leave it slightly inconsistent.

use super::entry::Entry;
use super::queue::{Queue, Queued, Queues};
use super::records::{Records, SOURCE, Via, Visit};
use crate::cost::Cost;

/// In a smaller space the heap is small enough without buckets.
const MANY_NODES: usize = 40_000;

/// The state of one search, which can stop and go on.
#[derive(Clone)]
pub struct Frontier {
    pub(crate) records: Records,
    queues: Queues,
    pub(crate) expanded: u64,
}

/// When to stop, besides at a goal.
pub struct Limit<'a> {
    /// The count of expansions at which to pause.
    pub(crate) expanded: u64,
    /// Sees each node before it is expanded, and can declare it a goal.
    pub(crate) watch: Option<&'a mut dyn FnMut(u64) -> bool>,
}

/// Why the loop stopped.
#[derive(Clone, Copy)]
pub enum Stop {
    Goal { key: u64 },
    Exhausted,
    Paused,
}

/// Takes the successors of the node that is being expanded.
pub(crate) struct Successors<'a, E> {
    records: &'a mut Records,
    queue: &'a mut Queue<E>,
    parent: u32,
    cost: u64,
}

impl Frontier {
    /// Keys below `dense` get 16 bytes each at once, and the open list under 4 more.
    pub(crate) fn new<E: Queued>(dense: u32, spare: usize) -> Self {
        let mut queues = Queues::default();
        let nodes = dense as usize + spare;
        let entries = (nodes / size_of::<E>() * 3).max((nodes * 8).min(512));
        *E::queue(&mut queues) = Queue::with_capacity(entries);
        if nodes >= MANY_NODES {
            E::queue(&mut queues).reserve_buckets(nodes / (2 * size_of::<E>() + 8));
        }
        Self {
            records: Records::new(dense, spare),
            queues,
            expanded: 0,
        }
    }

    /// Forgets the last search, but not how many nodes it expanded.
    pub(crate) fn clear(&mut self) {
        self.records.clear();
        self.queues.narrow.clear();
        self.queues.wide.clear();
    }

    /// Readies it for a search that goes cell by cell, each of which costs at least this.
    #[inline]
    pub(crate) fn expect_steps_of(&mut self, cost: u64) {
        self.queues.narrow.use_buckets(cost / 256);
    }

    pub(crate) fn add_source<E: Queued>(&mut self, key: u64) {
        let slot = self.records.slot(key);
        self.records.reach(slot, 0, slot, SOURCE);
        E::queue(&mut self.queues).push(E::new(0, 0, key));
    }

    #[inline(always)]
    pub(crate) fn run<E: Queued>(
        &mut self,
        mut limit: Limit<'_>,
        mut expand: impl FnMut(Visit, &mut Successors<'_, E>),
    ) -> Stop {
        let (records, queue) = (&mut self.records, E::queue(&mut self.queues));
        while let Some(entry) = queue.pop_dropping(|entry| {
            let slot = records.slot(entry.key());
            records.is_closed(slot)
        }) {
            let key = entry.key();
            let slot = records.slot(key);
            if records.is_closed(slot) {
                continue;
            }
            if records.is_goal(slot) || limit.watch.as_mut().is_some_and(|watch| watch(key)) {
                return Stop::Goal { key };
            }
            if self.expanded >= limit.expanded {
                queue.push(entry);
                return Stop::Paused;
            }
            self.expanded += 1;
            records.close(slot);
            let visit = records.visit(slot, key);
            expand(
                visit,
                &mut Successors {
                    records,
                    queue,
                    parent: slot,
                    cost: visit.cost,
                },
            );
        }
        Stop::Exhausted
    }
}

impl<E: Entry> Successors<'_, E> {
    /// Offers a way to `key` at `step` more than the expanded node's cost.
    #[inline(always)]
    pub fn offer(&mut self, key: u64, step: u64, via: Via, estimate: impl FnOnce() -> u64) {
        if self.improves(key, step) {
            self.accept(key, step, via, estimate());
        }
    }

    /// The test of [`Self::offer`], for callers that weigh several ways before they branch.
    #[inline(always)]
    pub fn improves(&mut self, key: u64, step: u64) -> bool {
        let slot = self.records.slot(key);
        self.records.improves(slot, self.cost + step)
    }

    /// Takes a way that [`Self::improves`].
    #[inline(always)]
    pub fn accept(&mut self, key: u64, step: u64, via: Via, estimate: u64) {
        let cost = (self.cost + step).min(Cost::MAX.0);
        let slot = self.records.slot(key);
        self.records.reach(slot, cost, self.parent, via);
        self.queue.push(E::new(cost + estimate, estimate, key));
    }
}
