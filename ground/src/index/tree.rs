//! A balanced tree of bounding boxes, for rays, large boxes and crowded columns.
//!
//! Sibling heights differ by at most one, so recursion never goes deeper than about 35 calls.

use alloc::vec::Vec;
use core::cell::Cell;

use crate::bounds::Bounds;

const NONE: u32 = u32::MAX;

#[derive(Clone, Debug, Default)]
pub(super) struct Tree {
    nodes: Vec<Node>,
    root: Option<u32>,
    free: Vec<u32>,
    /// The leaf of each part.
    leaves: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    bounds: Bounds,
    /// A leaf keeps its part in the first.
    children: [u32; 2],
    parent: u32,
    /// Zero for a leaf.
    height: u32,
}

impl Tree {
    /// A tree of parts numbered from 0, split at medians.
    pub fn build(boxes: impl ExactSizeIterator<Item = Bounds>) -> Self {
        let mut tree = Self {
            nodes: Vec::with_capacity(2 * boxes.len()),
            ..Self::default()
        };
        for (part, bounds) in (0..).zip(boxes) {
            tree.add_leaf(part, bounds);
        }
        let mut order = tree.leaves.clone();
        tree.root = (!order.is_empty()).then(|| tree.split(&mut order));
        tree
    }

    pub fn insert(&mut self, part: u32, bounds: Bounds) {
        let leaf = self.add_leaf(part, bounds);
        let Some(mut sibling) = self.root else {
            self.root = Some(leaf);
            return;
        };
        while self.node(sibling).height > 0 {
            let [left, right] = self.node(sibling).children;
            let cost = |child: u32| {
                let old = self.node(child).bounds;
                let grown = girth(&old.union(&bounds));
                (grown - girth(&old), grown)
            };
            sibling = if cost(right) < cost(left) {
                right
            } else {
                left
            };
        }
        let parent = self.node(sibling).parent;
        let branch = self.add_branch([sibling, leaf]);
        self.replace(parent, sibling, branch);
    }

    pub fn remove(&mut self, part: u32) {
        let leaf = self.leaves[part as usize];
        let branch = self.node(leaf).parent;
        self.free.push(leaf);
        if branch == NONE {
            self.root = None;
            return;
        }
        let Node {
            children, parent, ..
        } = *self.node(branch);
        self.free.push(branch);
        self.replace(parent, branch, children[usize::from(children[0] == leaf)]);
    }

    /// Visits the parts whose boxes have a priority of at most `limit`, which `visit` may lower.
    /// The branch with the lower priority comes first.
    pub fn search(
        &self,
        priority: impl Fn(&Bounds) -> Option<f64>,
        limit: &Cell<f64>,
        mut visit: impl FnMut(u32),
    ) {
        if let Some(root) = self.root
            && priority(&self.node(root).bounds).is_some()
        {
            self.descend(root, &priority, limit, &mut visit);
        }
    }

    fn descend(
        &self,
        at: u32,
        priority: &impl Fn(&Bounds) -> Option<f64>,
        limit: &Cell<f64>,
        visit: &mut impl FnMut(u32),
    ) {
        let node = self.node(at);
        if node.height == 0 {
            return visit(node.children[0]);
        }
        let mut children = node
            .children
            .map(|child| (priority(&self.node(child).bounds), child));
        if children[1].0 < children[0].0 {
            children.swap(0, 1);
        }
        for (rank, child) in children {
            if rank.is_some_and(|rank| rank <= limit.get()) {
                self.descend(child, priority, limit, visit);
            }
        }
    }

    #[inline]
    fn node(&self, at: u32) -> &Node {
        &self.nodes[at as usize]
    }

    fn split(&mut self, leaves: &mut [u32]) -> u32 {
        if let [leaf] = *leaves {
            return leaf;
        }
        let center = |leaf: u32| self.node(leaf).bounds.min + self.node(leaf).bounds.max;
        let spread = Bounds::around(leaves.iter().map(|&leaf| center(leaf)));
        let axis = (spread.max - spread.min).max_position();
        let middle = leaves.len() / 2;
        #[expect(
            clippy::disallowed_methods,
            reason = "the leaf's number breaks every tie"
        )]
        leaves.select_nth_unstable_by(middle, |&a, &b| {
            center(a)[axis].total_cmp(&center(b)[axis]).then(a.cmp(&b))
        });
        let (left, right) = leaves.split_at_mut(middle);
        let children = [self.split(left), self.split(right)];
        self.add_branch(children)
    }

    fn add(&mut self, node: Node) -> u32 {
        if let Some(at) = self.free.pop() {
            self.nodes[at as usize] = node;
            return at;
        }
        self.nodes.push(node);
        self.nodes.len() as u32 - 1
    }

    fn add_leaf(&mut self, part: u32, bounds: Bounds) -> u32 {
        let leaf = self.add(Node {
            bounds,
            children: [part, NONE],
            parent: NONE,
            height: 0,
        });
        self.leaves
            .resize(self.leaves.len().max(part as usize + 1), NONE);
        self.leaves[part as usize] = leaf;
        leaf
    }

    fn add_branch(&mut self, children: [u32; 2]) -> u32 {
        let branch = self.add(Node {
            parent: NONE,
            ..*self.node(children[0])
        });
        self.link(branch, children);
        branch
    }

    /// Gives a branch its children, and with them its box and height.
    fn link(&mut self, branch: u32, children: [u32; 2]) {
        let [left, right] = children.map(|child| {
            self.nodes[child as usize].parent = branch;
            *self.node(child)
        });
        let node = &mut self.nodes[branch as usize];
        node.children = children;
        node.bounds = left.bounds.union(&right.bounds);
        node.height = left.height.max(right.height) + 1;
    }

    /// Puts `new` where `old` hung under `parent`, and repairs the way up to the root.
    fn replace(&mut self, mut parent: u32, mut old: u32, mut new: u32) {
        while parent != NONE {
            let children = self.node(parent).children;
            let sibling = children[usize::from(children[0] == old)];
            let balanced = self.balance([new, sibling]);
            self.link(parent, balanced);
            (old, new, parent) = (parent, parent, self.node(parent).parent);
        }
        self.nodes[new as usize].parent = NONE;
        self.root = Some(new);
    }

    /// If one sibling is two taller, its taller child changes places with the other sibling.
    fn balance(&mut self, siblings: [u32; 2]) -> [u32; 2] {
        let by_height = |[a, b]: [u32; 2]| {
            if self.node(b).height < self.node(a).height {
                [b, a]
            } else {
                [a, b]
            }
        };
        let [short, tall] = by_height(siblings);
        if self.node(tall).height <= self.node(short).height + 1 {
            return siblings;
        }
        let [stays, rises] = by_height(self.node(tall).children);
        self.link(tall, [short, stays]);
        [tall, rises]
    }
}

/// Unlike area, this still tells flat and thin boxes apart.
fn girth(bounds: &Bounds) -> f32 {
    (bounds.max - bounds.min).element_sum()
}
