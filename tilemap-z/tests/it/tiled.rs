//! Tiled import.

use underfoot_tilemap_z::glam::{IVec2, UVec2, Vec2};
use underfoot_tilemap_z::{
    IsoProjection, LandFlags, MapFileError, MapFormat, TileMap, TiledFormat, TiledMap,
};

use crate::support::*;

fn tiles(tiled: &TiledMap) -> Vec<([i32; 2], u32)> {
    tiled.layers()[0]
        .tiles()
        .map(|(at, tile)| (at.into(), tile.gid()))
        .collect()
}

fn tmj(layer: &str) -> String {
    format!(
        r#"{{"orientation":"isometric","width":2,"height":2,"layers":[{{"type":"tilelayer","name":"L",{layer}}}]}}"#
    )
}

/// The first row, as `.` for walkable, `#` for blocked and `_` for void.
fn drawn(map: &TileMap) -> String {
    let symbol = |x| match map.land_at([x, 0]).unwrap().flags() {
        LandFlags::WALKABLE => '.',
        LandFlags::VOID => '_',
        _ => '#',
    };
    (0..map.size().x as i32).map(symbol).collect()
}

#[test]
fn every_encoding_gives_the_same_tiles_without_their_flip_bits() {
    let bytes = [2_684_354_561u32, 0, 0x1000_0003, 70_000].map(u32::to_le_bytes);
    let mut files = vec![
        tmx(
            [2, 2],
            "<data encoding=\"csv\">\r\n2684354561,0,\r\n268435459, 70000\r\n</data>",
        ),
        tmx(
            [2, 2],
            "<data encoding='csv'><![CDATA[-1610612735,0]]>&#10;268435459,<!-- c -->70000</data>",
        ),
        tmx(
            [2, 2],
            r#"<data><tile gid="2684354561"/><tile/> <tile gid="268435459"/><tile gid="70000"></tile></data>"#,
        ),
        tmj(r#""data":[2684354561,0,268435459,70000.0]"#),
        tmj(&format!(
            r#""data":"{}""#,
            packed(bytes.as_flattened(), "").trim_end_matches('=')
        )),
    ];
    for compression in ["", "zlib", "gzip", "zstd"] {
        files.push(tmx([2, 2], &packed_data(bytes.as_flattened(), compression)));
        let data = packed(bytes.as_flattened(), compression);
        files.push(tmj(&format!(
            r#""encoding":"base64","compression":"{compression}","data":"{data}""#
        )));
    }
    for file in files {
        let utf16: Vec<u8> = format!("\u{FEFF}{file}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        for tiled in [
            open_tiled(&file),
            open_tiled(format!("\u{FEFF}\n{file}")),
            open_tiled(utf16),
        ] {
            let tiled = tiled.unwrap_or_else(|error| panic!("{file}: {error}"));
            assert_eq!(
                tiles(&tiled),
                [([0, 0], 1), ([0, 1], 3), ([1, 1], 70_000)],
                "{file}"
            );
            assert_eq!(
                tiled.layers()[0].tiles().next().unwrap().1.raw(),
                2_684_354_561
            );
            assert_eq!(
                TiledFormat::new()
                    .read(&tiled)
                    .unwrap()
                    .land_at([1, 1])
                    .unwrap()
                    .id(),
                70_000
            );
        }
    }
}

#[test]
fn a_malformed_map_is_refused_by_its_fault() {
    let csv = |cells: &str| tmx([2, 2], &format!("<data encoding=\"csv\">{cells}</data>"));
    for (file, message) in [
        (csv("1,2,3"), "layer `L`: expected 4 cells but found 3"),
        (csv("1,2,3,4,5"), "expected 4 cells but found 5"),
        (csv("1,2,3,x"), "`x` is not a gid"),
        (csv("1,2,3,-1"), "`-1` is not a gid"),
        (csv("1,2,3,4294967296"), "`4294967296` is not a gid"),
        (tmj(r#""data":[1,2,3,4.5]"#), "`4.5` is not a gid"),
        (tmj(r#""opacity":1"#), "it has no tile data"),
        (
            tmx([2, 2], &packed_data(&[0; 12], "zlib")),
            "expected 4 cells but found 3",
        ),
        (
            tmx([2, 2], &packed_data(&[0; 16], "lz4")),
            "unknown compression `lz4`",
        ),
        (
            tmx([2, 2], "<data encoding=\"base64\">!!</data>"),
            "bad base64",
        ),
        (
            tmx(
                [2, 2],
                "<data encoding=\"base64\" compression=\"zstd\">AAAA</data>",
            ),
            "bad zstd data",
        ),
        (
            csv("1,2,3,4").replace("orthogonal", "hexagonal"),
            "hexagonal",
        ),
        (
            csv("1,2,3,4").replace("orthogonal", "round"),
            "unknown orientation `round`",
        ),
        (csv("1,2,\n3,4").replace("</map>", ""), "bad XML at line 2"),
        ("<tileset/>".into(), "not a Tiled map: it holds a `tileset`"),
        ("{}".into(), "not a Tiled map"),
        ("{".into(), "bad JSON"),
        (
            csv("1,2,3,4").replace("<layer", "<tileset firstgid=\"1\" source=\"a.tsx\"/><layer"),
            "tileset a.tsx: ",
        ),
    ] {
        let found = open_tiled(&file).unwrap_err().to_string();
        assert!(found.contains(message), "{file}: {found}");
    }
    assert_eq!(
        TiledFormat::new()
            .write(&TileMap::new([1, 1]).unwrap())
            .unwrap_err(),
        MapFileError::ReadOnly
    );
}

#[test]
fn the_caller_says_what_blocks() {
    let file = r#"<?xml version="1.0"?><!DOCTYPE map SYSTEM "map.dtd">
    <map orientation="orthogonal" width="7" height="1">
      <tileset firstgid="1">
        <tile id="1"><properties><property name="solid" type="bool" value="true"/></properties></tile>
        <tile id="2"><properties><property name="solid" value="false"/><property name="kind">mud &amp; ice</property></properties></tile>
        <tile id="10"><properties><property name="solid" value="true"/></properties></tile>
      </tileset>
      <tileset firstgid="10" source="../old.json"/><tileset firstgid="90" source=":/automap-tiles.tsx"/>
      <layer name="Ground"><data encoding="csv">2,3,10,11,1,1,0</data></layer>
      <objectgroup name="Things"><object id="1"/></objectgroup>
      <group name="Town"><properties><property name="built" value="1"/></properties><group>
        <layer name="Walls"><data encoding="csv">0,0,0,0,1,0,0</data></layer>
      </group></group>
      <layer name="Roofs"><data encoding="csv">1,0,0,0,1,1,0</data></layer>
    </map>"#;
    let old =
        r#"{"tiles":{"0":{"objectgroup":{"objects":[{}]}}},"tileproperties":{"1":{"sharp":true}}}"#;
    let fetch = |path: &str| {
        Ok(if path == "../old.json" {
            old.into()
        } else {
            Vec::new()
        })
    };
    let tiled = TiledMap::from_bytes(file, fetch).unwrap();
    assert!(
        tiled
            .layers()
            .iter()
            .map(|layer| layer.name())
            .eq(["Ground", "Walls", "Roofs"])
    );

    let plain = TiledFormat::new;
    for (format, expected) in [
        (plain(), "......_"),
        (plain().with_walkable_empty_cells(), "......."),
        (plain().with_blocking_property("solid"), "#....._"),
        (plain().with_blocking_value("kind", "Mud & Ice"), ".#...._"),
        (plain().with_blocking_shapes(), "..#..._"),
        (plain().with_blocking_property("sharp"), "...#.._"),
        (plain().with_blocking_layer("Walls"), "....#._"),
        (plain().with_blocking_layer("Town"), "....#._"),
        (plain().with_blocking_property("built"), "....#._"),
    ] {
        assert_eq!(drawn(&format.read(&tiled).unwrap()), expected, "{format:?}");
    }
    let message = plain()
        .with_blocking_layer("Wals")
        .read(&tiled)
        .unwrap_err()
        .to_string();
    assert_eq!(
        message,
        "no layer is named `Wals`; the map has: Ground, Walls, Roofs, Things"
    );
}

#[test]
fn an_infinite_map_is_moved_only_as_far_as_it_must_be() {
    for (x, size, cell) in [
        (-16, [20, 6], [1, 5]),
        (16, [18, 6], [17, 5]),
        (1_000_000, [2, 1], [1, 0]),
    ] {
        let xml = format!(
            r#"<map orientation="isometric" width="4" height="4" infinite="1"><layer><data encoding="csv">
            <chunk x="{x}" y="5" width="2" height="1">0,9</chunk></data></layer><layer><data encoding="csv"/></layer></map>"#
        );
        let json = format!(
            r#"{{"orientation":"isometric","width":4,"height":4,"infinite":true,"layers":[{{"type":"tilelayer",
            "chunks":[{{"x":{x},"y":5,"width":2,"height":1,"data":[0,9]}}]}}]}}"#
        );
        for tiled in [xml, json].map(|file| open_tiled(file).unwrap()) {
            assert_eq!(tiles(&tiled), [([x + 1, 5], 9)]);
            assert_eq!(tiled.to_cell([x + 1, 5]), Some(cell.into()));
            let map = TiledFormat::new().read(&tiled).unwrap();
            assert_eq!(
                (map.size(), map.land_at(cell).unwrap().id()),
                (UVec2::from(size), 9)
            );
        }
    }
}

#[test]
fn a_staggered_map_looks_the_same_in_diamond_coordinates() {
    let gids = (1..=20)
        .map(|gid| gid.to_string())
        .collect::<Vec<_>>()
        .join(",");
    for (axis, index, origin) in [
        ("x", "odd", 0),
        ("x", "even", -3),
        ("y", "odd", -3),
        ("y", "even", 0),
    ] {
        let tiled = open_tiled(format!(
            r#"<map orientation="staggered" staggeraxis="{axis}" staggerindex="{index}" width="1" height="1" infinite="1"><layer>
            <data encoding="csv"><chunk x="{origin}" y="{origin}" width="4" height="5">{gids}</chunk></data></layer></map>"#
        ))
        .unwrap();
        let map = TiledFormat::new()
            .with_walkable_empty_cells()
            .read(&tiled)
            .unwrap();
        // Where Tiled draws a tile of 2 x 2 pixels.
        let shift = |line: i32| i32::from((line % 2 != 0) == (index == "odd"));
        let in_tiled = |[x, y]: [i32; 2]| {
            IVec2::from(if axis == "x" {
                [x, 2 * y + shift(x)]
            } else {
                [2 * x + shift(y), y]
            })
        };
        let offsets: Vec<Vec2> = tiles(&tiled)
            .into_iter()
            .map(|(at, gid)| {
                let cell = tiled.to_cell(at).unwrap();
                assert_eq!(map.land_at(cell).unwrap().id(), gid);
                IsoProjection::new([2, 2])
                    .unwrap()
                    .to_screen_flat(cell.as_vec2())
                    - in_tiled(at).as_vec2()
            })
            .collect();
        assert_eq!(offsets, [offsets[0]; 20], "{axis} {index}");
        assert_eq!(map.land_at([0, 0]).unwrap().flags(), LandFlags::VOID);
    }
}

#[test]
fn a_class_property_reads_alike_from_xml_and_json() {
    let xml = tmx(
        [1, 1],
        r#"<data encoding="csv">1</data><properties><property name="p" type="class"><properties>
        <property name="a" value="b"/><property name="c" type="class"/></properties></property></properties>"#,
    );
    let json = tmj(
        r#""data":[1,1,1,1],"properties":[{"name":"p","type":"class","value":{"a":"b","c":{}}}]"#,
    );
    for file in [xml, json] {
        assert_eq!(
            open_tiled(file).unwrap().layers()[0].property("p"),
            Some(r#"{"a":"b","c":{}}"#)
        );
    }
}

#[test]
fn an_xml_file_is_read_in_the_encoding_that_it_declares() {
    let file = |label: &str, name: &[u8]| {
        let text = format!(
            r#"<?xml version='1.0' encoding='{label}'?>{}"#,
            tmx([1, 1], r#"<data encoding="csv">1</data>"#)
        );
        let (head, tail) = text.split_once(r#""L""#).unwrap();
        [head.as_bytes(), b"'", name, b"'", tail.as_bytes()].concat()
    };
    let name = |bytes: Vec<u8>| open_tiled(bytes).map(|tiled| tiled.layers()[0].name().to_owned());
    let wide = format!(
        "\u{FEFF}{}",
        String::from_utf8(file("UTF-16", "壁".as_bytes())).unwrap()
    );
    for (bytes, expected) in [
        (
            file("windows-1252", b"C\x9Cur \x96 entr\xE9e"),
            "Cœur – entrée",
        ),
        (file("ISO-8859-1", b"H\xF6he"), "Höhe"),
        (file("Shift_JIS", b"\x95\xC7"), "壁"),
        (
            wide.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            "壁",
        ),
        // Saved again as UTF-8 by an editor that left the declaration alone.
        (wide.into_bytes(), "壁"),
        (file("utf-16", "壁".as_bytes()), "壁"),
        (file("cp437", b"Walls"), "Walls"),
    ] {
        assert_eq!(name(bytes).as_deref(), Ok(expected));
    }
    assert_eq!(
        name(file("cp437", b"\x82")).unwrap_err().to_string(),
        "unknown text encoding `cp437`"
    );
}
