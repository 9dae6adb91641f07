//! Collects nodes and edges, and checks them once.

use alloc::vec::Vec;

use glam::Vec3;

use super::edges::{Edge, EdgeState};
use super::ids::{EdgeId, NodeId};
use super::nav_graph::NavGraph;
use super::topology::Topology;
use crate::check::{COORDINATE, at_most};
use crate::error::NavError;
use crate::store::paged::Paged;
use crate::tags::Tags;

pub(crate) const MAX_NODES: usize = 1 << 26;
const MAX_EDGES: usize = 1 << 28;

/// The nodes and edges of a [`NavGraph`] to be.
#[derive(Clone, Debug, Default)]
pub struct NavGraphBuilder {
    pub(super) positions: Vec<Vec3>,
    pub(super) edges: Vec<Edge>,
    pub(super) states: Vec<EdgeState>,
}

/// The edge that was just added to a [`NavGraphBuilder`].
#[derive(Debug)]
pub struct EdgeBuilder<'a> {
    edge: &'a mut Edge,
    state: &'a mut EdgeState,
    id: EdgeId,
}

impl NavGraph {
    /// Starts a graph with no nodes.
    pub fn builder() -> NavGraphBuilder {
        NavGraphBuilder::default()
    }
}

impl NavGraphBuilder {
    /// Adds a node at a position in metres.
    pub fn node(&mut self, position: impl Into<Vec3>) -> NodeId {
        self.positions.push(position.into());
        NodeId(self.positions.len() as u32 - 1)
    }

    /// Adds an edge that runs both ways and costs its length, unless the result is told otherwise.
    /// Self-loops and several edges between two nodes are fine.
    pub fn edge(&mut self, from: NodeId, to: NodeId) -> EdgeBuilder<'_> {
        let index = self.edges.len();
        self.edges.push(Edge {
            from: from.0,
            to: to.0,
            one_way: false,
            teleport: false,
        });
        self.states.push(EdgeState::PLAIN);
        EdgeBuilder {
            edge: &mut self.edges[index],
            state: &mut self.states[index],
            id: EdgeId(index as u32),
        }
    }

    /// Makes the graph.
    ///
    /// # Errors
    /// If there is no node, too many nodes or edges, a position or cost that is not finite, an edge
    /// to an unknown node, or an edge that is no teleport and costs less than its length. A cost
    /// that is short only by rounding is raised to the length instead.
    pub fn build(&self) -> Result<NavGraph, NavError> {
        self.check()?;
        Ok(self.clone().finish(Paged::new(false), Paged::new(1.0)))
    }

    pub(super) fn finish(self, closed_nodes: Paged<bool>, node_costs: Paged<f32>) -> NavGraph {
        NavGraph::of(
            Topology::new(self.positions, self.edges),
            self.states,
            closed_nodes,
            node_costs,
        )
    }

    pub(super) fn check(&self) -> Result<(), NavError> {
        if self.positions.is_empty() {
            return Err(NavError::EmptyGraph);
        }
        at_most("nodes", self.positions.len(), MAX_NODES)?;
        at_most("edges", self.edges.len(), MAX_EDGES)?;
        for (node, &position) in (0..).zip(&self.positions) {
            if !position
                .to_array()
                .into_iter()
                .all(|value| COORDINATE.hold(value))
            {
                return Err(NavError::NodePosition { node, position });
            }
        }
        let count = self.positions.len() as u32;
        for (edge, state) in self.edges.iter().zip(&self.states) {
            if let Some(node) = [edge.from, edge.to].into_iter().find(|&node| node >= count) {
                return Err(NavError::UnknownNode { node, count });
            }
            state
                .cost
                .map_or(Ok(()), |cost| edge.check_cost(&self.positions, cost))?;
        }
        Ok(())
    }
}

impl EdgeBuilder<'_> {
    /// Lets it run only from its first node to its second.
    pub fn one_way(&mut self) -> &mut Self {
        self.edge.one_way = true;
        self
    }

    /// Sets its cost in metres of plain walking: from its length up to 1e11.
    pub fn cost(&mut self, cost: f32) -> &mut Self {
        self.state.cost = Some(cost);
        self
    }

    /// Makes it a teleport, which is not walked and may cost anything from 0 to 1e11.
    /// Like any edge, it runs both ways unless it is [one-way](Self::one_way).
    pub fn teleport(&mut self, cost: f32) -> &mut Self {
        self.edge.teleport = true;
        self.cost(cost)
    }

    /// Sets its tags. A query that avoids one of them does not take it.
    pub fn tags(&mut self, tags: impl Into<Tags>) -> &mut Self {
        self.state.tags = tags.into();
        self
    }

    /// Its name, for later edits.
    pub fn id(&self) -> EdgeId {
        self.id
    }
}
