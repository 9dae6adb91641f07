//! DIMACS graphs: random routes must cost what a plain Dijkstra's search of the file's lines finds.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use underfoot::nav::{Landmarks, NavSearch, Route, RouteOutcome, RouteQuery};
use underfoot_fixtures::Rng;
use underfoot_fixtures::nav::dijkstra;

use crate::{files, input, progress};

const STARTS: usize = 100;
const GOALS_EACH: usize = 10;

pub fn check(dir: &Path) -> Result<usize> {
    let graphs = files::ending_in(dir, "gr")?;
    for path in &graphs {
        let (name, roads, arcs) = (files::name(path), input::nav::graph(path)?, arcs(path)?);
        let (graph, mut rng) = (&roads.graph, Rng::new(1));
        let (landmarks, mut search, mut route) = (
            Landmarks::new(graph, 16),
            NavSearch::new(graph),
            Route::new(),
        );
        let mut any_id = || roads.first_id + rng.below(graph.node_count() as u32);
        for _ in progress::bar(&name, STARTS).wrap_iter(0..STARTS) {
            let start = any_id();
            let costs = dijkstra(start, |id| arcs.get(&id).cloned().unwrap_or_default());
            for goal in (0..GOALS_EACH).map(|_| any_id()) {
                let query = RouteQuery::new(start - roads.first_id, goal - roads.first_id);
                for query in [query, query.with_landmarks(&landmarks)] {
                    let found = search.find(graph, query, &mut route) == RouteOutcome::Found;
                    let (cost, expected) = (
                        found.then(|| route.exact_cost().to_f64()),
                        costs.get(&goal).map(|&cost| cost as f64),
                    );
                    ensure!(
                        cost == expected,
                        "{name}, from {start} to {goal}: got {cost:?}, but Dijkstra's is {expected:?}"
                    );
                    ensure!(
                        graph.is_route_open(&route) == found,
                        "{name}, from {start} to {goal}: the route is not open"
                    );
                }
            }
        }
        println!(
            "{name}: {} random pairs equal Dijkstra's, with and without landmarks",
            STARTS * GOALS_EACH
        );
    }
    Ok(graphs.len())
}

/// Each id's arcs, read without the reader under test.
fn arcs(path: &Path) -> Result<BTreeMap<u32, Vec<(u32, u64)>>> {
    let mut arcs: BTreeMap<u32, Vec<(u32, u64)>> = BTreeMap::new();
    for line in encoding_rs::UTF_8.decode(&files::read(path)?).0.lines() {
        if let ["a", from, to, cost] = line.split_whitespace().collect::<Vec<_>>()[..] {
            let cost = cost
                .parse()
                .with_context(|| format!("{}: only whole costs can be checked", path.display()))?;
            arcs.entry(from.parse()?)
                .or_default()
                .push((to.parse()?, cost));
        }
    }
    Ok(arcs)
}
