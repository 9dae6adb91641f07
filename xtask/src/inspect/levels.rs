//! Describes a level mesh and its floors.

use anyhow::Result;
use serde_json::Value;

use super::request::Options;
use crate::input::{Place, levels};
use crate::picture::level;
use crate::report::{Report, number};

pub fn inspect(options: &Options) -> Result<Report> {
    let point = options.at.as_ref().map(Place::point).transpose()?;
    let level = levels::load(&options.file, &options.level, None)?;
    let (bounds, floors) = (level.mesh.bounds, &level.floors);
    let mut report = Report::default();
    report
        .add("triangles", level.mesh.triangles.len())
        .add("min", bounds.min.to_array().map(number))
        .add("max", bounds.max.to_array().map(number))
        .add("cell_size", number(floors.cell_size()))
        .add("cells", floors.size().to_array())
        .add("floors", level.floor_count);
    if let Some(point) = point {
        let nodes = floors
            .cell_at(point)
            .into_iter()
            .flat_map(|cell| floors.nodes_at(cell));
        let heights: Value = nodes.map(|node| number(floors.position(node).y)).collect();
        let nearest = floors.nearest(point, f32::INFINITY);
        let nearest = nearest.map(|node| floors.position(node).to_array().map(number));
        report.add("floor_heights", heights).add("nearest", nearest);
    }
    if let Some(path) = &options.png {
        level::draw(&level, &[], &[], &Default::default()).save(path)?;
    }
    Ok(report)
}
