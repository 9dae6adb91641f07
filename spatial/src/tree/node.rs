//! How the tree is laid out in memory.

use alloc::vec::Vec;

use glam::Vec2;
use wide::{f32x4, u32x4};

use super::item::fold_layers;

/// Children per node.
pub(super) const WIDTH: usize = 16;
pub(super) const QUADS: usize = WIDTH / 4;

/// A relative error larger than the few roundings of any one test add up to.
pub(super) const SLACK: f32 = 8.0 * f32::EPSILON;

/// An absolute error that covers underflow, and whose square is still a normal number.
pub(super) const TINY: f32 = 1e-18;

/// Four boxes in one cache line: their least x and y, then their greatest.
pub(super) type Quad = [f32x4; 4];

#[derive(Clone, Debug, Default)]
#[repr(C, align(64))]
pub(super) struct Node {
    pub quads: [Quad; QUADS],
    /// In a leaf, the bits of each collider's corner radius. Otherwise, each child's place among the nodes.
    pub payload: [u32; WIDTH],
}

impl Node {
    #[inline(always)]
    pub fn rounding(&self, quad: usize) -> f32x4 {
        f32x4::from_bits(u32x4::from_array(self.payload.as_chunks().0[quad]))
    }
}

/// What is known of a node beside its boxes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Label {
    /// Every layer that occurs under the node, folded.
    pub layers: u32,
    /// The slot of a leaf's first collider. The others follow it.
    pub first: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Tree {
    /// The leaves, then each level above them. The root is last.
    pub(super) nodes: Vec<Node>,
    pub(super) labels: Vec<Label>,
    pub(super) leaves: u32,
}

impl Tree {
    /// Becomes equal to `source`, in the memory that it already has.
    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.nodes.clone_from(&source.nodes);
        self.labels.clone_from(&source.labels);

        self.leaves = source.leaves;
    }

    #[inline]
    pub(super) fn root(&self) -> Option<u32> {
        (self.nodes.len() as u32).checked_sub(1)
    }

    /// False only if nothing under `node` is on one of the `wanted` layers.
    #[inline]
    pub(super) fn may_hold(&self, node: u32, wanted: Option<u64>) -> bool {
        wanted.is_none_or(|wanted| self.labels[node as usize].layers & fold_layers(wanted) != 0)
    }
}

/// The numbers of the lanes of a quad.
#[inline(always)]
pub(super) fn lane_numbers(quad: usize) -> u32x4 {
    u32x4::from_array([0, 1, 2, 3]) + u32x4::splat(4 * quad as u32)
}

/// One bit per child, from a comparison of each quad.
#[inline(always)]
pub(super) fn lanes(mut compare: impl FnMut(usize) -> f32x4) -> u32 {
    (0..QUADS).fold(0, |bits, quad| {
        bits | compare(quad).to_bitmask() << (4 * quad)
    })
}

/// How far rounding can have moved a side of a box that is near `point`.
#[inline]
pub(super) fn blur(point: Vec2) -> Vec2 {
    point.abs() * (SLACK / 2.0) + TINY
}
