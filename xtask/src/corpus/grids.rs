//! Moving AI maps: every scenario must be optimal, and its route safe to follow.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use underfoot::glam::IVec2;
use underfoot::nav::{
    Landmarks, NavGrid, NavPath, NavSearch, Route, RouteOutcome, RouteQuery, Scenario,
};

use crate::{files, input, progress};

/// How far an agent moves in a tick, in cells.
const SPEED: f32 = 0.4;

pub fn check(dir: &Path) -> Result<usize> {
    let (maps, mut total) = (files::ending_in(dir, "map")?, 0);
    for path in &maps {
        let (name, grid) = (files::name(path), input::nav::grid(path)?);
        let mut scenarios = input::nav::scenarios(&path.with_extension("map.scen"))?;
        let listed = scenarios.len();
        scenarios.retain(|scenario| !input::nav::has_blocked_end(&grid, scenario));
        ensure!(
            !scenarios.is_empty(),
            "{name} has no scenarios between open cells"
        );
        let landmarks = Landmarks::new(&grid, 16);
        let (mut search, mut route, mut follower) =
            (NavSearch::new(&grid), Route::new(), NavPath::new());
        for scenario in progress::bar(&name, scenarios.len()).wrap_iter(scenarios.iter()) {
            let query = RouteQuery::new(scenario.start, scenario.goal);
            let mut check = || {
                for query in [query, query.with_landmarks(&landmarks)] {
                    compare(scenario, search.find(&grid, query, &mut route), &route)?;
                    ensure!(
                        route.is_empty() || grid.is_route_open(&route),
                        "the route is not open"
                    );
                }
                follow(&grid, &route, &mut follower)
            };
            check()
                .with_context(|| format!("{name}, from {} to {}", scenario.start, scenario.goal))?;
        }
        println!(
            "{name}: {} scenarios are optimal with and without landmarks, and walked without entering a wall; {} have a blocked end",
            scenarios.len(),
            listed - scenarios.len()
        );
        total += scenarios.len();
    }
    println!("{total} scenarios in all");
    Ok(maps.len())
}

fn compare(scenario: &Scenario, outcome: RouteOutcome, route: &Route<IVec2>) -> Result<()> {
    let cost = (outcome == RouteOutcome::Found).then(|| route.exact_cost().to_f64());
    ensure!(
        input::nav::agrees(scenario, cost),
        "got {outcome:?} at a cost of {}, but the file says {:?}",
        route.cost(),
        scenario.cost
    );
    Ok(())
}

fn follow(grid: &NavGrid, route: &Route<IVec2>, follower: &mut NavPath) -> Result<()> {
    let Some(&(mut agent)) = route.points().first() else {
        return Ok(());
    };
    follower.set(route);
    for _ in 0..=(2.0 * route.cost() / SPEED) as u32 {
        let steer = follower.steer(agent);
        if steer.is_done() {
            return Ok(());
        }
        agent += (steer.target - agent).clamp_length_max(SPEED);
        ensure!(
            grid.cell_at(agent).is_some_and(|cell| grid.is_open(cell)),
            "the agent entered a blocked cell at {agent}"
        );
    }
    bail!("the agent is still at {agent}")
}
