//! Graphs of nodes in space.

pub(crate) mod builder;
mod edit;
mod explore;
pub(crate) mod ids;
mod links;
pub(crate) mod nav_graph;
mod nearest;
mod pockets;
mod runs;
mod space;
mod topology;
#[cfg(feature = "serde")]
mod wire;
