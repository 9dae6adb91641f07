//! Uniform grids: long routes, short routes and batches.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use underfoot::nav::{
    NavBatch, NavGrid, NavSearch, Route, RouteOutcome, RouteQuery, Scenario, SearchSpace,
};
use underfoot_fixtures::Rng;
use underfoot_fixtures::nav::{maps, nodes_of};

use super::adjacency::octile;
use super::contest::{Contest, Timings, Trip};
use crate::files::{self, name};
use crate::progress;
use crate::table::Row;

const LONG_TRIPS: usize = 60;
const SHORT_TRIPS: usize = 400;
/// The most cost of a short route.
const SHORT: f32 = 32.0;

enum Map {
    File(std::path::PathBuf),
    Generated(&'static str, fn(u32) -> NavGrid),
}

pub fn rows(corpus: Option<&Path>) -> Result<Vec<Row>> {
    let maps = match corpus {
        Some(corpus) => files::ending_in(&corpus.join("grids"), "map")?
            .into_iter()
            .map(Map::File)
            .collect(),
        None => vec![
            Map::Generated("caves", maps::caves),
            Map::Generated("rooms", maps::rooms),
            Map::Generated("random", maps::scatter),
        ],
    };
    let (mut long, mut short, mut petgraph, mut each, mut batch) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new(), None);
    for map in progress::bar("grids", maps.len()).wrap_iter(maps.iter()) {
        let (name, contest, trips) = load(map)?;
        let (adjacency, estimate) = (&contest.adjacency, octile(contest.space.size().x, 1));
        let timings = contest.race(2, &trips, |trip| adjacency.pathfinding(trip, estimate))?;
        let row = timings.guided.against(
            format!("Grid {name}, landmarks"),
            "pathfinding",
            timings.peer,
        );
        each.push(if name.starts_with("random") {
            row.with_aim(15.0)
        } else {
            row
        });
        long.push(timings);
        short.push(contest.race(5, &short_trips(&contest.space), |trip| {
            adjacency.pathfinding(trip, estimate)
        })?);
        let (graph, fewer): (_, Vec<Trip>) = (
            adjacency.to_petgraph(),
            trips.iter().step_by(4).copied().collect(),
        );
        petgraph.push(contest.race(2, &fewer, |trip| adjacency.petgraph(&graph, trip, estimate))?);
        if batch.is_none() {
            batch = Some(batch_row(&name, &contest, &trips)?);
        }
    }

    let [long, short, petgraph] = [long, short, petgraph].map(|timings| Timings::mean(&timings));
    let means = [
        long.plain
            .against("Grids, mean", "pathfinding", long.peer)
            .with_required(40.0)
            .with_aim(70.0),
        long.guided
            .against("Grids, landmarks, mean", "pathfinding", long.peer)
            .with_required(100.0)
            .with_aim(200.0),
        petgraph
            .plain
            .against("Grids, mean", "petgraph", petgraph.peer),
        petgraph
            .guided
            .against("Grids, landmarks, mean", "petgraph", petgraph.peer),
        short
            .plain
            .against("Short routes, mean", "pathfinding", short.peer)
            .with_required(2.0)
            .with_aim(5.0),
        short
            .guided
            .against("Short routes, landmarks, mean", "pathfinding", short.peer)
            .with_required(2.0)
            .with_aim(5.0),
    ];
    Ok(means.into_iter().chain(each).chain(batch).collect())
}

/// A map's name, and its scenarios spread evenly over their lengths.
fn load(map: &Map) -> Result<(String, Contest<NavGrid>, Vec<Trip>)> {
    let path = match map {
        Map::File(path) => path,
        Map::Generated(name, generate) => {
            let mut contest = Contest::new(|| Ok(generate(512)))?;
            let trips = contest.random_trips(LONG_TRIPS);
            return Ok((name.to_string(), contest, trips));
        }
    };
    let file = files::read(path)?;
    let contest = Contest::new(|| Ok(NavGrid::from_moving_ai(&file)?))?;
    let scenarios = Scenario::from_moving_ai(files::read(&path.with_extension("map.scen"))?)?;
    let trip = |row: &Scenario| {
        row.cost.and(Some([
            contest.space.key(row.start)? as u32,
            contest.space.key(row.goal)? as u32,
        ]))
    };
    let trips = scenarios
        .iter()
        .step_by(scenarios.len().div_ceil(LONG_TRIPS).max(1))
        .filter_map(trip)
        .collect();
    Ok((name(path), contest, trips))
}

fn short_trips(grid: &NavGrid) -> Vec<Trip> {
    let (nodes, mut rng, mut search, mut route) = (
        nodes_of(grid),
        Rng::new(2),
        NavSearch::new(grid),
        Route::new(),
    );
    let trip = |_| {
        let (start, reach) = (rng.pick(&nodes), rng.int(1..SHORT as i32));
        let goal = start
            + underfoot::glam::IVec2::new(rng.int(-reach..reach + 1), rng.int(-reach..reach + 1));
        let found = search.find(
            grid,
            RouteQuery::new(start, goal).with_budget(2000),
            &mut route,
        ) == RouteOutcome::Found;
        (found && route.cost() <= SHORT)
            .then_some([grid.key(start)? as u32, grid.key(goal)? as u32])
    };
    (0..100 * SHORT_TRIPS)
        .filter_map(trip)
        .take(SHORT_TRIPS)
        .collect()
}

/// By the wall clock, since the point is to use several threads.
fn batch_row(name: &str, contest: &Contest<NavGrid>, trips: &[Trip]) -> Result<Row> {
    let grid = &contest.space;
    let queries: Vec<_> = trips
        .iter()
        .cycle()
        .take(1000)
        .map(|&trip| contest.query(trip).with_landmarks(&contest.landmarks))
        .collect();
    let (mut batch, mut search) = (NavBatch::new(grid), NavSearch::new(grid));
    let (mut together, mut in_turn, mut best) = (
        Vec::new(),
        vec![Route::new(); queries.len()],
        [Duration::MAX; 2],
    );
    // Many rounds, since a core that has been idle is slow in the first few.
    for _ in 0..40 {
        let start = Instant::now();
        let _ = batch.find(grid, &queries, &mut together);
        let middle = Instant::now();
        queries
            .iter()
            .zip(&mut in_turn)
            .for_each(|(&query, route)| _ = search.find(grid, query, route));
        best = [best[0].min(middle - start), best[1].min(middle.elapsed())];
    }
    ensure!(together == in_turn, "a batch differs from a loop");
    let (cores, [ours, theirs]) = (
        std::thread::available_parallelism()?,
        best.map(|time| time.as_secs_f64() / queries.len() as f64),
    );
    Ok(Row::new(
        format!("Batch on {cores} cores, {name}"),
        "one core",
        ours,
        theirs,
    )
    .with_aim(0.9 * cores.get() as f64))
}
