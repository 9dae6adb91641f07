//! Routes beside `pathfinding`, `petgraph`, `fast_paths`, `hierarchical_pathfinding`, and Recast and Detour.

mod adjacency;
mod contest;
mod elevation;
mod grids;
mod hierarchy;
mod levels;
mod recast;
mod roads;

use std::path::Path;

use anyhow::Result;

use crate::table::Row;

pub use hierarchy::large_rows;

pub fn rows(corpus: Option<&Path>) -> Result<Vec<Row>> {
    Ok([
        grids::rows(corpus)?,
        elevation::rows(corpus)?,
        roads::rows(corpus)?,
        levels::rows(corpus)?,
        hierarchy::rows(corpus)?,
    ]
    .concat())
}
