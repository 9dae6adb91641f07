//! The crowd beside `dodgy_2d` and `landmass`, at ten times the size, on two cores and under fire.

mod battle;
mod field;
mod rivals;

use std::hint::black_box;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use rayon::{ThreadPool, ThreadPoolBuilder};

use self::field::{Field, Traffic};
use self::rivals::{Dodgy, Landmass};
use crate::measure::race;
use crate::table::Row;

const TICK: f32 = 1.0 / 30.0;
/// Steps are timed in fours, in which each agent thinks once.
const STEPS: u32 = 4;
const ROUNDS: u32 = 16;

pub fn rows(_: Option<&Path>) -> Result<Vec<Row>> {
    let [one, two] = [1, 2].map(|threads| ThreadPoolBuilder::new().num_threads(threads).build());
    let (one, two) = (one?, two?);
    Ok([
        one.install(beside_peers)?,
        at_scale(&one, &two)?,
        one.install(battle::rows)?,
    ]
    .concat())
}

fn beside_peers() -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for (traffic, work) in [
        (Traffic::Marching, "10,000 agents 2 m apart, marching"),
        (
            Traffic::Crossing,
            "10,000 agents 2 m apart, four streams through each other",
        ),
    ] {
        let trips = field::trips(10_000, traffic);
        let (mut ours, mut dodgy, mut landmass) = (
            Field::new(&trips)?,
            Dodgy::new(&trips),
            Landmass::new(&trips)?,
        );
        let times = race(
            ROUNDS,
            [
                &mut || (0..STEPS).for_each(|_| ours.step()),
                &mut || (0..STEPS).for_each(|_| dodgy.step()),
                &mut || (0..STEPS).for_each(|_| landmass.step()),
            ],
        );
        let headways = [
            field::headway(&trips, ours.positions()),
            field::headway(&trips, dodgy.positions()),
            field::headway(&trips, landmass.positions()),
        ];
        anyhow::ensure!(
            headways.iter().all(|&it| it > 1.0),
            "some crowd stood still: {headways:?}"
        );
        let [ours, dodgy, landmass] = times.map(|time| each(time, trips.len()));
        rows.push(
            Row::new(work, "dodgy_2d with a grid", ours, dodgy)
                .with_required(2.0)
                .with_aim(4.0),
        );
        rows.push(Row::new(work, "landmass", ours, landmass));
    }

    let mut field = Field::new(&field::trips(10_000, Traffic::Marching))?;
    let (mut frame, crowd) = (field.crowd.clone(), field.crowd.clone());
    let [step, keep, clone, hash] = race(
        ROUNDS,
        [
            &mut || field.step(),
            &mut || frame.clone_from(&crowd),
            &mut || drop(black_box(crowd.clone())),
            &mut || _ = black_box(crowd.state_hash()),
        ],
    )
    .map(|time| time.as_secs_f64());
    rows.push(
        Row::new(
            "Keeping a frame of 10,000 by `clone_from`",
            "a step",
            keep,
            step,
        )
        .with_required(1.0),
    );
    rows.push(
        Row::new(
            "Keeping a frame of 10,000 by `clone`",
            "a step",
            clone,
            step,
        )
        .with_required(1.0),
    );
    rows.push(Row::new("The hash of 10,000", "a step", hash, step));
    Ok(rows)
}

fn at_scale(one: &ThreadPool, two: &ThreadPool) -> Result<Vec<Row>> {
    let [small, large] =
        [10_000, 100_000].map(|count| Field::new(&field::trips(count, Traffic::Marching)));
    let (mut small, mut large) = (small?, large?);
    // The small crowd takes ten turns for one, so that it runs from a warm cache as it would in a game.
    let [ten, hundred] = one
        .install(|| {
            race(
                ROUNDS,
                [
                    &mut || (0..10 * STEPS).for_each(|_| small.step()),
                    &mut || (0..STEPS).for_each(|_| large.step()),
                ],
            )
        })
        .map(|time| each(time, 100_000));

    // A thread's clock does not show what a second thread saves.
    let mut best = [Duration::MAX; 2];
    for _ in 0..ROUNDS {
        for (pool, best) in [one, two].into_iter().zip(&mut best) {
            let start = Instant::now();
            pool.install(|| (0..STEPS).for_each(|_| large.step()));
            *best = start.elapsed().min(*best);
        }
    }
    let [alone, together] = best.map(|time| each(time, 1));
    Ok(vec![
        Row::new("An agent among 100,000", "one among 10,000", hundred, ten)
            .with_required(0.5)
            .with_aim(1.0 / 1.1),
        Row::new(
            "A step of 100,000 on two cores",
            "one core",
            together,
            alone,
        )
        .with_required(1.5)
        .with_aim(1.8),
    ])
}

/// The seconds for one agent and one step.
fn each(time: Duration, agents: usize) -> f64 {
    time.as_secs_f64() / f64::from(STEPS) / agents as f64
}
