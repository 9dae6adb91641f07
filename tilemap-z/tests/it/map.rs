//! Reads, edits, revisions and memory.

use std::collections::BTreeMap;

use proptest::prelude::*;
use underfoot_fixtures::Rng;
use underfoot_fixtures::tilemap::{WORLD, cells, pinned_hash, random_static, varied_world};
use underfoot_tilemap_z::glam::IVec2;
use underfoot_tilemap_z::{Land, LandFlags, MapFormat, Static, TerrainZ, TextFormat, TileMap};

use crate::support::*;

#[test]
fn heights_have_one_valid_range() {
    assert_eq!([-225, 0, 255].map(|height| z(height).get()), [-225, 0, 255]);
    for height in [-226, 256, 65_536, i32::MIN] {
        let message = TerrainZ::new(height).unwrap_err().to_string();
        assert_eq!(
            message,
            format!("z is {height}, outside the valid range -225 to 255")
        );
    }
}

#[test]
fn outside_the_map_is_level_empty_and_closed() {
    let mut map = TileMap::new([33, 5]).unwrap();
    map.fill_ground_z([0, 0], [32, 4], z(9)).unwrap();
    put(&mut map, [0, 0], &[(0, 1, S)]);
    for cell in [
        [-1, 0],
        [0, -1],
        [33, 0],
        [64, 0],
        [0, 5],
        [0, 32],
        [i32::MIN, i32::MIN],
        [i32::MAX, i32::MAX],
    ] {
        assert_eq!(
            (map.ground_z_at(cell), map.land_at(cell)),
            (z(0), None),
            "{cell:?}"
        );
        assert!(
            !map.contains(cell)
                && !map.can_step([0, 0], cell, 999)
                && map.statics_at(cell).is_empty()
        );
    }
}

#[test]
fn the_height_gate_is_inclusive_and_symmetric() {
    let mut map = raised([6, 1], "2 0 4\n3 0 5\n4 0 -5\n");
    map.set_walkable([5, 0], false).unwrap();
    assert_eq!(
        [1, 2, 3, 4, 5].map(|x| map.can_step([0, 0], [x, 0], 4)),
        [true, true, false, false, false]
    );
    assert!(map.can_step([2, 0], [1, 0], 4));
}

#[test]
fn void_is_not_walkable_until_it_is_opened() {
    let mut map = TileMap::new([2, 1]).unwrap();
    map.set_land([1, 0], land(7, LandFlags::VOID | LandFlags::WALKABLE))
        .unwrap();
    assert!(!map.can_step([0, 0], [1, 0], 9));
    map.set_walkable([1, 0], true).unwrap();
    assert_eq!(map.land_at([1, 0]), Some(land(7, LandFlags::WALKABLE)));
}

#[test]
fn a_refused_edit_names_the_cause_and_changes_nothing() {
    let mut map = TileMap::new([4, 3]).unwrap();
    let before = map.clone();
    let message = map
        .fill_ground_z([0, 0], [4, 2], z(1))
        .unwrap_err()
        .to_string();
    assert_eq!(message, "cell [4, 2] is outside the map of 4 x 3 cells");
    let message = map
        .fill_walkable([2, 0], [1, 2], false)
        .unwrap_err()
        .to_string();
    assert_eq!(
        message,
        "the rectangle's min [2, 0] is beyond its max [1, 2]"
    );
    assert!(map.add_static([-1, 0], piece((0, 1, S))).is_err());
    assert_eq!((&map, map.revision()), (&before, before.revision()));
}

#[test]
fn changes_list_the_edited_rectangles_in_order() {
    let mut map = TileMap::new([50, 40]).unwrap();
    let start = map.revision();
    map.set_ground_z([3, 4], z(0)).unwrap();
    map.read_elevation("").unwrap();
    assert_eq!(map.revision(), start, "nothing changed");

    map.fill_ground_z([1, 2], [40, 3], z(5)).unwrap();
    let middle = map.revision();
    put(&mut map, [7, 8], &[(0, 20, I)]);
    put(&mut map, [35, 6], &[(0, 20, I)]);
    assert_eq!(map.retain_statics([0, 0], [49, 39], |_, _| false), Ok(2));
    assert_eq!(
        changes(&map, middle),
        [[[7, 8], [7, 8]], [[35, 6], [35, 6]], [[7, 6], [35, 8]]]
    );
    assert_eq!(changes(&map, start)[0], [[1, 2], [40, 3]]);
    assert!(changes(&map, map.revision()).is_empty());

    let last = map.revision();
    map.read_elevation("1 1 1").unwrap();
    assert_eq!(changes(&map, last), [[[0, 0], [49, 39]]]);
}

#[test]
fn a_foreign_or_forgotten_revision_hides_nothing() {
    let mut map = TileMap::new([9, 9]).unwrap();
    let (start, mut twin) = (map.revision(), map.clone());
    map.set_ground_z([1, 1], z(1)).unwrap();
    twin.set_ground_z([1, 1], z(2)).unwrap();
    assert_ne!(map.revision().to_bits(), twin.revision().to_bits());
    assert_eq!(changes(&map, twin.revision()), [[[0, 0], [8, 8]]]);

    for edit in 1..1024 {
        map.set_ground_z([2, 2], z(edit % 2)).unwrap();
    }
    assert_eq!(changes(&map, start).len(), 1024);
    map.set_ground_z([2, 2], z(7)).unwrap();
    assert_eq!(changes(&map, start), [[[0, 0], [8, 8]]]);
}

#[test]
fn the_fingerprint_sees_every_field() {
    let item = Static::new(1, z(2), 3, S);
    let edits: [&dyn Fn(&mut TileMap); 13] = [
        &|_| {},
        &|map| *map = TileMap::new([5, 4]).unwrap(),
        &|map| map.set_ground_z([1, 1], z(1)).unwrap(),
        &|map| map.set_walkable([1, 1], false).unwrap(),
        &|map| map.set_land([1, 1], land(1, LandFlags::WALKABLE)).unwrap(),
        &|map| {
            map.set_land([1, 1], land(1 << 16, LandFlags::WALKABLE))
                .unwrap()
        },
        &|map| map.add_static([1, 1], item).unwrap(),
        &|map| map.add_static([1, 2], item).unwrap(),
        &|map| map.add_static([1, 1], item.with_user(1)).unwrap(),
        &|map| map.add_static([1, 1], Static::new(0, z(2), 3, S)).unwrap(),
        &|map| map.add_static([1, 1], Static::new(1, z(0), 3, S)).unwrap(),
        &|map| map.add_static([1, 1], Static::new(1, z(2), 0, S)).unwrap(),
        &|map| map.add_static([1, 1], Static::new(1, z(2), 3, I)).unwrap(),
    ];
    let marks = edits.map(|edit| {
        let mut map = TileMap::new([4, 5]).unwrap();
        edit(&mut map);
        (map.fingerprint(), map.revision())
    });
    for (index, a) in marks.iter().enumerate() {
        assert!(
            marks[..index].iter().all(|b| a.0 != b.0 && a.1 != b.1),
            "edit {index}"
        );
    }
}

#[test]
fn a_flat_world_takes_under_two_megabytes_however_it_is_painted() {
    let (mut map, peak) = with_peak(|| TileMap::new(WORLD).unwrap());
    assert!(peak < 1_000_000, "{peak}");
    let ((), peak) = with_peak(|| {
        map.fill_land([3, 3], [7000, 4000], land(70_000, LandFlags::WET))
            .unwrap();
        map.fill_ground_z([9, 9], [6000, 4090], z(-5)).unwrap();
    });
    assert!(peak < 200_000, "{peak}");
    assert_eq!(
        (map.ground_z_at([6000, 4090]), map.ground_z_at([6001, 4090])),
        (z(-5), z(0))
    );
}

#[test]
fn a_varied_map_takes_under_five_bytes_a_cell_and_its_clone_far_less() {
    let (map, peak) = with_peak(|| varied_world([512, 256]));
    assert!(peak < 5 * 512 * 256, "{peak}");
    assert!(with_peak(|| map.clone()).1 < 40_000);
}

#[test]
fn maps_can_cross_threads_and_results_repeat() {
    let map = raised([2, 2], "1 1 5");
    assert_eq!(
        std::thread::scope(|scope| scope.spawn(|| map.ground_z_at([1, 1])).join().unwrap()),
        z(5)
    );
    assert_eq!(pinned_hash(), pinned_hash());
}

/// What one cell should hold.
type Model = BTreeMap<[i32; 2], (Land, TerrainZ, Vec<Static>)>;

fn edit_both(rng: &mut Rng, map: &mut TileMap, model: &mut Model) {
    let size = map.size().as_ivec2();
    let min = IVec2::new(rng.int(0..size.x), rng.int(0..size.y)) / rng.pick(&[1, 1, 8]);
    let max = (min + IVec2::new(rng.int(0..99), rng.int(0..99)) * rng.int(0..2)).min(size - 1);
    let inside = model
        .iter_mut()
        .filter(|(cell, _)| IVec2::from(**cell).clamp(min, max) == IVec2::from(**cell));
    let mut inside = inside.map(|(_, contents)| contents);
    match rng.below(9) {
        0 => {
            let height = z(rng.pick(&[-225, 0, 0, 7, 255]));
            map.fill_ground_z(min, max, height).unwrap();
            inside.for_each(|contents| contents.1 = height);
        }
        1 => {
            let new = land(
                rng.pick(&[0, 9, Land::MAX_ID]),
                rng.pick(&[LandFlags::WALKABLE, LandFlags::WET]),
            );
            map.fill_land(min, max, new).unwrap();
            inside.for_each(|contents| contents.0 = new);
        }
        2 => {
            map.fill_walkable(min, max, false).unwrap();
            inside.for_each(|(land, ..)| {
                *land = land.with_flags(land.flags().without(LandFlags::WALKABLE))
            });
        }
        3 => {
            let doomed = inside
                .map(|contents| contents.2.extract_if(.., |item| item.user() == 0).count())
                .sum();
            assert_eq!(
                map.retain_statics(min, max, |_, item| item.user() != 0),
                Ok(doomed)
            );
        }
        4 => {
            assert!(!map.remove_static(min, random_static(rng)));
            if let Some((cell, (.., statics))) = model
                .iter_mut()
                .find(|(cell, contents)| cell[0] >= min.x && !contents.2.is_empty())
            {
                assert!(map.remove_static(
                    *cell,
                    statics.remove(rng.below(statics.len() as u32) as usize)
                ));
            }
        }
        _ => {
            let item = random_static(rng);
            map.add_static(min, item).unwrap();
            inside.next().unwrap().2.push(item);
        }
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn edits_agree_with_a_plain_model_and_leave_clones_alone(seed: u64, columns in 1u32..100, rows in 1u32..70) {
        let (mut rng, mut map) = (Rng::new(seed), TileMap::new([columns, rows]).unwrap());
        let mut model: Model = cells(&map).map(|cell| (cell.into(), (Land::default(), z(0), Vec::new()))).collect();
        let contents = |map: &TileMap, cell: [i32; 2]| (map.land_at(cell).unwrap(), map.ground_z_at(cell), map.statics_at(cell).to_vec());
        for _ in 0..4 {
            let (before, old_model) = (map.clone(), model.clone());
            (0..20).for_each(|_| edit_both(&mut rng, &mut map, &mut model));
            let changed = changes(&map, before.revision());
            for (&cell, expected) in &model {
                prop_assert_eq!(&contents(&map, cell), expected);
                prop_assert_eq!(&contents(&before, cell), &old_model[&cell]);
                let listed = changed.iter().any(|[min, max]| (0..2).all(|axis| (min[axis]..=max[axis]).contains(&cell[axis])));
                prop_assert!(listed || *expected == old_model[&cell]);
            }
        }
        prop_assert_eq!(map.statics().count(), model.values().map(|contents| contents.2.len()).sum::<usize>());
        let fresh = TextFormat.read(&TextFormat.write(&map).unwrap()).unwrap();
        prop_assert_eq!(fresh.fingerprint(), map.fingerprint());
        prop_assert_eq!(fresh, map);
    }
}
