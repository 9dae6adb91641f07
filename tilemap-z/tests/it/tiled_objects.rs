//! Tiled's object layers.

use std::io::ErrorKind;

use underfoot_fixtures::Rng;
use underfoot_fixtures::tilemap::cells;
use underfoot_tilemap_z::glam::{IVec2, Vec2};
use underfoot_tilemap_z::{MapFormat, TiledFormat, TiledMap, TiledObject, TiledShape};

use crate::support::*;

const SQUARES: &str =
    r#"orientation="orthogonal" width="6" height="4" tilewidth="10" tileheight="10""#;
/// Tile 1 is a tree, two cells wide and three high, with a trunk at its bottom left.
const TILESET: &str = r#"<tileset firstgid="1" tilewidth="10" tileheight="10">
    <tile id="0" type="Tree"><image width="20" height="30"/>
      <properties><property name="solid" value="true"/><property name="wood" value="oak"/></properties>
      <objectgroup><object x="2" y="22" width="6" height="6"/></objectgroup></tile></tileset>"#;

fn map_with(attributes: &str, layers: &str) -> String {
    format!("<map {attributes}>{TILESET}{layers}</map>")
}

fn walls(objects: &str) -> String {
    map_with(
        SQUARES,
        &format!(r#"<objectgroup name="Walls">{objects}</objectgroup>"#),
    )
}

fn first(tiled: &TiledMap) -> &TiledObject {
    &tiled.object_layers()[0].objects().unwrap()[0]
}

/// Rows with `/` between them.
fn drawn(tiled: &TiledMap, format: TiledFormat) -> String {
    let map = format.with_walkable_empty_cells().read(tiled).unwrap();
    let symbols =
        Vec::from_iter(cells(&map).map(|cell| if map.is_walkable(cell) { '.' } else { '#' }));
    Vec::from_iter(symbols.chunks(map.size().x as usize).map(String::from_iter)).join("/")
}

fn by_layer() -> TiledFormat {
    TiledFormat::new().with_blocking_layer("Walls")
}

#[test]
fn each_shape_blocks_the_cells_that_it_covers_and_not_those_that_it_touches() {
    for (xml, json, expected) in [
        (
            r#"x="10" y="10" width="20" height="10">"#,
            r#""x":10,"y":10,"width":20,"height":10"#,
            "....../.##.../....../......",
        ),
        (
            r#"x="9.9999" y="9" width="10.0002" height="2">"#,
            r#""x":9.9999,"y":9,"width":10.0002,"height":2"#,
            ".#..../.#..../....../......",
        ),
        (
            r#"x="-50" y="30" width="70" height="99">"#,
            r#""x":-50,"y":30,"width":70,"height":99"#,
            "....../....../....../##....",
        ),
        (
            r#"x="30" y="0" width="30" height="10" rotation="90">"#,
            r#""x":30,"y":0,"width":30,"height":10,"rotation":90"#,
            "..#.../..#.../..#.../......",
        ),
        (
            r#"x="7" y="-3" width="26" height="26"><ellipse/>"#,
            r#""x":7,"y":-3,"width":26,"height":26,"ellipse":true"#,
            "####../####../.##.../......",
        ),
        (
            r#"x="7" y="7" width="46" height="26"><capsule/>"#,
            r#""x":7,"y":7,"width":46,"height":26,"capsule":true"#,
            ".####./######/######/.####.",
        ),
        (
            r#"x="10"><polygon points="0,0 30,30 0,30"/>"#,
            r#""x":10,"polygon":[{"x":0,"y":0},{"x":30,"y":30},{"x":0,"y":30}]"#,
            ".#..../.##.../.###../......",
        ),
        (
            r#"x="10" y="10"><polyline points="0,0 30,0 30,20"/>"#,
            r#""x":10,"y":10,"polyline":[{"x":0,"y":0},{"x":30,"y":0},{"x":30,"y":20}]"#,
            "....../.####./....#./......",
        ),
        (
            r#"><polyline points="0,0 40,20"/>"#,
            r#""polyline":[{"x":0,"y":0},{"x":40,"y":20}]"#,
            "##..../..##../....../......",
        ),
        (
            r#"x="20" y="15"><point/>"#,
            r#""x":20,"y":15,"point":true"#,
            "....../..#.../....../......",
        ),
        (
            r#"x="10" y="20" width="20" visible="0">"#,
            r#""x":10,"y":20,"width":20,"visible":false,"ellipse":false"#,
            "....../....../.##.../......",
        ),
        (
            r#"width="60" height="40"><text>Hi</text>"#,
            r#""width":60,"height":40,"text":{"text":"Hi"}"#,
            "....../....../....../......",
        ),
        (
            r#"x="10" y="20" gid="2">"#,
            r#""x":10,"y":20,"gid":2"#,
            "....../.#..../....../......",
        ),
    ] {
        let json = format!(
            r#"{{"orientation":"orthogonal","width":6,"height":4,"tilewidth":10,"tileheight":10,
            "layers":[{{"type":"objectgroup","name":"Walls","objects":[{{{json}}}]}}]}}"#
        );
        for file in [walls(&format!("<object {xml}</object>")), json] {
            let tiled = open_tiled(&file).unwrap();
            assert_eq!(drawn(&tiled, by_layer()), expected, "{file}");
            assert_eq!(
                drawn(&tiled, TiledFormat::new()),
                "....../....../....../......"
            );
        }
    }
}

#[test]
fn a_polygon_covers_what_close_samples_find_in_it() {
    let mut rng = Rng::new(8);
    for _ in 0..200 {
        let corners = Vec::from_iter(
            (0..rng.int(3..8)).map(|_| Vec2::new(rng.float(-1.0..7.0), rng.float(-1.0..5.0))),
        );
        let points = Vec::from_iter(
            corners
                .iter()
                .map(|at| format!("{},{}", at.x * 10.0, at.y * 10.0)),
        );
        let tiled = open_tiled(walls(&format!(
            r#"<object><polygon points="{}"/></object>"#,
            points.join(" ")
        )))
        .unwrap();
        let edges = || corners.iter().zip(corners.iter().cycle().skip(1));
        let holds = |at: Vec2| {
            let crosses = |(a, b): &(&Vec2, &Vec2)| {
                (a.y > at.y) != (b.y > at.y)
                    && at.x < a.x + (b.x - a.x) * (at.y - a.y) / (b.y - a.y)
            };
            edges().filter(crosses).count() % 2 == 1
        };
        let along =
            Vec::from_iter(edges().flat_map(|(&a, &b)| {
                (0..=500).map(move |step| a + (b - a) * (step as f32 / 500.0))
            }));
        let (covered, map) = (
            Vec::from_iter(first(&tiled).cells()),
            by_layer().with_walkable_empty_cells().read(&tiled).unwrap(),
        );
        for cell in cells(&map) {
            let middle = cell.as_vec2() + 0.5;
            let reaches = |half: f32| {
                holds(middle)
                    || along
                        .iter()
                        .any(|&at| (at - middle).abs().max_element() < half)
            };
            assert!(
                if covered.contains(&cell) {
                    reaches(0.52)
                } else {
                    !reaches(0.495)
                },
                "{corners:?} {cell}"
            );
            assert_eq!(covered.contains(&cell), !map.is_walkable(cell));
        }
    }
}

#[test]
fn a_tile_object_blocks_by_its_shapes_as_they_are_scaled_flipped_and_aligned() {
    let by_shapes = || TiledFormat::new().with_blocking_shapes();
    for (object, expected) in [
        (r#"gid="1" x="10" y="30""#, "....../....../.#..../......"),
        (
            r#"gid="2147483649" x="10" y="30""#,
            "....../....../..#.../......",
        ),
        (
            r#"gid="1073741825" x="10" y="30""#,
            ".#..../....../....../......",
        ),
        (
            r#"gid="1" x="10" y="40" width="40" height="60""#,
            "....../....../.##.../.##...",
        ),
        (
            r#"gid="1" x="10" y="10" rotation="90""#,
            "....../.#..../....../......",
        ),
    ] {
        let tiled = open_tiled(walls(&format!("<object {object}/>"))).unwrap();
        assert_eq!(drawn(&tiled, by_shapes()), expected, "{object}");
    }
    let file = walls(r#"<object gid="1" x="10" y="0"/>"#).replace(
        r#"firstgid="1""#,
        r#"firstgid="1" objectalignment="topleft""#,
    );
    let tiled =
        open_tiled(file.replace("<tile id", r#"<tileoffset x="20" y="0"/><tile id"#)).unwrap();
    assert_eq!(drawn(&tiled, by_shapes()), "....../....../...#../......");
    assert_eq!(drawn(&tiled, by_layer()), "...##./...##./...##./......");
}

#[test]
fn objects_block_by_class_and_by_the_nearest_value_of_a_property() {
    let cell = |x: i32, attributes: &str, properties: &str| {
        format!(
            r#"<object x="{}" width="10" height="10" {attributes}><properties>{properties}</properties></object>"#,
            x * 10
        )
    };
    let (off, nested) = (
        r#"<property name="solid" value="false"/>"#,
        r#"<property name="body" type="class" propertytype="Body"><properties><property name="hard" value="true"/></properties></property>"#,
    );
    let things = [
        cell(0, r#"type="Rock""#, ""),
        cell(1, r#"class="Rock""#, nested),
        cell(2, r#"gid="1" y="10""#, ""),
        cell(3, r#"gid="1" y="10""#, off),
    ];
    let layers = format!(
        r#"<objectgroup>{}</objectgroup><group class="Fort" offsety="5"><properties><property name="solid" value="1"/></properties>
        <objectgroup offsetx="10" offsety="5">{}{}</objectgroup></group>"#,
        things.concat(),
        cell(3, "", ""),
        cell(4, "", off)
    );
    let project = r#"{"propertyTypes":[{"type":"class","name":"Rock","members":[{"name":"heavy","type":"bool","value":true}]},
        {"type":"class","name":"Body","members":[{"name":"hard","value":false},{"name":"fixed","value":true}]}]}"#;
    let tiled =
        TiledMap::from_bytes_in_project(map_with(SQUARES, &layers), project, |_| Ok(Vec::new()))
            .unwrap();
    let plain = TiledFormat::new;
    for (format, expected) in [
        (plain().with_blocking_class("Rock"), "##..../......"),
        (plain().with_blocking_class("Tree"), "..##../......"),
        (plain().with_blocking_class("Fort"), "....../....##"),
        (plain().with_blocking_property("solid"), "..#.../....#."),
        (plain().with_blocking_value("wood", "OAK"), "..##../......"),
        (plain().with_blocking_property("body.hard"), ".#..../......"),
        (
            plain().with_blocking_property("body.fixed"),
            ".#..../......",
        ),
        (plain().with_blocking_property("heavy"), "##..../......"),
    ] {
        assert_eq!(&drawn(&tiled, format.clone())[..13], expected, "{format:?}");
    }
    assert_eq!(
        ["heavy", "body.hard", "wood", "soft"].map(|name| tiled.has_property(name)),
        [true, true, true, false]
    );
    assert_eq!(
        ["Fort", "Tree", "Body"].map(|class| tiled.has_class(class)),
        [true, true, false]
    );
}

#[test]
fn a_template_fills_in_what_an_object_leaves_unsaid() {
    let file = format!(
        r#"<map {SQUARES}><tileset firstgid="50" source="sets/trees.tsx"/><objectgroup name="Walls">
        <object id="7" template="kit/tree.tx" x="10" y="30"><properties><property name="age" value="9"/></properties></object>
        <object template="kit/pond.tj" name="mere" x="40" width="20"/><object template="kit/pond.tj" x="50" y="30"/></objectgroup></map>"#
    );
    let mut fetched = Vec::new();
    let tiled = TiledMap::from_bytes(file, |path| {
        fetched.push(path.to_owned());
        Ok(match path {
            "sets/trees.tsx" => TILESET,
            "kit/tree.tx" => r#"<template><tileset firstgid="1" source="../sets/trees.tsx"/><object name="oak" gid="1">
                <properties><property name="age" value="1"/><property name="wood" value="elm"/></properties></object></template>"#,
            _ => r#"{"type":"template","object":{"name":"pond","type":"Water","ellipse":true,"width":10,"height":10}}"#,
        }.into())
    })
    .unwrap();
    assert_eq!(fetched, ["sets/trees.tsx", "kit/tree.tx", "kit/pond.tj"]);
    assert_eq!(drawn(&tiled, by_layer()), ".##.##/.##.../.##.../.....#");
    assert_eq!(
        drawn(&tiled, TiledFormat::new().with_blocking_shapes()),
        "....../....../.#..../......"
    );

    let objects = tiled.object_layers()[0].objects().unwrap();
    let facts = Vec::from_iter(objects.iter().map(|it| {
        (
            it.id(),
            it.name(),
            it.class(),
            it.shape(),
            it.tile().map(|tile| tile.gid()),
        )
    }));
    assert_eq!(
        facts,
        [
            (7, "oak", "Tree", TiledShape::Tile, Some(50)),
            (0, "mere", "Water", TiledShape::Ellipse, None),
            (0, "pond", "Water", TiledShape::Ellipse, None),
        ]
    );
    assert!(
        objects[0]
            .properties()
            .eq([("age", "9"), ("solid", "true"), ("wood", "elm")])
    );
}

#[test]
fn a_bad_object_is_refused_only_by_those_who_need_it() {
    for (object, reason) in [
        (
            r#"<object id="3" template="gone.tx"/>"#,
            "layer `Walls`: object 3: template gone.tx: entity not found",
        ),
        (
            r#"<object id="3" x="NaN"/>"#,
            "layer `Walls`: object 3: `x` is NaN, which is out of range or not a number",
        ),
        (
            r#"<object id="3"><polygon points="0,0 5"/></object>"#,
            "layer `Walls`: object 3: `5` is not a point",
        ),
    ] {
        let tiled =
            TiledMap::from_bytes(walls(object), |_| Err(ErrorKind::NotFound.into())).unwrap();
        assert!(TiledFormat::new().read(&tiled).is_ok());
        for format in [
            by_layer(),
            TiledFormat::new().with_blocking_property("solid"),
        ] {
            assert_eq!(format.read(&tiled).unwrap_err().to_string(), reason);
        }
    }
    let sizeless = open_tiled(walls("<object/>").replace(r#" tilewidth="10""#, "")).unwrap();
    assert!(
        by_layer()
            .read(&sizeless)
            .unwrap_err()
            .to_string()
            .contains("no tile size")
    );
}

#[test]
fn objects_land_on_the_cells_that_tiled_draws_them_on() {
    let object = |attributes: &str, layer: &str, object: &str| {
        let attributes =
            format!(r#"{attributes} width="6" height="6" tilewidth="20" tileheight="10""#);
        open_tiled(map_with(
            &attributes,
            &format!("<objectgroup {layer}>{object}</objectgroup>"),
        ))
        .unwrap()
    };
    let covered =
        |tiled: &TiledMap| Vec::from_iter(first(tiled).cells().map(|cell| cell.to_array()));
    let iso = r#"orientation="isometric""#;
    let wall = r#"<object x="20" y="30" width="20" height="10"/>"#;
    assert_eq!(covered(&object(iso, "", wall)), [[2, 3], [3, 3]]);
    // Offsets and turns are on the screen, where a cell along x is 10 across and 5 down.
    assert_eq!(
        covered(&object(iso, r#"offsetx="10" offsety="5""#, wall)),
        [[3, 3], [4, 3]]
    );
    assert_eq!(
        covered(&object(
            iso,
            "",
            &wall.replace("/>", r#" rotation="180"/>"#)
        )),
        [[0, 2], [1, 2]]
    );
    assert_eq!(
        covered(&object(iso, "", r#"<object gid="1" x="30" y="40"/>"#)),
        [[2, 3]]
    );
    let oblique = r#"orientation="oblique" skewx="5""#;
    assert_eq!(covered(&object(oblique, "", wall)), [[1, 3]]);

    for (axis, index) in [("x", "odd"), ("x", "even"), ("y", "odd"), ("y", "even")] {
        let staggered =
            format!(r#"orientation="staggered" staggeraxis="{axis}" staggerindex="{index}""#);
        for [x, y] in [[2, 3], [3, 2], [0, 0]] {
            let shift = |line: i32| i32::from((line % 2 != 0) == (index == "odd"));
            let [left, top] = if axis == "x" {
                [10 * x, 10 * y + 5 * shift(x)]
            } else {
                [20 * x + 10 * shift(y), 5 * y]
            };
            let tiled = object(
                &staggered,
                "",
                &format!(r#"<object gid="1" x="{left}" y="{}"/>"#, top + 10),
            );
            let cell = tiled.to_cell([x, y]).unwrap();
            assert_eq!(
                (covered(&tiled), first(&tiled).cell()),
                (vec![cell.into()], Some(cell)),
                "{staggered}"
            );
        }
    }
}

#[test]
fn objects_move_with_an_infinite_map_and_give_their_outlines() {
    let layers = r#"<layer><data encoding="csv"><chunk x="-16" y="0" width="1" height="1">1</chunk></data></layer>
        <objectgroup><object x="-15" y="5"><polyline points="0,0 40,20"/></object></objectgroup>"#;
    let tiled = open_tiled(map_with(&format!(r#"{SQUARES} infinite="1""#), layers)).unwrap();
    assert!(
        first(&tiled)
            .outline()
            .eq([Vec2::new(14.5, 0.5), Vec2::new(18.5, 2.5)])
    );
    assert_eq!(first(&tiled).cell(), Some(IVec2::new(16, 1)));
}

#[test]
fn damaged_objects_are_read_or_refused() {
    let file = walls(
        r#"<object gid="1" x="10" y="30" rotation="30" width="9" height="5"/>
        <object x="7" y="3" width="26" height="26"><ellipse/></object><object x="1"><polygon points="0,0 30,30 0,30"/></object>"#,
    );
    let mut rng = Rng::new(2);
    let read = (0..3000).filter(|_| {
        let Ok(tiled) = open_tiled(underfoot_fixtures::hostile::damage(
            &mut rng,
            file.as_bytes(),
        )) else {
            return false;
        };
        let objects = tiled
            .object_layers()
            .iter()
            .flat_map(|layer| layer.objects().unwrap_or_default());
        let map = TiledFormat::new().read(&tiled).unwrap();
        assert!(
            objects
                .flat_map(|object| object.cells().take(99).chain(object.cell()))
                .all(|cell| map.contains(cell))
        );
        TiledFormat::new()
            .with_blocking_shapes()
            .read(&tiled)
            .is_ok()
            & by_layer().read(&tiled).is_ok()
    });
    assert!(read.count() > 300);
}
