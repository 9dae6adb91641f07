//! Graphs of nodes in space.

pub(crate) mod builder;
mod dead_ends;
pub(crate) mod edges;
mod edit;
mod explore;
pub(crate) mod ids;
pub(crate) mod nav_graph;
mod nearest;
mod runs;
mod space;
mod topology;
#[cfg(feature = "serde")]
mod wire;
