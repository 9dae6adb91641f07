//! Routes over a height file.

use anyhow::{Context, Result, ensure};
use underfoot::glam::{IVec2, Vec2, Vec3};
use underfoot::ground::HeightFile;
use underfoot::prelude::*;

use super::answer::{Answer, rounded};
use super::request::Options;
use crate::input::Place;
use crate::input::heights;
use crate::picture::relief::Relief;
use crate::picture::route;
use crate::progress;
use crate::report::Report;

/// A larger map gets cells that are wider than its samples are apart.
const MOST_CELLS: f32 = 1.1e6;
const MOST_CELLS_ALONG: f32 = 30_000.0;

pub fn route(options: &Options, ends: [&Place; 2]) -> Result<Report> {
    let named = || options.map.display().to_string();
    let max_slope = options.level.max_slope.unwrap_or(45);
    let file = heights::load(&options.map, &options.heights)?;
    let scale = options
        .height_scale
        .unwrap_or_else(|| metres_per_value(&file));
    ensure!(
        scale > 0.0 && scale.is_finite(),
        "--height-scale is {scale}, but must be above 0"
    );
    let scale_up = if file.is_depth { -scale } else { scale };
    let mut field = file.field;
    // Refuse a mistyped place before the long part.
    let samples = options.locate(ends, |place| Ok((sample(&field, place)?, place.clone())))?;
    field.scale(scale_up).with_context(named)?;
    let floors = bake(&field, max_slope).with_context(named)?;
    let [from, to] = samples.map(|(at, place)| {
        node(&floors, at).with_context(|| {
            format!(
                "{}: {place} is steeper than --max-slope {max_slope} or beside no data",
                named()
            )
        })
    });

    let answer = Answer::find(&floors, [from?, to?], options)?;
    if let Some(path) = &options.png {
        let mut relief = Relief::new(&field, 1024);
        let pixels: Vec<_> = answer
            .route
            .points()
            .iter()
            .map(|at| relief.pixel(at.x, at.z))
            .collect();
        let (corner, side) = (
            relief.pixel(0.0, 0.0),
            relief.pixel(1.0, 1.0) - relief.pixel(0.0, 0.0),
        );
        answer.overlay.draw(&mut relief.canvas, |at| {
            corner + Vec2::new(at.x, at.z) * side
        });
        route::draw(&mut relief.canvas, &pixels, route::COLORS[2]);
        relief.canvas.save(path)?;
    }
    let unit = Vec3::new(field.spacing().x, field.spacing().y, scale_up);
    let points = answer.route.points().iter();
    let points = points.map(|at| (Vec3::new(at.x, at.z, at.y) / unit).to_array().map(rounded));
    let mut report = answer.report(points.collect(), options.style);
    report
        .add("cell_size", rounded(floors.cell_size()))
        .add("height_scale", f64::from(scale))
        .add("max_slope", max_slope);
    Ok(report)
}

/// Values without a unit are scaled to hills: a twentieth as high as the map is long, or lower.
fn metres_per_value(file: &HeightFile) -> f32 {
    let field = &file.field;
    let relief = field
        .max_height()
        .zip(field.min_height())
        .map_or(0.0, |(high, low)| high - low);
    let hills = 0.05 * field.extent().max_element();
    file.metres_per_value.map_or(
        if relief > hills { hills / relief } else { 1.0 },
        |metres| metres as f32,
    )
}

/// The (x, z) of a sample, in metres.
fn sample(field: &HeightField, place: &Place) -> Result<Vec2> {
    let vertex = field.vertex(place.cell(field.size(), 2)?.as_uvec2());
    vertex
        .map(|at| Vec2::new(at.x, at.z))
        .with_context(|| format!("{place} has no data"))
}

/// Cells are centred on samples, where the spacing is square and the map is not too large.
fn bake(field: &HeightField, max_slope: u8) -> Result<FloorGrid> {
    let extent = field.extent();
    let cell = Vec3::new(
        field.spacing().min_element(),
        (extent.element_product() / MOST_CELLS).sqrt(),
        extent.max_element() / MOST_CELLS_ALONG,
    )
    .max_element();
    let walker = Walker::default()
        .with_radius(0.0)
        .with_max_slope(f32::from(max_slope).to_radians());
    let (min, last) = (Vec2::splat(-0.5 * cell), (extent / cell + 1e-3).floor());
    let plan = FloorGrid::builder(min, (last + 0.25) * cell)
        .cell_size(cell)
        .walker(walker);
    let bar = progress::tiles("baking the floors");
    Ok(plan.bake_with_progress(&Rimmed(field).as_floors(), bar)?)
}

fn node(floors: &FloorGrid, at: Vec2) -> Option<FloorNode> {
    let cell: IVec2 = (at / floors.cell_size()).round().as_ivec2();
    floors
        .nodes_at(cell.min(floors.size().as_ivec2() - 1))
        .next()
}

/// A field whose samples on the border, or beside a hole, are not lost to rounding.
struct Rimmed<'a>(&'a HeightField);

impl GroundSurface for Rimmed<'_> {
    fn sample_band(&self, x: f32, z: f32, lo: f32, hi: f32) -> Option<SurfaceHit> {
        // A bake finds the edge of the ground only to a sixteenth of a cell.
        let nudge = 0.07 * self.0.spacing();
        let sides = [
            [0.0, 0.0],
            [1.0, 1.0],
            [-1.0, -1.0],
            [1.0, -1.0],
            [-1.0, 1.0],
        ];
        let mut columns = sides
            .into_iter()
            .map(|side| Vec2::new(x, z) + Vec2::from(side) * nudge);
        let hit = columns.find_map(|at| self.0.highest(at.x, at.y))?;
        (lo..hi).contains(&hit.y).then_some(hit)
    }
}
