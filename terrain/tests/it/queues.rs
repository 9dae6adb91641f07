//! No queue outgrows the ground that it covers, and no place starves another.

use allocation_counter::measure;
use underfoot_fixtures::terrain::{flat, settle, vertices};
use underfoot_terrain::{Budgets, Earthwork, Flame, Terrain, TerrainLayout};

use crate::support::*;

/// Heaps sand, and counts the steps until its peak first moves.
fn steps_until_a_heap_moves(terrain: &mut Terrain, x: f32, z: f32) -> Option<u32> {
    terrain
        .heap(Earthwork::new(x, z, 0.2).with_radius(0.3), "sand")
        .unwrap();
    let peak = terrain.height_at(x, z);
    (1..100).find(|_| {
        terrain.step();
        terrain.height_at(x, z) != peak
    })
}

fn clone_bytes(terrain: &Terrain) -> u64 {
    measure(|| drop(terrain.clone())).bytes_total
}

#[test]
fn a_flamethrower_on_a_road_leaves_no_backlog() {
    let layout = TerrainLayout::new("road").with_circle([10.0, 10.0], 4.0, "sand");
    let budgets = Budgets::default().with_slide_checks(100);
    let mut terrain = flat("road", 30.0)
        .layout(layout)
        .budgets(budgets)
        .build()
        .unwrap();
    for _ in 0..300 {
        terrain
            .burn(Flame::new(-5.0, -5.0, 3.0).with_seconds(1.0 / 60.0))
            .unwrap();
        terrain.step();
    }
    assert!((1..=63 * 63).contains(&terrain.stats().pending_slides));
    assert!(steps_until_a_heap_moves(&mut terrain, 10.0, 10.0).is_some_and(|steps| steps <= 10));
}

#[test]
fn a_barrage_on_sand_keeps_clones_cheap_and_ends_soon_after_the_guns() {
    let mut terrain = flat("sand", 100.0).build().unwrap();
    for shell in 0..120 {
        blast(
            &mut terrain,
            (shell * 37 % 61) as f32 - 30.0,
            (shell * 23 % 59) as f32 - 30.0,
            5e7,
        );
        run(&mut terrain, 10);
    }
    assert!(clone_bytes(&terrain) < 100_000, "{}", clone_bytes(&terrain));
    let steps = settle(&mut terrain);
    assert!(steps < 300, "{steps}");
}

#[test]
fn a_new_heap_does_not_wait_behind_a_landslide() {
    let mut terrain = flat("sand", 60.0).build().unwrap();
    terrain
        .heap(Earthwork::new(0.0, 0.0, 10_000.0).with_radius(16.0), "sand")
        .unwrap();
    run(&mut terrain, 100);
    assert!(terrain.stats().pending_slides > 20 * 2500);
    assert_eq!(steps_until_a_heap_moves(&mut terrain, 25.0, 25.0), Some(1));
    terrain.validate();
}

#[test]
fn a_new_flame_does_not_wait_behind_a_wildfire_and_nothing_is_dropped() {
    let budgets = Budgets::default().with_burning_patches(40);
    let builder = flat("lawn", 200.0)
        .cell_size(0.5)
        .budgets(budgets)
        .fire_reach(0.0);
    let mut terrain = builder.build().unwrap();
    let mut lit = terrain.burn(Flame::new(-36.0, -36.0, 8.0)).unwrap().ignited;
    lit += terrain.burn(Flame::new(60.0, 60.0, 0.1)).unwrap().ignited;
    run(&mut terrain, 190);
    assert!(terrain.stats().waiting_patches > 700);
    assert!(terrain.burning_points().any(|point| point.x > 59.0));
    terrain.validate();
    assert_eq!(190 + settle(&mut terrain), 190 * lit.div_ceil(40));
    assert!(vertices(&terrain).filter(|it| it.2.burnt).count() > lit as usize);
}

#[cfg(feature = "serde")]
#[test]
fn a_clone_a_write_and_a_delta_cost_the_same_after_a_long_fire() {
    let costs = [2, 8].map(|side| {
        let budgets = Budgets::default().with_burning_patches(10);
        let builder = flat("lawn", 400.0)
            .cell_size(1.0)
            .budgets(budgets)
            .fire_reach(0.0);
        let mut terrain = builder.build().unwrap();
        for at in 0..side * side {
            let flame = Flame::new((at % side) as f32 * 24.0, (at / side) as f32 * 24.0, 16.0);
            terrain.burn(flame).unwrap();
        }
        let (mut peer, seen) = (terrain.clone(), terrain.revision());
        let writing = measure(|| run(&mut terrain, 5)).bytes_total;
        let delta = terrain.delta_since(seen);
        peer.apply_delta(&delta).unwrap();
        assert_eq!(peer.state_hash(), terrain.state_hash());
        [clone_bytes(&terrain), writing, delta.len() as u64]
    });
    assert!(
        (0..3).all(|at| costs[1][at] <= costs[0][at] * 11 / 10),
        "{costs:?}"
    );
}

#[cfg(feature = "serde")]
#[test]
fn a_delta_leaves_out_old_wear_and_reaches_a_peer_of_any_age() {
    let sizes = [false, true].map(|is_worn| {
        let mut terrain = flat("stone_paving", 20.0).build().unwrap();
        if is_worn {
            let flame = Flame::new(0.0, 0.0, 16.0).with_seconds(0.1);
            terrain.burn(flame).unwrap();
        }
        // Round the period of the vertices' stamps.
        [2, 254, 255, 256, 300].map(|edits| {
            let (mut peer, seen) = (terrain.clone(), terrain.revision());
            for edit in 0..edits {
                let at = if edit == 0 { 0.3 } else { 2.9 };
                let flame = Flame::new(at, at, 0.1).with_seconds(0.002);
                assert!(terrain.burn(flame).unwrap().scorched);
            }
            let delta = terrain.delta_since(seen);
            peer.apply_delta(&delta).unwrap();
            assert_eq!(peer.state_hash(), terrain.state_hash());
            delta.len()
        })
    });
    assert!(sizes[1][0] <= sizes[0][0] + 8, "{sizes:?}");
}

#[test]
fn what_burns_at_once_lies_close_together_however_many_fires_wait() {
    let budgets = Budgets::default().with_burning_patches(30);
    let builder = flat("lawn", 200.0).cell_size(0.5).budgets(budgets);
    let mut terrain = builder.fire_reach(1.9).build().unwrap();
    for at in 0..30 {
        let flame = Flame::new(at as f32 * 4.0 - 78.2, 2.2, 0.1);
        terrain.burn(flame).unwrap();
    }
    run(&mut terrain, 200);
    let fires = terrain
        .burning_points()
        .map(|it| ((it.x + 80.0) / 4.0) as u32);
    let fires: std::collections::BTreeSet<_> = fires.collect();
    assert!((1..=5).contains(&fires.len()), "{fires:?}");
}
