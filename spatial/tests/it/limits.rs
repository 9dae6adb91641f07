//! Input past the stated limit is refused at once.

use std::iter;

use underfoot_spatial::{Collider, Filter, MAX_COLLIDERS, SpatialError, SpatialIndex};

#[test]
fn too_many_colliders_are_refused_and_change_nothing() {
    let mut index = SpatialIndex::from_iter([Collider::circle(1, [0.0, 0.0], 1.0)]);
    let other = Collider::circle(2, [0.0, 0.0], 1.0);
    let memory = allocation_counter::measure(|| {
        index.rebuild(iter::repeat(other));
        index.rebuild(iter::repeat_n(other, MAX_COLLIDERS + 1));
    });
    assert_eq!(memory.bytes_total, 0);

    let [error] = index.rejected() else {
        panic!("{:?}", index.rejected())
    };
    assert!(matches!(
        error,
        SpatialError::TooMany {
            limit: MAX_COLLIDERS,
            ..
        }
    ));
    assert_eq!(error.entity(), None);
    assert_eq!(
        error.to_string(),
        "more than 16777216 colliders were given, so the index was not rebuilt"
    );
    assert!(
        index
            .overlap([0.0, 0.0], Filter::any())
            .map(|hit| hit.entity)
            .eq([1])
    );
}
