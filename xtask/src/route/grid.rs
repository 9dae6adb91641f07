//! Routes on a Moving AI grid.

use anyhow::{Result, ensure};
use underfoot::glam::{IVec2, Vec3Swizzles};
use underfoot::nav::{NavGrid, Route};

use super::answer::Answer;
use super::request::Options;
use crate::input::Place;
use crate::input::nav;
use crate::picture::overlay::Overlay;
use crate::picture::plan::Plan;
use crate::picture::{Canvas, route};
use crate::report::Report;

pub fn route(options: &Options, ends: [&Place; 2]) -> Result<Report> {
    let grid = nav::grid(&options.map)?;
    let ends = options.locate(ends, |place| {
        let cell = place.cell(grid.size(), 2)?;
        ensure!(grid.is_open(cell), "{place} is a blocked cell");
        Ok(cell)
    })?;
    let answer = Answer::find(&grid, ends, options)?;
    if let Some(path) = &options.png {
        draw(&grid, [&answer.route], &answer.overlay, 1024).save(path)?;
    }
    let points = turns(&grid, &answer.route).map(|cell| cell.to_array());
    Ok(answer.report(points.collect(), options.style))
}

/// The grid, with each route in another colour.
pub fn draw<'a>(
    grid: &NavGrid,
    routes: impl IntoIterator<Item = &'a Route<IVec2>>,
    overlay: &Overlay,
    longest: u32,
) -> Canvas {
    let mut plan = Plan::of_grid(grid, longest);
    let (corner, side) = (
        plan.pixel([-0.5; 2]),
        plan.pixel([0.5; 2]) - plan.pixel([-0.5; 2]),
    );
    overlay.draw(&mut plan.canvas, |at| corner + at.xz() * side);
    for (found, &color) in routes.into_iter().zip(route::COLORS.iter().cycle()) {
        let pixels: Vec<_> = turns(grid, found).map(|cell| plan.pixel(cell)).collect();
        route::draw(&mut plan.canvas, &pixels, color);
    }
    plan.canvas
}

fn turns(grid: &NavGrid, route: &Route<IVec2>) -> impl Iterator<Item = IVec2> {
    route
        .points()
        .iter()
        .filter_map(|&point| grid.cell_at(point))
}
