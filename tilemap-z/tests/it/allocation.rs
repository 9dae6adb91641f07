//! Queries allocate nothing.

use std::hint::black_box;

use underfoot_fixtures::tilemap::{KEEP_UPSTAIRS, cells, house, keep};
use underfoot_tilemap_z::{
    DepthKey, IgnoreDoors, IsoProjection, LandShape, Mover, TileDirection, TilePosition,
};

#[test]
fn queries_allocate_nothing() {
    let (map, mover) = (keep(), Mover::UO.with_filter(IgnoreDoors));
    let (large, hut) = (mover.with_footprint([2, 3]).unwrap(), house(8));
    let counted = allocation_counter::measure(|| {
        for (cell, shape) in cells(&map).zip(
            [LandShape::FlatTopped, LandShape::Stretched]
                .into_iter()
                .cycle(),
        ) {
            let iso = IsoProjection::UO.with_land_shape(shape);
            for place in map
                .standing_heights(cell, &mover)
                .map(|z| TilePosition::new(cell, z))
            {
                black_box((
                    map.steps(place, &mover).count(),
                    map.step(place, TileDirection::NorthEast, &mover).ok(),
                ));
                black_box((
                    map.steps(place, &large).count(),
                    map.check_move(&hut, KEEP_UPSTAIRS, place).is_ok(),
                    map.can_stand(place, &mover),
                    map.line_of_sight_over(shape, place, KEEP_UPSTAIRS),
                ));
            }
            let pixel = iso.corners(&map, cell)[2];
            black_box((
                iso.pick(&map, pixel),
                iso.pick_below(&map, pixel, 60),
                iso.visible_cells(&map, pixel, pixel + 9.0).count(),
            ));
            black_box((
                map.can_step(cell, cell + 1, 2),
                DepthKey::of_land(&map, cell, &iso),
            ));
        }
        black_box((
            map.fingerprint(),
            map.content_hash([0, 0], [9, 9]),
            map.statics().count(),
            map.changes_since(map.revision()).count(),
        ));
    });
    assert_eq!(counted.count_total, 0);
}
