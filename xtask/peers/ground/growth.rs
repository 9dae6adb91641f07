//! A sample among 100,000 parts beside one among 100, at the same density.

use std::hint::black_box;

use anyhow::Result;
use underfoot::ground::{BoxSurface, ColliderSurface, GroundSurface};
use underfoot_fixtures::Rng;
use underfoot_fixtures::ground::scenes;

use crate::measure::{Setup, prepare, race};
use crate::table::Row;

const COUNTS: [usize; 2] = [100_000, 100];
const SAMPLES: u32 = 200_000;

pub fn rows() -> Result<Vec<Row>> {
    let (pads, setups) = build(|rng, count| BoxSurface::new(scenes::pads(rng, count)));
    let [many, few] = pads;
    let pads = row("pads", [&many?, &few?], setups);

    let (sets, setups) = build(scenes::solids);
    let [many, few] = sets
        .each_ref()
        .map(|set| ColliderSurface::new(set, -10.0, 40.0));
    let solids = row("solids", [&many?, &few?], setups);

    let ([many, few], setups) = build(scenes::level);
    Ok(vec![pads, solids, row("triangles", [&many, &few], setups)])
}

fn build<T>(scene: impl Fn(&mut Rng, usize) -> T) -> ([T; 2], [Setup; 2]) {
    let [many, few] = COUNTS.map(|count| prepare(|| scene(&mut Rng::new(1), count)));
    ([many.0, few.0], [many.1, few.1])
}

fn row(parts: &str, surfaces: [&dyn GroundSurface; 2], setups: [Setup; 2]) -> Row {
    let [mut many, mut few] = [0, 1].map(|which| {
        let (mut rng, side) = (Rng::new(2), scenes::side_for(COUNTS[which]));
        // A fresh column every time, so that neither the cache nor the branch predictor learns them.
        move || {
            for _ in 0..SAMPLES {
                black_box(surfaces[which].sample(rng.float(0.0..side), rng.float(0.0..side), 30.0));
            }
        }
    });
    let [many, few] =
        race(7, [&mut many, &mut few]).map(|time| time.as_secs_f64() / f64::from(SAMPLES));
    Row::new(
        format!("Sample among 100,000 {parts}"),
        format!("100 {parts}"),
        many,
        few,
    )
    .with_setup(setups[0], setups[1])
    .with_required(0.25)
}
