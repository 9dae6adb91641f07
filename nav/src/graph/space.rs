//! The graph as a search space.

use glam::Vec3;

use super::explore::Explorer;
use super::ids::NodeId;
use super::nav_graph::NavGraph;
use crate::cost::Cost;
use crate::engine::entry::Narrow;
use crate::engine::frontier::{Frontier, Limit, Stop};
use crate::engine::plan::Plan;
use crate::engine::records::{Trail, Via};
use crate::route::found::Route;
use crate::space::built_in::{BuiltIn, Sealed};
use crate::space::search_space::{FiniteSpace, Revision, SearchSpace};
use crate::step::Step;
use crate::tiles::regions::Labelled;
use crate::tiles::stamps::{FAN_OUT, Stamps};
use crate::traveller::Traveller;

impl NavGraph {
    /// Whether every step of `route` can still be taken by whoever it was found for. Costs may have
    /// changed. An empty route is not open.
    pub fn is_route_open(&self, route: &Route<NodeId>) -> bool {
        SearchSpace::is_route_open(self, route)
    }

    /// The step along an outgoing arc, if that is open, as leading to `node`.
    #[inline]
    fn step(&self, arc: usize, node: u32) -> Option<Step<NodeId>> {
        let passage = self.state.passages.arcs.at(arc);
        (!passage.closed).then_some(Step {
            to: NodeId(node),
            cost: passage.cost,
            tags: passage.tags,
            teleport: passage.teleport,
            link: None,
        })
    }

    fn open_nodes(&self, indices: core::ops::Range<usize>) -> impl Iterator<Item = NodeId> {
        indices
            .map(|index| NodeId(index as u32))
            .filter(|&node| self.is_open(node))
    }
}

impl SearchSpace for NavGraph {
    type Node = NodeId;

    #[inline]
    fn key(&self, node: NodeId) -> Option<u64> {
        self.is_open(node).then_some(node.0.into())
    }

    #[inline]
    fn node(&self, key: u64) -> NodeId {
        NodeId(key as u32)
    }

    #[inline]
    fn position(&self, node: NodeId) -> Vec3 {
        Self::position(self, node)
    }

    fn steps(&self, from: NodeId, visit: impl FnMut(Step<NodeId>)) {
        let outgoing = &self.state.topology.outgoing;
        if self.is_open(from) {
            outgoing
                .range(from.0)
                .filter_map(|arc| self.step(arc, outgoing.all[arc].node))
                .for_each(visit);
        }
    }

    fn estimate(&self, from: NodeId, to: NodeId) -> Cost {
        let topology = &self.state.topology;
        if from.max(to).index() >= self.node_count() {
            return Cost::ZERO;
        }
        Cost(topology.estimate(from.0, self.position(to), topology.teleport_bound(to.0)))
    }

    #[inline]
    fn may_reach(&self, from: NodeId, to: NodeId) -> bool {
        self.is_open(from) && self.state.label(from.0) == self.state.label(to.0)
    }

    #[inline]
    fn key_bound(&self) -> Option<u64> {
        Some(self.node_count() as u64)
    }

    fn revision(&self) -> Revision {
        Self::revision(self)
    }

    #[inline]
    fn built_in(&self, _: Sealed) -> Option<&dyn BuiltIn<NodeId>> {
        Some(self)
    }
}

impl FiniteSpace for NavGraph {
    fn nodes(&self, visit: impl FnMut(NodeId)) {
        self.open_nodes(0..self.node_count()).for_each(visit);
    }

    fn steps_into(&self, node: NodeId, visit: impl FnMut(Step<NodeId>)) {
        if self.is_open(node) {
            let arcs = self.state.topology.incoming.of(node.0).iter();
            arcs.filter_map(|arc| self.step(arc.id as usize, arc.node))
                .for_each(visit);
        }
    }
}

impl BuiltIn<NodeId> for NavGraph {
    #[inline]
    fn stamps(&self) -> &Stamps {
        &self.stamps
    }

    fn nodes_in_block(&self, block: usize, visit: &mut dyn FnMut(NodeId)) {
        self.open_nodes(block * FAN_OUT..(block + 1) * FAN_OUT)
            .for_each(visit);
    }

    fn nodes_near(&self, center: Vec3, radius: f32, visit: &mut dyn FnMut(NodeId)) {
        self.state.topology.tree.near(center, radius, |node| {
            if self.state.is_open(node) {
                visit(NodeId(node));
            }
        });
    }

    fn explore(&self, frontier: &mut Frontier, plan: &Plan<'_>, limit: Limit<'_>) -> Stop {
        let explorer = Explorer::new(&self.state, plan);
        if !plan.traveller.changes_costs() {
            return explorer.explore(frontier, limit);
        }
        frontier.run::<Narrow>(limit, |visit, successors| {
            self.steps_for(self.node(visit.key), plan.traveller, |step| {
                let via = Via::from(step.teleport);
                successors.offer(step.to.0.into(), step.cost.0, via, || {
                    explorer.estimate(step.to.0)
                });
            });
        })
    }

    fn write(&self, trail: Trail<'_>, plan: &Plan<'_>, route: &mut Route<NodeId>) {
        Explorer::new(&self.state, plan).write(trail, route);
    }

    fn point(&self, node: NodeId, _: &Traveller) -> Vec3 {
        self.position(node)
    }
}
