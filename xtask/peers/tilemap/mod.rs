//! The tile map beside plain dense arrays, and beside itself at another size.

use std::hint::black_box;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use underfoot::glam::{IVec2, Vec2};
use underfoot::tilemap_z::{
    BinaryFormat, IgnoreDoors, IsoProjection, MapFormat, Mover, TextFormat, TileDirection, TileMap,
    TilePosition,
};
use underfoot_fixtures::tilemap::{DenseMap, Pattern, WORLD, cells, keep, varied_world};

use crate::measure::{Setup, prepare, race};
use crate::table::Row;

const QUERIES: usize = 1 << 20;

pub fn rows(_corpus: Option<&Path>) -> Result<Vec<Row>> {
    let (flat, flat_setup) = prepare(|| TileMap::new(WORLD));
    let (varied, varied_setup) = prepare(|| varied_world(WORLD));
    ensure!(
        flat_setup.bytes < 2_000_000,
        "a flat world takes {} bytes",
        flat_setup.bytes
    );
    let cell_count = varied.size().element_product() as usize;
    ensure!(
        varied_setup.bytes <= 5 * cell_count,
        "a varied world takes {} bytes",
        varied_setup.bytes
    );

    let mut rows = reads("flat", &flat?, flat_setup)?;
    rows.extend(reads("varied", &varied, varied_setup)?);
    rows.extend([picking(&varied)?, all_steps()?]);
    rows.extend(loading()?);
    Ok(rows)
}

fn row(work: &str, peer: &str, times: [Duration; 2], counts: [usize; 2]) -> Row {
    let [ours, theirs] = [0, 1].map(|side| times[side].as_secs_f64() / counts[side] as f64);
    Row::new(work, peer, ours, theirs)
}

/// Times two ways to answer the same queries, after checking that each answer is the same.
fn duel<Q: Copy>(
    work: &str,
    peer: &str,
    queries: &[Q],
    ours: impl Fn(Q) -> i32,
    theirs: impl Fn(Q) -> i32,
) -> Result<Row> {
    ensure!(
        queries.iter().all(|&query| ours(query) == theirs(query)),
        "{work}: the answers differ"
    );
    let times = race(
        15,
        [&mut || answer_all(queries, &ours), &mut || {
            answer_all(queries, &theirs)
        }],
    );
    Ok(row(work, peer, times, [queries.len(); 2]))
}

#[inline(never)]
fn answer_all<Q: Copy>(queries: &[Q], answer: &impl Fn(Q) -> i32) {
    black_box(
        queries
            .iter()
            .fold(0, |sum: i32, &query| sum.wrapping_add(answer(query))),
    );
}

fn reads(name: &str, map: &TileMap, setup: Setup) -> Result<Vec<Row>> {
    let (dense, dense_setup) = prepare(|| DenseMap::new(map));
    let (mut rows, peer, limit) = (Vec::new(), "dense arrays", black_box(2));
    for (pattern, order) in [
        (Pattern::Scattered, "scattered"),
        (Pattern::Walk, "along a walk"),
    ] {
        let steps = pattern.steps(map, QUERIES);
        let work = |query: &str| format!("{query}, {name} 7168 x 4096, {order}");
        rows.push(duel(
            &work("ground_z_at"),
            peer,
            &steps,
            |[cell, _]| map.ground_z_at(cell).into(),
            |[cell, _]| dense.ground_z_at(cell).into(),
        )?);
        rows.push(duel(
            &work("can_step"),
            peer,
            &steps,
            |[from, into]| map.can_step(from, into, limit).into(),
            |[from, into]| dense.can_step(from, into, limit).into(),
        )?);
    }
    Ok(rows
        .into_iter()
        .map(|row| row.with_required(0.5).with_setup(setup, dense_setup))
        .collect())
}

/// The same screenful of pixels on the world and on a corner cut from it.
fn picking(world: &TileMap) -> Result<Row> {
    let mut corner = TileMap::new([256, 256])?;
    for cell in cells(&corner) {
        corner.set_ground_z(cell, world.ground_z_at(cell))?;
    }
    let pixels: Vec<Vec2> = (0..20_000)
        .map(|i| Vec2::new((i % 200 * 9 - 900) as f32, (5000 + i / 200 * 11) as f32))
        .collect();
    let pick = |map, pixel| {
        IsoProjection::UO
            .pick(map, pixel)
            .map_or(-1, |cell| cell.dot(IVec2::new(1, 256)))
    };
    let row = duel(
        "pick, varied 7168 x 4096",
        "itself on 256 x 256",
        &pixels,
        |pixel| pick(world, pixel),
        |pixel| pick(&corner, pixel),
    )?;
    Ok(row.with_required(0.5))
}

fn all_steps() -> Result<Row> {
    let (map, mover) = (keep(), black_box(Mover::UO).with_filter(IgnoreDoors));
    let places = cells(&map).flat_map(|cell| {
        map.standing_heights(cell, &mover)
            .map(move |z| TilePosition::new(cell, z))
    });
    let score = |to: TilePosition| to.cell().dot(IVec2::new(1, 64)) + 4096 * i32::from(to.z());
    duel(
        "all steps from a place, the keep",
        "eight calls of step",
        &places.collect::<Vec<_>>().repeat(10),
        |from| map.steps(from, &mover).map(|step| score(step.to)).sum(),
        |from| {
            TileDirection::ALL
                .into_iter()
                .filter_map(|way| map.step(from, way, &mover).ok())
                .map(score)
                .sum()
        },
    )
}

/// The time to load a cell, in a map and in one a tenth of its size.
fn loading() -> Result<[Row; 2]> {
    let maps = [[1280, 800], [400, 256]].map(varied_world);
    let counts = maps
        .each_ref()
        .map(|map| map.size().element_product() as usize);
    Ok([
        load_both(
            "load a cell of 1280 x 800, text",
            &TextFormat,
            &maps,
            counts,
        )?,
        load_both(
            "load a cell of 1280 x 800, binary",
            &BinaryFormat,
            &maps,
            counts,
        )?,
    ])
}

fn load_both<F>(work: &str, format: &F, maps: &[TileMap; 2], counts: [usize; 2]) -> Result<Row>
where
    F: MapFormat<Error: Send + Sync + 'static>,
{
    let (large, small) = (format.write(&maps[0])?, format.write(&maps[1])?);
    ensure!(
        format.read(&large)? == maps[0] && format.read(&small)? == maps[1],
        "{work}: the map changed"
    );
    let load = |parts| drop(black_box(format.read(parts)));
    let times = race(5, [&mut || load(&large), &mut || load(&small)]);
    Ok(row(work, "itself on a tenth of the cells", times, counts).with_required(0.5))
}
