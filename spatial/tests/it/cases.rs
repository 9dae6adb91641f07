//! Small scenes that other indexes are known to get wrong.

use std::f32::consts::FRAC_PI_2;

use underfoot_spatial::{Circle, Collider, Cone, Filter, QueryShape, SpatialIndex};

fn ray(collider: Collider<()>, origin: [f32; 2], direction: [f32; 2], range: f32) -> Option<f32> {
    let hit = SpatialIndex::from_iter([collider]).raycast(origin, direction, range, Filter::any());
    hit.map(|hit| hit.distance)
}

fn finds(region: impl Into<QueryShape>, collider: Collider<()>) -> bool {
    SpatialIndex::from_iter([collider])
        .overlap(region, Filter::any())
        .count()
        == 1
}

#[test]
fn a_ray_along_an_axis_misses_a_box_off_to_the_side() {
    let aside = Collider::rect((), [21.0, 14.0], [23.0, 16.0]);
    assert_eq!(ray(aside, [6.0, 0.0], [0.0, 1.0], f32::INFINITY), None);
}

#[test]
fn a_ray_along_an_edge_hits_with_either_zero() {
    let unit = Collider::rect((), [0.0, 0.0], [1.0, 1.0]);
    for (y, zero) in [(0.0, 0.0), (0.0, -0.0), (1.0, 0.0), (1.0, -0.0)] {
        assert_eq!(ray(unit, [-1.0, y], [1.0, zero], 10.0), Some(1.0));
    }
}

#[test]
fn a_circle_reaches_across_zero() {
    assert!(finds(
        Circle::new([0.2, 0.0], 0.6),
        Collider::circle((), [-0.3, 0.0], 0.0)
    ));
}

#[test]
fn a_small_near_circle_comes_before_a_large_one_whose_box_is_nearer() {
    let index = SpatialIndex::from_iter([
        Collider::circle(0, [20.0, 9.0], 10.0),
        Collider::circle(1, [13.0, 0.0], 0.5),
    ]);
    let mut hits = Vec::new();
    index.raycast_all([0.0, 0.0], [1.0, 0.0], 100.0, Filter::any(), &mut hits);
    let distances: Vec<f32> = hits.iter().map(|hit| hit.distance).collect();
    assert_eq!(distances, [12.5, (20.0 - 19.0_f64.sqrt()) as f32]);
}

#[test]
fn a_long_ray_tells_a_small_circle_from_a_near_miss() {
    let small = Collider::circle((), [0.0, 0.0], 0.5);
    assert_eq!(ray(small, [-5000.0, 0.0], [1.0, 0.0], 1e4), Some(4999.5));
    assert_eq!(ray(small, [-5000.0, 0.6], [1.0, 0.0], 1e4), None);
}

#[test]
fn a_cone_sees_a_circle_at_and_over_its_tip() {
    let cone = Cone::new([0.0, 0.0], [1.0, 0.0], 10.0, 1.57);
    for x in [0.7, 0.5, 0.2] {
        assert!(finds(cone, Collider::circle((), [x, 0.0], 0.5)), "at {x}");
    }
}

#[test]
fn a_cone_sees_a_wall_whose_centre_and_corners_are_outside() {
    let cone = Cone::new([0.0, 0.0], [1.0, 0.0], 10.0, 0.5);
    assert!(finds(cone, Collider::rect((), [5.0, -20.0], [5.5, 200.0])));
    assert!(finds(
        cone,
        Collider::capsule((), [-20.0, -25.0], [200.0, 195.0], 0.1)
    ));
}

#[test]
fn a_wide_cone_has_a_blind_wedge() {
    let cone = Cone::new([0.0, 0.0], [1.0, 0.0], 10.0, 3.0 * FRAC_PI_2);
    for side in [1.0, -1.0] {
        assert!(!finds(cone, Collider::circle((), [-5.0, 4.9 * side], 0.05)));
        assert!(finds(cone, Collider::circle((), [-5.0, 5.1 * side], 0.05)));
    }
}

#[test]
fn a_hit_at_exactly_the_range_counts() {
    for target in [
        Collider::circle((), [8.0, 0.0], 1.0),
        Collider::rect((), [7.0, -1.0], [9.0, 1.0]),
        Collider::rotated_rect((), [8.0, 0.0], [2.0, 2.0], 0.0),
        Collider::capsule((), [8.0, -3.0], [8.0, 3.0], 1.0),
    ] {
        assert_eq!(ray(target, [0.0, 0.0], [3.0, 0.0], 7.0), Some(7.0));
        assert_eq!(
            ray(target, [0.0, 0.0], [3.0, 0.0], 7.0_f32.next_down()),
            None
        );
    }
}

#[test]
fn a_vast_box_takes_no_more_memory_and_is_reported_once() {
    let circles = (1..=100).map(|id| Collider::circle(id, [id as f32, 0.0], 0.25));
    let colliders = circles.chain([Collider::rect_centered(0, [0.0, 0.0], [1e9, 1e9])]);
    let mut index = SpatialIndex::new();
    let memory = allocation_counter::measure(|| index.rebuild(colliders));
    assert!(memory.bytes_max < 40_000, "{memory:?}");

    let hits: Vec<_> = index
        .overlap(Circle::new([0.0, 0.0], 1e6), Filter::any())
        .collect();
    assert_eq!(hits.len(), 101);
    assert_eq!(hits.iter().filter(|hit| hit.entity == 0).count(), 1);
}

/// A quadratic rebuild would take minutes here. The `sort` module counts the work exactly.
#[test]
fn a_hundred_thousand_colliders_can_share_one_point() {
    let mut index = SpatialIndex::new();
    let pile = (0..100_000).map(|id| Collider::circle(id, [3.0, 3.0], 1.0));
    let memory = allocation_counter::measure(|| index.rebuild(pile));
    assert!(memory.bytes_max < 100_000 * 250, "{memory:?}");
    assert_eq!(index.overlap([3.0, 4.0], Filter::any()).count(), 100_000);
    let first = index.raycast([0.0, 3.0], [1.0, 0.0], 5.0, Filter::any());
    assert_eq!(first.map(|hit| hit.entity), Some(0));
}
