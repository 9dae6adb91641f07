//! Size and speed. `cargo xtask peers terrain` gives the same comparisons as ratios.

use std::hint::black_box;

use criterion::{BatchSize, Criterion};
use underfoot_fixtures::Rng;
use underfoot_fixtures::terrain::{DenseField, Hills, cratered, flat};
use underfoot_terrain::{Blow, ChunkMesh, ChunkSquare, Terrain, TerrainLayout};

fn sizes() {
    let untouched = allocation_counter::measure(|| drop(flat("lawn", 10_000.0).build()));
    println!("untouched, 10 km at 0.1 m: {} bytes", untouched.bytes_max);
    println!(
        "save after 100 grenades: {} bytes",
        cratered(100.0, 100).save().len()
    );

    let mut terrain = flat("lawn", 6.4).build().unwrap();
    let mut play = || {
        terrain.strike(Blow::explosive(0.0, 0.0, 2e5)).unwrap();
        (0..120).for_each(|_| terrain.step());
    };
    let [first, warm] = [(); 2].map(|()| allocation_counter::measure(&mut play).count_total);
    println!("allocations of a grenade and 120 steps: {first} at first, {warm} once warm");
}

fn world_size(criterion: &mut Criterion) {
    for (name, side) in [("100 m", 100.0), ("10 km", 10_000.0)] {
        let mut group = criterion.benchmark_group(name);
        let rested = cratered(side, 20);
        let mut shelled = rested.clone();
        shelled.strike(Blow::explosive(0.0, 0.0, 5e6)).unwrap();
        let strike = |terrain: &mut Terrain| terrain.strike(Blow::explosive(0.0, 0.0, 2e5));
        let steps = |terrain: &mut Terrain| (0..60).for_each(|_| terrain.step());
        group.bench_function("strike", |it| {
            it.iter_batched_ref(|| rested.clone(), strike, BatchSize::PerIteration)
        });
        group.bench_function("60 steps", |it| {
            it.iter_batched_ref(|| shelled.clone(), steps, BatchSize::PerIteration)
        });
        group.bench_function("save", |it| it.iter(|| shelled.save()));
        group.bench_function("clone", |it| it.iter(|| shelled.clone()));
        group.bench_function("hash", |it| it.iter(|| black_box(&shelled).state_hash()));
    }
}

fn rays(criterion: &mut Criterion) {
    let terrain = flat("lawn", 200.0).build().unwrap();
    for length in [2.0, 90.0] {
        let cast = || {
            terrain.raycast(
                black_box([-40.0, 1.0, -30.0]),
                [0.8 * length, -1.0, 0.6 * length],
                100.0,
            )
        };
        criterion.bench_function(&format!("ray/{length} m"), |it| it.iter(cast));
    }
}

fn heights(criterion: &mut Criterion) {
    let (terrain, mut rng) = (cratered(100.0, 100), Rng::new(2));
    let dense = DenseField::new(&terrain);
    let places: Vec<[f32; 2]> = (0..10_000)
        .map(|_| [(); 2].map(|()| rng.float(-50.0..50.0)))
        .collect();
    let mut group = criterion.benchmark_group("10,000 heights");
    group.bench_function("terrain", |it| {
        it.iter(|| {
            places
                .iter()
                .filter_map(|&[x, z]| terrain.height_at(x, z))
                .sum::<f32>()
        })
    });
    group.bench_function("dense array", |it| {
        it.iter(|| {
            places
                .iter()
                .filter_map(|&[x, z]| dense.height_at(x, z))
                .sum::<f32>()
        })
    });
}

fn zones(criterion: &mut Criterion) {
    let terrain = cratered(100.0, 400);
    for count in [200, 2000, 20_000] {
        let place = |at: u32| [at * 37 % 997, at * 611 % 991].map(|it| it as f32 * 0.1 - 50.0);
        let layout = (0..count).fold(TerrainLayout::new("lawn"), |layout, at| {
            layout.with_circle(place(at), 0.5, "sand")
        });
        criterion.bench_function(&format!("a new layout/{count} zones"), |it| {
            it.iter(|| terrain.clone().set_layout(layout.clone()))
        });
    }
}

fn coarse_mesh(criterion: &mut Criterion) {
    let terrain = flat("lawn", 1000.0)
        .base(Hills { height: 5.0 })
        .build()
        .unwrap();
    let (square, mut mesh) = (ChunkSquare::containing([0, 0], 512), ChunkMesh::new());
    for level in [6, 8] {
        let square = square.with_level(level);
        criterion.bench_function(&format!("a square kilometre/level {level}"), |it| {
            it.iter(|| terrain.mesh_square(square, |_| square, &mut mesh))
        });
    }
}

fn main() {
    let second = std::time::Duration::from_secs(1);
    let mut criterion = Criterion::default()
        .sample_size(20)
        .warm_up_time(second / 4)
        .measurement_time(second)
        .configure_from_args();
    sizes();
    world_size(&mut criterion);
    rays(&mut criterion);
    heights(&mut criterion);
    zones(&mut criterion);
    coarse_mesh(&mut criterion);
    criterion.final_summary();
}
