//! All that no edit changes about a graph.

use alloc::vec::Vec;

use glam::Vec3;

use super::dead_ends::{self, Span};
use super::edges::{Arcs, Edge, distance};
use super::nearest::PointTree;
use super::runs::Runs;
use crate::cost::Cost;
use crate::store::mix::{bits, mix_all};

pub(super) struct Topology {
    pub positions: Vec<Vec3>,
    /// Whether all nodes share one position, as those of a file without coordinates do.
    pub is_one_point: bool,
    pub edges: Vec<Edge>,
    pub outgoing: Arcs,
    pub incoming: Arcs,
    pub ranks: Vec<u32>,
    pub spans: Vec<Span>,
    pub runs: Runs,
    pub tree: PointTree,
    /// For each node, a lower bound on the distance to any end of a teleport. Empty if there is none.
    pub to_teleport: Vec<u64>,
}

impl Topology {
    /// The positions are finite and the edges' nodes exist.
    pub fn new(positions: Vec<Vec3>, edges: Vec<Edge>) -> Self {
        let outgoing = Arcs::outgoing(positions.len(), &edges);
        let incoming = Arcs::incoming(&outgoing);
        let (ranks, spans) = dead_ends::find(&outgoing, &incoming);
        let runs = Runs::new(&outgoing, &incoming, &spans, |edge| {
            edges[edge as usize].teleport
        });
        let tree = PointTree::new(&positions, (0..positions.len() as u32).collect());
        let to_teleport = distances_to_teleports(&positions, &edges);
        Self {
            is_one_point: positions.iter().all(|&position| position == positions[0]),
            positions,
            edges,
            outgoing,
            incoming,
            ranks,
            spans,
            runs,
            tree,
            to_teleport,
        }
    }

    pub fn hash(&self) -> u64 {
        let positions = self
            .positions
            .iter()
            .flat_map(|position| position.to_array().map(bits));
        let edges = self.edges.iter().map(|edge| {
            u64::from(edge.from) << 32
                | u64::from(edge.to) << 2
                | u64::from(edge.one_way) << 1
                | u64::from(edge.teleport)
        });
        mix_all(
            [self.positions.len() as u64]
                .into_iter()
                .chain(positions)
                .chain(edges),
        )
    }

    /// A lower bound on the cost from `node` to `point`: straight there, or to a teleport and then
    /// `after_teleport` more.
    #[inline(always)]
    pub fn estimate(&self, node: u32, point: Vec3, after_teleport: u64) -> u64 {
        let direct = Cost::floor_f64(distance(self.positions[node as usize], point)).0;
        self.to_teleport
            .get(node as usize)
            .map_or(direct, |&before| direct.min(before + after_teleport))
    }

    pub fn teleport_bound(&self, node: u32) -> u64 {
        self.to_teleport.get(node as usize).copied().unwrap_or(0)
    }
}

fn distances_to_teleports(positions: &[Vec3], edges: &[Edge]) -> Vec<u64> {
    let mut ends: Vec<u32> = edges
        .iter()
        .filter(|edge| edge.teleport)
        .flat_map(|edge| [edge.from, edge.to])
        .collect();
    ends.sort_unstable();
    ends.dedup();
    let tree = PointTree::new(positions, ends);
    let bound = |&position: &Vec3| {
        let end = tree.nearest(positions, position, f32::INFINITY, |_| true)?;
        // The tree compares in `f32`, so another end may be nearer by a rounding.
        Some(Cost::floor_f64(distance(position, positions[end as usize]) * (1.0 - 1e-6)).0)
    };
    positions.iter().map_while(bound).collect()
}
