//! Road networks.

use std::path::Path;

use anyhow::Result;
use underfoot::glam::Vec3;
use underfoot::nav::{Dimacs, NavGraph};
use underfoot_fixtures::nav::{maps, nodes_of};

use super::adjacency::SCALE;
use super::contest::{Contest, Timing, Timings};
use crate::files::{self, name};
use crate::measure::prepare;
use crate::table::Row;

pub fn rows(corpus: Option<&Path>) -> Result<Vec<Row>> {
    let mut contests = Vec::new();
    match corpus {
        None => contests.push((
            "generated".to_owned(),
            Contest::new(|| Ok(maps::roads(100).build()))?,
        )),
        Some(corpus) => {
            for path in files::ending_in(&corpus.join("roads"), "gr")? {
                let (arcs, places) = (
                    files::read(&path)?,
                    files::read(&path.with_extension("co")).ok(),
                );
                let read = || {
                    Ok(places
                        .map_or_else(
                            || Dimacs::read(&arcs),
                            |places| Dimacs::read_with_coordinates(&arcs, places),
                        )?
                        .graph)
                };
                contests.push((name(&path), Contest::new(read)?));
            }
        }
    }

    let (mut pathfinding, mut petgraph, mut each) = (Vec::new(), Vec::new(), Vec::new());
    for (name, contest) in &mut contests {
        let trips = contest.random_trips(1000);
        let (adjacency, estimate) = (&contest.adjacency, straight_line(&contest.space));
        pathfinding.push(contest.race(2, &trips[..200.min(trips.len())], |trip| {
            adjacency.pathfinding(trip, &estimate)
        })?);
        let graph = adjacency.to_petgraph();
        petgraph.push(contest.race(2, &trips[..60.min(trips.len())], |trip| {
            adjacency.petgraph(&graph, trip, &estimate)
        })?);

        let ((hierarchy, mut calculator), setup) = prepare(|| {
            let mut input = fast_paths::InputGraph::new();
            for (from, to, weight) in adjacency.arcs() {
                // It takes no weight of 0. This many of these cannot add up to one whole unit.
                input.add_edge(from as usize, to as usize, ((weight as usize) << 16).max(1));
            }
            input.freeze();
            let hierarchy = fast_paths::prepare(&input);
            let calculator = fast_paths::create_calculator(&hierarchy);
            (hierarchy, calculator)
        });
        let timings = contest.race(2, &trips, |[start, goal]| {
            calculator
                .calc_path(&hierarchy, start as usize, goal as usize)
                .map(|path| (path.get_weight() as u64 >> 16) << adjacency.shift)
        })?;
        each.push(
            timings
                .guided
                .against(
                    format!("Roads {name}, landmarks"),
                    "fast_paths",
                    Timing {
                        setup,
                        ..timings.peer
                    },
                )
                .with_aim(0.5),
        );
    }

    let [pathfinding, petgraph] = [pathfinding, petgraph].map(|timings| Timings::mean(&timings));
    let means = [
        pathfinding
            .plain
            .against("Roads, mean", "pathfinding", pathfinding.peer)
            .with_required(2.0),
        pathfinding
            .guided
            .against("Roads, landmarks, mean", "pathfinding", pathfinding.peer)
            .with_required(10.0),
        petgraph
            .plain
            .against("Roads, mean", "petgraph", petgraph.peer),
        petgraph
            .guided
            .against("Roads, landmarks, mean", "petgraph", petgraph.peer),
    ];
    Ok(means.into_iter().chain(each).collect())
}

fn straight_line(graph: &NavGraph) -> impl Fn(u32, u32) -> u64 + use<> {
    let positions: Vec<Vec3> = nodes_of(graph)
        .into_iter()
        .map(|node| graph.position(node))
        .collect();
    let has_places = positions.iter().any(|&position| position != Vec3::ZERO);
    move |from, to| {
        if has_places {
            (positions[from as usize].distance(positions[to as usize]) * (0.999_999 * SCALE) as f32)
                as i64 as u64
        } else {
            0
        }
    }
}
