//! 10,000 agents cross a square kilometre of hills under shellfire, and their bridge falls.

use std::time::Duration;

use anyhow::{Result, ensure};
use cpu_time::ThreadTime;
use underfoot::crowd::Agent;
use underfoot::glam::Vec3Swizzles;
use underfoot::ground::Pad;
use underfoot::prelude::*;

use crate::table::Row;

const HALF: f32 = 512.0;
const TICK: f32 = 1.0 / 60.0;
const TICKS: usize = 1200;
/// The head of the army is on the bridge by then.
const BRIDGE_FALLS: usize = 900;
/// Each tick's time is the best of this many equal runs, since other programs disturb single ticks.
const RUNS: usize = 2;

pub fn rows() -> Result<Vec<Row>> {
    // Hills that level out towards a gorge along Z, which two bridges cross.
    let land = HeightField::from_fn([513; 2], [2.0; 2], |column, row| {
        let (x, z) = (column as f32 * 2.0 - HALF, row as f32 * 2.0 - HALF);
        let hills = 4.0
            * libm::sinf(x / 37.0)
            * libm::cosf(z / 53.0)
            * ((x.abs() - 16.0) / 60.0).clamp(0.0, 1.0);
        if x.abs() < 7.0 { -8.0 } else { hills }
    })?;
    let (min, max) = ([0.0; 2], [2.0 * HALF; 2]);
    let terrain = Terrain::builder(min, max)
        .layout(TerrainLayout::new("dirt"))
        .base(land.into_base())
        .build()?;
    let bridge = |z: f32| Pad::new([HALF - 12.0, z - 8.0], [HALF + 12.0, z + 8.0], 0.1);
    let bridges = [
        BoxSurface::new([bridge(HALF), bridge(HALF + 200.0)])?,
        BoxSurface::new([bridge(HALF + 200.0)])?,
    ];
    let walker = Walker::default().with_max_slope(0.5);
    let floors = FloorGrid::builder(min, max)
        .cell_size(1.0)
        .walker(walker)
        .bake(&(terrain.as_ground(), &bridges[0]).as_floors())?;

    let (mut crowd, mut army) = (Crowd::new(&floors)?, Vec::new());
    for number in 0..10_000 {
        let (x, z) = (
            HALF - 30.0 - (number / 100) as f32 * 2.0,
            HALF - 100.0 + (number % 100) as f32 * 2.0,
        );
        let y = terrain.as_ground().highest(x, z).map_or(0.0, |hit| hit.y);
        army.push(crowd.add(&floors, Agent::new([x, y, z]))?);
    }

    let mut best = vec![[Duration::MAX; 2]; TICKS];
    for _ in 0..RUNS {
        let (mut terrain, mut floors, mut crowd) = (terrain.clone(), floors.clone(), crowd.clone());
        let (mut watch, mut near) = (
            TerrainWatch::new(&terrain).heights_only().with_budget(1),
            Vec::new(),
        );
        // The first step sizes the memory.
        crowd.step(&floors, TICK)?;
        for (tick, best) in best.iter_mut().enumerate() {
            let start = ThreadTime::now();
            if tick == 0 {
                crowd.send(&army, [1000.0, 0.0, HALF])?;
            }
            if tick % 15 == 7 {
                // Every other shell falls among the army, and the rest ahead of it.
                let shell = tick / 15;
                let (x, z) = (
                    HALF + [-230.0, 30.0][shell % 2] + (shell * 73 % 190) as f32,
                    HALF - 100.0 + (shell * 47 % 200) as f32,
                );
                terrain.strike(Blow::explosive(x, z, 5e7))?;
                let center = underfoot::glam::Vec3::new(
                    x,
                    terrain.as_ground().highest(x, z).map_or(0.0, |hit| hit.y),
                    z,
                );
                crowd.near(center, 10.0, &mut near);
                for &id in &near {
                    let away = crowd.agent(id).map_or(center, |it| it.position) - center;
                    crowd.push(id, away * 8.0 / (1.0 + away.xz().length()))?;
                }
            }
            if tick == BRIDGE_FALLS {
                watch.mark_changed([HALF - 12.0, HALF - 8.0], [HALF + 12.0, HALF + 8.0]);
            }
            terrain.update(TICK)?;
            let ground = (
                terrain.as_ground(),
                &bridges[usize::from(tick >= BRIDGE_FALLS)],
            );
            watch.catch_up(&terrain, &ground.as_floors(), &mut floors)?;
            let ground = start.elapsed();
            crowd.step(&floors, TICK)?;
            let whole = start.elapsed();
            *best = [best[0].min(whole), best[1].min(whole - ground)];
        }
        ensure!(
            crowd.replans() > 5000,
            "the fallen bridge turned only {} agents",
            crowd.replans()
        );
    }

    let row = |work: &str, part: usize| {
        let mut times: Vec<_> = best.iter().map(|tick| tick[part]).collect();
        times.sort();
        Row::new(
            work,
            "the median",
            times[TICKS - 1].as_secs_f64(),
            times[TICKS / 2].as_secs_f64(),
        )
    };
    Ok(vec![
        row("The worst whole tick of 10,000 under shellfire", 0)
            .with_required(0.25)
            .with_aim(0.5),
        row("The worst step of the crowd in it", 1),
    ])
}
