//! A 30-minute battle on a square kilometre, with a clone every step and a delta every tenth.
//!
//! `cargo bench -p underfoot-terrain --bench battle -- [CELL SIZE] [SHELLS A SECOND] [MINUTES]`

use std::collections::VecDeque;
use std::time::Duration;

use cpu_time::ThreadTime;
use underfoot_fixtures::Rng;
use underfoot_fixtures::terrain::Hills;
use underfoot_terrain::{Blow, Earthwork, Flame, Grading, Terrain, TerrainError, TerrainLayout};

const STEPS: u32 = 3600;
/// How many frames a game keeps to roll back to.
const KEPT: usize = 8;

#[derive(Default)]
struct Minute {
    steps: Vec<Duration>,
    cloning: Duration,
    delta_bytes: usize,
    most_slides: u64,
}

/// The edits of one step: shells anywhere, and each second a flame, a foxhole and some bullets.
/// Each ten seconds there is a trench.
fn fight(terrain: &mut Terrain, rng: &mut Rng, step: u32, shells: u32) -> Result<(), TerrainError> {
    let mut place = || [(); 2].map(|()| rng.float(0.0..1000.0));
    for _ in step * shells / 60..(step + 1) * shells / 60 {
        let [x, z] = place();
        terrain.strike(Blow::explosive(x, z, 5e7))?;
    }
    let [x, z] = place();
    match step % 60 {
        7 => terrain.burn(Flame::new(x, z, 1.5)).map(drop),
        22 => terrain.dig(Earthwork::new(x, z, 1.0)).map(drop),
        37 if step % 600 == 37 => {
            let trench = Grading::trench([[x, z], [x + 8.0, z + 3.0], [x + 16.0, z]], 1.0, 1.2);
            terrain
                .grade(&trench.with_side_slope(1.3).with_revetted(true))
                .map(drop)
        }
        40.. => terrain.strike(Blow::ballistic(x, z, 500.0)).map(drop),
        _ => Ok(()),
    }
}

fn main() -> Result<(), TerrainError> {
    let numbers: Vec<f32> = std::env::args().filter_map(|it| it.parse().ok()).collect();
    let setting = |at: usize, default: f32| numbers.get(at).copied().unwrap_or(default);
    let (shells, minutes) = (setting(1, 4.0) as u32, setting(2, 30.0) as u32);
    let layout = TerrainLayout::new("lawn")
        .with_rect([0.0, 0.0], [500.0, 1000.0], "sand")
        .with_rect([0.0, 490.0], [1000.0, 510.0], "road");
    let mut terrain = Terrain::builder([0.0; 2], [1000.0; 2])
        .cell_size(setting(0, 0.25))
        .base(Hills { height: 1.0 })
        .layout(layout)
        .build()?;
    let (mut rng, mut frames, mut bytes) = (Rng::new(1), VecDeque::new(), 0);

    println!(
        "minute  step: mean  99%  worst (µs)  clone (µs)  delta (kB)  slides  fire waiting  chunks  memory (MB)  a chunk (kB)"
    );
    for minute in 1..=minutes {
        let (mut it, mut seen) = (Minute::default(), terrain.revision());
        it.steps.reserve(STEPS as usize);
        let memory = allocation_counter::measure(|| {
            for step in 0..STEPS {
                let start = ThreadTime::now();
                fight(&mut terrain, &mut rng, step, shells).expect("the edits are valid");
                terrain.step();
                it.steps.push(start.elapsed());
                let start = ThreadTime::now();
                frames.push_front(terrain.clone());
                it.cloning += start.elapsed();
                frames.truncate(KEPT);
                it.most_slides = it.most_slides.max(terrain.stats().pending_slides);
                if step % 10 == 9 {
                    it.delta_bytes += terrain.delta_since(seen).len();
                    seen = terrain.revision();
                }
            }
        });
        bytes += memory.bytes_current;
        it.steps.sort_unstable();
        let (stats, micros) = (terrain.stats(), |time: Duration| time.as_secs_f64() * 1e6);
        println!(
            "{minute:6} {:11.0} {:4.0} {:6.0} {:16.1} {:11.1} {:7} {:13} {:7} {:12.0} {:13.1}",
            micros(it.steps.iter().sum::<Duration>() / STEPS),
            micros(it.steps[it.steps.len() * 99 / 100]),
            micros(it.steps[it.steps.len() - 1]),
            micros(it.cloning / STEPS),
            it.delta_bytes as f64 / f64::from(STEPS / 10) / 1e3,
            it.most_slides,
            stats.waiting_patches,
            stats.touched_chunks,
            bytes as f64 / 1e6,
            bytes as f64 / stats.touched_chunks as f64 / 1e3,
        );
    }
    Ok(())
}
