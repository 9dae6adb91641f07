//! Edges as they were given, and as directed arcs sorted by node.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use glam::Vec3;

use crate::cost::Cost;
use crate::error::NavError;
use crate::tags::Tags;

/// What no edit changes about an edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Edge {
    pub from: u32,
    pub to: u32,
    pub one_way: bool,
    pub teleport: bool,
}

/// What edits change about an edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct EdgeState {
    /// `None` is its length.
    pub cost: Option<f32>,
    pub tags: Tags,
    pub open: bool,
}

impl EdgeState {
    /// As an edge is built.
    pub const PLAIN: Self = Self {
        cost: None,
        tags: Tags::NONE,
        open: true,
    };
}

/// One direction of an edge, seen from one of its ends.
#[derive(Clone, Copy, Default)]
pub(super) struct ArcEnd {
    /// The node at the other end.
    pub node: u32,
    /// For an outgoing arc its edge; for an incoming one the number of the outgoing arc.
    pub id: u32,
}

/// Each node's arcs, in the order their edges were added.
pub(super) struct Arcs {
    first: Vec<u32>,
    pub all: Vec<ArcEnd>,
}

impl Arcs {
    /// Sorts `(owner, arc)` pairs by owner.
    fn new(nodes: usize, pairs: impl DoubleEndedIterator<Item = (u32, ArcEnd)> + Clone) -> Self {
        let mut first = vec![0; nodes + 1];
        pairs
            .clone()
            .for_each(|(owner, _)| first[owner as usize] += 1);
        for node in 1..=nodes {
            first[node] += first[node - 1];
        }
        let mut all = vec![ArcEnd::default(); first[nodes] as usize];
        for (owner, arc) in pairs.rev() {
            first[owner as usize] -= 1;
            all[first[owner as usize] as usize] = arc;
        }
        Self { first, all }
    }

    /// Self-loops are left out: no cheapest route takes one.
    pub fn outgoing(nodes: usize, edges: &[Edge]) -> Self {
        let pairs = edges
            .iter()
            .enumerate()
            .filter(|(_, edge)| edge.from != edge.to)
            .flat_map(|(id, edge)| {
                let pair = |owner, node| {
                    (
                        owner,
                        ArcEnd {
                            node,
                            id: id as u32,
                        },
                    )
                };
                [
                    Some(pair(edge.from, edge.to)),
                    (!edge.one_way).then(|| pair(edge.to, edge.from)),
                ]
                .into_iter()
                .flatten()
            });
        Self::new(nodes, pairs)
    }

    pub fn incoming(outgoing: &Self) -> Self {
        let nodes = outgoing.node_count();
        let pairs = (0..nodes as u32).flat_map(|node| {
            outgoing.range(node).map(move |id| {
                (
                    outgoing.all[id].node,
                    ArcEnd {
                        node,
                        id: id as u32,
                    },
                )
            })
        });
        Self::new(nodes, pairs)
    }

    pub fn node_count(&self) -> usize {
        self.first.len() - 1
    }

    #[inline(always)]
    pub fn range(&self, node: u32) -> Range<usize> {
        self.first[node as usize] as usize..self.first[node as usize + 1] as usize
    }

    #[inline(always)]
    pub fn of(&self, node: u32) -> &[ArcEnd] {
        &self.all[self.range(node)]
    }
}

/// In `f64`, so that no estimate rounds to more than the edges under it.
#[inline(always)]
pub(crate) fn distance(a: Vec3, b: Vec3) -> f64 {
    let [x, y, z] = [0, 1, 2].map(|axis| f64::from(a[axis]) - f64::from(b[axis]));
    libm::sqrt(x * x + y * y + z * z)
}

impl Edge {
    /// Refuses a cost that this edge cannot have.
    pub fn check_cost(&self, positions: &[Vec3], cost: f32) -> Result<(), NavError> {
        let Self { from, to, .. } = *self;
        if !(0.0..=1e11).contains(&cost) {
            return Err(NavError::EdgeCost { from, to, cost });
        }
        let (a, b) = (positions[from as usize], positions[to as usize]);
        let length = distance(a, b) as f32;
        // Each coordinate that differs was rounded on its way into an `f32`, and so was the cost.
        let moved = Vec3::select(a.cmpne(b), a.abs().max(b.abs()), Vec3::ZERO);
        let rounding = (moved.element_sum() + 2.0 * length) * f32::EPSILON;
        if self.teleport || cost + rounding >= length {
            Ok(())
        } else {
            Err(NavError::CheapEdge {
                from,
                to,
                cost,
                length,
            })
        }
    }

    /// The cost between nodes that are `factor` times dearer than plain ground.
    pub fn cost(&self, positions: &[Vec3], state: &EdgeState, factor: f64) -> Cost {
        let least = if self.teleport {
            0.0
        } else {
            distance(positions[self.from as usize], positions[self.to as usize])
        };
        let given = f64::from(state.cost.unwrap_or(0.0));
        Cost::ceil_f64(factor * if given > least { given } else { least })
    }
}
