//! Cuts the sorted curve into nodes, from the leaves up.

use alloc::vec::Vec;
use core::array;

use wide::f32x4;

use super::item::Item;
use super::node::{Node, Quad, Tree, WIDTH};
use super::sort::{Curve, OUTER_BORDER};

/// The least mean number of children per node, which bounds memory and height in any layout.
const MIN_FILL: usize = 7;

/// How many nodes a level may be ahead of that mean.
const SPARE_NODES: usize = 4;

/// The most levels that a tree can have.
pub(super) const MAX_HEIGHT: usize = 10;

/// The working memory of a rebuild.
#[derive(Debug, Default)]
pub(crate) struct Builder {
    /// One item per collider, then an empty one, then one per node.
    items: Vec<Item>,
    curve: Curve,
}

impl Builder {
    /// Forgets the colliders, and gives the list to add the new ones to.
    pub fn start(&mut self) -> &mut Vec<Item> {
        self.items.clear();
        &mut self.items
    }

    /// Replaces `tree`. What this allocates depends only on the number of colliders.
    pub fn finish(&mut self, tree: &mut Tree) {
        let colliders = self.items.len();
        let most = most_nodes(colliders);
        tree.nodes.clear();
        tree.nodes.reserve(most);
        tree.layers.clear();
        tree.layers.reserve(most);
        self.curve.sort(&self.items);
        self.items.reserve(1 + most);
        self.items.push(Item::EMPTY);

        let mut count = self.add_level(tree, colliders, colliders as u32);
        tree.leaves = count as u32;
        while count > 1 {
            count = self.add_level(tree, count, colliders as u32);
        }
    }

    /// Groups the first `count` entries of the curve, and leaves the groups in their place.
    fn add_level(&mut self, tree: &mut Tree, count: usize, empty: u32) -> usize {
        let leaves = tree.nodes.is_empty();
        let first_child = if leaves { 0 } else { empty + 1 };
        let Curve { ids, borders, .. } = &mut self.curve;
        borders[count..=count + WIDTH].fill(OUTER_BORDER + 1);
        let (mut start, mut groups) = (0, 0);
        while start < count {
            let size = if count <= WIDTH {
                count
            } else if groups < start / MIN_FILL + SPARE_NODES {
                whole_cell(&borders[start..])
            } else {
                (count - start).min(WIDTH)
            };
            ids[groups] = if size == 1 && !leaves {
                // A lone node moves up as it is, which saves queries a step.
                ids[start]
            } else {
                let window = &ids[start..start + WIDTH];
                let members = array::from_fn(|lane| if lane < size { window[lane] } else { empty });
                let item = add_node(tree, &self.items, members, first_child);
                self.items.push(item);
                self.items.len() as u32 - 1
            };
            borders[groups] = borders[start];
            (start, groups) = (start + size, groups + 1);
        }
        groups
    }
}

/// The length of the largest cell that starts at the first border and fits in a node.
#[inline]
fn whole_cell(borders: &[u32]) -> usize {
    let (opening, ahead) = (borders[0] as i32, &borders[1..=WIDTH]);
    // The first border higher than the opening one ends the cell. Failing that, the highest one does.
    let scores: [i32; WIDTH] = array::from_fn(|lane| {
        let (border, lane) = (ahead[lane] as i32, lane as i32);
        let rank = if border > opening {
            (1 << 26) - lane
        } else {
            border
        };
        rank * WIDTH as i32 + lane
    });
    scores.into_iter().fold(0, i32::max) as usize % WIDTH + 1
}

/// Adds the node that holds `members`, and gives the item that stands for it.
#[inline]
fn add_node(tree: &mut Tree, items: &[Item], members: [u32; WIDTH], first_child: u32) -> Item {
    let mut layers = 0;
    let mut node = Node {
        quads: Default::default(),
        children: members.map(|id| id.wrapping_sub(first_child)),
        rounding: Default::default(),
    };
    let mut hull: Quad = Item::EMPTY.sides.map(f32x4::splat);
    for (index, &[a, b, c, d]) in members.as_chunks().0.iter().enumerate() {
        let [a, b, c, d] = [
            &items[a as usize],
            &items[b as usize],
            &items[c as usize],
            &items[d as usize],
        ];
        let quad = f32x4::transpose([
            a.sides.into(),
            b.sides.into(),
            c.sides.into(),
            d.sides.into(),
        ]);
        node.quads[index] = quad;
        node.rounding[index] = f32x4::from_array([a.rounding, b.rounding, c.rounding, d.rounding]);
        layers |= a.layers | b.layers | c.layers | d.layers;
        hull = [
            hull[0].fast_min(quad[0]),
            hull[1].fast_min(quad[1]),
            hull[2].fast_max(quad[2]),
            hull[3].fast_max(quad[3]),
        ];
    }
    tree.nodes.push(node);
    tree.layers.push(layers);
    let sides = [
        hull[0].fast_reduce_min(),
        hull[1].fast_reduce_min(),
        hull[2].fast_reduce_max(),
        hull[3].fast_reduce_max(),
    ];
    Item {
        sides,
        rounding: 0.0,
        layers,
    }
}

/// The most nodes on each level, from the leaves up.
fn level_limits(colliders: usize) -> impl Iterator<Item = usize> {
    let above = |count: usize| {
        if count <= WIDTH {
            1
        } else {
            count / MIN_FILL + SPARE_NODES + 1
        }
    };
    core::iter::successors(Some(above(colliders)), move |&count| {
        (count > 1).then(|| above(count))
    })
}

fn most_nodes(colliders: usize) -> usize {
    level_limits(colliders).sum()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_tallest_tree_fits_the_stack_of_a_walk() {
        assert!(super::level_limits(crate::MAX_COLLIDERS).count() <= super::MAX_HEIGHT);
    }
}
