//! Houses and boats.

use proptest::prelude::*;
use underfoot_fixtures::Rng;
use underfoot_fixtures::tilemap::{house, jumble, random_static};
use underfoot_tilemap_z::glam::IVec2;
use underfoot_tilemap_z::{
    LandFlags, Misfit, Prefab, PrefabGround, PrefabPlacement, Static, StaticFlags, TileMap,
    TileMapError,
};

use crate::support::*;

#[test]
fn a_house_is_one_edit_and_one_rectangle() {
    let (mut map, house) = (TileMap::new([300, 300]).unwrap(), house(16).with_user(77));
    let start = map.revision();
    map.place_prefab(&house, at(24, 24, 3)).unwrap();
    assert_eq!(
        map.statics()
            .filter(|(_, item)| item.user() == 77 && item.z().get() >= 3)
            .count(),
        1024
    );
    assert_eq!(changes(&map, start), [[[24, 24], [39, 39]]]);

    let (placed, far) = (
        map.revision(),
        PrefabPlacement::new(at(200, 200, 0)).turned(1),
    );
    map.move_prefab(&house, at(24, 24, 3), far).unwrap();
    assert_eq!(
        changes(&map, placed),
        [[[24, 24], [39, 39]], [[185, 200], [200, 215]]]
    );
}

#[test]
fn a_turn_is_clockwise() {
    let origin = PrefabPlacement::new(at(10, 10, 0));
    let north = [0, 1, 2, 3, -1, 4].map(|turns| origin.turned(turns).cell([0, -2]).to_array());
    assert_eq!(
        north,
        [[10, 8], [12, 10], [10, 12], [8, 10], [8, 10], [10, 8]]
    );
}

#[test]
fn a_refused_edit_of_a_prefab_changes_nothing() {
    let (mut map, house) = (TileMap::new([40, 40]).unwrap(), house(8));
    map.place_prefab(&house, at(5, 5, 0)).unwrap();
    let before = map.clone();
    for place in [
        at(33, 5, 0),
        at(5, 5, 216),
        at(i32::MAX, i32::MIN, i16::MIN),
    ] {
        assert!(map.place_prefab(&house, place).is_err());
        assert!(map.move_prefab(&house, at(5, 5, 0), place).is_err());
        assert!(map.remove_prefab(&house, place).is_err());
        assert!(map.check_move(&house, place, place).is_err());
    }
    assert_eq!((&map, map.revision()), (&before, before.revision()));

    map.retain_statics([12, 12], [12, 12], |_, item| item.height() != 3)
        .unwrap();
    let roofless = map.clone();
    let error = map.remove_prefab(&house, at(5, 5, 0)).unwrap_err();
    assert!(matches!(
        error,
        TileMapError::MissingPiece {
            cell: IVec2 { x: 12, y: 12 },
            ..
        }
    ));
    assert_eq!(map, roofless);
}

#[test]
fn a_house_fits_on_clear_level_land() {
    let (mut map, house) = (TileMap::new([100, 20]).unwrap(), house(8));
    put(
        &mut map,
        [3, 3],
        &[(0, 9, StaticFlags::NONE), (-5, 5, I), (43, 9, I)],
    );
    put(&mut map, [13, 3], &[(0, 20, I)]);
    map.set_ground_z([23, 3], z(1)).unwrap();
    map.set_ground_z([33, 3], z(-2)).unwrap();
    map.set_ground_z([43, 3], z(-3)).unwrap();
    map.set_land([53, 3], land(1, LandFlags::WET)).unwrap();
    map.place_prefab(&house, at(60, 0, 0)).unwrap();
    let verdicts = |house: &Prefab| {
        [0, 10, 20, 30, 40, 50, 60, 93]
            .map(|x| match map.check_placement(house, at(x, 0, 0)) {
                Ok(()) => "fits",
                Err(Misfit::Obstructed { .. }) => "obstructed",
                Err(Misfit::Buried { .. }) => "buried",
                Err(Misfit::Unsupported { .. }) => "unsupported",
                Err(_) => "off",
            })
            .join(" ")
    };
    assert_eq!(
        verdicts(&house),
        "fits obstructed buried fits unsupported unsupported obstructed off"
    );
    assert_eq!(
        verdicts(&house.clone().with_max_gap(3)),
        "fits obstructed buried fits fits unsupported obstructed off"
    );
    assert_eq!(
        verdicts(&house.with_ground(PrefabGround::Nothing)),
        "fits obstructed buried fits fits fits obstructed off"
    );
}

#[test]
fn a_boat_sails_on_water_and_is_not_in_its_own_way() {
    let mut map = TileMap::new([30, 9]).unwrap();
    map.fill_land([0, 0], [19, 8], land(1, LandFlags::WET))
        .unwrap();
    // Shallows are drawn as wet statics over a bed.
    map.fill_ground_z([20, 0], [20, 8], z(-15)).unwrap();
    (0..9).for_each(|y| put(&mut map, [20, y], &[(0, 1, I | StaticFlags::WET)]));
    let hull = (-2..=2).map(|x| ([x, 0], piece((0, 3, S))));
    let boat = Prefab::new(hull.chain([([3, 0], piece((12, 1, I)))]))
        .unwrap()
        .with_ground(PrefabGround::Water);

    let mut here = PrefabPlacement::new(at(4, 4, 0));
    map.place_prefab(&boat, here).unwrap();
    assert!(map.check_placement(&boat, here.turned(1)).is_err());
    assert_eq!(map.check_move(&boat, here, here.turned(1)), Ok(()));
    loop {
        let next = PrefabPlacement::new(at(here.origin().cell().x + 1, 4, 0));
        if map.check_move(&boat, here, next).is_err() {
            break;
        }
        map.move_prefab(&boat, here, next).unwrap();
        here = next;
    }
    assert_eq!(
        here.origin(),
        at(18, 4, 0),
        "its bowsprit is over the beach"
    );
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn placing_moving_and_removing_restores_the_map(seed: u64) {
        let (mut rng, mut map) = (Rng::new(seed), jumble(seed, [44, 40], 3));
        let kinds = [(); 3].map(|()| random_static(&mut rng));
        let pieces = Vec::from_iter((0..rng.int(1..60)).map(|_| ([rng.int(-3..4), rng.int(-1..3)], rng.pick(&kinds))));
        let prefab = Prefab::new(pieces.clone()).unwrap();
        let mut anywhere = || PrefabPlacement::new(at(rng.int(28..35), rng.int(28..35), rng.int(0..2) as i16)).turned(rng.int(0..4));
        let [twin, from, to] = [(); 3].map(|()| anywhere());
        // Equal statics are already there, under others.
        map.place_prefab(&prefab, twin).unwrap();
        map.add_static(twin.cell(pieces[0].0), piece((0, 1, S))).unwrap();
        let (before, mut by_hand) = (map.clone(), map.clone());
        for (offset, item) in pieces {
            let base = z(i32::from(item.z()) + i32::from(to.origin().z()));
            let item = Static::new(item.id(), base, item.height(), item.flags()).with_user(item.user());
            by_hand.add_static(to.cell(offset), item).unwrap();
        }
        map.place_prefab(&prefab, from).unwrap();
        map.move_prefab(&prefab, from, to).unwrap();
        prop_assert_eq!(&map, &by_hand);
        map.remove_prefab(&prefab, to).unwrap();
        prop_assert_eq!(map.fingerprint(), before.fingerprint());
        prop_assert_eq!(map.content_hash([0, 0], [99, 99]), before.content_hash([0, 0], [99, 99]));
    }
}
