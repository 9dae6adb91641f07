//! Revisions, rollback and layouts.

use underfoot_fixtures::terrain::{flat, settle};
use underfoot_terrain::glam::Vec2;
use underfoot_terrain::{Blow, Earthwork, Flame, Revision, Terrain, TerrainLayout};

use crate::support::*;

fn has_moved(terrain: &Terrain, since: Revision, place: [f32; 2]) -> bool {
    let place = Vec2::from(place);
    terrain
        .changes_since(since)
        .any(|it| it.heights_moved && it.min.cmple(place).all() && it.max.cmpge(place).all())
}

fn area(terrain: &Terrain, since: Revision) -> f32 {
    terrain
        .changes_since(since)
        .map(|change| (change.max - change.min).element_product())
        .sum()
}

#[test]
fn a_terrain_can_cross_threads() {
    let terrain = plot("lawn");
    let hash =
        std::thread::scope(|scope| scope.spawn(|| terrain.clone()).join().unwrap().state_hash());
    assert_eq!(hash, terrain.state_hash());
}

#[test]
fn a_rollback_reports_both_places_and_no_others() {
    let mut terrain = plot("dirt");
    blast(&mut terrain, 0.0, 7.0, GRENADE);
    let earlier = terrain.clone();
    blast(&mut terrain, -5.0, 0.0, GRENADE);
    let (seen, mut dirty) = (terrain.revision(), Vec::new());
    terrain.drain_dirty_chunks_up_to(usize::MAX, &mut dirty);

    terrain.restore(&earlier);
    assert_eq!(
        (terrain.state_hash(), heights(&terrain)),
        (earlier.state_hash(), heights(&earlier))
    );
    blast(&mut terrain, 5.0, 0.0, GRENADE);
    assert!(has_moved(&terrain, seen, [-5.0, 0.0]) && has_moved(&terrain, seen, [5.0, 0.0]));
    assert!(area(&terrain, seen) < 5.0);
    terrain.drain_dirty_chunks_up_to(usize::MAX, &mut dirty);
    assert!(
        [-5.0, 5.0]
            .iter()
            .all(|&x| dirty.contains(&terrain.chunk_at(x, 0.0).unwrap().index()))
    );
}

#[test]
fn a_revision_from_another_history_gives_the_whole_bounds() {
    let mut terrain = plot("dirt");
    let mut others = [terrain.clone(), plot("dirt"), plot("sand")];
    assert_eq!(
        [&others[1], &others[2]].map(|other| area(&terrain, other.revision())),
        [0.0, 400.0]
    );
    blast(&mut terrain, 0.0, 0.0, GRENADE);
    for other in &mut others {
        for _ in 0..2 {
            blast(other, 5.0, 5.0, GRENADE);
            assert_eq!(area(&terrain, other.revision()), 400.0);
        }
    }
}

#[test]
fn a_forgotten_revision_gives_the_whole_bounds() {
    let mut terrain = plot("dirt");
    let (first, work) = (terrain.revision(), Earthwork::new(0.0, 0.0, 1e-6));
    terrain.heap(work, "soil").unwrap();
    let second = terrain.revision();
    (0..16_383).for_each(|_| assert!(terrain.heap(work, "soil").is_ok()));
    assert!(area(&terrain, second) < 1.0);
    terrain.heap(work, "soil").unwrap();
    assert!(area(&terrain, second) == 400.0 && area(&terrain, first) < 1.0);
}

#[test]
fn a_landing_clod_is_reported() {
    let mut terrain = plot("dirt");
    blast(&mut terrain, 0.0, 0.0, GRENADE);
    let mut landings = 0;
    while !terrain.is_at_rest() {
        let (seen, before) = (terrain.revision(), terrain.pieces().to_vec());
        terrain.step();
        for clod in before
            .iter()
            .filter(|clod| terrain.pieces().iter().all(|it| it.id != clod.id))
        {
            assert!(has_moved(
                &terrain,
                seen,
                [clod.position.x, clod.position.z]
            ));
            landings += 1;
        }
    }
    assert!(landings > 20);
}

#[test]
fn changes_are_tight_whatever_came_before_and_however_large_the_world() {
    let areas = [512.0, 1600.0].map(|side| {
        let mut terrain = flat("dirt", side).build().unwrap();
        blast(&mut terrain, 2.0, 2.0, GRENADE);
        settle(&mut terrain);
        let seen = terrain.revision();
        terrain
            .dig(Earthwork::new(1.0, 1.0, 0.001).with_radius(0.25))
            .unwrap();
        area(&terrain, seen)
    });
    areas
        .into_iter()
        .for_each(|area| assert_near(area, 0.36, 0.001));
}

#[test]
fn scorch_and_marks_are_changes_that_move_no_height() {
    let mut terrain = plot("concrete_slab");
    let seen = terrain.revision();
    terrain.burn(Flame::new(1.0, 1.0, 0.3)).unwrap();
    terrain.strike(Blow::ballistic(5.0, 5.0, 500.0)).unwrap();
    assert_eq!(
        terrain
            .changes_since(seen)
            .map(|it| it.heights_moved)
            .collect::<Vec<_>>(),
        [false; 2]
    );
}

#[test]
fn a_reset_returns_to_untouched_ground() {
    let mut terrain = plot("lawn");
    blast(&mut terrain, 0.0, 0.0, SHELL);
    terrain.burn(Flame::new(5.0, 5.0, 0.5)).unwrap();
    let seen = terrain.revision();
    terrain.reset();
    assert!(terrain.is_at_rest() && has_moved(&terrain, seen, [0.0, 0.0]));
    assert_eq!(
        (terrain.state_hash(), terrain.stats().touched_chunks),
        (plot("lawn").state_hash(), 0)
    );
}

#[test]
fn a_new_layout_keeps_craters_within_the_new_limit() {
    let mut terrain = flat("dirt", 10_000.0).build().unwrap();
    blast(&mut terrain, 0.0, 0.0, SHELL);
    let (seen, layout) = (
        terrain.revision(),
        terrain
            .layout()
            .clone()
            .with_rect([0.0, -3.0], [3.0, 3.0], "concrete_slab"),
    );
    terrain.set_layout(layout.clone()).unwrap();
    assert!(terrain.layout() == &layout && terrain.height_at(-0.2, 0.0).unwrap() < -0.5);
    assert_eq!(terrain.column([50_002, 50_000]).unwrap().height, -0.12);
    assert!(has_moved(&terrain, seen, [0.2, 0.0]) && area(&terrain, seen) < 30.0);

    terrain.set_layout(TerrainLayout::new("sand")).unwrap();
    assert!(terrain.stats().dirty_chunks >= 3125 * 3125);
    assert_eq!(
        name(&terrain, terrain.column_at(4000.0, 0.0).unwrap().material),
        "sand"
    );
}

#[test]
fn restoring_a_stranger_takes_its_settings() {
    let (mut terrain, mut other) = (
        plot("dirt"),
        flat("sand", 6.0).chunk_size(8).build().unwrap(),
    );
    blast(&mut terrain, 9.0, 9.0, GRENADE);
    blast(&mut other, 0.0, 0.0, GRENADE);
    let seen = terrain.revision();
    terrain.restore(&other);
    assert_eq!(
        (area(&terrain, seen), terrain.stats().dirty_chunks),
        (36.0, 64)
    );
    assert_eq!(
        (settle(&mut terrain), terrain.state_hash()),
        (settle(&mut other), other.state_hash())
    );
}
