//! Every query against a scan of all colliders with independent geometry.

use underfoot_fixtures::spatial::{Assorted, reference};
use underfoot_spatial::glam::Vec2;
use underfoot_spatial::{Circle, Collider, Filter, RayHit, SpatialIndex};

/// Runs `check` in scenes that are ordinary, full of touching shapes, far from zero, and partly huge.
fn in_every_scene(queries: usize, mut check: impl FnMut(&SpatialIndex<u32>, &mut Assorted)) {
    let mut index = SpatialIndex::new();
    for seed in 0..300 {
        let plain = Assorted::new(seed);
        let mut draw = match seed % 6 {
            0 => plain,
            1 => Assorted {
                lattice: true,
                reach: 10.0,
                ..plain
            },
            2 => Assorted {
                lattice: true,
                center: Vec2::new(-70_000.0, 250_000.0),
                ..plain
            },
            3 => Assorted {
                center: Vec2::new(-1e6, -3e5),
                ..plain
            },
            4 => Assorted { huge: 0.1, ..plain },
            _ => Assorted {
                reach: 150.0,
                ..plain
            },
        };
        index.rebuild(draw.colliders([1, 16, 17, 90, 400][seed as usize % 5]));
        assert_eq!(index.rejected(), []);
        (0..queries).for_each(|_| check(&index, &mut draw));
    }
}

fn passing(
    index: &SpatialIndex<u32>,
    filter: Filter<u32>,
) -> impl Iterator<Item = (u32, &Collider<u32>)> {
    (0..)
        .zip(index.colliders())
        .filter(move |(_, collider)| filter.accepts(collider))
}

/// How far rounding to `f32` can move a result near `point`.
fn rounding(point: Vec2) -> f64 {
    1e-5 + f64::from(point.abs().max_element() * f32::EPSILON)
}

#[test]
fn overlaps_agree() {
    let (mut hits, mut total) = (Vec::new(), 0);
    in_every_scene(100, |index, draw| {
        let (region, filter) = (draw.region(), draw.filter());
        index.overlap_all(region, filter, &mut hits);
        let mut expected = Vec::new();
        for (place, collider) in passing(index, filter) {
            let overlaps = reference::overlaps(region, collider.shape());
            assert_eq!(
                collider.shape().overlaps(region),
                overlaps,
                "{region:?} {collider:?}"
            );
            expected.extend(overlaps.then_some((place, *collider)));
        }
        let found = hits.iter().map(|hit| {
            (
                hit.index,
                Collider::new(hit.entity, hit.shape)
                    .with_layer(hit.layer)
                    .with_mask(hit.mask),
            )
        });
        assert_eq!(found.collect::<Vec<_>>(), expected, "{region:?}");

        let mut lazy: Vec<_> = index.overlap(region, filter).collect();
        lazy.sort_by_key(|hit| hit.index);
        assert_eq!(lazy, hits);
        total += hits.len();
    });
    assert!(total > 10_000, "only {total} hits were checked");
}

#[test]
fn rays_and_circle_casts_agree() {
    let (mut hits, mut total) = (Vec::new(), 0);
    in_every_scene(80, |index, draw| {
        let radius = if draw.rng.chance(0.5) {
            0.0
        } else {
            draw.length(3.0)
        };
        let (origin, direction, filter) = (draw.point(), draw.direction(), draw.filter());
        let range = if draw.rng.chance(0.2) {
            2000.0
        } else {
            draw.length(60.0)
        };
        let circle = Circle::new(origin, radius);
        index.circle_cast_all(circle, direction, range, filter, &mut hits);

        assert!(hits.is_sorted_by(|a, b| (a.distance, a.index) < (b.distance, b.index)));
        for (place, collider) in passing(index, filter) {
            let found = hits.iter().find(|hit| hit.index == place);
            let expected = reference::cast(circle, direction, range, collider.shape());
            let agree = match (found, expected) {
                (Some(hit), Some(distance)) => (f64::from(hit.distance) - distance).abs() < 3e-4,
                (found, expected) => found.is_none() && expected.is_none(),
            };
            assert!(
                agree,
                "{circle:?} {direction} {range} {collider:?}: {found:?}, not {expected:?}"
            );
        }
        hits.iter()
            .for_each(|hit| check_contact(circle, direction, hit));

        let (first, odd) = (hits.first().copied(), |hit: &RayHit<u32>| {
            hit.entity % 2 == 1
        });
        let first_odd = hits.iter().copied().find(odd);
        assert_eq!(index.circle_cast(circle, direction, range, filter), first);
        assert_eq!(
            index.circle_cast_any(circle, direction, range, filter),
            first.is_some()
        );
        assert_eq!(
            index.circle_cast_where(circle, direction, range, filter, odd),
            first_odd
        );
        if let Some(hit) = first {
            assert_eq!(
                index.circle_cast(circle, direction, hit.distance, filter),
                first
            );
            assert_eq!(
                index.circle_cast(circle, direction, f32::INFINITY, filter),
                first
            );
        }
        if radius == 0.0 {
            let mut ray_hits = Vec::new();
            index.raycast_all(origin, direction, range, filter, &mut ray_hits);
            assert_eq!(ray_hits, hits);
            assert_eq!(index.raycast(origin, direction, range, filter), first);
            assert_eq!(
                index.raycast_any(origin, direction, range, filter),
                first.is_some()
            );
            assert_eq!(
                index.raycast_where(origin, direction, range, filter, odd),
                first_odd
            );
        }
        total += hits.len();
    });
    assert!(total > 5_000, "only {total} hits were checked");
}

fn check_contact(circle: Circle, direction: Vec2, hit: &RayHit<u32>) {
    let (way, normal) = (direction.as_dvec2().normalize(), hit.normal.as_dvec2());
    if hit.distance == 0.0 {
        assert_eq!(hit.point, circle.center());
        assert!(normal.distance(-way) < 1e-6, "{hit:?}");
        return;
    }
    let (point, error) = (
        hit.point.as_dvec2(),
        rounding(hit.point) + f64::from(hit.distance) * 1e-7,
    );
    let center = circle.center().as_dvec2() + way * f64::from(hit.distance);
    assert!(
        center.distance(point + normal * f64::from(circle.radius())) < error,
        "{hit:?}"
    );
    assert!(reference::distance(point, hit.shape) < error, "{hit:?}");
    assert!(normal.dot(way) < 1e-6, "{hit:?}");
    // Only along an outward unit normal does a step lead just as far from the shape.
    let away = reference::distance(point + normal * 10.0, hit.shape);
    assert!((away - 10.0).abs() < error, "{direction} {hit:?}");
}

#[test]
fn nearest_agree() {
    let (mut all, mut best) = (Vec::new(), Vec::new());
    in_every_scene(30, |index, draw| {
        let (point, filter) = (draw.point(), draw.filter());
        index.nearest(point, usize::MAX, f32::INFINITY, filter, &mut all);
        assert_eq!(all.len(), passing(index, filter).count());
        assert!(all.is_sorted_by(|a, b| (a.distance, a.index) < (b.distance, b.index)));
        for hit in &all {
            let expected = reference::distance(point.into(), hit.shape);
            let error = rounding(hit.point) + expected * 1e-7;
            assert!(
                (f64::from(hit.distance) - expected).abs() <= 1e-6 + expected * 1e-7,
                "{point} {hit:?}"
            );
            assert!(
                (hit.point.as_dvec2().distance(point.into()) - expected).abs() < error,
                "{hit:?}"
            );
            assert!(
                reference::distance(hit.point.into(), hit.shape) < error,
                "{hit:?}"
            );
            assert_eq!(hit.shape.distance(point), hit.distance);
        }

        let count = draw.rng.below(20) as usize;
        let range = all
            .get(draw.rng.below(30) as usize)
            .map_or(25.0, |hit| hit.distance);
        let within = || all.iter().copied().filter(|hit| hit.distance <= range);
        index.nearest(point, count, range, filter, &mut best);
        assert_eq!(best, within().take(count).collect::<Vec<_>>());
        index.nearest_where(point, count, range, filter, |hit| hit.entity > 4, &mut best);
        assert_eq!(
            best,
            within()
                .filter(|hit| hit.entity > 4)
                .take(count)
                .collect::<Vec<_>>()
        );
    });
}

#[test]
fn pairs_agree() {
    let (mut pairs, mut total) = (Vec::new(), 0);
    in_every_scene(1, |index, _| {
        let mut expected = Vec::new();
        for (first, a) in index.colliders().iter().enumerate() {
            for (second, b) in index.colliders().iter().enumerate().skip(first + 1) {
                let meet = a.mask() & b.layer() != 0 && b.mask() & a.layer() != 0;
                if meet && reference::overlaps(a.shape().into(), b.shape()) {
                    expected.push([first as u32, second as u32]);
                }
            }
        }
        index.pairs_all(&mut pairs);
        let found: Vec<_> = pairs
            .iter()
            .map(|pair| [pair.first.index, pair.second.index])
            .collect();
        assert_eq!(found, expected);

        let mut lazy: Vec<_> = index.pairs().collect();

        lazy.sort_by_key(|pair| (pair.first.index, pair.second.index));
        assert_eq!(lazy, pairs);
        total += pairs.len();
    });
    assert!(total > 2_000, "only {total} pairs were checked");
}
