//! What it costs to keep a world current: a re-bake, a whole tick, and a saved state.
//!
//! The ground is level, which makes a full bake cheapest and so is the hardest case for the ratios.
//! It first prints ratios from interleaved runs on the thread's clock, and then has criterion time the same work.

#[path = "../examples/rollback/game.rs"]
mod game;

use std::hint::black_box;
use std::time::Duration;

use cpu_time::ThreadTime;
use criterion::Criterion;
use underfoot::prelude::*;

use game::{Game, hills, plain};

const SIDE: f32 = 500.0;

fn timed<T>(work: impl FnOnce() -> T) -> (Duration, T) {
    let start = ThreadTime::now();
    let result = black_box(work());
    (start.elapsed(), result)
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

/// Lands a shell, lets the ground settle, and times the catching up. Then undoes it all.
fn catch_up(game: &mut Game, shell: u64) -> Duration {
    let (before, mut watch) = (
        game.clone(),
        TerrainWatch::new(&game.terrain).heights_only(),
    );
    let [x, z] = target(shell).map(f32::from);
    game.terrain.strike(Blow::explosive(x, z, 2e7)).unwrap();
    while !game.terrain.is_at_rest() {
        game.terrain.step();
    }
    let ground = game.terrain.as_ground();
    let (time, _) = timed(|| {
        watch
            .catch_up(&game.terrain, &ground.as_floors(), &mut game.floors)
            .unwrap()
    });
    assert!(game.floors != before.floors);
    game.restore(&before);
    time
}

fn target(shell: u64) -> [i16; 2] {
    [37, 61].map(|stride| (50 + shell * stride % 400) as i16)
}

/// Times a frame. A shell lands once a second.
fn tick(game: &mut Game, frame: u64) -> Duration {
    let order = frame.is_multiple_of(60).then(|| target(frame / 60));
    timed(|| game.advance([order]).unwrap()).0
}

/// The game once `agents` have their first ways.
fn crowded(agents: u32) -> Game {
    let mut game = Game::new(plain(SIDE), agents).unwrap();
    (0..60).for_each(|_| game.advance([]).unwrap());
    game
}

fn report_catching_up(game: &mut Game) {
    let (bake, _) = timed(|| Game::bake(&game.terrain).unwrap());
    let rolling = hills(SIDE / 5.0).unwrap().build().unwrap();
    let hilly = timed(|| Game::bake(&rolling).unwrap()).0 * 25;
    let mut large = Game::new(plain(SIDE * 10f32.sqrt()), 0).unwrap();
    let times = (0..101).map(|shell| (catch_up(game, shell), catch_up(&mut large, shell)));
    let [small, large] = <[_; 2]>::from(times.unzip()).map(median);
    println!("full bake of {SIDE} m: {bake:.2?}; catching up after a shell: {small:.2?}");
    let share = bake.div_duration_f64(small);
    println!("  1/{share:.0} of the bake (required: under 1/200)");
    let growth = large.div_duration_f64(small);
    println!("  {growth:.2} times that on ten times the area (required: at most 1.5)");
    let dearer = hilly.div_duration_f64(bake);
    println!("a bake on a height field costs {dearer:.1} times as much for each cell");
}

fn report_ticks(game: &mut Game, crowds: &[Game; 2]) {
    const FRAMES: u32 = 240;
    // Each frame is played several times and its best is kept, as other programs disturb the caches.
    let mut best = [[Duration::MAX; FRAMES as usize]; 2];
    for _ in 0..3 {
        for (crowd, best) in crowds.iter().zip(&mut best) {
            game.restore(crowd);
            for (best, frame) in best.iter_mut().zip(0..) {
                *best = tick(game, frame).min(*best);
            }
        }
    }
    let totals = [0, 1].map(|crowd| {
        let mean = best[crowd].iter().sum::<Duration>() / FRAMES;
        println!(
            "mean tick with {} agents: {mean:.2?}",
            crowds[crowd].crowd.len()
        );
        mean
    });
    let growth = totals[1].div_duration_f64(totals[0]);
    println!("ten times the agents: {growth:.1} times the tick (required: at most 12)");
}

fn report_keeping(state: &Game) {
    fn keep(part: &impl Clone) -> Duration {
        median(
            (0..101)
                .map(|_| timed(|| drop(black_box(part.clone()))).0)
                .collect(),
        )
    }
    let (terrain, floors) = (keep(&state.terrain), keep(&state.floors));
    let (count, agents) = (state.crowd.len(), keep(&state.crowd));
    println!(
        "keeping a state: terrain {terrain:.2?}, floors {floors:.2?}, {count} agents {agents:.2?}"
    );
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    // `cargo test --benches` only checks that it starts, and the large world takes a gigabyte.
    if !std::env::args().any(|argument| argument == "--bench") {
        return;
    }
    let mut game = Game::new(plain(SIDE), 0).unwrap();
    report_catching_up(&mut game);
    criterion.bench_function("catch up after a shell", |bencher| {
        bencher.iter_custom(|count| (0..count).map(|shell| catch_up(&mut game, shell)).sum());
    });

    let crowds = [1_000, 10_000].map(crowded);
    report_ticks(&mut game, &crowds);
    for crowd in &crowds {
        let (agents, mut frames) = (crowd.crowd.len(), 0..);
        game.restore(crowd);
        criterion.bench_function(&format!("tick with {agents} agents"), |bencher| {
            bencher.iter(|| frames.next().map(|frame| tick(&mut game, frame)));
        });
        report_keeping(&game);
        criterion.bench_function(&format!("keep a state with {agents} agents"), |bencher| {
            bencher.iter(|| (game.clone(), game.checksum()));
        });
    }
    criterion.final_summary();
}
