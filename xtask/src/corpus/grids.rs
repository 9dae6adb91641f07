//! Moving AI maps: every scenario must be optimal, and its route safe to follow.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use underfoot::glam::IVec2;
use underfoot::nav::{
    Landmarks, NavGrid, NavPath, NavSearch, Route, RouteHierarchy, RouteOutcome, RouteQuery,
    Scenario,
};
use underfoot_fixtures::Rng;

use crate::{files, input, progress};

/// How far an agent moves in a tick, in cells.
const SPEED: f32 = 0.4;

/// How many of a map's scenarios are tried with a hierarchy, and how much more they may cost on average.
const MOST_WITH_HIERARCHY: usize = 300;
const MOST_EXCESS: f64 = 0.03;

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
        let excess = with_hierarchy(grid, &scenarios)
            .with_context(|| format!("{name}, with a hierarchy"))?;
        println!(
            "{name}: with dear cells, a hierarchy's routes cost {:.2}% more",
            100.0 * excess
        );
        total += scenarios.len();
    }
    println!("{total} scenarios in all");
    Ok(maps.len())
}

/// The mean excess cost of a hierarchy's routes, once dear cells have ruled out jump points alone.
fn with_hierarchy(mut grid: NavGrid, scenarios: &[Scenario]) -> Result<f64> {
    let (mut rng, size) = (Rng::new(1), grid.size().as_ivec2());
    for _ in 0..(size.element_product() / 2000).max(5) {
        grid.set_cost([rng.int(0..size.x), rng.int(0..size.y)], 5.0)?;
    }
    let (hierarchy, mut search, mut route) = (
        RouteHierarchy::new(&grid)?,
        NavSearch::new(&grid),
        Route::new(),
    );
    let (mut sum, mut count) = (0.0, 0.0);
    for scenario in scenarios
        .iter()
        .step_by(scenarios.len().div_ceil(MOST_WITH_HIERARCHY))
    {
        let query = RouteQuery::new(scenario.start, scenario.goal);
        let (outcome, least) = (
            search.find(&grid, query, &mut route),
            route.exact_cost().to_f64(),
        );
        ensure!(
            search.find(&grid, query.with_hierarchy(&hierarchy), &mut route) == outcome
                && search.used_hierarchy()
                && (route.is_empty() || grid.is_route_open(&route)),
            "from {} to {} there is no open route that is {outcome:?}",
            scenario.start,
            scenario.goal
        );
        if least > 0.0 {
            (sum, count) = (sum + route.exact_cost().to_f64() / least - 1.0, count + 1.0);
        }
    }
    ensure!(
        sum <= MOST_EXCESS * count,
        "routes cost {:.1}% more than the cheapest",
        100.0 * sum / count
    );
    Ok(sum / count)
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
