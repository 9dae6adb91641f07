//! The tree loses nothing, however the colliders are laid out and however narrowly they are touched.

use underfoot_fixtures::Rng;
use underfoot_fixtures::spatial::{Layout, probes};
use underfoot_spatial::glam::Vec2;
use underfoot_spatial::{Circle, Collider, Cone, Filter, QueryShape, Rect, SpatialIndex};

/// Layouts that strain the sort: each scale of `f32` at once, a line, piles, and nested rings.
pub fn awkward(count: u32) -> [Vec<Collider<u32>>; 5] {
    let layout = |place: fn(u32) -> ([f32; 2], f32)| {
        (0..count)
            .map(|id| Collider::circle(id, place(id).0, place(id).1))
            .collect()
    };
    [
        layout(|id| {
            (
                [f32::from_bits((id % 250) << 23), (id / 250) as f32 * 1e-30],
                0.0,
            )
        }),
        layout(|id| ([id as f32, 0.0], 0.5)),
        layout(|id| ([(id % 17) as f32 * 1e4, 0.0], 1.0)),
        layout(|id| ([0.0, 0.0], id as f32)),
        layout(|id| {
            (
                [id as f32, (id * id % 97) as f32],
                f32::from_bits((100 + id % 150) << 23),
            )
        }),
    ]
}

fn assert_matches_scan(index: &SpatialIndex<u32>, region: QueryShape) {
    let mut hits = Vec::new();
    index.overlap_all(region, Filter::any(), &mut hits);
    let scan = index
        .colliders()
        .iter()
        .filter(|collider| collider.shape().overlaps(region));
    assert!(
        hits.iter()
            .map(|hit| hit.entity)
            .eq(scan.map(Collider::entity)),
        "{region:?}"
    );
}

#[test]
fn large_scenes_match_a_scan() {
    let mut near = Vec::new();
    for colliders in Layout::ALL
        .map(|layout| layout.colliders(20_000, 1))
        .into_iter()
        .chain(awkward(3_000))
    {
        let index: SpatialIndex<u32> = colliders.iter().copied().collect();
        assert_eq!(
            index
                .overlap(Circle::new([0.0, 0.0], f32::INFINITY), Filter::any())
                .count(),
            colliders.len()
        );
        for probe in probes(&colliders, 12, 2) {
            assert_matches_scan(&index, Circle::new(probe.origin, 25.0).into());
            assert_matches_scan(
                &index,
                Cone::new(probe.origin, probe.direction, 900.0, 0.2).into(),
            );

            index.nearest(probe.origin, 1, f32::INFINITY, Filter::any(), &mut near);
            let distance =
                |collider: &&Collider<u32>| collider.shape().distance(probe.origin).to_bits();
            assert_eq!(
                Some(near[0].entity),
                colliders.iter().min_by_key(distance).map(Collider::entity)
            );

            let sight = Cone::new(probe.origin, probe.direction, 500.0, 0.0);
            let mut hits = Vec::new();
            index.raycast_all(
                probe.origin,
                probe.direction,
                500.0,
                Filter::any(),
                &mut hits,
            );
            assert_eq!(
                hits.len(),
                colliders
                    .iter()
                    .filter(|collider| collider.shape().overlaps(sight))
                    .count()
            );
        }
    }
}

/// The tree rounds in `f32`. Here each query is within a few steps of `f32` of touching, at every scale.
#[test]
fn rounding_in_the_tree_never_changes_an_answer() {
    let rng = &mut Rng::new(5);
    let (mut touching, mut apart) = (0, 0);
    for _ in 0..40_000 {
        let scale = rng.pick(&[1e-30, 1e-20, 1e-3, 1.0, 1.0, 1e7, 1e17, 1e25]);
        let [offset, size, spread] = [(); 3].map(|()| scale * rng.pick(&[1e-3, 1.0, 1.0, 1e4]));
        let mut vector = |most: f32| Vec2::new(rng.float(-1.0..1.0), rng.float(-1.0..1.0)) * most;
        let (center, extent) = (vector(offset), vector(size).abs());
        let from = center + vector(spread) * 4.0;
        let collider = rng.pick(&[
            Collider::circle(0, center, extent.x),
            Collider::rect_centered(0, center, extent),
            Collider::rotated_rect(0, center, extent, 0.7),
            Collider::capsule(0, center, center + extent, extent.y),
        ]);
        let (index, shape) = (SpatialIndex::from_iter([collider]), collider.shape());
        let (distance, bounds) = (shape.distance(from), shape.bounds());
        let mut near = Vec::new();
        index.nearest(from, 1, distance, Filter::any(), &mut near);
        assert_eq!(near.len(), 1, "{from} {shape:?}");

        for radius in [distance.next_down(), distance, distance.next_up()] {
            assert_matches_scan(&index, Circle::new(from, radius).into());
            *(if shape.overlaps(Circle::new(from, radius)) {
                &mut touching
            } else {
                &mut apart
            }) += 1;
        }
        for corner in [bounds.min(), bounds.max(), near[0].point] {
            assert_matches_scan(&index, corner.into());
            assert_matches_scan(&index, Rect::new(corner.min(from), corner.max(from)).into());
            for (turn, aperture) in [(0.3, 0.6), (-0.3, 0.6), (2.0, 4.0)] {
                // An edge runs through the corner.
                let axis = Vec2::new(libm::cosf(turn), libm::sinf(turn)).rotate(corner - from);
                for radius in [distance, distance * 4.0] {
                    assert_matches_scan(&index, Cone::new(from, axis, radius, aperture).into());
                }
            }
            for beside in [corner.map(f32::next_down), corner.map(f32::next_up)] {
                assert_matches_scan(&index, Rect::new(beside.min(from), beside.max(from)).into());
            }
            let sight = Cone::new(from, corner - from, f32::INFINITY, 0.0);
            assert_matches_scan(&index, sight.into());
            let hit = index.raycast(from, corner - from, f32::INFINITY, Filter::any());
            assert_eq!(hit.is_some(), shape.overlaps(sight), "{sight:?} {shape:?}");
            if let Some(hit) = hit {
                assert!(index.raycast_any(from, corner - from, hit.distance, Filter::any()));
                assert_matches_scan(
                    &index,
                    Cone::new(from, corner - from, hit.distance, 0.0).into(),
                );
            }
        }
    }
    assert!(touching > 10_000 && apart > 10_000);
}
