//! What the cell size of a square kilometre of floors costs, for the table in `docs/choosing.md`.

use std::error::Error;
use std::time::Duration;

use cpu_time::ThreadTime;
use underfoot::prelude::*;
use underfoot_fixtures::hills;

const SIDE: f32 = 1024.0;

/// The result of `work`, the least CPU time of three runs, and the megabytes that the result holds.
fn measure<T>(mut work: impl FnMut() -> T) -> (T, Duration, f64) {
    let (mut result, mut best, mut bytes) = (None, Duration::MAX, 0);
    for _ in 0..3 {
        result = None;
        let start = ThreadTime::now();
        bytes = allocation_counter::measure(|| result = Some(work())).bytes_current;
        best = best.min(start.elapsed());
    }
    (result.expect("it ran"), best, bytes as f64 / 1e6)
}

fn main() -> Result<(), Box<dyn Error>> {
    let land = HeightField::from_fn([513, 513], [2.0, 2.0], |x, z| {
        20.0 * hills(1, x as f32 / 100.0, z as f32 / 100.0)
    })?;
    println!("| Cell | Bake | Hierarchy | Memory | A repair of 12 m |");
    for cell_size in [2.0, 1.0, 0.5, 0.25] {
        let plan = FloorGrid::builder([0.0; 2], [SIDE; 2]).cell_size(cell_size);
        let (floors, bake, floors_size) = measure(|| plan.bake(&land.as_floors()));
        let mut floors = floors?;
        // On this thread, where the clock and the counter are, unless `parallel` is on.
        let (hierarchy, build, hierarchy_size) = measure(|| RouteHierarchy::new(&floors));
        let mut hierarchy = hierarchy?;

        let (mut dug, start) = (land.clone(), ThreadTime::now());
        for place in (0..20).map(|crater| 30 + 23 * crater) {
            let changed = dug.map_region([place; 2], [place + 5; 2], |_, y| y - 2.0)?;
            floors.rebake(&dug.as_floors(), changed.min, changed.max)?;
            hierarchy.update(&floors)?;
        }
        let (repair, size) = (start.elapsed() / 20, floors_size + hierarchy_size);
        println!("| {cell_size} m | {bake:.1?} | {build:.1?} | {size:.0} MB | {repair:.1?} |");
    }
    Ok(())
}
