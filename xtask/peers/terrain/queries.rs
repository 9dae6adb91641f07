//! Heights and rays.

use std::hint::black_box;

use anyhow::{Result, ensure};
use underfoot::glam::Vec3;
use underfoot_fixtures::Rng;
use underfoot_fixtures::terrain::{DenseField, cratered, flat};

use super::row;
use crate::measure::{prepare, race};
use crate::table::Row;

const COUNT: usize = 20_000;

pub fn rows() -> Result<Vec<Row>> {
    Ok(vec![
        heights("A height, after 100 grenades", 100, 50.0)?,
        heights("A height, on 20 m of touched ground", 1500, 10.0)?,
        rays()?,
    ])
}

/// Random places within `reach` of the middle of a 100 m lawn.
fn heights(work: &str, grenades: u32, reach: f32) -> Result<Row> {
    let (terrain, ours) = prepare(|| cratered(100.0, grenades));
    let (dense, theirs) = prepare(|| DenseField::new(&terrain));
    let mut rng = Rng::new(2);
    let places: Vec<[f32; 2]> = (0..COUNT)
        .map(|_| [(); 2].map(|()| rng.float(-reach..reach)))
        .collect();
    let agree = |&[x, z]: &[f32; 2]| {
        terrain
            .height_at(x, z)
            .zip(dense.height_at(x, z))
            .is_some_and(|(a, b)| (a - b).abs() < 1e-4)
    };
    ensure!(
        places.iter().all(agree),
        "the dense array's heights differ from the terrain's"
    );
    let times = race(
        40,
        [
            &mut || {
                _ = black_box(
                    places
                        .iter()
                        .filter_map(|&[x, z]| terrain.height_at(x, z))
                        .sum::<f32>(),
                )
            },
            &mut || {
                _ = black_box(
                    places
                        .iter()
                        .filter_map(|&[x, z]| dense.height_at(x, z))
                        .sum::<f32>(),
                )
            },
        ],
    );
    Ok(row(work, "a dense array", times, COUNT)
        .with_setup(ours, theirs)
        .with_required(1.0 / 2.5))
}

fn rays() -> Result<Row> {
    let (terrain, mut rng) = (flat("lawn", 400.0).build()?, Rng::new(3));
    let [long, short] = [90.0f32, 2.0].map(|length| {
        let ray = |_| {
            let origin = Vec3::new(rng.float(-90.0..90.0), 1.0, rng.float(-90.0..90.0));
            let (sin, cos) = libm::sincosf(rng.float(0.0..std::f32::consts::TAU));
            (
                origin,
                Vec3::new(cos, 0.0, sin) * (length * length - 1.0).sqrt() - Vec3::Y,
            )
        };
        (0..COUNT / 4).map(ray).collect::<Vec<_>>()
    });
    let mean = |rays: &[(Vec3, Vec3)]| {
        let hits = rays
            .iter()
            .filter_map(|&(origin, direction)| terrain.raycast(origin, direction, 100.0));
        black_box(hits.map(|hit| f64::from(hit.distance)).sum::<f64>() / rays.len() as f64)
    };
    ensure!(
        (mean(&long) - 90.0).abs() < 1e-3 && (mean(&short) - 2.0).abs() < 1e-4,
        "a ray missed flat ground"
    );
    let times = race(20, [&mut || _ = mean(&long), &mut || _ = mean(&short)]);
    Ok(row(
        "A 90 m ray over untouched ground",
        "a 2 m ray",
        times,
        long.len(),
    )
    .with_required(0.1))
}
