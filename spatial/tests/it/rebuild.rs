//! What a rebuild keeps, drops and reports.

use std::panic::{AssertUnwindSafe, catch_unwind};

use underfoot_fixtures::spatial::{Layout, probes};
use underfoot_spatial::{Circle, Collider, Filter, SpatialIndex};

#[test]
fn bad_colliders_are_reported_and_the_rest_are_indexed() {
    let good = [
        Collider::circle('a', [0.0, 0.0], -0.0),
        Collider::rect('z', [0.0, 0.0], [0.0, 0.0]),
    ];
    let bad = [
        Collider::circle('b', [f32::NAN, 0.0], 1.0),
        Collider::circle('c', [0.0, 0.0], -1.0),
        Collider::circle('d', [0.0, 0.0], f32::INFINITY),
        Collider::rect('e', [0.0, 0.0], [1.0, -2.0]),
        Collider::rect('f', [f32::NEG_INFINITY, 0.0], [1.0, 1.0]),
        Collider::rect_centered('g', [1e6, 0.0], [-1e-3, 1.0]),
        Collider::rotated_rect('h', [0.0, 0.0], [1.0, 1.0], f32::NAN),
        Collider::rotated_rect('i', [0.0, 0.0], [1.0, -3.0], 0.0),
        Collider::capsule('j', [0.0, 0.0], [0.0, f32::INFINITY], 1.0),
        Collider::capsule('k', [0.0, 0.0], [1.0, 0.0], -0.5),
    ];
    let mut index = SpatialIndex::from_iter([good[0]].into_iter().chain(bad).chain([good[1]]));
    assert_eq!(index.colliders(), good);
    assert_eq!(index.overlap([0.0, 0.0], Filter::any()).count(), 2);
    assert!(
        index
            .rejected()
            .iter()
            .filter_map(|error| error.entity())
            .eq('b'..='k')
    );
    let messages: Vec<String> = index.rejected().iter().map(ToString::to_string).collect();
    insta::assert_snapshot!(messages.join("\n"));

    index.rebuild(good);
    assert_eq!(index.rejected(), []);
}

#[test]
fn an_empty_index_finds_nothing() {
    let mut emptied = SpatialIndex::from_iter(Layout::Uniform.colliders(100, 0));
    emptied.rebuild([]);
    for index in [SpatialIndex::new(), emptied] {
        let mut near = Vec::new();
        index.nearest([0.0, 0.0], 3, f32::INFINITY, Filter::any(), &mut near);
        assert!(index.is_empty() && near.is_empty());
        assert_eq!(
            index
                .overlap(Circle::new([0.0, 0.0], f32::INFINITY), Filter::any())
                .count(),
            0
        );
        assert!(!index.circle_cast_any(
            Circle::new([0.0, 0.0], f32::INFINITY),
            [1.0, 0.0],
            1.0,
            Filter::any()
        ));
        assert_eq!(index.pairs().count(), 0);
    }
}

#[test]
fn earlier_rebuilds_leave_no_trace() {
    let mut reused = SpatialIndex::new();
    for (layout, count) in Layout::ALL
        .into_iter()
        .zip([3_000, 20, 900, 5, 2_000, 300, 1_000])
    {
        let colliders = layout.colliders(count, 4);
        reused.rebuild(colliders.iter().copied());
        let fresh = SpatialIndex::from_iter(colliders.iter().copied());
        for probe in probes(&colliders, 20, 1) {
            let region = Circle::new(probe.origin, 60.0);
            assert!(
                reused
                    .overlap(region, Filter::any())
                    .eq(fresh.overlap(region, Filter::any()))
            );
        }
    }
}

#[test]
fn a_rebuild_that_does_not_finish_keeps_the_old_snapshot() {
    let mut index = SpatialIndex::from_iter([Collider::circle(7, [0.0, 0.0], 1.0)]);
    let failing = (0..50).map(|id| {
        assert!(id < 40, "the game's own iterator fails");
        Collider::circle(id, [0.0, 0.0], 1.0)
    });
    assert!(catch_unwind(AssertUnwindSafe(|| index.rebuild(failing))).is_err());
    assert!(
        index
            .overlap([0.0, 0.0], Filter::any())
            .map(|hit| hit.entity)
            .eq([7])
    );
    assert_eq!(index.colliders(), [Collider::circle(7, [0.0, 0.0], 1.0)]);
}

#[test]
fn threads_can_share_an_index() {
    let index = SpatialIndex::from_iter(Layout::Mixed.colliders(500, 0));
    let elsewhere = std::thread::scope(|scope| scope.spawn(|| index.pairs().count()).join());
    assert_eq!(elsewhere.ok(), Some(index.pairs().count()));
}
