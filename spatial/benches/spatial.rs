//! Every operation in one named scene: 10,000 colliders of mixed sizes.

use std::f32::consts::FRAC_PI_2;
use std::hint::black_box;
use std::time::Duration;

use criterion::{Criterion, criterion_group, criterion_main};
use underfoot_fixtures::spatial::{Layout, Probe, probes};
use underfoot_spatial::{Circle, Cone, Filter, Rect, SpatialIndex};

fn mixed(criterion: &mut Criterion) {
    let colliders = Layout::Mixed.colliders(10_000, 0);
    let probes = probes(&colliders, 4_096, 1);
    let mut index: SpatialIndex<u32> = colliders.iter().copied().collect();
    let (mut hits, mut rays, mut near) = (Vec::new(), Vec::new(), Vec::new());
    let mut group = criterion.benchmark_group("mixed 10,000");
    group.bench_function("rebuild", |bencher| {
        bencher.iter(|| index.rebuild(colliders.iter().copied()))
    });
    group.bench_function("pairs", |bencher| bencher.iter(|| index.pairs().count()));

    let filter = Filter::one_way(1).excluding(0);
    let mut query = |name: &str, run: &mut dyn FnMut(&Probe) -> usize| {
        let mut endless = probes.iter().cycle();
        group.bench_function(name, |bencher| {
            bencher.iter(|| black_box(endless.next().map(&mut *run)))
        });
    };
    query("circle", &mut |probe| {
        index
            .overlap(Circle::new(probe.origin, 16.0), filter)
            .count()
    });
    query("circle, collected", &mut |probe| {
        index.overlap_all(Circle::new(probe.origin, 16.0), filter, &mut hits);
        hits.len()
    });
    query("box", &mut |probe| {
        index
            .overlap(Rect::centered(probe.origin, [28.0, 28.0]), filter)
            .count()
    });
    query("point", &mut |probe| {
        index.overlap(probe.origin, filter).count()
    });
    query("cone", &mut |probe| {
        index
            .overlap(
                Cone::new(probe.origin, probe.direction, 32.0, FRAC_PI_2),
                filter,
            )
            .count()
    });
    query("closest ray", &mut |probe| {
        black_box(index.raycast(probe.origin, probe.direction, 500.0, filter))
            .iter()
            .len()
    });
    query("any ray", &mut |probe| {
        index
            .raycast_any(probe.origin, probe.direction, 500.0, filter)
            .into()
    });
    query("all rays", &mut |probe| {
        index.raycast_all(probe.origin, probe.direction, 500.0, filter, &mut rays);
        rays.len()
    });
    query("circle cast", &mut |probe| {
        black_box(index.circle_cast(
            Circle::new(probe.origin, 0.5),
            probe.direction,
            500.0,
            filter,
        ))
        .iter()
        .len()
    });
    query("nearest 8", &mut |probe| {
        index.nearest(probe.origin, 8, f32::INFINITY, filter, &mut near);
        near.len()
    });
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(400));
    targets = mixed
}
criterion_main!(benches);
