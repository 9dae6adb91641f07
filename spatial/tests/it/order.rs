//! The order of results, which replays depend on.

use std::fmt::Write;

use underfoot_fixtures::spatial::Assorted;
use underfoot_spatial::{Circle, Collider, Cone, Filter, Hit, SpatialIndex};

#[test]
fn the_order_of_results_is_pinned() {
    // Seven rows of seven, 2 metres apart: entity 25 is in row 2 and column 5. Odd rows are boxes.
    let collider = |place: u8| {
        let (row, column) = (place / 7, place % 7);
        let (entity, center) = (
            row * 10 + column,
            [column, row].map(|step| f32::from(2 * step)),
        );
        match row % 2 {
            0 => Collider::circle(entity, center, 0.5),
            _ => Collider::rect_centered(entity, center, [1.0, 1.0]),
        }
    };
    let wall = Collider::capsule(99, [0.0, 5.0], [4.0, 5.0], 0.5);
    let (index, any) = (
        SpatialIndex::from_iter((0..49).map(collider).chain([wall])),
        Filter::any(),
    );
    let names = |hits: Vec<Hit<u8>>| {
        hits.iter()
            .map(|hit| format!(" {:02}", hit.entity))
            .collect::<String>()
    };
    let mut text = String::new();

    let (circle, mut hits) = (Circle::new([6.0, 6.0], 3.5), Vec::new());
    index.overlap_all(circle, any, &mut hits);
    writeln!(text, "circle, collected:{}", names(hits)).unwrap();
    writeln!(
        text,
        "circle, lazy:{}",
        names(index.overlap(circle, any).collect())
    )
    .unwrap();
    let cone = Cone::new([1.0, 1.0], [1.0, 1.0], 11.0, 0.4);
    writeln!(
        text,
        "cone, lazy:{}",
        names(index.overlap(cone, any).collect())
    )
    .unwrap();

    let mut rays = Vec::new();
    index.raycast_all([4.0, 0.0], [0.0, 1.0], 7.5, any, &mut rays);
    for hit in rays {
        writeln!(
            text,
            "ray: {:02} after {} at {}, normal {}",
            hit.entity, hit.distance, hit.point, hit.normal
        )
        .unwrap();
    }
    let mut near = Vec::new();
    index.nearest([9.0, 9.0], 3, 5.0, any, &mut near);
    for hit in near {
        writeln!(text, "nearest: {:02} at {}", hit.entity, hit.distance).unwrap();
    }
    for pair in index.pairs() {
        writeln!(text, "pair:{}", names(vec![pair.first, pair.second])).unwrap();
    }
    insta::assert_snapshot!(text);
}

#[test]
fn folding_goes_on_from_where_stepping_stopped() {
    let mut draw = Assorted::new(8);
    let index: SpatialIndex<u32> = draw.colliders(3_000).into_iter().collect();
    for steps in 0..200 {
        let (region, filter) = (draw.region(), draw.filter());
        let mut stepping = index.overlap(region, filter);
        let stepped: Vec<_> = std::iter::from_fn(|| stepping.next()).collect();
        assert_eq!(stepping.next(), None);

        let mut mixed = index.overlap(region, filter);
        let mut folded: Vec<_> = (0..steps % 40).map_while(|_| mixed.next()).collect();
        mixed.for_each(|hit| folded.push(hit));
        assert_eq!(folded, stepped);
    }
}
