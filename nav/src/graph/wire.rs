//! The stored form of a graph.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::builder::NavGraphBuilder;
use super::edges::{Edge, EdgeState};
use super::nav_graph::NavGraph;
use crate::check::COST_FACTOR;
use crate::error::NavError;
use crate::save::{Stored, ensure, stored};
use crate::store::paged::Paged;

stored!(NavGraph, b"UFNR");

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct GraphWire {
    positions: Vec<[f32; 3]>,
    edges: Vec<EdgeWire>,
    closed_nodes: Vec<u32>,
    /// By node, where it is not 1.
    node_costs: Vec<(u32, f32)>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct EdgeWire {
    from: u32,
    to: u32,
    /// `None` is its length.
    cost: Option<f32>,
    tags: u32,
    one_way: bool,
    teleport: bool,
    open: bool,
}

impl Stored for NavGraph {
    type Wire = GraphWire;

    fn to_wire(&self) -> GraphWire {
        let state = &self.state;
        let edge = |(
            &Edge {
                from,
                to,
                one_way,
                teleport,
            },
            &EdgeState { cost, tags, open },
        )| EdgeWire {
            from,
            to,
            cost,
            tags: tags.bits(),
            one_way,
            teleport,
            open,
        };
        GraphWire {
            positions: state
                .topology
                .positions
                .iter()
                .map(|position| position.to_array())
                .collect(),
            edges: state
                .topology
                .edges
                .iter()
                .zip((0..).map(|edge| state.passages.edges.at(edge)))
                .map(edge)
                .collect(),
            closed_nodes: state
                .closed_nodes
                .written()
                .map(|(node, _)| node as u32)
                .collect(),
            node_costs: state
                .node_costs
                .written()
                .map(|(node, cost)| (node as u32, cost))
                .collect(),
        }
    }

    fn from_wire(wire: GraphWire) -> Result<Self, NavError> {
        let edge = |EdgeWire {
                        from,
                        to,
                        cost,
                        tags,
                        one_way,
                        teleport,
                        open,
                    }| {
            (
                Edge {
                    from,
                    to,
                    one_way,
                    teleport,
                },
                EdgeState {
                    cost,
                    tags: tags.into(),
                    open,
                },
            )
        };
        let (edges, states) = wire.edges.into_iter().map(edge).unzip();
        let builder = NavGraphBuilder {
            positions: wire.positions.into_iter().map(Into::into).collect(),
            edges,
            states,
        };
        builder.check()?;

        let index = |node: u32| {
            ensure(
                (node as usize) < builder.positions.len(),
                "it names an unknown node",
            )
            .map(|()| node as usize)
        };
        let (mut closed_nodes, mut node_costs) = (Paged::new(false), Paged::new(1.0));
        for node in wire.closed_nodes {
            closed_nodes.set(index(node)?, true);
        }
        for (node, cost) in wire.node_costs {
            COST_FACTOR.check("a node's cost", cost)?;
            node_costs.set(index(node)?, cost);
        }
        Ok(builder.finish(closed_nodes, node_costs))
    }
}
