//! Sending edits to a client.

use proptest::prelude::*;
use underfoot_fixtures::tilemap::{WORLD, house, jumble, random_static};
use underfoot_fixtures::{Rng, hostile};
use underfoot_tilemap_z::glam::IVec2;
use underfoot_tilemap_z::{LandFlags, MapFileError, TileMap, TileMapError};

use crate::support::*;

fn edit(map: &mut TileMap, rng: &mut Rng) -> Result<(), TileMapError> {
    let min = IVec2::new(rng.int(0..36), rng.int(0..30));
    let max = (min + rng.pick(&[0, 2, 30])).min(map.size().as_ivec2() - 1);
    match rng.below(50) {
        0 => {
            map.read_elevation("1 1 9").unwrap();
            Ok(())
        }
        1..8 => map.fill_ground_z(min, max, z(rng.int(-225..256))),
        8..14 => map.fill_land(min, max, land(rng.below(1 << 20), LandFlags::VOID)),
        14..20 => map.fill_walkable(min, max, rng.chance(0.5)),
        20..26 => map
            .retain_statics(min, max, |_, _| rng.chance(0.6))
            .map(drop),
        26..32 => {
            let first = map.statics_at(min).first().copied();
            assert!(first.is_none_or(|item| map.remove_static(min, item)));
            Ok(())
        }
        32..35 => map.place_prefab(&house(8), at(min.x, min.y, 0)),
        35..40 => map.batch(|draft| (0..3).try_for_each(|_| edit(draft, rng))),
        _ => map.add_static(min, random_static(rng)),
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn deltas_bring_a_client_and_its_own_client_to_the_servers_map(seed: u64) {
        let (mut rng, mut server) = (Rng::new(seed), jumble(seed, [44, 38], 3));
        let mut client = TileMap::from_bytes(&server.save()).unwrap();
        let mut relayed = client.clone();
        for _ in 0..6 {
            let (sent, before) = (server.revision(), client.clone());
            (0..rng.below(9)).try_for_each(|_| edit(&mut server, &mut rng)).unwrap();
            let delta = server.delta_since(sent);

            let mut other = client.clone();
            put(&mut other, [43, 37], &[(1, 2, S)]);
            let untouched = other.clone();
            prop_assert_eq!(other.apply_delta(&delta), Err(MapFileError::ForeignDelta));
            prop_assert_eq!((&other, other.revision()), (&untouched, untouched.revision()));

            for _twice in 0..2 {
                client.apply_delta(&delta).unwrap();
                prop_assert_eq!(client.fingerprint(), server.fingerprint());
            }
            relayed.apply_delta(&client.delta_since(before.revision())).unwrap();
            prop_assert_eq!(&relayed, &server);
            let changed = changes(&client, before.revision());
            for cell in underfoot_fixtures::tilemap::cells(&client) {
                let contents = |map: &TileMap| (map.land_at(cell), map.ground_z_at(cell), map.statics_at(cell).to_vec());
                let is_listed = changed.iter().any(|&[min, max]| cell.clamp(min.into(), max.into()) == cell);
                prop_assert!(is_listed || contents(&client) == contents(&before));
            }
        }
    }
}

#[test]
fn the_size_of_a_delta_follows_the_edit() {
    let mut map = TileMap::new(WORLD).unwrap();
    let mut bytes_for = |edit: &dyn Fn(&mut TileMap)| {
        let sent = map.revision();
        edit(&mut map);
        map.delta_since(sent).len()
    };
    assert!(bytes_for(&|_| {}) < 35);
    assert!(bytes_for(&|map| map.place_prefab(&house(16), at(7000, 4000, 0)).unwrap()) < 12_000);
    assert!(bytes_for(&|map| put(map, [7001, 4001], &[(0, 20, I)])) < 50);
    assert!(bytes_for(&|map| map.fill_ground_z([0, 0], [7167, 4095], z(1)).unwrap()) < 50);
    assert!(bytes_for(&|map| map.remove_prefab(&house(16), at(7000, 4000, 0)).unwrap()) < 4200);
}

#[test]
fn a_forgotten_revision_gives_the_whole_map_to_any_of_its_size() {
    let mut server = jumble(1, [9, 9], 3);
    let start = server.revision();
    (0..1025).for_each(|edit| server.set_ground_z([2, 2], z(50 + edit % 2)).unwrap());
    let (delta, mut client) = (server.delta_since(start), jumble(2, [9, 9], 3));
    client.apply_delta(&delta).unwrap();
    assert_eq!(client, server);
    assert_eq!(
        jumble(1, [9, 8], 3).apply_delta(&delta),
        Err(MapFileError::ForeignDelta)
    );
    assert_eq!(
        client.apply_delta(&server.save()),
        Err(MapFileError::NotADelta)
    );
}

#[test]
fn a_batch_too_long_to_remember_is_sent_as_the_whole_map() {
    let mut server = TileMap::new([9, 9]).unwrap();
    let (start, mut client) = (server.revision(), server.clone());
    server
        .batch(|draft| (1..270_000).try_for_each(|edit| draft.set_ground_z([2, 2], z(edit % 7))))
        .unwrap();
    assert_eq!(changes(&server, start), [[[2, 2], [2, 2]]]);
    let delta = server.delta_since(start);
    client.apply_delta(&delta).unwrap();
    assert!(client == server && delta.len() < 500);
}

#[test]
fn a_damaged_delta_changes_nothing() {
    let (mut rng, before) = (Rng::new(3), jumble(3, [44, 38], 3));
    let mut server = before.clone();
    server
        .fill_land([1, 1], [40, 3], land(5, LandFlags::WET))
        .unwrap();
    server.retain_statics([0, 0], [3, 3], |_, _| false).unwrap();
    server.add_static([5, 5], random_static(&mut rng)).unwrap();
    let delta = server.delta_since(before.revision());
    for damage in [hostile::damage, hostile::damage_behind_checksum] {
        for _ in 0..1500 {
            let (mut client, bytes) = (before.clone(), damage(&mut rng, &delta));
            let (result, peak) = with_peak(|| client.apply_delta(&bytes));
            assert!(peak < 1_000_000);
            // Damage can move the first hash to where the second belongs, which reads as "done already".
            if result.is_err() || client != server {
                assert_eq!((&client, client.revision()), (&before, before.revision()));
            }
        }
    }
}
