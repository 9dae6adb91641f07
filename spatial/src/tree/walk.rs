//! A walk over the colliders that may overlap a region, which can stop and go on.

use super::build::MAX_HEIGHT;
use super::culler::{Culler, Verdict};
use super::node::{Tree, WIDTH};

/// How many leaves are sieved before the first of their colliders is handed out. Working in batches
/// lets the CPU fetch several leaves at once, and leaves it fewer loop ends to mispredict.
const BATCH: usize = u128::BITS as usize / WIDTH;

/// A collider that the culler let through.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Candidate {
    pub slot: u32,
    /// Whether it is known to overlap.
    pub sure: bool,
}

/// The children of one node that are still to be visited.
#[derive(Clone, Copy, Debug, Default)]
struct Pending {
    node: u32,
    lanes: u32,
}

#[derive(Clone, Copy, Debug, Default)]
struct SievedLeaf {
    first: u32,
    /// The lanes that are known to overlap.
    sure: u32,
}

/// Goes depth first, and through each node from its lowest lane.
#[derive(Clone, Debug)]
pub(crate) struct Walk<'a> {
    tree: &'a Tree,
    culler: Culler,
    wanted: Option<u64>,
    /// The node to visit next.
    next: Option<u32>,
    stack: [Pending; MAX_HEIGHT],
    depth: usize,
    batch: [SievedLeaf; BATCH],
    /// One bit for each candidate of the batch that is left.
    left: u128,
}

impl<'a> Walk<'a> {
    #[inline]
    pub fn new(tree: &'a Tree, culler: Culler, wanted: Option<u64>) -> Self {
        Self {
            tree,
            culler,
            wanted,
            next: tree.root(),
            stack: Default::default(),
            depth: 0,
            batch: Default::default(),
            left: 0,
        }
    }

    /// Like `fold`, but in place, since a walk is slow to move.
    #[inline(always)]
    pub fn drain<B>(&mut self, mut state: B, mut step: impl FnMut(B, Candidate) -> B) -> B {
        let mut left = core::mem::take(&mut self.left);
        loop {
            while left != 0 {
                state = step(state, self.first_of(left));
                left &= left - 1;
            }
            let Some(id) = self.next else { return state };
            left = self.refill(id);
        }
    }

    /// Sieves the next batch from node `id` on, and gives its candidates.
    fn refill(&mut self, mut id: u32) -> u128 {
        let tree = self.tree;
        let (mut top, mut depth) = (Pending::default(), self.depth);
        let (mut found, mut count) = (0, 0);
        self.next = loop {
            let node = &tree.nodes[id as usize];
            if tree.may_hold(id, self.wanted) {
                if id < tree.leaves {
                    let Verdict { maybe, sure } = self.culler.colliders(node);
                    self.batch[count % BATCH] = SievedLeaf {
                        first: tree.labels[id as usize].first,
                        sure,
                    };
                    found |= u128::from(maybe) << (count % BATCH * WIDTH);
                    count += 1;
                } else {
                    self.stack[depth] = top;
                    depth += usize::from(top.lanes != 0);
                    top = Pending {
                        node: id,
                        lanes: self.culler.branches(node),
                    };
                }
            }
            if top.lanes == 0 {
                let Some(below) = depth.checked_sub(1) else {
                    break None;
                };
                (top, depth) = (self.stack[below], below);
            }
            id = tree.nodes[top.node as usize].payload[top.lanes.trailing_zeros() as usize % WIDTH];
            top.lanes &= top.lanes - 1;
            if count == BATCH {
                self.stack[depth] = top;
                self.depth = depth + usize::from(top.lanes != 0);
                break Some(id);
            }
        };
        found
    }

    #[inline(always)]
    fn first_of(&self, candidates: u128) -> Candidate {
        let bit = candidates.trailing_zeros();
        let (leaf, lane) = (self.batch[bit as usize / WIDTH % BATCH], bit % WIDTH as u32);
        Candidate {
            slot: leaf.first + lane,
            sure: leaf.sure >> lane & 1 != 0,
        }
    }
}

impl Iterator for Walk<'_> {
    type Item = Candidate;

    #[inline]
    fn next(&mut self) -> Option<Candidate> {
        while self.left == 0 {
            self.left = self.refill(self.next?);
        }
        let candidate = self.first_of(self.left);
        self.left &= self.left - 1;
        Some(candidate)
    }
}
