//! Routes on a tile map.

use anyhow::{Context, Result, ensure};
use underfoot::prelude::*;
use underfoot::tilemap_z::{IgnoreDoors, LandShape, Mover, TileMap, TilePosition};

use super::answer::Answer;
use super::request::Options;
use crate::input::Place;
use crate::input::tiles;
use crate::picture::iso::IsoView;
use crate::picture::overlay::Overlay;
use crate::picture::{Canvas, route};
use crate::report::Report;

pub fn route(options: &Options, ends: [&Place; 2]) -> Result<Report> {
    let map = tiles::load(&options.map, &options.tiles, options.heights.size)?.map;
    let mover = if options.uo || options.map.is_dir() && options.level.max_step.is_none() {
        Mover::UO
    } else {
        let step = options.level.max_step.unwrap_or(4.0);
        ensure!(
            f32::from(step as u16) == step,
            "--max-step is {step}, but on a tile map must be a whole number from 0 to 65535"
        );
        Mover::new(step as u16)
    };
    let mover = mover
        .with_footprint(options.footprint)?
        .with_filter(IgnoreDoors);
    let ends = options.locate(ends, |place| stand(&map, &mover, place))?;
    let answer = Answer::find(&map.as_space(mover), ends, options)?;
    let places = answer.route.nodes();
    if let Some(path) = &options.png {
        draw(&map, mover.land_rule().shape(), places, &answer.overlay).save(path)?;
    }
    let points = places
        .iter()
        .map(|place| [place.cell().x, place.cell().y, place.z().into()]);
    Ok(answer.report(points.collect(), options.style))
}

/// The map in isometric view, with a route through `places`.
pub fn draw(map: &TileMap, shape: LandShape, places: &[TilePosition], overlay: &Overlay) -> Canvas {
    let view = IsoView::new(map, shape, [1280, 900]);
    let mut canvas = view.draw();
    // In a space a cell's centre is at a half, and a unit of height is a tenth of a metre.
    overlay.draw(&mut canvas, |at| {
        view.pixel([at.x - 0.5, at.z - 0.5].into(), 10.0 * at.y)
    });
    let pixels: Vec<_> = places.iter().map(|&place| view.place(place)).collect();
    route::draw(&mut canvas, &pixels, route::COLORS[0]);
    canvas
}

fn stand(map: &TileMap, mover: &Mover<IgnoreDoors>, place: &Place) -> Result<TilePosition> {
    let cell = place.cell(map.size(), 3)?;
    let floors: Vec<i16> = map.standing_heights(cell, mover).collect();
    ensure!(!floors.is_empty(), "{place} is a blocked cell");
    let is_meant = |z: &&i16| {
        place
            .numbers
            .get(2)
            .is_none_or(|&asked| asked == f64::from(**z))
    };
    let z = floors
        .iter()
        .find(is_meant)
        .with_context(|| format!("{place} is on no floor: that cell has them at {floors:?}"))?;
    Ok(TilePosition::new(cell, *z))
}
