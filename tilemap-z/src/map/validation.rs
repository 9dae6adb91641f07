//! Checks every derived structure after every kind of edit.

use alloc::vec::Vec;

use glam::IVec2;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use underfoot_fixtures::Rng;

use super::tile_map::TileMap;
use crate::cell::{Land, LandFlags, Static, StaticFlags, TerrainZ, TilePosition};
use crate::error::TileMapError;
use crate::prefab::Prefab;
use crate::store::{Chunk, HashSums};

impl TileMap {
    /// Panics unless all that is derived from the contents is what they give.
    fn validate(&self) {
        self.cells.validate();
        self.sums.validate(&self.cells);
        self.history.validate();
    }
}

fn edit(map: &mut TileMap, rng: &mut Rng) -> Result<(), TileMapError> {
    let last = map.size().as_ivec2() - 1;
    // Most edits crowd into one corner, so that its statics are moved and packed.
    let min = IVec2::new(rng.int(0..last.x + 1), rng.int(0..last.y + 1)) / rng.pick(&[1, 20, 20]);
    let max = (min + rng.pick(&[0, 3, 70])).min(last);
    let z = TerrainZ::new(rng.int(-2..3))?;
    let item = Static::new(rng.below(3), z, 5, StaticFlags::SURFACE);
    match rng.below(12) {
        0 => map.fill_ground_z(min, max, z),
        1 => map.fill_land(min, max, Land::new(rng.below(2) << 17 | 5, LandFlags::WET)?),
        2 => map.fill_walkable(min, max, rng.chance(0.5)),
        3 => map
            .retain_statics(min, max, |_, _| rng.chance(0.2))
            .map(drop),
        4 | 5 => {
            let stack = map.statics_at(min).to_vec();
            assert!(
                stack
                    .iter()
                    .take(2)
                    .all(|&item| map.remove_static(min, item))
            );
            Ok(())
        }
        6 => map.batch(|draft| (0..4).try_for_each(|_| edit(draft, rng))),
        7 => {
            let hut = Prefab::new((0..40).map(|index| ([index % 3, index % 2], item)))?;
            let at = TilePosition::new(min, 0);
            map.place_prefab(&hut, at)?;
            map.move_prefab(&hut, at, TilePosition::new(max, 1))
        }
        _ => (0..rng.below(30))
            .try_for_each(|index| map.add_static([min, max][index as usize % 2], item)),
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 16,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn hashes_indexes_and_history_follow_any_edits(seed: u64, columns in 1u32..170, rows in 1u32..110) {
        let (mut rng, mut map) = (Rng::new(seed), TileMap::new([columns, rows]).unwrap());
        let mut clones = Vec::new();
        for round in 0..200 {
            // A prefab may reach off the map, and must then leave all as sound as it was.
            let _ = edit(&mut map, &mut rng);
            map.validate();
            if round % 40 == 0 {
                clones.push((map.clone(), map.fingerprint()));
                map.read_elevation("0 0 7").unwrap();
            }
            let [min, max] = [0, 99].map(|least| IVec2::new(rng.int(0..99), rng.int(0..99)) + least);
            let inside = max.min(map.size().as_ivec2() - 1);
            let chunks = Chunk::all_in(min, inside).filter(|_| map.contains(min));
            let sum = chunks.map(|chunk| map.cells.chunk_hash(chunk)).fold(0, u64::wrapping_add);
            prop_assert_eq!(map.content_hash(min, max), sum);
        }
        for (clone, fingerprint) in clones {
            clone.validate();
            prop_assert_eq!(clone.fingerprint(), fingerprint);
        }
        use crate::format::{MapFormat, TextFormat};
        let fresh = TextFormat.read(&TextFormat.write(&map).unwrap()).unwrap();
        fresh.validate();
        prop_assert_eq!(HashSums::new(&fresh.cells).total(), map.sums.total());
        #[cfg(feature = "serde")]
        TileMap::from_bytes(&map.save()).unwrap().validate();
    }
}
