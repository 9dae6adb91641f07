//! A frame allocates nothing.

use allocation_counter::measure;
use underfoot_fixtures::spatial::{Assorted, Layout};
use underfoot_spatial::{Circle, Collider, SpatialIndex};

use crate::layouts::awkward;

#[test]
fn one_rebuild_warms_the_index_for_any_layout_of_that_size() {
    let mut frames = Layout::ALL
        .map(|layout| layout.colliders(5_000, 3))
        .to_vec();
    frames.extend(awkward(5_000));
    frames.extend([
        Assorted::new(1).colliders(5_000),
        Vec::new(),
        Layout::Road.colliders(17, 1),
    ]);
    frames[1][7] = Collider::circle(7, [f32::NAN, 0.0], 1.0);

    for knows_its_length in [true, false] {
        let mut index = SpatialIndex::new();
        let mut rebuild = |frame: &Vec<Collider<u32>>| match knows_its_length {
            true => index.rebuild(frame.iter().copied()),
            false => index.rebuild(frame.iter().copied().filter(|_| true)),
        };
        assert!(measure(|| rebuild(&frames[0])).count_total > 0);
        assert_eq!(
            measure(|| frames.iter().chain(&frames).for_each(rebuild)).count_total,
            0
        );
    }
}

#[test]
fn no_query_allocates() {
    let mut draw = Assorted::new(2);
    let index: SpatialIndex<u32> = draw.colliders(2_000).into_iter().collect();
    let (mut hits, mut rays) = (Vec::with_capacity(2_000), Vec::with_capacity(2_000));
    let (mut near, mut pairs) = (
        Vec::with_capacity(50),
        Vec::with_capacity(index.pairs().count()),
    );
    let mut found = 0;
    let memory = measure(|| {
        for _ in 0..200 {
            let (point, direction, filter) = (draw.point(), draw.direction(), draw.filter());
            found += index.overlap(draw.region(), filter).count();
            found += usize::from(index.overlap(draw.region(), filter).next().is_some());
            found += usize::from(index.raycast(point, direction, 99.0, filter).is_some());
            found += usize::from(index.raycast_any(point, direction, 99.0, filter));
            index.overlap_all(draw.region(), filter, &mut hits);
            index.raycast_all(point, direction, 99.0, filter, &mut rays);
            index.circle_cast_all(Circle::new(point, 9.0), direction, 99.0, filter, &mut rays);
            index.nearest(point, 50, 99.0, filter, &mut near);
        }
        index.pairs_all(&mut pairs);
    });
    assert!(found > 1_000);
    assert_eq!(memory.count_total, 0);
}

#[test]
fn a_rollback_copy_reuses_its_memory() {
    let index: SpatialIndex<u32> = Layout::Mixed.colliders(1_000, 1).into_iter().collect();
    let mut copy = index.clone();
    assert_eq!(measure(|| copy.clone_from(&index)).count_total, 0);
    assert!(copy.pairs().eq(index.pairs()));
}
