//! A walk over the colliders that may overlap a region, which can stop and go on.

use super::build::MAX_HEIGHT;
use super::node::{Tree, WIDTH};
use super::sieve::Sieve;

/// A collider that the sieve let through.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Candidate {
    pub index: u32,
    /// Whether it is known to overlap.
    pub sure: bool,
}

/// The children of one node that are still to be visited.
#[derive(Clone, Copy, Debug)]
struct Pending<'a> {
    children: &'a [u32; WIDTH],
    lanes: u32,
}

impl Pending<'_> {
    const NONE: Self = Self {
        children: &[0; WIDTH],
        lanes: 0,
    };

    /// Takes the lowest lane, of which there must be one.
    #[inline(always)]
    fn pop(&mut self) -> (usize, u32) {
        let lane = self.lanes.trailing_zeros() as usize % WIDTH;
        self.lanes &= self.lanes - 1;
        (lane, self.children[lane])
    }
}

/// Goes depth first, and through each node from its lowest lane.
#[derive(Clone, Debug)]
pub(crate) struct Walk<'a> {
    tree: &'a Tree,
    sieve: Option<Sieve>,
    wanted: Option<u64>,
    root: Option<u32>,
    stack: [Pending<'a>; MAX_HEIGHT],
    depth: usize,
    leaf: Pending<'a>,
    sure: u32,
}

impl<'a> Walk<'a> {
    /// Without a sieve the walk is empty.
    #[inline]
    pub fn new(tree: &'a Tree, sieve: Option<Sieve>, wanted: Option<u64>) -> Self {
        Self {
            tree,
            sieve,
            wanted,
            root: tree.root(),
            stack: [Pending::NONE; MAX_HEIGHT],
            depth: 0,
            leaf: Pending::NONE,
            sure: 0,
        }
    }

    /// Moves to the next leaf.
    #[inline(always)]
    fn advance(&mut self) -> Option<()> {
        let sieve = self.sieve.as_ref()?;
        loop {
            let id = if self.depth > 0 {
                let top = &mut self.stack[self.depth - 1];
                let (_, id) = top.pop();
                self.depth -= usize::from(top.lanes == 0);
                id
            } else {
                self.root.take()?
            };
            if !self.tree.may_hold(id, self.wanted) {
                continue;
            }
            let node = &self.tree.nodes[id as usize];
            let children = &node.children;
            if id < self.tree.leaves {
                let (lanes, sure) = sieve.colliders(node);
                (self.leaf, self.sure) = (Pending { children, lanes }, sure);
                return Some(());
            }
            let lanes = sieve.branches(node);
            self.stack[self.depth] = Pending { children, lanes };
            self.depth += usize::from(lanes != 0);
        }
    }

    #[inline(always)]
    fn candidate(&mut self) -> Candidate {
        let (lane, index) = self.leaf.pop();
        Candidate {
            index,
            sure: self.sure >> lane & 1 != 0,
        }
    }
}

impl Iterator for Walk<'_> {
    type Item = Candidate;

    #[inline]
    fn next(&mut self) -> Option<Candidate> {
        while self.leaf.lanes == 0 {
            self.advance()?;
        }
        Some(self.candidate())
    }

    #[inline]
    fn fold<B, F: FnMut(B, Candidate) -> B>(mut self, mut state: B, mut step: F) -> B {
        loop {
            while self.leaf.lanes != 0 {
                state = step(state, self.candidate());
            }
            if self.advance().is_none() {
                return state;
            }
        }
    }
}
