//! Routes through a level mesh.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use underfoot::glam::Vec3;
use underfoot::nav::{FloorGrid, FloorNode};

use super::answer::{Answer, rounded};
use super::request::Options;
use crate::input::Place;
use crate::input::levels::{self, Level};
use crate::input::trips::{self, Trips};
use crate::report::{Report, number};
use crate::{files, picture};

pub fn route(options: &Options, ends: [&Place; 2]) -> Result<Report> {
    // Refuse a mistyped place before the long part.
    options.locate(ends, Place::point)?;
    let level = levels::load(&options.map, &options.level, None)?;
    let ends = options.locate(ends, |place| stand(&level.floors, place.point()?, place))?;
    answer(options, &level, ends, options.png.as_deref())
}

/// A trip of the `.trips` file beside the level, for that file's walker. It is always drawn.
pub fn trip(options: &Options) -> Result<Report> {
    let path = options.map.with_extension("trips");
    ensure!(
        path.exists(),
        "give --from and --to as X,Y,Z, since there is no {}",
        path.display()
    );
    let file = Trips::load(&path)?;
    let lengths = file.trips.iter().map(|trip| trip.length.unwrap_or(-1.0));
    let longest = (1..).zip(lengths).max_by(|a, b| a.1.total_cmp(&b.1));
    let chosen = options.trip.or(longest.map(|(place, _)| place));
    let trip = chosen
        .and_then(|place| file.trips.get(place.checked_sub(1)?))
        .with_context(|| format!("--trip must be from 1 to {}", file.trips.len()))?;

    let level = levels::load(&options.map, &options.level, Some(&file))?;
    let [from, to] = trip.ends.map(|end| {
        let name = format!("{}: line {}: {end}", path.display(), trip.line);
        stand(&level.floors, end, &name)
    });
    let usual = || PathBuf::from(format!("target/{}-route.png", files::name(&options.map)));
    let png = options.png.clone().unwrap_or_else(usual);
    let mut report = answer(options, &level, [from?, to?], Some(&png))?;
    report
        .add("trip", chosen)
        .add("trip_length", trip.length.map(number))
        .add("png", png.display().to_string());
    Ok(report)
}

fn answer(
    options: &Options,
    level: &Level,
    ends: [FloorNode; 2],
    png: Option<&Path>,
) -> Result<Report> {
    let mut answer = Answer::find(&level.floors, ends, options)?;
    level.floors.straighten(&mut answer.route);
    let points = answer.route.points();
    if let Some(path) = png {
        let visited = [&ends, answer.route.nodes()].concat();
        picture::level::draw(level, &visited, points, &answer.overlay).save(path)?;
    }
    let length = (!points.is_empty()).then(|| rounded(trips::length_from_above(points)));
    let points = points.iter().map(|point| point.to_array().map(rounded));
    let mut report = answer.report(points.collect(), options.style);
    report
        .add("length", length)
        .add("cell_size", number(level.floors.cell_size()));
    Ok(report)
}

/// The floor that is meant by a point, which may be a little beside it or at the height of the eyes.
fn stand(floors: &FloorGrid, point: Vec3, name: &dyn std::fmt::Display) -> Result<FloorNode> {
    let walker = floors.walker();
    let reach = walker.height() + walker.radius() + 4.0 * floors.cell_size();
    let node = floors
        .nearest(point, f32::INFINITY)
        .with_context(|| format!("{name} is near no floor"))?;
    let [x, y, z] = floors.position(node).to_array().map(rounded);
    ensure!(
        floors.position(node).distance(point) <= reach,
        "{name} is on no floor; the nearest is at {x},{y},{z}"
    );
    Ok(node)
}
