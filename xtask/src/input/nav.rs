//! Loads Moving AI grids and scenarios, and DIMACS graphs.

use std::path::Path;

use anyhow::{Result, anyhow};
use underfoot::nav::{Dimacs, NavError, NavGrid, Scenario};

use crate::files::read;

/// Loads a `.map` file.
pub fn grid(path: &Path) -> Result<NavGrid> {
    NavGrid::from_moving_ai(read(path)?).map_err(|error| in_file(path, &error))
}

/// Loads a `.scen` file.
pub fn scenarios(path: &Path) -> Result<Vec<Scenario>> {
    Scenario::from_moving_ai(read(path)?).map_err(|error| in_file(path, &error))
}

/// Whether a scenario starts or ends in a blocked cell, as some published ones do. Its length then
/// says nothing about the map.
pub fn has_blocked_end(grid: &NavGrid, scenario: &Scenario) -> bool {
    !(grid.is_open(scenario.start) && grid.is_open(scenario.goal))
}

/// Whether `cost` is a scenario's right answer. The files round their lengths, some to two decimals
/// and some to six digits.
pub fn agrees(scenario: &Scenario, cost: Option<f64>) -> bool {
    match (cost, scenario.cost) {
        (Some(cost), Some(length)) => (cost - length).abs() <= 0.006 + 6e-6 * length,
        _ => cost == scenario.cost,
    }
}

/// Loads a `.gr` file, with the `.co` file beside it if there is one.
pub fn graph(path: &Path) -> Result<Dimacs> {
    let arcs = read(path)?;
    let siblings = ["co", "CO"].map(|ending| path.with_extension(ending));
    let Some(sibling) = siblings.iter().find(|sibling| sibling.exists()) else {
        return Dimacs::read(arcs).map_err(|error| in_file(path, &error));
    };
    Dimacs::read_with_coordinates(arcs, read(sibling)?).map_err(|error| match error {
        NavError::Line { file: ".co", .. } => in_file(sibling, &error),
        _ => in_file(path, &error),
    })
}

fn in_file(path: &Path, error: &NavError) -> anyhow::Error {
    match error {
        NavError::Line { line, reason, .. } => anyhow!("{}: line {line}: {reason}", path.display()),
        other => anyhow!("{}: {other}", path.display()),
    }
}
