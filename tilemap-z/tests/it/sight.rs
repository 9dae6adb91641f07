//! Line of sight.

use proptest::prelude::*;
use underfoot_fixtures::Rng;
use underfoot_fixtures::tilemap::{jumble, reference};
use underfoot_tilemap_z::{LandFlags, LandShape, StaticFlags, TileMap, TilePosition};

use crate::support::*;

const OPAQUE: StaticFlags = StaticFlags::BLOCKS_SIGHT;
const SHAPES: [LandShape; 2] = [LandShape::FlatTopped, LandShape::Stretched];

#[test]
fn two_walkers_on_a_carpet_see_each_other() {
    let mut map = TileMap::new([6, 1]).unwrap();
    (0..6).for_each(|x| put(&mut map, [x, 0], &[(0, 1, S | OPAQUE)]));
    for height in [0, TilePosition::EYE_HEIGHT] {
        assert!(map.line_of_sight(at(0, 0, 1).raised(height), at(5, 0, 1).raised(height)));
    }
}

#[test]
fn land_blocks_unless_it_is_grazed_or_void() {
    let mut map = raised([5, 1], "2 0 15");
    assert!(!map.line_of_sight(at(0, 0, 14), at(4, 0, 14)));
    assert!(map.line_of_sight(at(0, 0, 15), at(4, 0, 15)));
    map.set_land([2, 0], land(2, LandFlags::VOID)).unwrap();
    assert!(map.line_of_sight(at(0, 0, 14), at(4, 0, 14)));
}

#[test]
fn only_flagged_statics_block_and_a_wall_can_be_looked_at() {
    let mut map = TileMap::new([5, 1]).unwrap();
    put(&mut map, [2, 0], &[(0, 30, I)]);
    assert!(map.line_of_sight(at(0, 0, 10), at(4, 0, 10)));
    put(&mut map, [2, 0], &[(0, 10, OPAQUE), (10, 10, OPAQUE)]);
    assert_eq!(
        [9, 10, 19, 20].map(|z| map.line_of_sight(at(0, 0, z), at(4, 0, z))),
        [false, false, false, true]
    );
    assert!(map.line_of_sight(at(0, 0, 14), at(2, 0, 15)));
}

#[test]
fn a_floor_without_thickness_parts_storeys_even_at_its_seams() {
    let mut map = TileMap::new([4, 1]).unwrap();
    (0..4).for_each(|x| put(&mut map, [x, 0], &[(20, 0, S | OPAQUE)]));
    assert!((0..4).all(|x| !map.line_of_sight(at(0, 0, 10), at(x, 0, 30))));
    assert!(map.line_of_sight(at(0, 0, 20), at(3, 0, 34)));
}

#[test]
fn sight_passes_one_corner_but_not_between_two() {
    let mut map = TileMap::new([2, 2]).unwrap();
    put(&mut map, [1, 0], &[(0, 20, OPAQUE)]);
    assert!(map.line_of_sight(at(0, 0, 14), at(1, 1, 14)));
    map.set_ground_z([0, 1], z(20)).unwrap();
    assert!(!map.line_of_sight(at(0, 0, 14), at(1, 1, 14)));
}

#[test]
fn a_cave_is_seen_from_inside_and_through_its_mouth_but_not_from_above() {
    let mut map = TileMap::new([6, 2]).unwrap();
    map.fill_ground_z([2, 0], [5, 1], z(40)).unwrap();
    assert!(map.line_of_sight(at(2, 0, 14), at(5, 0, 14)));
    assert!(!map.line_of_sight(at(2, 0, 14), at(5, 0, 54)));
    assert!(!map.line_of_sight(at(0, 0, 14), at(5, 0, 14)));
    map.set_land([1, 0], land(2, LandFlags::VOID)).unwrap();
    assert!(map.line_of_sight(at(0, 0, 14), at(5, 0, 14)));
}

#[test]
fn a_stretched_slope_is_not_a_box() {
    let mut map = TileMap::new([6, 3]).unwrap();
    (0..6).for_each(|x| map.fill_ground_z([x, 0], [x, 2], z(31 * x)).unwrap());
    assert!(map.line_of_sight_over(LandShape::Stretched, at(0, 0, 15), at(4, 1, 139)));
    assert!(!map.line_of_sight(at(0, 0, 14), at(4, 0, 138)));
}

#[test]
fn nothing_off_the_map_is_seen() {
    let map = TileMap::new([2, 2]).unwrap();
    assert!(map.line_of_sight(at(1, 1, 5), at(1, 1, 5)));
    assert!(!map.line_of_sight(at(1, 1, 5), at(2, 1, 5)));
}

#[test]
fn sight_agrees_with_close_samples() {
    let mut verdicts = [0, 0];
    for seed in 0..60 {
        let (mut rng, map) = (Rng::new(seed), jumble(seed, [7, 7], 14));
        for _ in 0..100 {
            let shape = rng.pick(&SHAPES);
            let [from, to] = [(); 2].map(|()| {
                let cell = [rng.int(0..7), rng.int(0..7)];
                TilePosition::new(
                    cell,
                    map.corners_at(cell, shape).stand().get() + rng.int(1..20) as i16,
                )
            });
            let in_static = |end: TilePosition| {
                map.statics_at(end.cell())
                    .iter()
                    .any(|item| (item.z().get()..item.top()).contains(&end.z()))
            };
            if let Some(expected) = reference::line_of_sight(&map, shape, from, to)
                .filter(|_| !in_static(from) && !in_static(to))
            {
                assert_eq!(
                    map.line_of_sight_over(shape, from, to),
                    expected,
                    "seed {seed}: {shape:?} {from:?} {to:?}"
                );
                verdicts[usize::from(expected)] += 1;
            }
        }
    }
    assert!(verdicts.iter().all(|&count| count > 1000), "{verdicts:?}");
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn sight_is_the_same_in_both_directions(seed: u64, relief in 0..20) {
        let (mut rng, map) = (Rng::new(seed), jumble(seed, [9, 9], relief));
        for _ in 0..500 {
            let [a, b] = [(); 2].map(|()| at(rng.int(0..9), rng.int(0..9), rng.int(-12..30) as i16));
            let shape = rng.pick(&SHAPES);
            prop_assert_eq!(map.line_of_sight_over(shape, a, b), map.line_of_sight_over(shape, b, a));
        }
    }
}
