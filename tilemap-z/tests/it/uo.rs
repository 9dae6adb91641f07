//! Ultima Online's files.

use std::io::{Cursor, ErrorKind, Read};

use underfoot_fixtures::tilemap::uo::{self, ENTRY_HASHES, Files};
use underfoot_fixtures::{Rng, hostile};
use underfoot_tilemap_z::{LandFlags, MapFileError, Static, StaticFlags, TileMap, UoFormat};

use crate::support::*;

pub const SMALL: [u32; 2] = [40, 24];

pub fn read(format: UoFormat, files: &Files) -> Result<TileMap, MapFileError> {
    format.read_files(|name| {
        files
            .get(name)
            .map(Cursor::new)
            .ok_or(ErrorKind::NotFound.into())
    })
}

pub fn sized(size: [u32; 2]) -> UoFormat {
    UoFormat::new(0).with_size(size).unwrap()
}

pub fn small_files() -> Files {
    uo::files(&uo::world(1, SMALL), 0)
}

/// The files with `map0.mul` in an archive, compressed as stated.
pub fn packed(mut files: Files, compression: i16) -> Files {
    let land = files.remove("map0.mul").unwrap();
    let entries = land.chunks(802_816).zip(ENTRY_HASHES).map(|(part, hash)| {
        let mut stored = part.to_vec();
        if compression == 1 {
            stored.clear();
            let mut encoder = flate2::read::ZlibEncoder::new(part, flate2::Compression::none());
            encoder.read_to_end(&mut stored).unwrap();
        }
        (hash, compression, stored, part.len())
    });
    files.insert(
        "map0LegacyMUL.uop".into(),
        uo::archive(&Vec::from_iter(entries)),
    );
    files
}

pub fn edited(files: &Files, name: &str, edit: impl FnOnce(&mut Vec<u8>)) -> Files {
    let mut files = files.clone();
    edit(files.get_mut(name).unwrap());
    files
}

#[test]
fn a_world_is_read_back_equal_from_mul_and_uop_with_either_tile_table() {
    // Two entries of an archive, and sides that are no multiple of a chunk.
    let size = [584, 456];
    let world = uo::world(7, size);
    let mut files = uo::files(&world, 0);
    for (flag_bytes, items, length) in [
        (4, 1 << 14, 1_036_288),
        (4, 1 << 15, 1_644_544),
        (8, 1 << 16, 3_188_736),
    ] {
        files.insert("tiledata.mul".into(), uo::tile_data(flag_bytes, items));
        assert_eq!(files["tiledata.mul"].len(), length);
        for files in [
            files.clone(),
            packed(files.clone(), 0),
            packed(files.clone(), 1),
        ] {
            let map = read(sized(size), &files).unwrap();
            assert!(map == world && map.fingerprint() == world.fingerprint());
        }
    }
}

#[test]
fn the_number_and_the_length_give_the_size_and_blocks_run_down_columns() {
    let mut land = vec![0; 16_056_320 + 196];
    // Cell (1000, 2003) of a map 4,096 cells high, with bits above the id's 14.
    land[12_593_076..][..3].copy_from_slice(&[6, 0xC0, 0xFB]);
    for (number, size, cell) in [
        (5, [1280, 4096], [1000, 2003]),
        (3, [2560, 2048], [2000, 2003]),
    ] {
        let files = Files::from([
            (format!("map{number}.mul"), land.clone()),
            (format!("staidx{number}.mul"), vec![0xFF; 983_040]),
            (format!("statics{number}.mul"), Vec::new()),
            ("tiledata.mul".into(), uo::tile_data(4, 1 << 14)),
        ]);
        let (map, peak) = with_peak(|| read(UoFormat::new(number), &files).unwrap());
        assert_eq!(map.size().to_array(), size);
        assert_eq!(Vec::from_iter(map.raised_cells()), [(cell.into(), z(-5))]);
        assert_eq!(map.land_at(cell), Some(uo::land(6)));
        assert!(peak < 3_000_000, "{peak}");
    }
}

#[test]
fn a_folder_is_read_in_any_letter_case_and_map_0_stands_in_for_map_1() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("uo-folder");
    let _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir_all(&folder).unwrap();
    for (name, bytes) in packed(small_files(), 0) {
        std::fs::write(folder.join(name.to_uppercase()), bytes).unwrap();
    }
    let numbered = |number| {
        UoFormat::new(number)
            .with_size(SMALL)
            .unwrap()
            .read_folder(&folder)
    };
    assert_eq!(
        [numbered(0), numbered(1)],
        [(); 2].map(|()| Ok(uo::world(1, SMALL)))
    );
    let message = numbered(2).unwrap_err().to_string();
    assert_eq!(
        message,
        "map2.mul: it is missing, and so is map2LegacyMUL.uop"
    );
}

#[test]
fn patches_and_the_second_set_are_read_only_when_asked_for() {
    let (mut files, other) = (small_files(), uo::files(&uo::world(2, SMALL), 0));
    // The list names block 0 twice, and the later one counts.
    let list = Vec::from_iter([0].into_iter().chain(0..15).flat_map(u32::to_le_bytes));
    let after_one = |name: &str, size| [vec![0; size], other[name].clone()].concat();
    files.extend([
        ("mapdifl0.mul".into(), list.clone()),
        ("mapdif0.mul".into(), after_one("map0.mul", 196)),
        ("stadifl0.mul".into(), list),
        ("stadifi0.mul".into(), after_one("staidx0.mul", 12)),
        ("stadif0.mul".into(), other["statics0.mul"].clone()),
    ]);
    files.extend(
        other
            .into_iter()
            .map(|(name, bytes)| (name.replace('0', "0x"), bytes)),
    );
    assert_eq!(read(sized(SMALL), &files), Ok(uo::world(1, SMALL)));
    assert_eq!(
        read(sized(SMALL).with_patches(), &files),
        Ok(uo::world(2, SMALL))
    );
    assert_eq!(
        read(sized(SMALL).with_x_files(), &files),
        Ok(uo::world(2, SMALL))
    );
    assert_eq!(
        read(sized(SMALL).with_patches(), &small_files()),
        Ok(uo::world(1, SMALL))
    );
}

#[test]
fn stray_records_are_kept_and_cave_holes_are_void() {
    let mut world = TileMap::new([8, 8]).unwrap();
    world.set_land([1, 0], uo::land(0x1DB)).unwrap();
    world.add_static([3, 2], uo::item(5, -9)).unwrap();
    let files = edited(&uo::files(&world, 0), "statics0.mul", |bytes| {
        // An id beyond the table, at x = 11.
        bytes[1] = 0x70;
        bytes[2] += 8;
    });
    let map = read(sized([8, 8]).with_cave_holes(), &files).unwrap();
    assert_eq!(
        map.statics_at([3, 2]),
        [Static::new(0x7005, z(-9), 0, StaticFlags::NONE)]
    );
    assert_eq!(
        [0, 1].map(|x| map.land_at([x, 0]).unwrap().flags()),
        [LandFlags::WALKABLE, LandFlags::VOID]
    );
}

#[test]
fn damaged_files_are_read_or_refused_in_one_line() {
    let (mut rng, plain) = (Rng::new(5), small_files());
    for (mut files, name) in [
        (plain.clone(), "staidx0.mul"),
        (plain.clone(), "statics0.mul"),
        (packed(plain.clone(), 0), "map0LegacyMUL.uop"),
        (packed(plain.clone(), 1), "map0LegacyMUL.uop"),
    ] {
        let (good, mut refused) = (files[name].clone(), 0);
        for round in 0..150 {
            // Half of the damage goes to the head, where an archive has its table.
            let (head, tail) = good.split_at(if round % 2 == 0 { 142 } else { good.len() });
            files.insert(
                name.into(),
                [&hostile::damage(&mut rng, head), tail].concat(),
            );
            let (result, peak) = with_peak(|| read(sized(SMALL), &files));
            assert!(peak < 4_000_000, "{peak}");
            if let Err(error) = result {
                let message = error.to_string();
                assert!(
                    message.contains(name) && message.lines().count() == 1,
                    "{message}"
                );
                refused += 1;
            }
        }
        assert!(refused > 20, "{name}: {refused}");
    }
}
