//! Checks a grid's routes against the lengths in a Moving AI scenario file.

use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::json;
use underfoot::nav::{NavGrid, NavSearch, Route, RouteOutcome, RouteQuery, Scenario};

use super::answer::list;
use super::grid;
use super::request::Options;
use crate::input::nav;
use crate::progress;
use crate::report::Report;

/// How many routes a picture shows.
const DRAWN: usize = 10;

pub fn run(options: &Options, file: &Path) -> Result<()> {
    let (grid, scenarios) = (nav::grid(&options.map)?, nav::scenarios(file)?);
    ensure!(
        !scenarios.is_empty(),
        "{}: there is no scenario in it",
        file.display()
    );
    for (number, scenario) in (1..).zip(&scenarios) {
        check_fit(&grid, scenario).map_err(|error| {
            error.context(format!(
                "{}: scenario {number} does not fit {}",
                file.display(),
                options.map.display()
            ))
        })?;
    }

    let (mut search, mut route) = (NavSearch::new(&grid), Route::new());
    let (mut mismatches, mut drawn, mut expanded) = (Vec::new(), Vec::new(), 0);
    let mut blocked = 0;
    for (index, scenario) in
        progress::bar("scenarios", scenarios.len()).wrap_iter(scenarios.iter().enumerate())
    {
        if nav::has_blocked_end(&grid, scenario) {
            blocked += 1;
            continue;
        }
        let outcome = search.find(
            &grid,
            RouteQuery::new(scenario.start, scenario.goal),
            &mut route,
        );
        expanded += search.expanded();
        let cost = (outcome == RouteOutcome::Found).then(|| route.exact_cost().to_f64());
        if !nav::agrees(scenario, cost) {
            mismatches.push(json!({
                "scenario": index + 1,
                "from": scenario.start.to_array(),
                "to": scenario.goal.to_array(),
                "expected": scenario.cost,
                "cost": cost,
            }));
        }
        if index % scenarios.len().div_ceil(DRAWN) == 0 {
            drawn.push(route.clone());
        }
    }
    if let Some(path) = &options.png {
        grid::draw(&grid, &drawn, &Default::default(), 1024).save(path)?;
    }

    let (count, wrong) = (scenarios.len(), mismatches.len());
    let first = mismatches.first().cloned().unwrap_or_default();
    let mut report = Report::default();
    report
        .add("scenarios", count)
        .add("optimal", count - wrong - blocked)
        .add("blocked", blocked)
        .add("expanded", expanded)
        .add("mismatches", list(mismatches, options.style));
    report.print(options.style);
    ensure!(
        wrong == 0,
        "{}: {wrong} of {count} lengths differ; the first is {first}",
        file.display()
    );
    Ok(())
}

fn check_fit(grid: &NavGrid, scenario: &Scenario) -> Result<()> {
    let (theirs, ours) = (scenario.map_size, grid.size());
    ensure!(
        theirs == ours,
        "it is for {} x {} cells, and the map has {} x {}",
        theirs.x,
        theirs.y,
        ours.x,
        ours.y
    );
    Ok(())
}
