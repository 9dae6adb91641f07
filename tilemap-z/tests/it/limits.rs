//! Input at each limit works, and input just past it is refused at once.

use std::fmt::{Debug, Display};

use underfoot_tilemap_z::{
    IsoProjection, Land, LandFlags, LandShape, MapFormat, Mover, TextFormat, TextParts,
    TileDirection, TileMap,
};

use crate::support::*;

#[track_caller]
fn refused<T: Debug, E: Display>(message: &str, work: impl FnOnce() -> Result<T, E>) {
    let (result, peak) = with_peak(work);
    let found = result.map_err(|error| error.to_string()).unwrap_err();
    assert!(found.contains(message), "{found}");
    assert!(peak < 2_000_000, "{peak} bytes for: {found}");
}

#[test]
fn the_largest_map_works_to_its_far_corner() {
    let map = raised([32_768; 2], "32767 32767 255\n100 100 9");
    assert_eq!(map.write_elevation(), "100 100 9\n32767 32767 255\n");
    let pixel = IsoProjection::UO.to_screen([32_767.0; 2], 255.0);
    assert_eq!(
        IsoProjection::UO.pick(&map, pixel),
        Some([32_767; 2].into())
    );
    assert!(map.line_of_sight_over(
        LandShape::Stretched,
        at(0, 1, 14),
        at(32_767, 32_767, i16::MAX)
    ));
    assert!(
        Mover::UO
            .with_climb_cost(u16::MAX)
            .least_cost(at(0, 0, -225), at(32_767, 32_767, 510))
            < 1 << 27
    );
}

#[test]
fn sizes_and_ids_past_their_limits_are_refused() {
    refused("width is 32769, outside the valid range 1 to 32768", || {
        TileMap::new([32_769, 1])
    });
    refused("height is 0", || TileMap::new([1, 0]));
    refused("land id is 1048576", || {
        Land::new(Land::MAX_ID + 1, LandFlags::NONE)
    });
    refused("tile height is 4097", || IsoProjection::new([4096, 4097]));
    refused("z scale is -1", || IsoProjection::UO.with_z_scale(-1.0));
}

#[test]
fn a_short_file_cannot_ask_for_a_large_map() {
    refused("valid range 1 to 32768", || {
        TextFormat.read(&TextParts::new("size 32769 1\ngrid", ""))
    });
    refused("too short", || {
        TextFormat.read(&TextParts::new("size 32768 32768\ngrid", ""))
    });
    #[cfg(feature = "serde")]
    for (first, message) in [(0x80, "too short"), (0x81, "width is 32769")] {
        let mut bytes = [b"UFTM\x01\x00".as_slice(), &[first, 0x80, 2, 0x80, 0x80, 2]].concat();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        refused(message, || TileMap::from_bytes(&bytes));
    }
}

#[test]
fn a_cell_holds_any_number_of_statics() {
    let statics = "1 0 0 1 0 surface 0\n".repeat(100_000) + "1 0 9 1 1 impassable 0";
    let map = TextFormat
        .read(&TextParts::new(
            "size 2 1\ntile . 0 walkable\ngrid\n..",
            statics,
        ))
        .unwrap();
    assert_eq!(map.statics_at([1, 0]).len(), 100_001);
    assert!(
        map.step(at(0, 0, 0), TileDirection::East, &Mover::UO)
            .is_err()
    );
    assert_eq!(map.standing_heights([1, 0], &Mover::UO).count(), 0);
}

#[cfg(feature = "import")]
#[test]
fn a_layer_that_inflates_past_its_size_is_refused_early() {
    for compression in ["zlib", "gzip", "zstd"] {
        for length in [17, 8 << 20] {
            let file = tmx([2, 2], &packed_data(&vec![0; length], compression));
            refused("inflates past the declared 16 bytes", || open_tiled(&file));
        }
    }
}

#[cfg(feature = "import")]
#[test]
fn a_tiled_map_past_the_limits_is_refused() {
    let little = packed_data(&[0; 16], "zlib");
    refused("more than the limit of 32768 on a side", || {
        open_tiled(tmx([32_769, 1], &little))
    });
    refused("more than the limit of 1 GiB", || {
        open_tiled(tmx([16_385, 16_384], &little))
    });
    refused("expected 268435456 cells but found 4", || {
        open_tiled(tmx([16_384, 16_384], &little))
    });
    refused("`width` is 4294967296", || {
        open_tiled(tmx([1 << 32, 1], &little))
    });
    let chunk = |x: i32| format!(r#"<chunk x="{x}" y="0" width="1" height="1">1</chunk>"#);
    let apart = tmx(
        [1, 1],
        &format!(
            r#"<data encoding="csv">{}{}</data>"#,
            chunk(-1),
            chunk(32_767)
        ),
    );
    refused("spans 32769 x 1 cells", || open_tiled(apart));
    refused("nest more than", || {
        open_tiled(format!("<map>{}", "<group>".repeat(100_000)))
    });
    refused("bad JSON", || open_tiled(r#"{"layers":["#.repeat(100_000)));
    let huge_gid = open_tiled(tmx([1, 1], r#"<data encoding="csv">1048576</data>"#)).unwrap();
    refused("land id is 1048576", || {
        underfoot_tilemap_z::TiledFormat::new().read(&huge_gid)
    });
}

#[test]
fn footprints_and_prefabs_past_their_limits_are_refused() {
    use underfoot_tilemap_z::Prefab;
    refused(
        "footprint width is 33, outside the valid range 1 to 32",
        || Mover::UO.with_footprint([33, 1]),
    );
    refused("footprint length is 0", || {
        Mover::UO.with_footprint([32, 0])
    });
    refused("offset is -32768", || {
        Prefab::new([([0, -32_768], piece((0, 1, S)))])
    });
    refused("at least one piece", || {
        Prefab::new(Vec::<([i32; 2], _)>::new())
    });
}

#[cfg(feature = "import")]
#[test]
fn a_bad_ultima_online_file_is_named_with_its_fault() {
    use crate::uo::{SMALL, edited, packed, read, sized, small_files};
    use underfoot_tilemap_z::UoFormat;
    const UOP: &str = "map0LegacyMUL.uop";

    let (mul, uop) = (small_files(), packed(small_files(), 0));
    let cut = |files, name, bytes| edited(files, name, |it| it.truncate(it.len() - bytes));
    let set = |files, name, at: usize, value: i32| {
        edited(files, name, |it| {
            it[at..at + 4].copy_from_slice(&value.to_le_bytes())
        })
    };
    let mut without_table = mul.clone();
    without_table.remove("tiledata.mul");
    for (files, message) in [
        (cut(&mul, "map0.mul", 1), "map0.mul: it is truncated"),
        (
            cut(&mul, "map0.mul", 196),
            "map0.mul: its 14 blocks do not fit the size given",
        ),
        (cut(&mul, "staidx0.mul", 5), "staidx0.mul: it is truncated"),
        (
            cut(&mul, "staidx0.mul", 12),
            "staidx0.mul: it is truncated, or for another map",
        ),
        (cut(&mul, "statics0.mul", 3), "points outside statics0.mul"),
        (
            cut(&mul, "tiledata.mul", 9),
            "tiledata.mul: it is truncated",
        ),
        (
            cut(&mul, "tiledata.mul", 1188 * 256),
            "tiledata.mul: it is truncated: it ends after 8192 items",
        ),
        (without_table, "tiledata.mul: it is missing"),
        (
            set(&mul, "staidx0.mul", 0, -2),
            "staidx0.mul: block 0 points outside statics0.mul",
        ),
        (
            set(&mul, "staidx0.mul", 4, i32::MAX),
            "staidx0.mul: block 0 points outside statics0.mul",
        ),
        (
            cut(&uop, UOP, 1),
            "map0LegacyMUL.uop: entry 0 lies outside the file",
        ),
        (set(&uop, UOP, 0, 0), "not a UOP archive"),
        (
            set(&uop, UOP, 12, 1 << 30),
            "map0LegacyMUL.uop: it is truncated",
        ),
        (set(&uop, UOP, 28, -1), "more than 65536 slots"),
        (set(&uop, UOP, 32, 28), "its tables loop"),
        (
            set(&uop, UOP, 94, 0),
            "no entry build/map0legacymul/00000000.dat",
        ),
        (
            set(&packed(small_files(), 1), UOP, 90, 196 * 16),
            "entry 0 is not zlib data for 3136 bytes",
        ),
        (packed(small_files(), 3), "entry 0 has compression 3"),
    ] {
        refused(message, || read(sized(SMALL), &files));
    }
    refused(
        "map0.mul: its 15 blocks fit no size of map 0, which is 7168 x 4096",
        || read(UoFormat::new(0), &mul),
    );
    refused("do not fit the size given", || {
        read(sized([32_768; 2]), &mul)
    });
    refused("multiple of 8", || UoFormat::new(0).with_size([12, 8]));
    refused("width is 32776", || UoFormat::new(0).with_size([32_776, 8]));

    // Every block lists the same 300,000 statics.
    let heaped = edited(&mul, "statics0.mul", |it| it.resize(2_100_000, 0));
    let record = [0, 2_100_000, 0].map(i32::to_le_bytes).concat();
    let heaped = edited(&heaped, "staidx0.mul", |it| *it = record.repeat(15));
    refused("staidx0.mul: it lists more than the limit", || {
        read(sized(SMALL), &heaped)
    });
}

#[cfg(feature = "import")]
#[test]
fn an_object_over_a_huge_map_takes_little_memory() {
    let file = r#"<map orientation="orthogonal" width="8192" height="8192" tilewidth="1" tileheight="1">
        <objectgroup name="Sea"><object x="-1e9" y="-1e9" width="3e9" height="3e9"/></objectgroup></map>"#;
    let format = underfoot_tilemap_z::TiledFormat::new()
        .with_walkable_empty_cells()
        .with_blocking_layer("Sea");
    let (map, peak) = with_peak(|| format.read(&open_tiled(file).unwrap()).unwrap());
    assert!(!map.is_walkable([0, 0]) && !map.is_walkable([8191, 8191]));
    assert!(peak < 16_000_000, "{peak}");
}
