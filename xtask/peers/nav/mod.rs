//! Routes beside `pathfinding`, `petgraph` and `fast_paths`.

mod adjacency;
mod contest;
mod elevation;
mod grids;
mod roads;

use std::path::Path;

use anyhow::Result;

use crate::table::Row;

pub fn rows(corpus: Option<&Path>) -> Result<Vec<Row>> {
    Ok([
        grids::rows(corpus)?,
        elevation::rows(corpus)?,
        roads::rows(corpus)?,
    ]
    .concat())
}
