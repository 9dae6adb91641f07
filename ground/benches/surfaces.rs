//! How the time of a sample grows from 100 parts to 100,000 at the same density, and the
//! time of the dearest edits.

use std::hint::black_box;
use std::time::Duration;

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use underfoot_fixtures::Rng;
use underfoot_fixtures::ground::scenes;
use underfoot_ground::{BoxSurface, ColliderSet, ColliderSurface, GroundSurface, Solid};

fn growth(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("sample");
    group
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_millis(500));
    for count in [100, 1000, 10_000, 100_000] {
        let mut rng = Rng::new(1);
        let solids = scenes::solids(&mut rng, count);
        let surfaces: [(&str, &dyn GroundSurface); 3] = [
            (
                "pads",
                &BoxSurface::new(scenes::pads(&mut rng, count)).unwrap(),
            ),
            (
                "solids",
                &ColliderSurface::new(&solids, -10.0, 40.0).unwrap(),
            ),
            ("triangles", &scenes::level(&mut rng, count)),
        ];
        let side = scenes::side_for(count);
        for (name, surface) in surfaces {
            // A fresh column every time, so that neither the cache nor the branch predictor learns them.
            group.bench_function(BenchmarkId::new(name, count), |bencher| {
                bencher.iter(|| {
                    black_box(surface.sample(rng.float(0.0..side), rng.float(0.0..side), 30.0))
                })
            });
        }
    }
    group.finish();
}

/// A hull of the most points, and the removal of solids that all stand on one spot.
fn edits(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("edit");
    group
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_millis(500));
    let barrel = (0..256u16).map(|at| {
        let (sin, cos) = libm::sincosf(f32::from(at / 2) * std::f32::consts::TAU / 128.0);
        [sin, f32::from(at % 2), cos]
    });
    group.bench_function("hull of a barrel", |bencher| {
        bencher.iter(|| Solid::hull(barrel.clone()))
    });
    for count in [2500, 25_000] {
        let mut stack = ColliderSet::new();
        let block = Solid::cuboid([0.0; 3], [1.0; 3]).unwrap();
        let ids: Vec<_> = (0..count)
            .map(|_| stack.insert(block.clone()).unwrap().0)
            .collect();
        group.bench_function(BenchmarkId::new("remove a stack", count), |bencher| {
            bencher.iter(|| {
                let mut stack = stack.clone();
                ids.iter().filter_map(|&id| stack.remove(id)).count()
            })
        });
    }
    group.finish();
}

criterion_group!(benches, growth, edits);
criterion_main!(benches);
