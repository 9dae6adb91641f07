//! Cuts the sorted curve into nodes, from the leaves up.

use alloc::vec::Vec;
use core::array;

use wide::{f32x4, u32x4};

use super::item::{Item, OUTWARD, pick, transpose};
use super::node::{Label, Node, QUADS, Tree, WIDTH, lane_numbers};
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
    /// Gives `count` items to overwrite, of which some may then be removed. All that a rebuild needs
    /// is allocated here, and depends only on `count`.
    pub fn start(&mut self, tree: &mut Tree, count: usize) -> &mut Vec<Item> {
        let nodes = level_limits(count).sum();
        tree.nodes.clear();
        tree.nodes.reserve(nodes);
        tree.labels.clear();
        tree.labels.reserve(nodes);
        self.items
            .reserve((count + 1 + nodes).saturating_sub(self.items.len()));
        self.items.resize(count, Item::EMPTY);
        self.curve.make_room(count);
        &mut self.items
    }

    /// Gives each item a slot, and lists their places by slot. The caller moves the items there.
    pub fn sort(&mut self) -> (&[u32], &mut [Item]) {
        self.curve.sort(&self.items);
        (&self.curve.ids[..self.items.len()], &mut self.items)
    }

    /// Fills the `tree` that was given to [`Self::start`] with the items, which are in their slots.
    pub fn finish(&mut self, tree: &mut Tree) {
        self.curve.number_in_order();
        let colliders = self.items.len();
        self.items.push(Item::EMPTY);
        let mut count = self.add_level(tree, colliders, colliders as u32);
        tree.leaves = count as u32;
        while count > 1 {
            count = self.add_level(tree, count, colliders as u32);
        }
        debug_assert!(tree.nodes.len() <= level_limits(colliders).sum());
    }

    /// Groups the first `count` entries of the curve, and leaves the groups in their place.
    fn add_level(&mut self, tree: &mut Tree, count: usize, empty: u32) -> usize {
        let leaves = tree.nodes.is_empty();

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
            debug_assert!((1..=WIDTH.min(count - start)).contains(&size));
            ids[groups] = if size == 1 && !leaves {
                // A lone node moves up as it is, which saves queries a step.
                ids[start]
            } else {
                let window = ids[start..start + WIDTH].as_chunks().0;
                let members: [[u32; 4]; QUADS] = array::from_fn(|quad| {
                    let used = lane_numbers(quad)
                        .cast_signed()
                        .simd_lt(size as i32)
                        .cast_unsigned();
                    used.select(u32x4::from_array(window[quad]), u32x4::splat(empty))
                        .to_array()
                });
                let id = tree.nodes.len();
                tree.nodes.push(Node::default());
                let node = &mut tree.nodes[id];
                let item = gather(node, &self.items, &members);
                if !leaves {
                    node.payload =
                        array::from_fn(|lane| members.as_flattened()[lane].wrapping_sub(empty + 1));
                }
                tree.labels.push(Label {
                    layers: item.layers,
                    first: start as u32,
                });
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
    let (opening, ahead) = (borders[0] as i32, borders[1..=WIDTH].as_chunks().0);
    // The first border higher than the opening one ends the cell. Failing that, the highest one does.
    // Scores end in their lane, and are compared as the positive floats that have their bits.
    let best = (0..QUADS).fold(f32x4::ZERO, |best, quad| {
        let (border, lanes) = (u32x4::from_array(ahead[quad]), lane_numbers(quad));
        let higher = border.cast_signed().simd_gt(opening).cast_unsigned();
        let rank = higher.select(u32x4::splat(2 * OUTER_BORDER) - lanes, border);
        best.fast_max(f32x4::from_bits(
            rank << WIDTH.ilog2() | lanes | u32x4::splat(1 << 29),
        ))
    });
    best.fast_reduce_max().to_bits() as usize % WIDTH + 1
}

/// Makes `node` the leaf that holds `members`, and gives the item that stands for it.
#[inline(never)]
fn gather(node: &mut Node, items: &[Item], members: &[[u32; 4]; QUADS]) -> Item {
    let mut layers = 0;
    let [mut left, mut bottom, mut right, mut top] = Item::EMPTY.sides.map(f32x4::splat);
    let parts = node
        .quads
        .iter_mut()
        .zip(node.payload.as_chunks_mut::<4>().0);
    for ((quad, rounding), &ids) in parts.zip(members) {
        let four = pick(items, ids);
        *quad = transpose(four);
        for (rounding, item) in rounding.iter_mut().zip(four) {
            *rounding = item.rounding.to_bits();
            layers |= item.layers;
        }
        (left, bottom) = (left.fast_min(quad[0]), bottom.fast_min(quad[1]));
        (right, top) = (right.fast_max(quad[2]), top.fast_max(quad[3]));
    }
    let [a, b, c, d] = f32x4::transpose([left, bottom, -right, -top]);
    let least = a.fast_min(b).fast_min(c.fast_min(d));
    Item {
        sides: (least * -OUTWARD).to_array(),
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

#[cfg(test)]
mod tests {
    #[test]
    fn the_tallest_tree_fits_the_stack_of_a_walk() {
        assert!(super::level_limits(crate::MAX_COLLIDERS).count() <= super::MAX_HEIGHT);
    }
}
