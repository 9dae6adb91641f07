//! The step rule, standing and costs.

use proptest::prelude::*;
use underfoot_fixtures::Rng;
use underfoot_fixtures::tilemap::{
    KEEP_DOOR, KEEP_OUTSIDE, KEEP_UPSTAIRS, cells, jumble, keep, random_mover, reference,
};
use underfoot_tilemap_z::TileDirection::{self, East, SouthEast, West};
use underfoot_tilemap_z::{
    DiagonalRule, IgnoreDoors, LandFlags, LandShape, Mover, StaticFlags, StepFilter, StepRefusal,
    Swimming, TileMap, TilePosition,
};

use crate::support::*;

/// Takes every seventh place, and ignores doors.
struct Busy;

impl StepFilter for Busy {
    fn ignores(
        &self,
        cell: underfoot_tilemap_z::glam::IVec2,
        item: &underfoot_tilemap_z::Static,
    ) -> bool {
        IgnoreDoors.ignores(cell, item)
    }

    fn is_taken(&self, place: TilePosition) -> bool {
        (place.cell().x * 3 + place.cell().y + i32::from(place.z())) % 7 == 6
    }
}

/// Level land with statics in [1, 1] and in the cell east of it.
fn scene(start: &[Piece], destination: &[Piece]) -> TileMap {
    let mut map = TileMap::new([5, 4]).unwrap();
    put(&mut map, [1, 1], start);
    put(&mut map, [2, 1], destination);
    map
}

fn east<F: StepFilter>(map: &TileMap, z: i16, mover: &Mover<F>) -> Result<i16, StepRefusal> {
    map.step(at(1, 1, z), East, mover).map(TilePosition::z)
}

#[test]
fn a_walker_stands_on_the_flatter_diagonal() {
    for ([t, r, l, b], expected) in [
        ([0, 10, 10, 2], [0, 10, 10]),
        ([0, 4, 6, 20], [0, 5, 20]),
        ([0, 10, 0, 10], [0, 5, 10]),
        ([-1, 5, -5, 0], [-5, -1, 5]),
        ([0, -3, 0, 9], [-3, -2, 9]),
    ] {
        let map = raised([2, 2], &format!("0 0 {t}\n1 0 {r}\n0 1 {l}\n1 1 {b}"));
        let corners = map.corners_at([0, 0], LandShape::Stretched);
        assert_eq!(
            [corners.low(), corners.stand(), corners.high()],
            expected.map(z)
        );
        assert!(
            map.standing_heights([0, 0], &Mover::UO)
                .eq([expected[1] as i16])
        );
    }
}

#[test]
fn the_worked_examples_of_statics_hold() {
    let (stair, upstairs): (&[Piece], &[Piece]) = (&[(0, 5, SB)], &[(20, 0, S)]);
    let check = |z, start: &[Piece], destination: &[Piece], expected| {
        assert_eq!(
            east(&scene(start, destination), z, &Mover::UO).ok(),
            expected,
            "{z} {start:?} {destination:?}"
        );
    };
    check(0, &[], &[(0, 2, S)], Some(2));
    check(0, &[], &[(0, 3, S)], None);
    check(0, &[], &[(0, 2, S | I)], None);
    check(0, &[], stair, Some(2));
    check(2, stair, &[(5, 5, SB)], Some(7));
    check(2, stair, &[(7, 0, S)], Some(7));
    check(2, stair, &[(8, 0, S)], None);
    check(0, &[], &[(16, 0, S)], Some(0));
    check(0, &[], &[(15, 0, S)], None);
    check(0, upstairs, upstairs, Some(0));
    check(20, upstairs, upstairs, Some(20));
    check(20, upstairs, &[], Some(0));
    check(20, upstairs, &[(0, 20, I), (20, 0, S)], Some(20));
    check(20, upstairs, &[(20, 20, I)], None);
}

#[test]
fn the_worked_examples_of_land_hold() {
    let mut pier = scene(&[], &[(0, 1, S)]);
    pier.set_walkable([2, 1], false).unwrap();
    assert_eq!(east(&pier, 0, &Mover::UO), Ok(1));

    let slope = raised([5, 4], "3 1 40\n3 2 40");
    assert_eq!(east(&slope, 0, &Mover::UO), Ok(20));

    let mut cave = scene(&[(0, 0, S)], &[(0, 0, S)]);
    cave.fill_ground_z([0, 0], [4, 3], z(40)).unwrap();
    assert_eq!(east(&cave, 0, &Mover::UO), Ok(0));
    assert_eq!(east(&cave, 40, &Mover::UO), Ok(40));
}

#[test]
fn a_body_may_touch_the_roof_but_not_enter_it() {
    for mover in [Mover::UO, Mover::new(2)] {
        let under = |roof| {
            east(
                &scene(&[(11, 0, S)], &[(11, 0, S), (roof, 1, I)]),
                11,
                &mover,
            )
        };
        assert_eq!((under(27), under(26)), (Ok(11), Err(StepRefusal::NoRoom)));
    }
}

#[test]
fn diagonal_rules_count_the_open_sides() {
    let mut map = TileMap::new([3, 3]).unwrap();
    let outcomes = |map: &TileMap| {
        [
            DiagonalRule::BothSides,
            DiagonalRule::OneSide,
            DiagonalRule::Free,
        ]
        .map(|rule| {
            map.step(
                at(0, 0, 0),
                SouthEast,
                &Mover::new(2).with_diagonal_rule(rule),
            )
        })
    };
    let (yes, no) = (Ok(at(1, 1, 0)), Err(StepRefusal::Corner));
    assert_eq!(outcomes(&map), [yes, yes, yes]);
    map.set_walkable([1, 0], false).unwrap();
    assert_eq!(outcomes(&map), [no, yes, yes]);
    map.set_walkable([0, 1], false).unwrap();
    assert_eq!(outcomes(&map), [no, no, yes]);
}

#[test]
fn a_refusal_gives_its_reason() {
    let mover = Mover::new(2).with_max_drop(6);
    let onto = |height: i32| east(&raised([5, 4], &format!("2 1 {height}")), 0, &mover);
    assert_eq!(
        [2, 3, -6, -7].map(onto),
        [
            Ok(2),
            Err(StepRefusal::TooHigh),
            Ok(-6),
            Err(StepRefusal::TooDeep)
        ]
    );

    let mut map = scene(&[], &[(0, 20, I | StaticFlags::DOOR)]);
    assert_eq!(east(&map, 0, &mover), Err(StepRefusal::NoRoom));
    assert_eq!(east(&map, 0, &mover.with_filter(IgnoreDoors)), Ok(0));
    assert_eq!(
        map.step(at(1, 0, 0), East, &mover.with_filter(Busy)),
        Err(StepRefusal::Taken)
    );
    assert_eq!(
        map.step(at(0, 0, 0), West, &mover),
        Err(StepRefusal::OffMap)
    );
    assert_eq!(
        map.step(at(-1, 0, 0), East, &mover),
        Err(StepRefusal::OffMap)
    );
    map.set_land([2, 1], land(2, LandFlags::VOID | LandFlags::WALKABLE))
        .unwrap();
    assert_eq!(east(&map, 0, &mover), Err(StepRefusal::NoFloor));
}

#[test]
fn of_two_floors_equally_near_the_lower_is_taken() {
    let map = scene(&[(0, 20, S)], &[(40, 0, S)]);
    assert_eq!(east(&map, 20, &Mover::new(20)), Ok(0));
    assert_eq!(east(&map, 20, &Mover::new(20).with_max_drop(19)), Ok(40));
}

#[test]
fn stairs_that_can_be_climbed_can_be_descended() {
    let (map, mover) = (scene(&[(0, 10, SB)], &[(10, 10, SB)]), Mover::new(0));
    let places = [at(0, 1, 0), at(1, 1, 5), at(2, 1, 15)];
    for [low, high] in places.array_windows() {
        assert_eq!(
            (map.step(*low, East, &mover), map.step(*high, West, &mover)),
            (Ok(*high), Ok(*low))
        );
    }
    assert_eq!(map.step(places[2], East, &mover), Err(StepRefusal::TooDeep));
}

#[test]
fn water_carries_only_swimmers() {
    let who_enters = |map: &TileMap| {
        [Swimming::Never, Swimming::Also, Swimming::Only]
            .map(|swimming| east(map, 0, &Mover::UO.with_swimming(swimming)).is_ok())
    };
    let mut map = scene(&[], &[]);
    assert_eq!(who_enters(&map), [true, true, false]);
    map.set_land([2, 1], land(1, LandFlags::WET)).unwrap();
    assert_eq!(who_enters(&map), [false, true, true]);
    assert_eq!(
        who_enters(&scene(&[], &[(1, 0, I | StaticFlags::WET)])),
        [false, true, true]
    );
}

#[test]
fn standing_heights_are_the_floors_with_room() {
    let mut map = scene(
        &[
            (40, 0, S),
            (20, 0, S),
            (18, 2, S),
            (50, 1, S),
            (80, 4, S | I),
            (255, 255, S),
        ],
        &[(-5, 0, S), (-30, 0, S)],
    );
    assert!(
        map.standing_heights([1, 1], &Mover::UO)
            .eq([0, 20, 51, TilePosition::MAX_Z])
    );
    assert!(
        map.standing_heights([1, 1], &Mover::UO.with_body_height(19))
            .eq([20, 51, 510])
    );
    assert!(!map.can_stand(at(1, 1, 21), &Mover::UO));
    map.set_walkable([2, 1], false).unwrap();
    assert!(
        map.standing_heights([2, 1], &Mover::UO).eq([-30]),
        "impassable land is in the way at -5"
    );
    assert_eq!(map.standing_heights([9, 9], &Mover::UO).count(), 0);
}

#[test]
fn costs_are_length_and_climb() {
    let (map, mover) = (
        raised([3, 3], "1 0 2\n0 1 -2"),
        Mover::new(2).with_climb_cost(100),
    );
    let costs: Vec<_> = map
        .steps(at(0, 0, 0), &mover)
        .map(|step| (step.direction, step.cost))
        .collect();
    assert_eq!(
        costs,
        [
            (East, 1224),
            (SouthEast, 1448),
            (TileDirection::South, 1024)
        ]
    );
    assert_eq!(
        mover.least_cost(at(0, 0, 0), at(5, -2, 3)),
        3 * 1024 + 2 * 1448 + 300
    );
}

#[test]
fn directions_are_numbered_clockwise_from_north() {
    let offsets = [
        [0, -1],
        [1, -1],
        [1, 0],
        [1, 1],
        [0, 1],
        [-1, 1],
        [-1, 0],
        [-1, -1],
    ];
    assert_eq!(
        offsets.map(|offset| TileDirection::from_offset(offset).unwrap()),
        TileDirection::ALL
    );
    assert_eq!(
        (
            East.turned(4),
            East.turned(-7),
            TileDirection::from_offset([2, 0])
        ),
        (West, SouthEast, None)
    );
}

#[test]
fn the_way_up_the_keep_is_through_its_door() {
    let map = keep();
    for mover in [Mover::UO, Mover::new(4)] {
        assert!(map.can_stand(KEEP_OUTSIDE, &mover) && map.can_stand(KEEP_UPSTAIRS, &mover));
        assert_eq!(
            reference::route(&map, KEEP_OUTSIDE, KEEP_UPSTAIRS, &mover),
            None
        );
        let route = reference::route(
            &map,
            KEEP_OUTSIDE,
            KEEP_UPSTAIRS,
            &mover.with_filter(IgnoreDoors),
        )
        .unwrap();
        assert!(route.iter().any(|place| place.cell() == KEEP_DOOR));
    }
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn steps_agree_with_the_rule_as_written(seed: u64, relief in 0..12) {
        // Just over a chunk in one direction or the other.
        let (mut rng, map) = (Rng::new(seed), jumble(seed, if seed.is_multiple_of(2) { [35, 5] } else { [5, 35] }, relief));
        let mover = random_mover(&mut rng).with_filter(Busy);
        for cell in cells(&map) {
            for z in map.standing_heights(cell, &mover).chain([rng.int(-25..25) as i16]) {
                let from = TilePosition::new(cell, z);
                let expected = TileDirection::ALL.map(|direction| reference::step(&map, from, direction, &mover));
                prop_assert_eq!(TileDirection::ALL.map(|direction| map.step(from, direction, &mover).ok()), expected);
                prop_assert!(map.steps(from, &mover).map(|step| step.to).eq(expected.into_iter().flatten()));

                let goal = at(rng.int(0..35), rng.int(0..35), rng.int(-25..25) as i16);
                for step in map.steps(from, &mover) {
                    prop_assert!(map.standing_heights(step.to.cell(), &mover).any(|z| z == step.to.z()));
                    prop_assert!(mover.least_cost(from, goal) <= step.cost + mover.least_cost(step.to, goal));
                }
            }
        }
    }

    #[test]
    fn on_bare_land_a_gated_step_is_can_step(seed: u64, limit in 0u16..9) {
        let mut map = jumble(seed, [9, 9], 6);
        map.retain_statics([0, 0], [8, 8], |_, _| false).unwrap();
        let mover = Mover::new(limit).with_diagonal_rule(DiagonalRule::Free);
        for (cell, direction) in cells(&map).flat_map(|cell| TileDirection::ALL.map(|direction| (cell, direction))) {
            let step = map.step(TilePosition::new(cell, map.ground_z_at(cell).get()), direction, &mover);
            prop_assert_eq!(step.is_ok(), map.can_step(cell, cell + direction.offset(), limit));
        }
    }
}

#[test]
fn only_a_chunk_without_a_floor_is_passed_over() {
    let mut map = TileMap::new([100, 20]).unwrap();
    map.fill_land([0, 0], [99, 19], land(1, LandFlags::WET))
        .unwrap();
    map.set_walkable([63, 19], true).unwrap();
    put(&mut map, [64, 0], &[(0, 1, S)]);
    let chunks =
        |mover: Mover| [0, 32, 64, 96, 100].map(|x| map.may_stand_in_chunk([x, 5], &mover));
    assert_eq!(chunks(Mover::UO), [false, true, true, false, false]);
    assert_eq!(
        chunks(Mover::UO.with_swimming(Swimming::Only)),
        [true, true, true, true, false]
    );
}
