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

use game::{Game, State, hills, plain};

const SIDE: f32 = 500.0;
const PHASES: [&str; 5] = ["terrain", "re-bake", "plan", "index", "walk"];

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
    let (before, seen) = (game.state.clone(), game.state.terrain.revision());
    let target = [37, 61].map(|stride| (50 + shell * stride % 400) as i16);
    game.shell([Some(target)]).unwrap();
    while !game.state.terrain.is_at_rest() {
        game.state.terrain.step();
    }
    let (time, ()) = timed(|| game.catch_up(seen).unwrap());
    assert!(game.state.floors != before.floors);
    game.restore(&before);
    time
}

/// Times each phase of a frame. A shell lands once a second.
fn tick(game: &mut Game, frame: u64) -> [Duration; 5] {
    let target = [37, 61].map(|stride| (50 + frame / 60 * stride % 400) as i16);
    let order = frame.is_multiple_of(60).then_some(target);
    let seen = game.state.terrain.revision();
    [
        timed(|| game.shell([order]).unwrap()).0,
        timed(|| game.catch_up(seen).unwrap()).0,
        timed(|| game.plan()).0,
        timed(|| game.look()).0,
        timed(|| game.walk()).0,
    ]
}

/// The state once `agents` have their first routes.
fn crowded(game: &mut Game, empty: &State, agents: u32) -> State {
    game.restore(empty);
    game.spawn(agents);
    game.advance([]).unwrap();
    game.state.clone()
}

fn report_catching_up(game: &mut Game) {
    let (bake, _) = timed(|| Game::bake(&game.state.terrain).unwrap());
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

fn report_ticks(game: &mut Game, crowds: &[State; 2]) {
    const FRAMES: u32 = 240;
    // Each frame is played several times and its best is kept, as other programs disturb the caches.
    let mut best = [[[Duration::MAX; 5]; FRAMES as usize]; 2];
    for _ in 0..3 {
        for (crowd, best) in crowds.iter().zip(&mut best) {
            game.restore(crowd);
            for (best, frame) in best.iter_mut().zip(0..) {
                let times = tick(game, frame);
                *best = std::array::from_fn(|phase| best[phase].min(times[phase]));
            }
        }
    }
    let totals = [0, 1].map(|crowd| {
        let mean = |phase: usize| best[crowd].iter().map(|it| it[phase]).sum::<Duration>() / FRAMES;
        let total: Duration = (0..5).map(mean).sum();
        let agents = crowds[crowd].agents.len();
        println!("mean tick with {agents} agents: {total:.2?}");
        for (phase, name) in PHASES.iter().enumerate() {
            let share = 100.0 * mean(phase).div_duration_f64(total);
            println!("  {name:8}{:>10.2?}{share:4.0}%", mean(phase));
        }
        total
    });
    let growth = totals[1].div_duration_f64(totals[0]);
    println!("ten times the agents: {growth:.1} times the tick (required: at most 12)");
}

fn report_keeping(state: &State) {
    fn keep(part: &impl Clone) -> Duration {
        median(
            (0..101)
                .map(|_| timed(|| drop(black_box(part.clone()))).0)
                .collect(),
        )
    }
    let (terrain, floors) = (keep(&state.terrain), keep(&state.floors));
    let (count, agents) = (state.agents.len(), keep(&state.agents));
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
    let empty = game.state.clone();
    report_catching_up(&mut game);
    criterion.bench_function("catch up after a shell", |bencher| {
        bencher.iter_custom(|count| (0..count).map(|shell| catch_up(&mut game, shell)).sum());
    });

    let crowds = [1_000, 10_000].map(|agents| crowded(&mut game, &empty, agents));
    report_ticks(&mut game, &crowds);
    for crowd in &crowds {
        let (agents, mut frames) = (crowd.agents.len(), 0..);
        game.restore(crowd);
        criterion.bench_function(&format!("tick with {agents} agents"), |bencher| {
            bencher.iter(|| frames.next().map(|frame| tick(&mut game, frame)));
        });
        report_keeping(&game.state);
        criterion.bench_function(&format!("keep a state with {agents} agents"), |bencher| {
            bencher.iter(|| (game.state.clone(), game.state.checksum()));
        });
    }
    criterion.final_summary();
}
