//! A balanced tree of bounding boxes, for rays, large boxes and crowded columns.
//!
//! Sibling heights differ by at most one, so recursion never goes deeper than about 35 calls.

use alloc::vec::Vec;
use core::cell::Cell;

use crate::bounds::Bounds;
use crate::paged::Paged;

const NONE: u32 = u32::MAX;

#[derive(Clone, Debug, Default)]
pub(super) struct Tree {
    nodes: Paged<Node, 64>,
    root: Option<u32>,
    free: Paged<u32, 256>,
    /// The leaf of each part.
    leaves: Paged<u32, 512>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Node {
    bounds: Bounds,
    /// A leaf keeps its part in the first.
    children: [u32; 2],
    parent: u32,
    /// Zero for a leaf.
    height: u32,
}

impl Node {
    fn leaf(part: u32, bounds: Bounds) -> Self {
        Self {
            bounds,
            children: [part, NONE],
            parent: NONE,
            height: 0,
        }
    }

    fn branch(children: [u32; 2], [left, right]: [&Self; 2], parent: u32) -> Self {
        Self {
            bounds: left.bounds.union(&right.bounds),
            children,
            parent,
            height: left.height.max(right.height) + 1,
        }
    }
}

impl Tree {
    /// A tree of parts numbered from 0, split at medians.
    pub fn build(boxes: impl ExactSizeIterator<Item = Bounds>) -> Self {
        let mut nodes = Vec::with_capacity(2 * boxes.len());
        nodes.extend(
            (0..)
                .zip(boxes)
                .map(|(part, bounds)| Node::leaf(part, bounds)),
        );
        let mut order: Vec<u32> = (0..nodes.len() as u32).collect();
        Self {
            leaves: order[..].into(),
            root: (!order.is_empty()).then(|| split(&mut nodes, &mut order)),
            nodes: nodes[..].into(),
            free: Paged::default(),
        }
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
        debug_assert_eq!(self.node(leaf).children, [part, NONE]);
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
            self.descend(self.node(root), &priority, limit, &mut visit);
        }
    }

    fn descend(
        &self,
        node: &Node,
        priority: &impl Fn(&Bounds) -> Option<f64>,
        limit: &Cell<f64>,
        visit: &mut impl FnMut(u32),
    ) {
        if node.height == 0 {
            return visit(node.children[0]);
        }
        let (left, right) = (self.node(node.children[0]), self.node(node.children[1]));
        let mut children = [
            (priority(&left.bounds), left),
            (priority(&right.bounds), right),
        ];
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

    fn add(&mut self, node: Node) -> u32 {
        if let Some(at) = self.free.pop() {
            self.nodes[at as usize] = node;
            return at;
        }
        self.nodes.push(node);
        self.nodes.len() as u32 - 1
    }

    fn add_leaf(&mut self, part: u32, bounds: Bounds) -> u32 {
        let leaf = self.add(Node::leaf(part, bounds));
        while self.leaves.len() <= part as usize {
            self.leaves.push(NONE);
        }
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
        children
            .into_iter()
            .for_each(|child| self.hang(child, branch));
        let node = Node::branch(
            children,
            children.map(|child| self.node(child)),
            self.node(branch).parent,
        );
        self.nodes.set(branch as usize, node);
    }

    fn hang(&mut self, child: u32, parent: u32) {
        if self.node(child).parent != parent {
            self.nodes[child as usize].parent = parent;
        }
    }

    /// Puts `new` where `old` hung under `parent`, and repairs the way up to the root.
    fn replace(&mut self, mut parent: u32, mut old: u32, mut new: u32) {
        while parent != NONE {
            let children = self.node(parent).children;
            debug_assert!(children.contains(&old));
            let balanced =
                self.balance(children.map(|child| if child == old { new } else { child }));
            self.link(parent, balanced);
            (old, new, parent) = (parent, parent, self.node(parent).parent);
        }
        self.hang(new, NONE);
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

/// Adds the branches over some leaves, and returns the top one.
fn split(nodes: &mut Vec<Node>, leaves: &mut [u32]) -> u32 {
    if let [leaf] = *leaves {
        return leaf;
    }
    let center = |leaf: u32| nodes[leaf as usize].bounds.min + nodes[leaf as usize].bounds.max;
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
    let children = [split(nodes, left), split(nodes, right)];
    let branch = nodes.len() as u32;
    for child in children {
        nodes[child as usize].parent = branch;
    }
    nodes.push(Node::branch(
        children,
        children.map(|child| &nodes[child as usize]),
        NONE,
    ));
    branch
}

/// Unlike area, this still tells flat and thin boxes apart.
fn girth(bounds: &Bounds) -> f32 {
    (bounds.max - bounds.min).element_sum()
}

#[cfg(test)]
impl Tree {
    /// Panics unless it is balanced, every box is tight, and its leaves are exactly these parts.
    pub fn validate(&self, parts: &[(u32, Bounds)]) {
        for &(part, bounds) in parts {
            let leaf = self.node(self.leaves[part as usize]);
            assert_eq!(
                (leaf.children[0], leaf.bounds, leaf.height),
                (part, bounds, 0)
            );
        }
        let mut waiting = Vec::from_iter(self.root.map(|root| (root, NONE)));
        let mut reached = 0;
        while let Some((at, parent)) = waiting.pop() {
            let node = self.node(at);
            reached += 1;
            assert_eq!(node.parent, parent);
            if node.height == 0 {
                assert_eq!(self.leaves[node.children[0] as usize], at);
            } else {
                let [left, right] = node.children.map(|child| self.node(child));
                assert_eq!(*node, Node::branch(node.children, [left, right], parent));
                assert!(left.height.abs_diff(right.height) <= 1);
                waiting.extend(node.children.map(|child| (child, at)));
            }
        }
        assert_eq!(reached, (2 * parts.len()).saturating_sub(1));
        assert_eq!(reached + self.free.len(), self.nodes.len());
    }
}
