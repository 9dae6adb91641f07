//! What takes memory, and when.

use allocation_counter::measure;
use underfoot_fixtures::Rng;
use underfoot_fixtures::terrain::{flat, settle};
use underfoot_terrain::{Blow, ChunkMesh, Earthwork, Flame, TerrainLayout};

use crate::support::*;

#[test]
fn memory_follows_what_was_touched() {
    let sizes = [102.4, 10_240.0].map(|side| {
        let mut terrain = None;
        let untouched = measure(|| terrain = flat("lawn", side).build().ok()).bytes_max;
        let mut terrain = terrain.unwrap();
        let struck =
            measure(|| assert!(blast(&mut terrain, 1.6, 1.6, GRENADE).depth > 0.0)).bytes_total;
        (
            untouched,
            struck,
            measure(|| drop(terrain.clone())).bytes_total,
        )
    });
    assert_eq!(sizes[0], sizes[1]);
    assert!(sizes[0].0 < 100_000 && sizes[0].1 < 200_000, "{sizes:?}");
}

#[test]
fn a_clone_shares_its_chunks_until_they_are_written() {
    let mut terrain = flat("stone_paving", 40.0).build().unwrap();
    terrain.burn(Flame::new(0.0, 0.0, 16.0)).unwrap();
    let mut clone = None;
    let cloning = measure(|| clone = Some(terrain.clone())).bytes_total;
    assert!(
        terrain.stats().touched_chunks > 100 && cloning < 20_000,
        "{cloning}"
    );
    let writing =
        measure(|| assert!(terrain.burn(Flame::new(2.0, 2.0, 0.2)).unwrap().scorched)).bytes_total;
    assert!((30_000..110_000).contains(&writing), "{writing}");
}

#[test]
fn warm_strikes_steps_and_queries_allocate_nothing() {
    let layout = TerrainLayout::new("lawn")
        .with_rect([-8.0, 0.0], [0.0, 8.0], "sand")
        .with_rect([0.0, 0.0], [8.0, 8.0], "road");
    let mut terrain = flat("lawn", 16.0).layout(layout).build().unwrap();
    let (mut rng, mut mesh, mut dirty) = (Rng::new(2), ChunkMesh::new(), Vec::with_capacity(6));
    // A film of soil touches every chunk; the rest sizes each list.
    terrain
        .heap(Earthwork::new(0.0, 0.0, 0.01).with_radius(16.0), "soil")
        .unwrap();
    terrain
        .dig(Earthwork::new(0.0, 0.0, 0.1).with_radius(16.0))
        .unwrap();
    terrain.burn(Flame::new(-7.0, -7.0, 0.2)).unwrap();
    terrain.strike(Blow::ballistic(4.0, 4.0, 500.0)).unwrap();
    terrain.chunk([0, 0]).unwrap().mesh(&mut mesh);

    let counted = measure(|| {
        for _ in 0..40 {
            let (x, z, seen) = (
                rng.float(-8.0..8.0),
                rng.float(-8.0..8.0),
                terrain.revision(),
            );
            let blow = Blow::explosive(x, z, rng.pick(&[500.0, GRENADE, SHELL]));
            assert_eq!(terrain.preview(blow), terrain.strike(blow));
            run(&mut terrain, 20);
            assert!(terrain.changes_since(seen).count() > 0 && terrain.column_at(x, z).is_some());
            assert!(
                terrain
                    .raycast([0.0, 9.0, 0.0], [x, -9.0, z], 99.0)
                    .is_some()
                    || x.abs() > 7.0
                    || z.abs() > 7.0
            );
            std::hint::black_box((terrain.state_hash(), terrain.stats()));
            terrain.drain_dirty_chunks(&mut dirty);
            dirty
                .iter()
                .for_each(|&index| terrain.chunk(index).unwrap().mesh(&mut mesh));
        }
        settle(&mut terrain);
    });
    assert_eq!(counted.count_total, 0);
}
