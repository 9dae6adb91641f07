//! Hilly ground, as a grid whose costs follow the slope and as baked floors.

use std::path::Path;

use anyhow::Result;
use underfoot::AsFloors;
use underfoot::ground::{HeightField, HeightFile, HeightFileOptions};
use underfoot::nav::{FiniteSpace, FloorGrid, NavGrid};
use underfoot_fixtures::hills;

use super::adjacency::octile;
use super::contest::{Contest, Timings};
use crate::files;
use crate::table::Row;

/// Cells along a side. Each is a metre wide.
const SIDE: u32 = 512;
/// The corpus files that are large enough and need no options.
const FILES: [&str; 3] = ["N44W072.hgt", "terrain.png", "mt_fuji_regular.png"];
/// Heights are scaled until a tenth of the ground is too steep to walk.
const STEEP_SHARE: usize = 10;

pub fn rows(corpus: Option<&Path>) -> Result<Vec<Row>> {
    let mut fields = Vec::new();
    for name in FILES {
        fields.extend(corpus_field(corpus, name)?);
    }
    if fields.is_empty() {
        fields.push(generated_field(SIDE)?);
    }
    let (mut weighted, mut floors) = (Vec::new(), Vec::new());
    for field in fields {
        let field = walkable(&field, SIDE)?;
        weighted.push(time(Contest::new(|| grid(&slopes(&field)))?)?);
        let plan = FloorGrid::builder([0.0; 2], [SIDE as f32; 2]).cell_size(1.0);
        floors.push(time(Contest::new(|| Ok(plan.bake(&field.as_floors())?))?)?);
    }
    let rows = |name: &str, timings: &[Timings]| {
        let mean = Timings::mean(timings);
        let guided =
            mean.guided
                .against(format!("{name}, landmarks, mean"), "pathfinding", mean.peer);
        [
            mean.plain
                .against(format!("{name}, mean"), "pathfinding", mean.peer),
            guided.with_aim(20.0),
        ]
    };
    let [exact, guided] = rows("Floor grids", &floors);
    let floors = [exact.with_required(2.5).with_aim(4.0), guided];
    Ok([rows("Weighted grids", &weighted), floors].concat())
}

pub fn corpus_field(corpus: Option<&Path>, name: &str) -> Result<Option<HeightField>> {
    let path = corpus.map(|corpus| corpus.join("heights").join(name));
    let read = |path: std::path::PathBuf| {
        Ok(HeightFile::from_bytes(name, &files::read(&path)?, HeightFileOptions::default())?.field)
    };
    path.filter(|path| path.exists()).map(read).transpose()
}

pub fn generated_field(side: u32) -> Result<HeightField> {
    Ok(HeightField::from_fn([side + 1; 2], [1.0; 2], |x, z| {
        hills(1, x as f32 / 150.0, z as f32 / 150.0)
    })?)
}

/// The same land on `side` x `side` cells of a metre, with a tenth of it too steep.
pub fn walkable(field: &HeightField, side: u32) -> Result<HeightField> {
    let mut field = field.resample([side + 1; 2])?.with_spacing([1.0; 2])?;
    let mut sorted = slopes(&field);
    sorted.sort_by(f32::total_cmp);
    field.scale(1.0 / sorted[sorted.len() - sorted.len() / STEEP_SHARE])?;
    Ok(field)
}

fn time<S: FiniteSpace>(mut contest: Contest<S>) -> Result<Timings> {
    let trips = contest.random_trips(40);
    contest.race(2, &trips, |trip| {
        contest.adjacency.pathfinding(trip, octile(SIDE, 1))
    })
}

/// The rise per metre in each cell, row by row.
fn slopes(field: &HeightField) -> Vec<f32> {
    let slope = |x: u32, z: u32| {
        let [here, east, south] = [[x, z], [x + 1, z], [x, z + 1]].map(|at| field.height(at));
        Some(libm::hypotf(east? - here?, south? - here?))
    };
    let side = field.size().x - 1;
    (0..side * side)
        .map(|i| slope(i % side, i / side).unwrap_or(f32::INFINITY))
        .collect()
}

/// Level ground costs 1, and the steepest that is open costs 5.
fn grid(slopes: &[f32]) -> Result<NavGrid> {
    let mut grid = NavGrid::from_fn([SIDE; 2], |x, y| slopes[(y * SIDE + x) as usize] <= 1.0)?;
    for (i, slope) in (0..).zip(slopes).filter(|(_, slope)| **slope <= 1.0) {
        grid.set_cost([i % SIDE as i32, i / SIDE as i32], 1.0 + 4.0 * slope)?;
    }
    Ok(grid)
}
