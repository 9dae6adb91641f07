//! Labels that tell which nodes are joined, whatever the direction, kept current by edits.
//!
//! Which number a region has depends on the order of edits, so labels are only ever compared.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use crate::store::paged::Paged;
use crate::store::scratch::Scratch;

/// The label of a closed node, and of an open one that has not been given a region yet.
pub(crate) const UNLABELLED: u32 = 0;
/// Marks a label as the number of the probe that has visited the node.
const PROBED: u32 = 1 << 31;
const END: u32 = u32::MAX;

/// Nodes that carry a label.
pub(crate) trait Labelled {
    fn is_open(&self, key: u32) -> bool;
    /// What an open node adds to the size of its region. At least 1.
    fn weight(&self, _key: u32) -> u32 {
        1
    }
    fn label(&self, key: u32) -> u32;
    fn set_label(&mut self, key: u32, label: u32);
    /// Adds enough of the open nodes joined to `key`, in either direction, to connect them all.
    fn neighbours(&self, key: u32, out: &mut Vec<u32>);
}

#[derive(Clone)]
pub(crate) struct Regions {
    /// For each label the size of its region or, if it is free, the next free label.
    sizes: Paged<u32, 256>,
    labels: u32,
    free: u32,
    work: Scratch<Work>,
}

#[derive(Default)]
struct Work {
    /// The ends of every edge that came or went since the last repair.
    touched: Vec<u64>,
    cut: bool,
    neighbours: Vec<u32>,
    queue: VecDeque<u32>,
    /// For each label, the label that absorbed it, or `UNLABELLED`.
    absorbed_by: Vec<u32>,
    absorbed: Vec<u32>,
    visits: Vec<Visit>,
    probes: Vec<Probe>,
    active: Vec<u32>,
}

/// A visited node, in the linked queue of a probe.
#[derive(Clone, Copy)]
struct Visit {
    key: u32,
    next: u32,
}

/// A breadth-first search from one side of a cut. Probes that meet become one.
#[derive(Clone, Copy)]
struct Probe {
    leader: u32,
    head: u32,
    tail: u32,
    /// Its own region, once it has run out of nodes.
    label: u32,
}

impl Regions {
    pub fn new() -> Self {
        Self {
            sizes: Paged::new(0),
            labels: 1,
            free: UNLABELLED,
            work: Scratch::default(),
        }
    }

    /// Gives a region to each of `keys` that is open and has none, and to all that is joined to it.
    pub fn label(&mut self, nodes: &mut impl Labelled, keys: impl IntoIterator<Item = u32>) {
        for key in keys {
            if nodes.is_open(key) && nodes.label(key) == UNLABELLED {
                let label = self.new_label();
                *self.sizes.at_mut(label as usize) = self
                    .work
                    .0
                    .flood(nodes, key, label, |old| old == UNLABELLED);
            }
        }
    }

    /// Notes that an edge of `key` came, or that `key` opened.
    pub fn joined(&mut self, key: u32) {
        self.work.0.touched.push(u64::from(key));
    }

    /// Notes that an edge of `key` went. Both ends must be noted, unless one closed.
    pub fn cut(&mut self, key: u32) {
        self.joined(key);
        self.work.0.cut = true;
    }

    /// Notes that a node with this label changed its weight. A `new` weight of 0 means that it closed.
    pub fn resize(&mut self, label: u32, old: u32, new: u32) {
        if label != UNLABELLED {
            let size = self.size(label) - old + new;
            let entry = if size == 0 {
                core::mem::replace(&mut self.free, label)
            } else {
                size
            };
            self.sizes.set(label as usize, entry);
        }
    }

    /// The weight of all nodes with this label.
    pub fn size(&self, label: u32) -> u32 {
        self.sizes.get(label as usize)
    }

    /// Makes the labels right again after the changes that were noted.
    pub fn repair(&mut self, nodes: &mut impl Labelled) {
        let mut touched = core::mem::take(&mut self.work.0.touched);
        touched.sort_unstable();
        touched.dedup();
        touched.retain(|&key| nodes.is_open(key as u32));
        self.label(nodes, touched.iter().map(|&key| key as u32));
        self.join(nodes, &touched);
        if core::mem::take(&mut self.work.0.cut) {
            for key in &mut touched {
                *key |= u64::from(nodes.label(*key as u32)) << 32;
            }
            touched.sort_unstable();
            for ends in touched.chunk_by(|a, b| a >> 32 == b >> 32) {
                self.split(nodes, ends);
            }
        }
        touched.clear();
        self.work.0.touched = touched;
    }

    /// Frees the working memory of a large edit.
    pub fn shrink(&mut self) {
        self.work = Scratch::default();
    }

    /// Where regions now touch, the smaller takes the label of the larger.
    fn join(&mut self, nodes: &mut impl Labelled, touched: &[u64]) {
        let work = &mut self.work.0;
        work.absorbed_by.resize(self.labels as usize, UNLABELLED);
        for &key in touched {
            work.list_neighbours(nodes, key as u32);
            for &other in &work.neighbours {
                let [a, b] =
                    [key as u32, other].map(|key| work.survivor(nodes.label(key)) as usize);
                if a != b {
                    let (large, small) = if self.sizes.get(a) >= self.sizes.get(b) {
                        (a, b)
                    } else {
                        (b, a)
                    };
                    *self.sizes.at_mut(large) += self.sizes.get(small);
                    work.absorbed_by[small] = large as u32;
                    work.absorbed.push(small as u32);
                }
            }
        }
        if !work.absorbed.is_empty() {
            for &key in touched {
                let label = work.survivor(nodes.label(key as u32));
                work.flood(nodes, key as u32, label, |old| old != label);
            }
        }
        for label in work.absorbed.drain(..) {
            work.absorbed_by[label as usize] = UNLABELLED;
            self.sizes
                .set(label as usize, core::mem::replace(&mut self.free, label));
        }
    }

    /// Searches from all `ends` of one region in turn, a node at a time, until one search is left.
    /// Each that ran out before then has found a part that was cut off. The largest part is never
    /// walked to its end.
    fn split(&mut self, nodes: &mut impl Labelled, ends: &[u64]) {
        let region = (ends[0] >> 32) as u32;
        let mut work = core::mem::take(&mut self.work.0);
        for (number, &end) in (0..).zip(ends) {
            work.probes.push(Probe {
                leader: number,
                head: END,
                tail: END,
                label: region,
            });
            work.active.push(number);
            work.visit(nodes, number, end as u32);
        }
        let (mut running, mut turn) = (ends.len(), 0);
        while running > 1 {
            turn = if turn < work.active.len() { turn } else { 0 };
            let number = work.active[turn];
            let probe = work.probes[number as usize];
            if probe.leader != number {
                work.active.swap_remove(turn);
            } else if probe.head == END {
                work.probes[number as usize].label = self.new_label();
                work.active.swap_remove(turn);
                running -= 1;
            } else {
                running -= work.advance(nodes, number);
                turn += 1;
            }
        }
        for visit in work.visits.drain(..) {
            let leader = leader(&mut work.probes, nodes.label(visit.key) & !PROBED);
            let label = work.probes[leader as usize].label;
            nodes.set_label(visit.key, label);
            *self.sizes.at_mut(region as usize) -= nodes.weight(visit.key);
            *self.sizes.at_mut(label as usize) += nodes.weight(visit.key);
        }
        work.probes.clear();
        work.active.clear();
        self.work.0 = work;
    }

    fn new_label(&mut self) -> u32 {
        if self.free == UNLABELLED {
            self.labels += 1;
            return self.labels - 1;
        }
        let next = core::mem::take(self.sizes.at_mut(self.free as usize));
        core::mem::replace(&mut self.free, next)
    }

    /// Panics unless the labels and sizes of the open `keys` are what a flood of them all would give.
    #[cfg(test)]
    pub fn validate(&self, nodes: &impl Labelled, keys: &[u32]) {
        use alloc::collections::BTreeSet;

        let (mut seen, mut labels) = (BTreeSet::new(), BTreeSet::from([UNLABELLED]));
        for &start in keys {
            let (label, mut size, mut stack) = (nodes.label(start), 0, alloc::vec![start]);
            while let Some(key) = stack.pop() {
                if seen.insert(key) {
                    assert_eq!(nodes.label(key), label);
                    size += nodes.weight(key);
                    nodes.neighbours(key, &mut stack);
                }
            }
            assert!(size == 0 || (labels.insert(label) && self.size(label) == size));
        }
    }
}

impl Work {
    fn list_neighbours(&mut self, nodes: &impl Labelled, key: u32) {
        self.neighbours.clear();
        nodes.neighbours(key, &mut self.neighbours);
    }

    fn survivor(&self, mut label: u32) -> u32 {
        while self.absorbed_by[label as usize] != UNLABELLED {
            label = self.absorbed_by[label as usize];
        }
        label
    }

    /// Labels `start` and spreads through the labels that `replaces` accepts. Returns their weight.
    fn flood(
        &mut self,
        nodes: &mut impl Labelled,
        start: u32,
        label: u32,
        replaces: impl Fn(u32) -> bool,
    ) -> u32 {
        let mut count = 0;
        nodes.set_label(start, label);
        self.queue.push_back(start);
        while let Some(key) = self.queue.pop_front() {
            count += nodes.weight(key);
            self.list_neighbours(nodes, key);
            for &other in &self.neighbours {
                if replaces(nodes.label(other)) {
                    nodes.set_label(other, label);
                    self.queue.push_back(other);
                }
            }
        }
        count
    }

    fn visit(&mut self, nodes: &mut impl Labelled, number: u32, key: u32) {
        nodes.set_label(key, PROBED | number);
        let place = self.visits.len() as u32;
        self.visits.push(Visit { key, next: END });
        self.enqueue(number, place, place);
    }

    /// Appends the chain of visits from `head` to `tail` to a probe's queue.
    fn enqueue(&mut self, number: u32, head: u32, tail: u32) {
        let probe = &mut self.probes[number as usize];
        if probe.head == END {
            probe.head = head;
        } else {
            self.visits[probe.tail as usize].next = head;
        }
        probe.tail = tail;
    }

    /// Expands one node of a probe. Returns how many other probes it met.
    fn advance(&mut self, nodes: &mut impl Labelled, number: u32) -> usize {
        let visit = self.visits[self.probes[number as usize].head as usize];
        self.probes[number as usize].head = visit.next;
        self.list_neighbours(nodes, visit.key);
        let mut met = 0;
        for place in 0..self.neighbours.len() {
            let key = self.neighbours[place];
            let label = nodes.label(key);
            if label & PROBED == 0 {
                self.visit(nodes, number, key);
                continue;
            }
            let other = leader(&mut self.probes, label & !PROBED);
            if other != number {
                let Probe { head, tail, .. } = self.probes[other as usize];
                self.probes[other as usize].leader = number;
                if head != END {
                    self.enqueue(number, head, tail);
                }
                met += 1;
            }
        }
        met
    }
}

fn leader(probes: &mut [Probe], mut number: u32) -> u32 {
    while probes[number as usize].leader != number {
        let above = probes[probes[number as usize].leader as usize].leader;
        probes[number as usize].leader = above;
        number = above;
    }
    number
}
