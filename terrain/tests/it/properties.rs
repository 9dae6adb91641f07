//! What holds after any sequence of blows, flames, steps, saves, clones, rollbacks and deltas.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use underfoot_fixtures::Rng;
use underfoot_fixtures::terrain::{
    act, battlefield, mesh_triangles, patchwork, ray_through_triangles, vertices,
};
use underfoot_terrain::glam::{Vec2, Vec3, Vec3Swizzles};
use underfoot_terrain::{Blow, ChunkMesh, Revision, Terrain, TerrainVertex, ViewGrid};

#[derive(Clone, Copy, Debug)]
enum Event {
    Act(u64),
    Preview(u64),
    Keep,
    Restore,
    Save,
    Load,
    Delta,
    Layout(u64),
    Reset,
}

fn events() -> impl Strategy<Value = Vec<Event>> {
    let event = prop_oneof![
        24 => any::<u64>().prop_map(Event::Act),
        3 => any::<u64>().prop_map(Event::Preview),
        12 => prop::sample::select(&[Event::Keep, Event::Restore, Event::Save, Event::Load, Event::Delta][..]),
        1 => any::<u64>().prop_map(Event::Layout),
        1 => Just(Event::Reset),
    ];
    prop::collection::vec(event, 8..28)
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_history_keeps_every_promise(seed in any::<u64>(), events in events()) {
        let mut terrain = battlefield(seed);
        let (mut kept, mut saved, mut peer, mut sent) = (terrain.clone(), terrain.save(), battlefield(seed), terrain.revision());
        for event in events {
            let before = terrain.clone();
            match event {
                Event::Act(seed) => act(&mut terrain, &mut Rng::new(seed)),
                Event::Preview(seed) => {
                    let mut rng = Rng::new(seed);
                    let blow = Blow::explosive(rng.float(-4.0..4.0), rng.float(-3.0..3.0), rng.pick(&[1e3, 2e5, 2e7]));
                    assert_eq!(terrain.preview(blow), terrain.strike(blow));
                }
                Event::Keep => kept = terrain.clone(),
                Event::Restore => {
                    terrain.restore(&kept);
                    assert_eq!(terrain.save(), kept.save());
                }
                Event::Save => saved = terrain.save(),
                Event::Load => {
                    terrain.load(&saved).unwrap();
                    assert_eq!(terrain.save(), saved);
                }
                Event::Delta => {
                    peer.apply_delta(&terrain.delta_since(sent)).unwrap();
                    assert_eq!(peer.state_hash(), terrain.state_hash());
                    peer.validate();
                    sent = terrain.revision();
                }
                Event::Layout(seed) => terrain.set_layout(patchwork(&mut Rng::new(seed))).unwrap(),
                Event::Reset => terrain.reset(),
            }
            terrain.validate();
            check_accounts(&terrain);
            check_changes(&terrain, &before, before.revision());
        }
        check_changes(&terrain, &kept, kept.revision());
        check_rays(&terrain, &mut Rng::new(seed));

        // A load works the hash out afresh, and must then go on as the original does.
        let mut fresh = battlefield(seed);
        fresh.load(&terrain.save()).unwrap();
        for turn in 0..4 {
            assert_eq!(fresh.state_hash(), terrain.state_hash());
            act(&mut fresh, &mut Rng::new(seed ^ turn));
            act(&mut terrain, &mut Rng::new(seed ^ turn));
        }
        assert_eq!(fresh.save(), terrain.save());
        assert_eq!(mesh_vertices(&fresh), mesh_vertices(&terrain));
        let [a, b] = [&fresh, &terrain].map(|terrain| {
            let mut view = ViewGrid::new([-4.0; 2], 0.11, [80, 80]).unwrap();
            terrain.viewshed([-3.0, terrain.height_at(-3.0, 2.0).unwrap() + 0.3, 2.0], 9.0, 0.02, &mut view);
            view
        });
        assert!(a == b);
    }
}

/// The ledger, the limits and the budgets.
fn check_accounts(terrain: &Terrain) {
    let (stats, budgets, mut loose) = (terrain.stats(), terrain.budgets(), 0);
    for (_, _, column) in vertices(terrain) {
        let profile = terrain.catalogue().profile(column.profile).unwrap();
        let limit: f32 = profile
            .strata()
            .iter()
            .map(|stratum| stratum.thickness())
            .sum();
        assert!(
            column.depth <= limit + 1e-6
                || (column.depth - limit - profile.drop_height()).abs() < 1e-6
        );
        loose += (f64::from(column.loose) * 1e6).round() as u64;
    }
    assert!(
        stats.ledger.is_balanced() && stats.ledger.heaped.abs_diff(loose) <= 2,
        "{stats:?} {loose}"
    );
    assert!(
        stats.marks <= budgets.marks() as usize
            && terrain.pieces().len() <= budgets.pieces() as usize
    );
    assert!(terrain.burning_points().count() <= budgets.burning_patches() as usize);
    assert_eq!(
        stats.resting_pieces,
        terrain
            .pieces()
            .iter()
            .filter(|piece| piece.at_rest)
            .count()
    );
    let square = |point: Vec3| ((point.xz() - terrain.min()) / 2.0).floor();
    for mark in terrain.marks() {
        assert!(
            terrain
                .marks()
                .filter(|it| square(it.point) == square(mark.point))
                .count()
                <= budgets.marks_per_area() as usize
        );
    }
}

/// Every vertex, mark and flame that is not as in `before` lies in a reported change.
fn check_changes(terrain: &Terrain, before: &Terrain, seen: Revision) {
    let changes: Vec<_> = terrain.changes_since(seen).collect();
    let is_reported = |place: Vec2, moved: bool| {
        let place = place.clamp(terrain.min(), terrain.max());
        changes.iter().any(|it| {
            (it.heights_moved || !moved)
                && (it.min - 1e-5).cmple(place).all()
                && (it.max + 1e-5).cmpge(place).all()
        })
    };
    for (index, place, column) in vertices(terrain) {
        let old = before.column(index).unwrap();
        // A vertex shapes the four cells round it.
        let cells = [[-0.9, -0.9], [0.9, -0.9], [-0.9, 0.9], [0.9, 0.9]]
            .map(|it| place + Vec2::from(it) * terrain.cell_size());
        assert!(
            column == old
                || cells
                    .iter()
                    .all(|&cell| is_reported(cell, column.height != old.height)),
            "{index}"
        );
    }
    for (a, b) in [(terrain, before), (before, terrain)] {
        for point in a.burning_points() {
            assert!(
                b.burning_points().any(|it| it.xz() == point.xz())
                    || is_reported(point.xz(), false)
            );
        }
        for mark in a.marks().filter(|mark| {
            b.marks()
                .all(|it| (it.id, it.depth, it.count) != (mark.id, mark.depth, mark.count))
        }) {
            assert!(is_reported(mark.point.xz(), false));
        }
    }
}

fn check_rays(terrain: &Terrain, rng: &mut Rng) {
    let triangles = mesh_triangles(terrain);
    for _ in 0..24 {
        let [origin, target] = [3.0, 0.5].map(|height| {
            Vec3::new(
                rng.float(-5.0..5.0),
                rng.float(-0.5..height),
                rng.float(-5.0..5.0),
            )
        });
        let slow = ray_through_triangles(&triangles, origin, target - origin, |point| {
            terrain.contains(point.x, point.z)
        });
        match (
            terrain.raycast(origin, target - origin, f32::INFINITY),
            slow,
        ) {
            (Some(hit), Some(distance)) => assert!((hit.distance - distance).abs() < 1e-3),
            (hit, distance) => assert_eq!(hit.map(|hit| hit.distance), distance),
        }
    }
}

fn mesh_vertices(terrain: &Terrain) -> Vec<TerrainVertex> {
    let (mut mesh, mut all, counts) = (ChunkMesh::new(), Vec::new(), terrain.chunk_counts());
    for index in 0..counts.element_product() {
        terrain
            .chunk([index % counts.x, index / counts.x])
            .unwrap()
            .mesh(&mut mesh);
        all.extend(mesh.vertices());
    }
    all
}
