//! A grenade beside a loop that writes only its bowl and rim.
//!
//! The terrain also digs through strata, keeps the ledger and the hash, records the change and
//! throws 26 clods. The loop is given the bowl's size, and its rim is even.

use anyhow::{Result, ensure};
use underfoot::glam::Vec2;
use underfoot::terrain::{Blow, Budgets, Earthwork, Terrain};
use underfoot_fixtures::Rng;
use underfoot_fixtures::terrain::{DenseField, flat, settle};

use super::{best_of, row};
use crate::measure::{prepare, race};
use crate::table::Row;

const ENERGY: f32 = 2e5;
const SIDE: f32 = 25.6;
const RIM_SHARE: f32 = 0.35;

pub fn rows() -> Result<Vec<Row>> {
    let mut rng = Rng::new(1);
    let lattice =
        (0..196).map(|index| Vec2::new((index % 14) as f32, (index / 14) as f32) * 1.75 - 11.4);
    let places: Vec<Vec2> = lattice
        .map(|place| place + 0.1 * Vec2::new(rng.unit(), rng.unit()))
        .collect();
    let mut rows = Vec::new();
    for (work, is_warm) in [
        ("A grenade, on chunks in memory", true),
        ("A grenade, with its share of new chunks", false),
    ] {
        let times = best_of(40, || {
            let mut terrain = ground(is_warm)?;
            let mut dense = DenseField::new(&terrain);
            let bowl = terrain.preview(Blow::explosive(0.0, 0.0, ENERGY))?;
            let mut strike = || {
                places.iter().for_each(|at| {
                    drop(std::hint::black_box(
                        terrain.strike(Blow::explosive(at.x, at.y, ENERGY)),
                    ))
                })
            };
            let mut write = || {
                places
                    .iter()
                    .for_each(|&at| dense.crater(at, bowl.radius, bowl.depth, RIM_SHARE))
            };
            let times = race(1, [&mut strike, &mut write]);
            check(&terrain, &dense, bowl.depth)?;
            Ok(times)
        })?;
        let row = row(work, "a plain loop on a dense array", times, places.len());
        let (terrain, ours) = prepare(|| ground(is_warm));
        let terrain = terrain?;
        let row = row.with_setup(ours, prepare(|| DenseField::new(&terrain)).1);
        rows.push(if is_warm {
            row.with_aim(1.0 / 8.0)
        } else {
            row
        });
    }
    Ok(rows)
}

/// Level dirt with room for every clod, so that no grenade is spared its work.
fn ground(is_warm: bool) -> Result<Terrain> {
    let mut terrain = flat("dirt", SIDE)
        .budgets(Budgets::default().with_pieces(5200))
        .build()?;
    if is_warm {
        for [x, z] in [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]] {
            terrain.dig(Earthwork::new(6.4 * x, 6.4 * z, 1e-3).with_radius(10.0))?;
        }
        settle(&mut terrain);
    }
    Ok(terrain)
}

/// The bowls must match at every vertex, and the rims in volume.
fn check(terrain: &Terrain, dense: &DenseField, depth: f32) -> Result<()> {
    let ours = DenseField::new(terrain);
    let [ours, theirs] = [ours.heights(), dense.heights()];
    let below = |height: f32| height.clamp(f32::MIN, 0.0);
    let bowls_match = ours
        .iter()
        .zip(theirs)
        .all(|(&a, &b)| (below(a) - below(b)).abs() < 0.03 * depth);
    let [a, b] = [ours, theirs].map(|heights| {
        heights
            .iter()
            .map(|&height| height - below(height))
            .sum::<f32>()
    });
    ensure!(
        bowls_match && (a - b).abs() < 0.02 * b,
        "the plain loop's craters differ from the terrain's"
    );
    Ok(())
}
