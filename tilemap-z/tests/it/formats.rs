//! The text and binary formats.

use proptest::prelude::*;
use underfoot_fixtures::tilemap::{cells, jumble};
use underfoot_tilemap_z::{LandFlags, MapFormat, TextFormat, TextParts, TileMap};

use crate::support::*;

const GROUND: &str = "size 3 2\ntile . 0 walkable\ntile # 4 none\ngrid\n#..\n..#\n";

fn read(ground: &str, statics: &str) -> Result<TileMap, String> {
    TextFormat
        .read(&TextParts::new(ground, statics))
        .map_err(|error| error.to_string())
}

fn survives(map: &TileMap, format: &impl MapFormat<Parts: PartialEq>) {
    let parts = format.write(map).unwrap();
    let back = format.read(&parts).unwrap();
    assert_eq!((&back, back.fingerprint()), (map, map.fingerprint()));
    assert!(format.write(&back).unwrap() == parts);
}

fn survives_every_format(map: &TileMap) {
    survives(map, &TextFormat);
    #[cfg(feature = "serde")]
    {
        survives(map, &underfoot_tilemap_z::BinaryFormat);
        assert_eq!(
            &serde_json::from_str::<TileMap>(&serde_json::to_string(map).unwrap()).unwrap(),
            map
        );
    }
}

#[test]
fn a_map_in_two_parts_is_level() {
    let map = read(GROUND, "").unwrap();
    assert!(cells(&map).all(|cell| map.ground_z_at(cell) == z(0)));
    assert_eq!(map.land_at([2, 1]), Some(land(4, LandFlags::NONE)));
    let parts = TextFormat.write(&map).unwrap();
    assert!(parts.elevation.is_empty() && parts.statics.is_empty());
}

#[test]
fn the_ends_of_the_range_survive_every_format() {
    let mut map = raised([3, 1], "0 0 -225\n2 0 255");
    put(&mut map, [1, 0], &[(255, 255, S), (-225, 0, I), (0, 0, S)]);
    survives_every_format(&map);
}

#[test]
fn symbols_grow_when_letters_run_out() {
    for kinds in [62, 63, 64, 62 * 62, 62 * 62 + 1] {
        let mut map = TileMap::new([kinds, 1]).unwrap();
        (0..kinds).for_each(|x| {
            map.set_land([x as i32, 0], land(x, LandFlags::WET | LandFlags::WALKABLE))
                .unwrap()
        });
        survives(&map, &TextFormat);
    }
}

#[test]
fn ground_and_statics_are_read_as_people_edit_them() {
    let clean = read(GROUND, "1 0 -2 7 5 surface+bridge 9").unwrap();
    let ground = "\u{FEFF}# A yard\r\n  SIZE\t3 2 // cells\r\ntile · 0 Walkable\r\ntile █ 4 NONE # rock\r\n\r\nGrid\r\n █ · · \r\n# a note\r\n··█\r\n\r\n// end";
    assert_eq!(
        read(
            ground,
            "Stairs\nid;x;y;z;height;flags;user\n7;1;0;-2,0;5;\"Bridge | Surface\";9\n"
        ),
        Ok(clean)
    );
}

#[test]
fn a_bad_line_is_named() {
    for (from, to, message) in [
        (
            "..#",
            "..",
            "ground line 6: expected 3 cells but found 2: `..`",
        ),
        ("..#", "..#.", "ground line 6: expected 3 cells but found 4"),
        (
            "..#",
            ".?#",
            "ground line 6: `?` at x = 1 is not in the legend",
        ),
        (
            "..#\n",
            "",
            "ground line 5: the grid ends after 1 of 2 rows",
        ),
        (
            "..#",
            "..#\n###",
            "ground line 7: the grid has more than 2 rows",
        ),
        (
            "size 3 2",
            "",
            "ground line 4: a `size` line must come before the grid",
        ),
        (
            "size 3 2",
            "size 3 2\nsize 3 2",
            "ground line 2: the size is given twice",
        ),
        (
            "size 3 2",
            "size 0 2",
            "ground line 1: width is outside the valid range 1 to 32768",
        ),
        (
            "size",
            "version 2\nsize",
            "ground line 1: version is outside the valid range 1 to 1",
        ),
        (
            "tile #",
            "tile .",
            "ground line 3: the symbol already stands for another tile",
        ),
        (
            "tile #",
            "tile ##",
            "ground line 3: every symbol must be as long as the first",
        ),
        (
            "none",
            "solid",
            "ground line 3: flags must be none, or any of walkable+wet+void",
        ),
        ("grid", "gird", "ground line 4: expected `version 1`"),
        (
            GROUND,
            "",
            "ground line 1: the file ends without a `grid` line",
        ),
    ] {
        let found = read(&GROUND.replace(from, to), "").unwrap_err();
        assert!(found.starts_with(message), "{found}");
    }
    let found = read(GROUND, "\n0 0 0 1 256 none 0").unwrap_err();
    assert_eq!(
        found,
        "statics line 2: height is outside the valid range 0 to 255: `0 0 0 1 256 none 0`"
    );
}

#[test]
fn a_flat_map_stays_small_when_it_is_loaded() {
    let mut map = TileMap::new([500, 500]).unwrap();
    map.fill_land([0, 0], [499, 499], land(3, LandFlags::WET))
        .unwrap();
    let parts = TextFormat.write(&map).unwrap();
    let held = allocation_counter::measure(|| map = TextFormat.read(&parts).unwrap()).bytes_current;
    assert!(held < 20_000, "{held}");
}

#[cfg(feature = "serde")]
#[test]
fn a_binary_map_says_what_is_wrong_with_it() {
    let save = raised([2, 1], "0 0 -225").save();
    let refusal = |edit: &dyn Fn(&mut Vec<u8>), reseal: bool| {
        let mut bytes = save[..save.len() - 4].to_vec();
        edit(&mut bytes);
        bytes.extend(crc32fast::hash(if reseal { &bytes } else { &[] }).to_le_bytes());
        TileMap::from_bytes(&bytes).unwrap_err().to_string()
    };
    assert!(refusal(&|bytes| bytes[0] = b'X', true).starts_with("not a binary tile map"));
    assert!(refusal(&|bytes| bytes[4] = 2, true).contains("version 2"));
    assert!(refusal(&|_| {}, false).contains("checksum"));
    assert!(refusal(&|bytes| bytes.push(0), true).contains("after the last chunk"));
    assert!(refusal(&|bytes| bytes[6] = 3, true).contains("wrong number of cells"));
    assert!(
        refusal(&|bytes| drop(bytes.splice(8..14, [1, 0])), true)
            .contains("repeats one that is not there")
    );
    assert_eq!(
        refusal(&|bytes| bytes[10] &= 0x7F, true),
        "z is -226, outside the valid range -225 to 255"
    );
    assert!((0..save.len()).all(|length| TileMap::from_bytes(&save[..length]).is_err()));
}

#[cfg(feature = "serde")]
#[test]
fn a_flat_world_saves_small_and_loads_small() {
    let save = TileMap::new(underfoot_fixtures::tilemap::WORLD)
        .unwrap()
        .save();
    let (map, peak) = with_peak(|| TileMap::from_bytes(&save));
    assert!(
        map.is_ok() && save.len() < 150_000 && peak < 2_000_000,
        "{} {peak}",
        save.len()
    );
}

#[cfg(feature = "serde")]
#[test]
fn serde_checks_what_constructors_check() {
    use underfoot_fixtures::tilemap::{resume, sample_save};
    use underfoot_tilemap_z::{Land, StaticFlags, TerrainZ};

    assert!(serde_json::from_str::<TerrainZ>("256").is_err());
    assert!(serde_json::from_str::<StaticFlags>("512").is_err());
    assert!(serde_json::from_str::<Land>(r#"{"id":1048576,"flags":1}"#).is_err());
    assert!(resume(&sample_save()).is_some() && resume(&sample_save()[1..]).is_none());
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn round_trips_are_exact(seed: u64, columns in 1u32..70, rows in 1u32..40, relief in 0..300) {
        survives_every_format(&jumble(seed, [columns, rows], relief));
    }
}
