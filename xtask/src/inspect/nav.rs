//! Describes a grid or a graph.

use anyhow::{Result, ensure};
use underfoot::nav::FiniteSpace;

use super::request::Options;
use crate::input::nav;
use crate::picture::plan::Plan;
use crate::report::Report;

pub fn grid(options: &Options) -> Result<Report> {
    let grid = nav::grid(&options.file)?;
    let (size, mut open) = (grid.size(), 0);
    grid.nodes(|_| open += 1);
    let mut report = Report::default();
    report
        .add("width", size.x)
        .add("height", size.y)
        .add("open", open)
        .add("blocked", size.element_product() - open);
    if let Some(cell @ [x, y]) = options.cell()? {
        ensure!(
            grid.cost(cell).is_some(),
            "--at {x},{y} is outside the map of {} x {} cells",
            size.x,
            size.y
        );
        report.add(
            "value",
            if grid.is_open(cell) {
                "open"
            } else {
                "blocked"
            },
        );
    }
    if let Some(path) = &options.png {
        Plan::of_grid(&grid, 1024).canvas.save(path)?;
    }
    Ok(report)
}

pub fn graph(options: &Options) -> Result<Report> {
    ensure!(
        options.at.is_none(),
        "--at is for maps with cells, and a graph has none"
    );
    let file = nav::graph(&options.file)?;
    let mut report = Report::default();
    report
        .add("nodes", file.graph.node_count())
        .add("arcs", file.graph.edge_count())
        .add("first_id", file.first_id)
        .add("has_coordinates", !file.coordinates.is_empty());
    if let Some(path) = &options.png {
        Plan::of_graph(&file, 1024)?.canvas.save(path)?;
    }
    Ok(report)
}
