//! The graph, and what can be read from it.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use glam::Vec3;

use super::edges::EdgeState;
use super::ids::{EdgeId, NodeId};
use super::topology::Topology;
use crate::cost::Cost;
use crate::space::search_space::Revision;
use crate::store::mix::{bits, mix_all};
use crate::store::paged::Paged;
use crate::tags::Tags;
use crate::tiles::regions::{Labelled, Regions, UNLABELLED};
use crate::tiles::stamps::{FAN_OUT, Stamps};

/// Nodes in space and the edges between them. Make one with [`NavGraph::builder`].
///
/// It holds at most 2²⁶ nodes and 2²⁸ edges. Edits open, close and re-cost them, but add none: build
/// every door and bridge in, closed if need be. Clones share memory until they are edited.
#[derive(Clone)]
pub struct NavGraph {
    pub(super) state: State,
    pub(super) regions: Regions,
    pub(super) stamps: Stamps,
}

#[derive(Clone)]
pub(super) struct State {
    pub topology: Arc<Topology>,
    pub closed_nodes: Paged<bool>,
    pub node_costs: Paged<f32>,
    pub passages: Passages,
    pub labels: Paged<u32>,
}

#[derive(Clone)]
pub(super) struct Passages {
    pub edges: Paged<EdgeState>,
    /// For each outgoing arc and each run, as follows from the edges and nodes.
    pub arcs: Paged<Passage>,
    pub runs: Paged<Passage>,
}

/// What taking an arc, or several in a row, comes to.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Passage {
    pub cost: Cost,
    pub tags: Tags,
    pub closed: bool,
    pub teleport: bool,
}

impl Passage {
    #[inline(always)]
    pub fn admits(&self, avoid: Tags) -> bool {
        !(self.closed | self.tags.intersects(avoid))
    }
}

impl NavGraph {
    /// How many nodes it has, open or closed.
    pub fn node_count(&self) -> usize {
        self.state.topology.positions.len()
    }

    /// How many edges it has, open or closed. A two-way edge counts once.
    pub fn edge_count(&self) -> usize {
        self.state.topology.edges.len()
    }

    /// Where a node is, in metres. NaN for a node that the graph does not have.
    #[inline]
    pub fn position(&self, node: NodeId) -> Vec3 {
        self.state
            .topology
            .positions
            .get(node.index())
            .copied()
            .unwrap_or(Vec3::NAN)
    }

    /// Whether a node exists and is open.
    #[inline]
    pub fn is_open(&self, node: NodeId) -> bool {
        node.index() < self.node_count() && self.state.is_open(node.0)
    }

    /// Whether an edge exists and is open. Its nodes may still be closed.
    ///
    /// ```
    /// let mut builder = underfoot_nav::NavGraph::builder();
    /// let [hall, vault] = [0.0, 5.0].map(|x| builder.node([x, 0.0, 0.0]));
    /// let door = builder.edge(hall, vault).id();
    /// let mut graph = builder.build()?;
    /// graph.set_open(vault, false)?;
    /// assert!(graph.is_edge_open(door));
    /// graph.set_edge_open(door, false)?;
    /// assert!(!graph.is_edge_open(door));
    /// # Ok::<(), underfoot_nav::NavError>(())
    /// ```
    pub fn is_edge_open(&self, edge: EdgeId) -> bool {
        edge.index() < self.edge_count() && self.state.passages.edges.at(edge.index()).open
    }

    /// The first edge, open or closed, that leads from one node to a different one.
    pub fn edge_between(&self, from: NodeId, to: NodeId) -> Option<EdgeId> {
        let arcs =
            (from.index() < self.node_count()).then(|| self.state.topology.outgoing.of(from.0))?;
        arcs.iter()
            .find(|arc| arc.node == to.0)
            .map(|arc| EdgeId(arc.id))
    }

    /// The open node nearest to `point` within `range` metres, the lowest id on a tie.
    pub fn nearest(&self, point: impl Into<Vec3>, range: f32) -> Option<NodeId> {
        let (point, topology) = (point.into(), &self.state.topology);
        if !(point.is_finite() && range >= 0.0) {
            return None;
        }
        topology
            .tree
            .nearest(&topology.positions, point, range, |node| {
                self.state.is_open(node)
            })
            .map(NodeId)
    }

    /// Changes with each edit.
    #[inline]
    pub fn revision(&self) -> Revision {
        Revision(self.stamps.fingerprint())
    }

    /// From parts that have been checked.
    pub(super) fn of(
        topology: Topology,
        edges: Vec<EdgeState>,
        closed_nodes: Paged<bool>,
        node_costs: Paged<f32>,
    ) -> Self {
        let nodes = topology.positions.len() as u32;
        let mut stamps = Stamps::new(topology.hash(), (nodes as usize).div_ceil(FAN_OUT));
        let passages = Passages {
            edges: Paged::of(EdgeState::PLAIN, edges),
            arcs: Paged::new(Passage::default()),
            runs: Paged::new(Passage::default()),
        };
        let mut state = State {
            topology: Arc::new(topology),
            closed_nodes,
            node_costs,
            passages,
            labels: Paged::new(UNLABELLED),
        };

        let mut arcs = Vec::with_capacity(state.topology.outgoing.all.len());
        for node in 0..nodes {
            stamps.replace(node as usize / FAN_OUT, 0, state.node_term(node));
            for arc in state.topology.outgoing.range(node) {
                arcs.push(state.arc_passage(arc));
                stamps.replace(node as usize / FAN_OUT, 0, arc_term(arc, &arcs[arc]));
            }
        }
        (0..state.topology.edges.len())
            .for_each(|edge| stamps.replace(0, 0, state.edge_term(edge)));
        state.passages.arcs = Paged::of(Passage::default(), arcs);
        let runs = state
            .topology
            .runs
            .all
            .iter()
            .map(|run| state.passage_along(run.places()));
        state.passages.runs = Paged::of(Passage::default(), runs);

        let mut regions = Regions::new();
        regions.label(&mut state, 0..nodes);
        regions.shrink();
        Self {
            state,
            regions,
            stamps,
        }
    }
}

impl State {
    /// Works an arc's passage out from its edge and nodes.
    pub fn arc_passage(&self, arc: usize) -> Passage {
        let id = self.topology.outgoing.all[arc].id as usize;
        let (edge, state) = (&self.topology.edges[id], self.passages.edges.at(id));
        let factor = [edge.from, edge.to].map(|node| f64::from(self.node_costs.get(node as usize)));
        Passage {
            cost: edge.cost(
                &self.topology.positions,
                state,
                (factor[0] + factor[1]) / 2.0,
            ),
            tags: state.tags,
            closed: !(state.open && self.is_open(edge.from) && self.is_open(edge.to)),
            teleport: edge.teleport,
        }
    }

    /// The sum of the passages of the arcs at these places of the runs.
    #[inline]
    pub fn passage_along(&self, places: core::ops::Range<usize>) -> Passage {
        let passages = self.topology.runs.arcs[places]
            .iter()
            .map(|&arc| self.passages.arcs.at(arc as usize));
        passages.fold(Passage::default(), |sum, passage| Passage {
            cost: sum.cost + passage.cost,
            tags: sum.tags | passage.tags,
            closed: sum.closed | passage.closed,
            teleport: sum.teleport | passage.teleport,
        })
    }

    pub fn node_term(&self, node: u32) -> u64 {
        mix_all([
            u64::from(node) << 1 | u64::from(self.is_open(node)),
            bits(self.node_costs.get(node as usize)),
        ])
    }

    /// Makes an edit count for the revision even while no arc shows it.
    pub fn edge_term(&self, edge: usize) -> u64 {
        let state = self.passages.edges.at(edge);
        mix_all([!(edge as u64), u64::from(state.open)])
    }
}

pub(super) fn arc_term(arc: usize, passage: &Passage) -> u64 {
    mix_all([
        arc as u64,
        passage.cost.0,
        u64::from(passage.tags.bits()) << 1 | u64::from(passage.closed),
    ])
}

#[cfg(test)]
impl NavGraph {
    /// Panics unless its dead ends, runs, passages and regions are what its nodes and edges give.
    pub(crate) fn validate(&self) {
        let (state, topology) = (&self.state, &*self.state.topology);
        let (outgoing, spans) = (&topology.outgoing, &topology.spans);
        super::dead_ends::validate(outgoing, &topology.incoming, &topology.ranks, spans);
        topology.runs.validate(outgoing, spans, |edge| {
            topology.edges[edge as usize].teleport
        });
        for arc in 0..outgoing.all.len() {
            assert!(state.passages.arcs.get(arc) == state.arc_passage(arc));
        }
        for (number, run) in topology.runs.all.iter().enumerate() {
            assert!(state.passages.runs.get(number) == state.passage_along(run.places()));
        }
        let open =
            Vec::from_iter((0..self.node_count() as u32).filter(|&node| state.is_open(node)));
        self.regions.validate(&self.state, &open);
        crate::validate::regions(self, |node| self.state.label(node.0));
    }
}

impl Labelled for State {
    #[inline]
    fn is_open(&self, key: u32) -> bool {
        !self.closed_nodes.get(key as usize)
    }

    #[inline]
    fn label(&self, key: u32) -> u32 {
        self.labels.get(key as usize)
    }

    fn set_label(&mut self, key: u32, label: u32) {
        self.labels.set(key as usize, label);
    }

    fn neighbours(&self, key: u32, out: &mut Vec<u32>) {
        let Topology {
            outgoing, incoming, ..
        } = &*self.topology;
        let leaving = outgoing.range(key).map(|arc| (arc, outgoing.all[arc].node));
        let arriving = incoming
            .of(key)
            .iter()
            .map(|arc| (arc.id as usize, arc.node));
        out.extend(
            leaving
                .chain(arriving)
                .filter(|&(arc, _)| !self.passages.arcs.at(arc).closed)
                .map(|(_, node)| node),
        );
    }
}

impl PartialEq for NavGraph {
    fn eq(&self, other: &Self) -> bool {
        let (a, b) = (&self.state, &other.state);
        a.topology.positions == b.topology.positions
            && a.topology.edges == b.topology.edges
            && a.closed_nodes == b.closed_nodes
            && a.node_costs == b.node_costs
            && (0..self.edge_count())
                .all(|edge| a.passages.edges.at(edge).open == b.passages.edges.at(edge).open)
            && a.passages.arcs == b.passages.arcs
            && a.passages.runs == b.passages.runs
    }
}

impl fmt::Debug for NavGraph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NavGraph")
            .field("nodes", &self.node_count())
            .field("edges", &self.edge_count())
            .field("revision", &self.revision())
            .finish_non_exhaustive()
    }
}
