//! How the tree is laid out in memory.

use alloc::vec::Vec;

use glam::Vec2;
use wide::f32x4;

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

#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(super) struct Node {
    pub quads: [Quad; QUADS],
    /// Colliders in a leaf, and nodes otherwise.
    pub children: [u32; WIDTH],
    /// The corner radius of each collider of a leaf.
    pub rounding: [f32x4; QUADS],
}

#[derive(Debug, Default)]
pub(crate) struct Tree {
    /// The leaves, then each level above them. The root is last.
    pub(super) nodes: Vec<Node>,
    /// Every layer that occurs under each node, folded.
    pub(super) layers: Vec<u32>,
    pub(super) leaves: u32,
}

impl Tree {
    /// Becomes equal to `source`, in the memory that it already has.
    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.nodes.clone_from(&source.nodes);
        self.layers.clone_from(&source.layers);
        self.leaves = source.leaves;
    }

    #[inline]
    pub(super) fn root(&self) -> Option<u32> {
        (self.nodes.len() as u32).checked_sub(1)
    }

    /// False only if nothing under `node` is on one of the `wanted` layers.
    #[inline]
    pub(super) fn may_hold(&self, node: u32, wanted: Option<u64>) -> bool {
        wanted.is_none_or(|wanted| self.layers[node as usize] & fold_layers(wanted) != 0)
    }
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
