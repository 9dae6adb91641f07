//! Routes on a DIMACS graph.

use anyhow::{Context, Result, bail, ensure};
use underfoot::glam::DVec2;
use underfoot::nav::{Dimacs, NodeId};

use super::answer::{Answer, list};
use super::request::Options;
use crate::input::Place;
use crate::input::nav;
use crate::picture::plan::{self, Plan};
use crate::picture::route;
use crate::report::Report;

pub fn route(options: &Options, ends: [&Place; 2]) -> Result<Report> {
    let file = nav::graph(&options.map)?;
    let answer = Answer::find(
        &file.graph,
        options.locate(ends, |place| node(&file, place))?,
        options,
    )?;
    let nodes = answer.route.nodes();
    let points: Vec<[f64; 2]> = nodes
        .iter()
        .filter_map(|node| file.coordinates.get(node.index()).copied())
        .collect();
    if let Some(path) = &options.png {
        let mut plan =
            Plan::of_graph(&file, 1024).with_context(|| options.map.display().to_string())?;
        let pixels: Vec<_> = points.iter().map(|&point| plan.pixel(point)).collect();
        route::draw(&mut plan.canvas, &pixels, route::COLORS[0]);
        plan.canvas.save(path)?;
    }
    let ids = nodes
        .iter()
        .map(|node| node.index() + file.first_id as usize);
    let mut report = answer.report(points, options.style);
    report.add("ids", list(ids.collect(), options.style));
    Ok(report)
}

fn node(file: &Dimacs, place: &Place) -> Result<NodeId> {
    match place.numbers[..] {
        [id] => file
            .node(id as u32)
            .filter(|_| f64::from(id as u32) == id)
            .with_context(|| {
                let last = file.first_id as usize + file.graph.node_count() - 1;
                format!(
                    "{place} is no node: the ids run from {} to {last}",
                    file.first_id
                )
            }),
        [x, y] => nearest(file, place, DVec2::new(x, y)),
        _ => bail!("{place} is neither a node's id nor X,Y"),
    }
}

fn nearest(file: &Dimacs, place: &Place, at: DVec2) -> Result<NodeId> {
    let distance = |&(_, &point): &(u32, &[f64; 2])| at.distance_squared(point.into());
    let (index, _) = (0..)
        .zip(&file.coordinates)
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))
        .with_context(|| {
            format!("{place} needs a .co file beside the graph; without one, give a node's id")
        })?;
    // A place well outside is a mistake, such as degrees for millionths of one.
    let [min, max] = plan::bounds(&file.coordinates);
    ensure!(
        at.distance(at.clamp(min, max)) <= 0.1 * min.distance(max),
        "{place} is outside the map, which runs from {},{} to {},{}",
        min.x,
        min.y,
        max.x,
        max.y
    );
    Ok(NodeId::new(index))
}
