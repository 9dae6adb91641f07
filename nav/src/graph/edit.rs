//! Changes to a graph. The work follows the arcs that change.

use alloc::sync::Arc;

use super::edges::EdgeState;
use super::ids::{EdgeId, NodeId};
use super::nav_graph::{NavGraph, State, arc_term};
use crate::check::COST_FACTOR;
use crate::error::NavError;
use crate::tags::Tags;
use crate::tiles::regions::{Labelled, UNLABELLED};
use crate::tiles::stamps::FAN_OUT;

impl NavGraph {
    /// Opens or closes a node. No route starts at, ends at or passes a closed one.
    ///
    /// # Errors
    /// If the node is unknown.
    pub fn set_open(&mut self, node: NodeId, open: bool) -> Result<(), NavError> {
        self.check_node(node)?;
        if open {
            self.regions.joined(node.0);
        } else {
            self.regions.resize(self.state.label(node.0), 1, 0);
            self.state.set_label(node.0, UNLABELLED);
        }
        self.edit_node(node, |state| state.closed_nodes.set(node.index(), !open));
        Ok(())
    }

    /// Makes a node `cost` times as dear as plain ground: each edge's own cost is multiplied by the
    /// mean of its two nodes'.
    ///
    /// # Errors
    /// If the node is unknown, or the cost is not in 1..=1e6.
    pub fn set_cost(&mut self, node: NodeId, cost: f32) -> Result<(), NavError> {
        self.check_node(node)?;
        COST_FACTOR.check("a node's cost", cost)?;
        self.edit_node(node, |state| state.node_costs.set(node.index(), cost));
        Ok(())
    }

    /// Opens or closes an edge, in both its directions.
    ///
    /// # Errors
    /// If the edge is unknown.
    pub fn set_edge_open(&mut self, edge: EdgeId, open: bool) -> Result<(), NavError> {
        self.edit_edge(
            edge,
            EdgeState {
                open,
                ..self.edge_state(edge)?
            },
        )
    }

    /// Sets an edge's cost, in metres of plain walking.
    ///
    /// # Errors
    /// If the edge is unknown, or the cost is one that the builder would refuse.
    pub fn set_edge_cost(&mut self, edge: EdgeId, cost: f32) -> Result<(), NavError> {
        self.edit_edge(
            edge,
            EdgeState {
                cost: Some(cost),
                ..self.edge_state(edge)?
            },
        )
    }

    /// Replaces an edge's tags.
    ///
    /// # Errors
    /// If the edge is unknown.
    pub fn set_edge_tags(&mut self, edge: EdgeId, tags: impl Into<Tags>) -> Result<(), NavError> {
        self.edit_edge(
            edge,
            EdgeState {
                tags: tags.into(),
                ..self.edge_state(edge)?
            },
        )
    }

    fn check_node(&self, node: NodeId) -> Result<(), NavError> {
        let count = self.node_count() as u32;
        if node.0 < count {
            Ok(())
        } else {
            Err(NavError::UnknownNode {
                node: node.0,
                count,
            })
        }
    }

    fn edge_state(&self, edge: EdgeId) -> Result<EdgeState, NavError> {
        let unknown = NavError::UnknownEdge {
            edge: edge.0,
            count: self.edge_count() as u32,
        };
        (edge.index() < self.edge_count())
            .then(|| self.state.passages.edges.get(edge.index()))
            .ok_or(unknown)
    }

    fn edit_node(&mut self, node: NodeId, edit: impl FnOnce(&mut State)) {
        let old = self.state.node_term(node.0);
        edit(&mut self.state);
        self.stamps
            .replace(node.index() / FAN_OUT, old, self.state.node_term(node.0));
        let topology = Arc::clone(&self.state.topology);
        topology
            .outgoing
            .range(node.0)
            .for_each(|arc| self.refresh(node.0, arc));
        topology
            .incoming
            .of(node.0)
            .iter()
            .for_each(|arc| self.refresh(arc.node, arc.id as usize));
        self.regions.repair(&mut self.state);
    }

    fn edit_edge(&mut self, id: EdgeId, new: EdgeState) -> Result<(), NavError> {
        let topology = Arc::clone(&self.state.topology);
        let edge = topology.edges[id.index()];
        new.cost
            .map_or(Ok(()), |cost| edge.check_cost(&topology.positions, cost))?;
        let old = self.state.edge_term(id.index());
        self.state.passages.edges.set(id.index(), new);
        self.stamps
            .replace(0, old, self.state.edge_term(id.index()));
        for node in [edge.from, edge.to] {
            let arcs = topology
                .outgoing
                .range(node)
                .filter(|&arc| topology.outgoing.all[arc].id == id.0);
            arcs.for_each(|arc| self.refresh(node, arc));
        }
        self.regions.repair(&mut self.state);
        Ok(())
    }

    /// Brings one arc out of `from` up to date, with its run, and notes what the regions must repair.
    fn refresh(&mut self, from: u32, arc: usize) {
        let state = &mut self.state;
        let (old, new) = (state.passages.arcs.get(arc), state.arc_passage(arc));
        if old == new {
            return;
        }
        self.stamps.replace(
            from as usize / FAN_OUT,
            arc_term(arc, &old),
            arc_term(arc, &new),
        );
        state.passages.arcs.set(arc, new);
        let run = state.topology.runs.of_arc[arc].0 as usize;
        let passage = state.passage_along(state.topology.runs.all[run].places());
        state.passages.runs.set(run, passage);
        for node in [from, state.topology.outgoing.all[arc].node] {
            match (old.closed, new.closed) {
                (false, true) => self.regions.cut(node),
                (true, false) => self.regions.joined(node),
                _ => {}
            }
        }
    }
}
