//! Memory and speed on a map of 7168 x 4096 cells, and loading at two sizes.

use std::hint::black_box;
use std::time::Duration;

use criterion::{BenchmarkId, Criterion, Throughput};
use underfoot_fixtures::tilemap::{DenseMap, Pattern, WORLD, varied_world};
use underfoot_tilemap_z::glam::IVec2;
use underfoot_tilemap_z::{
    BinaryFormat, IsoProjection, LandShape, MapFormat, Mover, TextFormat, TileMap, TilePosition,
};

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_millis(800))
        .configure_from_args();
    weigh("flat", || TileMap::new(WORLD).expect("the size is valid"));
    let world = weigh("varied", || varied_world(WORLD));
    queries(&mut criterion, &world);
    loading(&mut criterion, "text", &TextFormat);
    loading(&mut criterion, "binary", &BinaryFormat);
    criterion.final_summary();
}

fn weigh(name: &str, build: impl FnOnce() -> TileMap) -> TileMap {
    let mut map = None;
    let bytes = allocation_counter::measure(|| map = Some(build())).bytes_current;
    let per_cell = bytes as f64 / f64::from(WORLD[0] * WORLD[1]);
    println!("memory/{name}: {bytes} bytes, {per_cell:.3} a cell");
    map.expect("it was built")
}

fn queries(criterion: &mut Criterion, map: &TileMap) {
    let (dense, mover, iso) = (
        DenseMap::new(map),
        black_box(Mover::UO),
        black_box(IsoProjection::UO),
    );
    let stretched = iso.with_land_shape(LandShape::Stretched);
    let feet = |cell: IVec2| TilePosition::new(cell, map.ground_z_at(cell).get());
    let eyes = |cell: IVec2| feet(cell).raised(TilePosition::EYE_HEIGHT);
    for pattern in [Pattern::Scattered, Pattern::Walk] {
        let steps = pattern.steps(map, 1 << 20);
        let mut group = criterion.benchmark_group(format!("{pattern:?}"));
        // A macro, so that each query is inlined into a loop of its own.
        macro_rules! time {
            ($name:literal, $count:expr, $query:expr) => {
                let steps = &steps[..$count];
                group.throughput(Throughput::Elements(steps.len() as u64));
                group.bench_function($name, |bencher| {
                    bencher.iter(|| steps.iter().map($query).sum::<i64>())
                });
            };
        }
        time!("ground_z_at", 1 << 20, |&[cell, _]| i64::from(
            map.ground_z_at(cell).get()
        ));
        time!("ground_z_at, dense array", 1 << 20, |&[cell, _]| i64::from(
            dense.ground_z_at(cell)
        ));
        time!("can_step", 1 << 20, |&[from, into]| i64::from(
            map.can_step(from, into, 2)
        ));
        time!("can_step, dense array", 1 << 20, |&[from, into]| i64::from(
            dense.can_step(from, into, 2)
        ));
        time!(
            "steps",
            1 << 14,
            |&[cell, _]| map.steps(feet(cell), &mover).count() as i64
        );
        time!("line_of_sight, 18 cells", 1 << 14, |&[cell, _]| {
            i64::from(map.line_of_sight(eyes(cell), eyes(cell + IVec2::new(18, 7))))
        });
        time!("pick", 1 << 14, |&[cell, _]| i64::from(
            iso.pick(map, iso.to_screen_flat(cell.as_vec2())).is_some()
        ));
        time!("pick, stretched", 1 << 14, |&[cell, _]| {
            i64::from(
                stretched
                    .pick(map, iso.to_screen_flat(cell.as_vec2()))
                    .is_some(),
            )
        });
    }
}

/// The second map has ten times the cells of the first, so equal throughput means linear time.
fn loading(criterion: &mut Criterion, name: &str, format: &impl MapFormat) {
    let mut group = criterion.benchmark_group("load");
    for size in [[200, 128], [640, 400]] {
        let parts = format
            .write(&varied_world(size))
            .expect("the format holds any map");
        let cells = size[0] * size[1];
        group.throughput(Throughput::Elements(cells.into()));
        group.bench_function(BenchmarkId::new(name, cells), |bencher| {
            bencher.iter(|| format.read(&parts))
        });
    }
}
