//! Batches, content hashes, and what edits cost.

use underfoot_fixtures::tilemap::{WORLD, house};
use underfoot_tilemap_z::{TileMap, TileMapError};

use crate::support::*;

#[test]
fn a_batch_is_one_revision_and_reports_near_edits_as_one_rectangle() {
    let mut map = TileMap::new([300, 300]).unwrap();
    let start = map.revision();
    // More edits than a history remembers.
    let count = map.batch(|draft| {
        for index in 0..2000 {
            draft.add_static([20 + index % 40, 30 + index / 100], piece((0, 1, S)))?;
        }
        draft.batch(|inner| inner.fill_walkable([200, 200], [201, 203], false))?;
        Ok::<_, TileMapError>(draft.statics().count())
    });
    assert_eq!(count, Ok(2000));
    assert_eq!(
        changes(&map, start),
        [[[20, 30], [59, 49]], [[200, 200], [201, 203]]]
    );
    for edit in 1..1024 {
        map.set_ground_z([2, 2], z(edit % 2)).unwrap();
    }
    assert_eq!(changes(&map, start).len(), 2 + 1023);
}

#[test]
fn scattered_edits_are_covered_by_a_few_rectangles() {
    let mut map = TileMap::new([1000, 1000]).unwrap();
    let (start, cells) = (
        map.revision(),
        (0..400).map(|index| [index % 20 * 50, index / 20 * 50]),
    );
    map.batch(|draft| {
        cells
            .clone()
            .try_for_each(|cell| draft.set_walkable(cell, false))
    })
    .unwrap();
    let covers = |cell: [i32; 2], [min, max]: &[[i32; 2]; 2]| {
        (0..2).all(|axis| (min[axis]..=max[axis]).contains(&cell[axis]))
    };
    let areas = changes(&map, start);
    assert!(
        areas.len() <= 64
            && cells
                .clone()
                .all(|cell| areas.iter().any(|area| covers(cell, area)))
    );
}

#[test]
fn a_batch_that_fails_or_undoes_itself_leaves_no_trace() {
    let mut map = TileMap::new([9, 9]).unwrap();
    let before = map.clone();
    let failed =
        map.batch(|draft| (0..10).try_for_each(|x| draft.add_static([x, 0], piece((0, 1, S)))));
    assert!(matches!(failed, Err(TileMapError::OffMap { .. })));
    let resized = map.batch(|draft| TileMap::new([9, 8]).map(|other| *draft = other));
    assert_eq!(resized, Err(TileMapError::Resized));
    map.batch(|draft| {
        [false, true]
            .into_iter()
            .try_for_each(|open| draft.set_walkable([1, 1], open))
    })
    .unwrap();
    assert_eq!((&map, map.revision()), (&before, before.revision()));
}

#[test]
fn a_draft_that_is_swapped_for_another_map_changes_everything() {
    let (mut map, other) = (TileMap::new([9, 9]).unwrap(), raised([9, 9], "4 4 4"));
    let start = map.revision();
    map.batch(|draft| {
        draft.clone_from(&other);
        draft.set_ground_z([1, 1], z(1))
    })
    .unwrap();
    assert_eq!(map, raised([9, 9], "4 4 4\n1 1 1"));
    assert_eq!(changes(&map, start), [[[0, 0], [8, 8]]]);
}

#[test]
fn a_content_hash_follows_its_chunks_and_not_their_history() {
    let mut map = TileMap::new([200, 200]).unwrap();
    let hashes = |map: &TileMap| {
        [
            ([64, 64], [64, 64]),
            ([-9, -9], [999, 999]),
            ([96, 0], [199, 199]),
        ]
        .map(|(min, max)| map.content_hash(min, max))
    };
    let [chunk, whole, east] = hashes(&map);
    put(&mut map, [95, 95], &[(0, 1, S), (0, 2, S)]);
    let built = hashes(&map);
    assert!(built[0] != chunk && built[1] != whole && built[2] == east);
    map.remove_static([95, 95], piece((0, 1, S)));
    put(&mut map, [95, 95], &[(0, 1, S)]);
    assert_ne!(hashes(&map)[0], built[0], "the order in a cell counts");
    map.retain_statics([0, 0], [199, 199], |_, _| false)
        .unwrap();
    assert_eq!(hashes(&map), [chunk, whole, east]);
}

#[test]
fn a_clone_of_a_world_and_one_edit_copy_little() {
    let mut map = TileMap::new(WORLD).unwrap();
    let house = house(16);
    for plot in 0..1100 {
        map.place_prefab(&house, at(plot % 100 * 70, plot / 100 * 370, 0))
            .unwrap();
    }
    let edits: [&dyn Fn(&mut TileMap); 3] = [
        &|map| {
            map.set_land([9, 9], land(7, underfoot_tilemap_z::LandFlags::WET))
                .unwrap()
        },
        &|map| put(map, [9, 9], &[(0, 20, I)]),
        &|map| {
            map.batch(|draft| draft.set_ground_z([99, 99], z(1)))
                .unwrap()
        },
    ];
    for edit in edits {
        let copied = allocation_counter::measure(|| {
            let _kept = std::hint::black_box(map.clone());
            edit(&mut map);
        });
        assert!(copied.bytes_total < 100_000, "{copied:?}");
    }
}
