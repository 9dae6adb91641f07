//! The same play in a world of 10 km and in one of 100 m.

use std::hint::black_box;

use anyhow::{Result, ensure};
use underfoot::terrain::{Blow, Terrain};
use underfoot_fixtures::terrain::{cratered, flat};

use super::{best_of, row};
use crate::measure::{prepare, race};
use crate::table::Row;

/// Their chunks line up, so that the same grenades touch equally many.
const SIDES: [f32; 2] = [10_009.6, 102.4];

pub fn rows() -> Result<Vec<Row>> {
    let untouched = prepare(|| flat("lawn", SIDES[0]).build()).1.bytes;
    ensure!(
        untouched < 1_000_000,
        "10 km of untouched terrain takes {untouched} bytes"
    );
    let [(large, ours), (small, theirs)] = SIDES.map(|side| prepare(|| cratered(side, 100)));
    let saved = small.save().len();
    ensure!(
        saved < 200_000,
        "a save after 100 grenades takes {saved} bytes"
    );

    let mut worlds = [large, small];
    for world in &mut worlds {
        world.strike(Blow::explosive(0.0, 0.0, 5e6))?;
    }
    let save = format!("A save after 100 grenades ({} kB)", saved / 1000);
    type Work = fn(&mut Terrain, usize);
    let works: [(&str, usize, Work); 5] = [
        ("A strike", 12, |it, turn| {
            drop(black_box(it.strike(Blow::explosive(
                2.0 * turn as f32,
                5.0,
                2e5,
            ))))
        }),
        ("A step after a shell", 100, |it, _| it.step()),
        (&save, 1, |it, _| drop(black_box(it.save()))),
        ("A clone", 20, |it, _| drop(black_box(it.clone()))),
        ("A hash", 200, |it, _| {
            _ = black_box(black_box(it).state_hash())
        }),
    ];
    let time = |(work, count, run): (&str, usize, Work)| {
        let times = best_of(30, || {
            let [mut large, mut small] = worlds.clone();
            let times = race(
                1,
                [
                    &mut || (0..count).for_each(|turn| run(&mut large, turn)),
                    &mut || (0..count).for_each(|turn| run(&mut small, turn)),
                ],
            );
            let [a, b] = [large, small].map(|world| world.stats().ledger.dug);
            ensure!(
                a.abs_diff(b) < b / 1000,
                "the two worlds dug different volumes"
            );
            Ok(times)
        })?;
        let row = row(
            &format!("{work}, in 10 km"),
            "the same in 100 m",
            times,
            count,
        );
        Ok(row.with_setup(ours, theirs).with_required(1.0 / 1.5))
    };
    works.into_iter().map(time).collect()
}
