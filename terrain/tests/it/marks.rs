//! Damage too small for the grid.

use underfoot_fixtures::Rng;
use underfoot_fixtures::terrain::flat;
use underfoot_terrain::{Blow, BlowKind, Budgets, Earthwork, Terrain};

use crate::support::*;

fn bullet(terrain: &mut Terrain, x: f32, z: f32) -> bool {
    terrain.strike(Blow::ballistic(x, z, 500.0)).unwrap().fine
}

#[test]
fn a_mark_adds_volume_in_soft_ground_and_depth_in_rigid() {
    for (profile, wider, deeper) in [
        ("dirt", libm::cbrtf(2.0), libm::cbrtf(2.0)),
        ("stone_paving", 1.0, 2.0),
    ] {
        let mut terrain = plot(profile);
        bullet(&mut terrain, 0.03, 0.02);
        let (first, version) = (terrain.marks().next().unwrap(), terrain.marks_version());
        run(&mut terrain, 30);
        assert_eq!(terrain.marks().next().unwrap().age, 0.5);
        bullet(&mut terrain, 0.035, 0.02);
        let [second] = terrain.marks().collect::<Vec<_>>()[..] else {
            panic!("the second bullet made a mark of its own");
        };
        assert_eq!(
            (second.id, second.count, second.kind, second.age),
            (first.id, 2, BlowKind::Ballistic, 0.0)
        );
        assert_near(second.radius, first.radius * wider, 0.001);
        assert_near(second.depth, first.depth * deeper, 0.001);
        assert!(terrain.marks_version() > version);
        assert_eq!(terrain.stats().touched_chunks, 0);
    }
}

#[test]
fn the_floor_never_rises_as_marks_are_dug_in() {
    for profile in ["dirt", "lawn", "road", "tile_floor", "wood_floor"] {
        let (mut terrain, mut floor, mut dug_in) = (plot(profile), 0.0, 0);
        for _ in 0..40 {
            let fine = bullet(&mut terrain, 0.03, 0.07);
            let now = terrain.height_at(0.03, 0.07).unwrap()
                - terrain.marks().next().map_or(0.0, |mark| mark.depth);
            assert!(now < floor, "{profile}: from {floor} to {now}");
            assert!(
                terrain
                    .marks()
                    .all(|mark| mark.depth < 0.04 && mark.radius < 0.15)
            );
            (floor, dug_in) = (now, dug_in + u32::from(!fine));
        }
        assert!(dug_in > 0 && terrain.stats().ledger.is_balanced());
    }
}

#[test]
fn the_depth_of_a_mark_counts_towards_the_strata() {
    let mut terrain = plot("tile_floor");
    let seen: Vec<_> = (0..3)
        .map(|_| {
            terrain
                .strike(Blow::ballistic(0.0, 0.0, 200.0))
                .unwrap()
                .exposed
                .unwrap()
        })
        .collect();
    assert_eq!(
        seen.iter()
            .map(|&it| name(&terrain, it))
            .collect::<Vec<_>>(),
        ["ceramic", "mortar", "mortar"]
    );
    assert_eq!(terrain.height_at(0.0, 0.0), Some(0.0));
}

#[test]
fn a_full_square_merges_its_nearest_pair() {
    let mut terrain = flat("stone_paving", 20.0)
        .budgets(Budgets::default().with_marks_per_area(3))
        .build()
        .unwrap();
    for x in [0.1, 0.9, 1.0, 2.1, 1.7] {
        bullet(&mut terrain, x, 0.5);
    }
    let marks: Vec<_> = terrain
        .marks()
        .map(|mark| (mark.point.x, mark.count))
        .collect();
    assert_eq!(marks, [(0.1, 1), (1.0, 2), (2.1, 1), (1.7, 1)]);
}

#[test]
fn a_full_terrain_drops_its_oldest_mark_but_keeps_those_on_bent_bars() {
    let mut terrain = flat("suspended_slab", 40.0).cell_size(0.5).build().unwrap();
    bullet(&mut terrain, 3.0, 3.0);
    for _ in 0..6 {
        blast(&mut terrain, 0.0, 0.0, GRENADE);
    }
    let mut rng = Rng::new(3);
    for _ in 0..900 {
        bullet(&mut terrain, rng.float(4.0..20.0), rng.float(-20.0..20.0));
    }
    assert_eq!(terrain.marks().len(), 800);
    assert_eq!(
        terrain
            .marks()
            .next()
            .map(|mark| (mark.point.x, mark.count)),
        Some((0.0, 6))
    );
}

#[test]
fn craters_and_heaps_wipe_marks_out() {
    let mut terrain = plot("dirt");
    for x in [0.3, 5.0, -5.0] {
        bullet(&mut terrain, x, 0.0);
    }
    blast(&mut terrain, 0.0, 0.0, SHELL);
    terrain.heap(Earthwork::new(5.0, 0.0, 0.1), "soil").unwrap();
    assert_eq!(
        terrain.marks().map(|mark| mark.point.x).collect::<Vec<_>>(),
        [-5.0]
    );
}

#[test]
fn the_side_of_the_squares_is_a_budget() {
    let build = |side| {
        let budgets = Budgets::default()
            .with_marks_per_area(2)
            .with_mark_area_side(side);
        flat("stone_paving", 20.0).budgets(budgets).build()
    };
    let counts = [0.5, 2.0, 10.0].map(|side| {
        let mut terrain = build(side).unwrap();
        (0..16).for_each(|at| assert!(bullet(&mut terrain, 0.25 + 0.5 * at as f32, 0.25)));
        terrain.marks().len()
    });
    assert_eq!(counts, [16, 8, 2]);
    assert!(
        [f32::NAN, -1.0, 0.0, 1001.0]
            .into_iter()
            .all(|side| build(side).is_err())
    );
}
