//! NaN, infinities, zeros and huge numbers, in every collider and every query.

use underfoot_fixtures::{Rng, hostile};
use underfoot_spatial::glam::Vec2;
use underfoot_spatial::{
    Capsule, Circle, Collider, Cone, Filter, QueryShape, Rect, RotatedRect, Shape, SpatialIndex,
};

fn number(rng: &mut Rng) -> f32 {
    hostile::float(rng, 20.0)
}

fn vector(rng: &mut Rng) -> Vec2 {
    Vec2::new(number(rng), number(rng))
}

fn shape(rng: &mut Rng) -> Shape {
    match rng.below(5) {
        0 => Circle::new(vector(rng), number(rng)).into(),
        1 => Rect::new(vector(rng), vector(rng)).into(),
        2 => Rect::centered(vector(rng), vector(rng)).into(),
        3 => RotatedRect::new(vector(rng), vector(rng), number(rng)).into(),
        _ => Capsule::new(vector(rng), vector(rng), number(rng)).into(),
    }
}

#[test]
fn nothing_panics_and_no_result_is_nan() {
    let (mut index, any) = (SpatialIndex::new(), Filter::any());
    let (mut hits, mut rays, mut near, mut pairs) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for seed in 0..500 {
        let rng = &mut Rng::new(seed);
        let count = rng.below(400);
        index.rebuild((0..count).map(|id| Collider::new(id, shape(rng))));
        assert_eq!(index.len() + index.rejected().len(), count as usize);
        index.pairs_all(&mut pairs);
        assert!(
            pairs
                .iter()
                .all(|pair| pair.first.index < pair.second.index)
        );

        for _ in 0..60 {
            let cone = Cone::new(vector(rng), vector(rng), number(rng), number(rng));
            let (loose, point) = (shape(rng), vector(rng));
            for region in [QueryShape::from(cone), loose.into(), point.into()] {
                index.overlap_all(region, any, &mut hits);
                for (place, collider) in (0..).zip(index.colliders()) {
                    let times = hits.iter().filter(|hit| hit.index == place).count();
                    assert_eq!(
                        times,
                        usize::from(collider.shape().overlaps(region)),
                        "{region:?} {collider:?}"
                    );
                }
            }
            let _ = (loose.bounds(), loose.overlaps(cone));
            assert!(loose.distance(point) >= 0.0);

            let radius = if rng.chance(0.5) { 0.0 } else { number(rng) };
            let (circle, direction, range) = (Circle::new(point, radius), vector(rng), number(rng));
            index.circle_cast_all(circle, direction, range, any, &mut rays);
            for hit in &rays {
                assert!(
                    hit.distance.is_finite() && (0.0..=range).contains(&hit.distance),
                    "{hit:?}"
                );
                assert!(
                    hit.point.is_finite() && hit.normal.is_normalized(),
                    "{hit:?}"
                );
            }
            assert_eq!(
                index.circle_cast(circle, direction, range, any),
                rays.first().copied(),
                "{circle:?} {direction} {range}"
            );
            assert_eq!(
                index.circle_cast_any(circle, direction, range, any),
                !rays.is_empty()
            );

            let most = hostile::int(rng, 9) as usize;
            index.nearest(point, most, range, any, &mut near);
            assert!(near.len() <= most);
            assert!(
                near.iter()
                    .all(|hit| hit.point.is_finite() && (0.0..=range).contains(&hit.distance))
            );
        }
    }
}
