//! Lines of sight beside a height field's, and viewsheds beside a line of sight to each cell.

use std::hint::black_box;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use underfoot::IntoTerrainBase;
use underfoot::glam::{UVec2, Vec2, Vec3, Vec3Swizzles};
use underfoot::ground::HeightField;
use underfoot::terrain::{Blow, Terrain, TerrainLayout, ViewGrid};
use underfoot_fixtures::terrain::settle;
use underfoot_fixtures::{Rng, hills};

use super::row;
use crate::heights;
use crate::measure::race;
use crate::table::Row;

const EYE: f32 = 1.7;
const SIDE: f32 = 1024.0;
/// Of a viewshed, in cells.
const RANGE: f32 = 200.0;

pub fn rows(corpus: Option<&Path>) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for cell_size in [1.0, 0.5] {
        let samples = (SIDE / cell_size) as u32 + 1;
        let height = |index: u32| index as f32 * cell_size / 250.0;
        let field = HeightField::from_fn([samples; 2], [cell_size; 2], |x, z| {
            30.0 * hills(1, height(x), height(z))
        })?;
        let (mut terrain, mut rng) = (over(field)?, Rng::new(1));
        for _ in 0..1000 {
            terrain.strike(Blow::explosive(
                rng.float(0.0..SIDE),
                rng.float(0.0..SIDE),
                5e7,
            ))?;
            settle(&mut terrain);
        }
        let scene = format!("1,000 craters at {cell_size} m");
        for reach in [100.0, SIDE] {
            rows.push(lines(&terrain, reach, &scene)?);
        }
        rows.push(viewsheds(&terrain, EYE, &scene)?);
    }
    for (name, field) in heights::scaled(corpus)? {
        rows.push(viewsheds(&over(field)?, EYE / 10.0, &name)?);
    }
    Ok(rows)
}

fn over(field: HeightField) -> Result<Terrain> {
    let builder =
        Terrain::builder(field.region().min, field.region().max).cell_size(field.spacing().x);
    Ok(builder
        .base(field.into_base())
        .layout(TerrainLayout::new("dirt"))
        .build()?)
}

fn above(terrain: &Terrain, place: Vec2, height: f32) -> Option<Vec3> {
    Some(Vec3::new(
        place.x,
        terrain.height_at(place.x, place.y)? + height,
        place.y,
    ))
}

fn anywhere(rng: &mut Rng, min: Vec2, max: Vec2) -> Vec2 {
    Vec2::new(rng.float(min.x..max.x), rng.float(min.y..max.y))
}

/// Between random eyes that are at most `reach` apart along each axis.
fn lines(terrain: &Terrain, reach: f32, scene: &str) -> Result<Row> {
    let field = HeightField::from_fn(terrain.size() + 1, [terrain.cell_size(); 2], |x, z| {
        terrain.column([x, z]).map_or(0.0, |column| column.height)
    })?;
    let (mut rng, min, max) = (Rng::new(2), terrain.min(), terrain.max());
    let line = |_| {
        let from = anywhere(&mut rng, min, max);
        let to = anywhere(&mut rng, min.max(from - reach), max.min(from + reach));
        above(terrain, from, EYE).zip(above(terrain, to, EYE))
    };
    let lines: Vec<_> = (0..5000).filter_map(line).collect();
    let ours = |&&(from, to): &&(Vec3, Vec3)| terrain.line_of_sight(from, to);
    let theirs = |&&(from, to): &&(Vec3, Vec3)| field.line_of_sight(from, to);
    ensure!(
        lines.iter().all(|line| ours(&line) == theirs(&line)),
        "the field's lines of sight differ from the terrain's"
    );
    let times = race(
        20,
        [
            &mut || _ = black_box(lines.iter().filter(ours).count()),
            &mut || _ = black_box(lines.iter().filter(theirs).count()),
        ],
    );
    let row = row(
        &format!("Sight within {reach} m, {scene}"),
        "a `HeightField`",
        times,
        lines.len(),
    );
    Ok(row.with_required(1.0 / 3.0).with_aim(1.0 / 1.5))
}

/// From random eyes to targets as high, on a view with the terrain's cells.
fn viewsheds(terrain: &Terrain, height: f32, scene: &str) -> Result<Row> {
    let (mut rng, range, size) = (Rng::new(3), RANGE * terrain.cell_size(), terrain.size());
    let mut view = ViewGrid::new(terrain.min(), terrain.cell_size(), size)?;
    let (mut looks, mut agreed, mut count) = (Vec::new(), 0, 0);
    for _ in 0..8 {
        let eye = above(
            terrain,
            anywhere(&mut rng, terrain.min(), terrain.max()),
            height,
        )
        .context("a hole")?;
        view.clear();
        terrain.viewshed(eye, range, height, &mut view);
        let mut targets = Vec::new();
        for cell in (0..size.element_product()).map(|at| UVec2::new(at % size.x, at / size.x)) {
            let place = view.center(cell);
            if place.distance(eye.xz()) <= range
                && let Some(target) = above(terrain, place, height)
            {
                agreed += usize::from(terrain.line_of_sight(eye, target) == view.is_visible(cell));
                targets.push(target);
            }
        }
        count += targets.len();
        looks.push((eye, targets));
    }
    let share = 100.0 * agreed as f64 / count as f64;
    ensure!(
        share >= 98.0,
        "viewsheds of {scene} agree on only {share:.1}% of cells"
    );
    let times = race(
        5,
        [
            &mut || {
                looks
                    .iter()
                    .for_each(|(eye, _)| terrain.viewshed(*eye, range, height, &mut view))
            },
            &mut || {
                for (eye, targets) in &looks {
                    black_box(
                        targets
                            .iter()
                            .filter(|&&it| terrain.line_of_sight(*eye, it))
                            .count(),
                    );
                }
            },
        ],
    );
    let row = row(
        &format!("A viewshed, {scene} ({share:.2}% alike)"),
        "sight to each cell",
        times,
        looks.len(),
    );
    Ok(row.with_required(10.0).with_aim(30.0))
}
