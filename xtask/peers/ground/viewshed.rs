//! A viewshed beside a line of sight to each of its cells.

use std::hint::black_box;

use anyhow::{Result, ensure};
use underfoot::glam::{UVec2, Vec3};
use underfoot::ground::{HeightField, ViewGrid};
use underfoot_fixtures::Rng;
use underfoot_fixtures::ground::reference;

use crate::measure::race;
use crate::table::Row;

const EYES: u32 = 8;
/// In cells.
const RANGE: f32 = 100.0;
/// Of eyes and of targets, in metres.
const HEIGHT: f32 = 1.8;

pub fn row(field: &HeightField, name: &str) -> Result<Row> {
    let cell = field.spacing().min_element();
    let empty = ViewGrid::new(field.origin(), cell, (field.extent() / cell).as_uvec2())?;
    let (mut rng, range) = (Rng::new(1), RANGE * cell);
    let eyes: Vec<Vec3> = (0..EYES)
        .map(|_| UVec2::new(rng.below(field.size().x), rng.below(field.size().y)))
        .filter_map(|at| Some(field.vertex(at)? + HEIGHT * Vec3::Y))
        .collect();
    let sights = |eye| reference::viewshed(field, eye, range, HEIGHT, &empty);

    let (mut view, mut cells, mut agreed) = (empty.clone(), 0, 0);
    for &eye in &eyes {
        view.clear();
        field.viewshed(eye, range, HEIGHT, &mut view);
        cells += sights(eye).count();
        agreed += sights(eye)
            .filter(|&(cell, seen)| view.is_visible(cell) == seen)
            .count();
    }
    ensure!(
        100 * agreed >= 98 * cells,
        "viewsheds on {name} agree with lines of sight on only {agreed} of {cells} cells"
    );
    let [ours, theirs] = race(
        5,
        [
            &mut || {
                eyes.iter()
                    .for_each(|&eye| field.viewshed(eye, range, HEIGHT, &mut view))
            },
            &mut || {
                black_box(
                    eyes.iter()
                        .flat_map(|&eye| sights(eye))
                        .filter(|sight| sight.1)
                        .count(),
                );
            },
        ],
    )
    .map(|time| time.as_secs_f64() / eyes.len() as f64);
    Ok(Row::new(
        format!(
            "Viewshed, {name} ({:.2}% alike)",
            100.0 * agreed as f64 / cells as f64
        ),
        "a line of sight to each cell",
        ours,
        theirs,
    )
    .with_required(10.0)
    .with_aim(30.0))
}
