//! Filters, and what odd arguments mean.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use underfoot_spatial::{Capsule, Circle, Collider, Cone, Filter, QueryShape, Rect, SpatialIndex};

fn found(
    index: &SpatialIndex<char>,
    region: impl Into<QueryShape>,
    filter: Filter<char>,
) -> String {
    let mut hits = Vec::new();
    index.overlap_all(region, filter, &mut hits);
    hits.iter().map(|hit| hit.entity).collect()
}

/// A point at the origin, and one 5 metres off at each point of the compass.
fn compass() -> SpatialIndex<char> {
    let points = [
        ('o', 0.0, 0.0),
        ('e', 5.0, 0.0),
        ('n', 0.0, 5.0),
        ('w', -5.0, 0.0),
        ('s', 0.0, -5.0),
    ];
    points
        .map(|(name, x, y)| Collider::circle(name, [x, y], 0.0))
        .into_iter()
        .collect()
}

#[test]
fn filters_follow_layers_masks_and_exclusion() {
    let at_origin = |name| Collider::circle(name, [0.0, 0.0], 1.0);
    let index = SpatialIndex::from_iter([
        at_origin('a'),
        at_origin('b').with_layer(2).with_mask(4),
        at_origin('c').with_layer(0),
        at_origin('d').with_layer(1 << 32).with_mask(0),
        at_origin('a').with_layer(2),
    ]);
    for (filter, expected) in [
        (Filter::any(), "abcda"),
        (Filter::one_way(1), "a"),
        (Filter::one_way(1 << 32), "d"),
        (Filter::one_way(u64::MAX), "abda"),
        (Filter::one_way(0), ""),
        (Filter::mutual(4, 2), "ba"),
        (Filter::mutual(1, u64::MAX), "aa"),
        (Filter::any().excluding('a'), "bcd"),
        (Filter::mutual(4, 2).excluding('b'), "a"),
    ] {
        assert_eq!(found(&index, [0.0, 0.0], filter), expected, "{filter:?}");
    }
}

#[test]
fn a_negative_radius_is_zero() {
    let (index, any) = (compass(), Filter::any());
    assert_eq!(found(&index, Circle::new([0.0, 0.0], -9.0), any), "o");
    assert_eq!(
        found(&index, Cone::new([0.0, 0.0], [1.0, 0.0], -9.0, 1.0), any),
        "o"
    );
    assert_eq!(
        found(&index, Capsule::new([0.0, 0.0], [5.0, 0.0], -9.0), any),
        "oe"
    );
    let hit = index.circle_cast(Circle::new([1.0, 0.0], -9.0), [1.0, 0.0], 9.0, any);
    assert_eq!(hit.map(|hit| hit.distance), Some(4.0));
}

#[test]
fn a_cone_grows_from_a_segment_to_a_circle() {
    let index = compass();
    for (aperture, expected) in [
        (f32::NEG_INFINITY, "oe"),
        (0.0, "oe"),
        (3.1, "oe"),
        (PI, "oens"),
        (TAU.next_down(), "oens"),
        (TAU, "oenws"),
        (f32::INFINITY, "oenws"),
    ] {
        let cone = Cone::new([0.0, 0.0], [2.0, 0.0], 5.0, aperture);
        assert_eq!(found(&index, cone, Filter::any()), expected, "{aperture}");
    }
    assert_eq!(
        found(
            &index,
            Cone::new([0.0, 0.0], [1.0, 1.0], 5.0, FRAC_PI_2),
            Filter::any()
        ),
        "oen"
    );
}

#[test]
fn boxes_may_be_endless_but_not_inside_out() {
    let (index, endless) = (compass(), f32::INFINITY);
    assert_eq!(
        found(
            &index,
            Rect::new([0.0, -endless], [endless, endless]),
            Filter::any()
        ),
        "oens"
    );
    assert_eq!(
        found(&index, Rect::new([9.0, 9.0], [-9.0, -9.0]), Filter::any()),
        ""
    );
}

#[test]
fn a_nan_a_zero_direction_or_a_negative_range_finds_nothing() {
    let (index, any, nan) = (compass(), Filter::any(), f32::NAN);
    let regions: [QueryShape; 7] = [
        [nan, 0.0].into(),
        Circle::new([0.0, 0.0], nan).into(),
        Rect::new([-9.0, nan], [9.0, 9.0]).into(),
        Capsule::new([0.0, 0.0], [1.0, 0.0], nan).into(),
        Cone::new([0.0, 0.0], [0.0, 0.0], 9.0, TAU).into(),
        Cone::new([0.0, 0.0], [1.0, 0.0], nan, 1.0).into(),
        Cone::new([0.0, 0.0], [1.0, 0.0], 9.0, nan).into(),
    ];
    for region in regions {
        assert_eq!(found(&index, region, any), "", "{region:?}");
    }
    for (direction, range) in [
        ([0.0, -0.0], 9.0),
        ([nan, 1.0], 9.0),
        ([1.0, 0.0], nan),
        ([1.0, 0.0], -1.0),
    ] {
        assert_eq!(index.raycast([0.0, 0.0], direction, range, any), None);
    }
    assert_eq!(
        index.circle_cast(Circle::new([0.0, 0.0], nan), [1.0, 0.0], 9.0, any),
        None
    );
    let mut near = Vec::new();
    for (point, range) in [([nan, 0.0], 9.0), ([0.0, 0.0], nan), ([0.0, 0.0], -1.0)] {
        index.nearest(point, 3, range, any, &mut near);
        assert_eq!(near, []);
    }
}

#[test]
fn the_length_of_a_direction_does_not_matter() {
    for length in [1e-44, 1.0, f32::MAX] {
        let hit = compass().raycast([0.0, 1.0], [0.0, length], 9.0, Filter::any());
        assert_eq!(hit.map(|hit| (hit.entity, hit.distance)), Some(('n', 4.0)));
    }
}
