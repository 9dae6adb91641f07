//! How the work grows with the space, the edit and the route. Searches beside other crates are
//! timed by `cargo xtask peers nav`.

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion};
use underfoot_fixtures::nav::maps;
use underfoot_nav::glam::Vec3;
use underfoot_nav::*;

/// Each of these should take the same time at both sizes, apart from cache misses.
fn independent_of_the_grid(criterion: &mut Criterion) {
    for side in [256, 1024] {
        let mut grid = maps::rooms(side);
        let (landmarks, mut search, mut route) = (
            Landmarks::new(&grid, 16),
            NavSearch::new(&grid),
            Route::new(),
        );
        let query = RouteQuery::new([100, 100], [120, 125]);
        let id = |name| BenchmarkId::new(name, side);
        let mut group = criterion.benchmark_group("rooms");
        group.bench_function(id("short route"), |bencher| {
            bencher.iter(|| search.find(&grid, query, &mut route))
        });
        group.bench_function(id("flow field to a cost of 30"), |bencher| {
            let mut field = FlowField::new(&grid);
            bencher.iter(|| {
                field.build(
                    &grid,
                    FlowQuery::new(&[[100, 100].into()]).with_max_cost(30.0),
                )
            });
        });
        group.bench_function(id("stamp and lift"), |bencher| {
            bencher.iter(|| {
                grid.stamp(Obstacle::circle([104.0, 104.0], 2.0))
                    .map(|id| grid.lift(id))
            });
        });
        group.bench_function(id("edit, then a route with landmarks"), |bencher| {
            let mut cost = 1.0;
            bencher.iter(|| {
                cost = (cost + 1.0) % 1000.0 + 1.0;
                grid.set_cost([5, 5], cost)
                    .map(|()| search.find(&grid, query.with_landmarks(&landmarks), &mut route))
            });
        });
    }
}

/// This should take the same time on both routes.
fn independent_of_the_route(criterion: &mut Criterion) {
    for count in [10, 100_000] {
        let points: Vec<Vec3> = (0..count)
            .map(|i| Vec3::new(i as f32, 0.0, (i % 2) as f32))
            .collect();
        let (mut path, agent) = (NavPath::new(), points[count / 2]);
        path.set_points(&points).expect("finite points");
        criterion.bench_function(&format!("steer/{count} points"), |bencher| {
            bencher.iter(|| path.steer(black_box(agent)))
        });
    }
}

fn main() {
    let second = std::time::Duration::from_secs(1);
    let mut criterion = Criterion::default()
        .warm_up_time(second / 4)
        .measurement_time(second)
        .configure_from_args();
    independent_of_the_grid(&mut criterion);
    independent_of_the_route(&mut criterion);
    criterion.final_summary();
}
