use serde_json::json;
use underfoot::tilemap_z::{TerrainZ, TileMap};
use underfoot_fixtures::tilemap::{KEEP_OUTSIDE, KEEP_UPSTAIRS, keep, uo};

use crate::support::Folder;

#[test]
fn a_third_number_picks_the_floor() {
    let folder = Folder::new().with("keep.tilemap", keep().save());
    let (from, to, z) = (KEEP_OUTSIDE.cell(), KEEP_UPSTAIRS.cell(), KEEP_UPSTAIRS.z());
    let trip = format!(
        "route keep.tilemap --from {},{} --to {},{}",
        from.x, from.y, to.x, to.y
    );
    let end = |arguments: &str| {
        folder.json(arguments)["points"]
            .as_array()
            .unwrap()
            .last()
            .unwrap()
            .clone()
    };
    assert_eq!(
        end(&format!("{trip},{z} --uo --png keep.png")),
        json!([to.x, to.y, z])
    );
    assert!(end(&trip)[2].as_i64().unwrap() < z.into());
    folder.assert_png("keep.png");
    folder.refuses(&format!("{trip},99"), "is on no floor");
    folder.refuses(
        "route keep.tilemap --scen a.scen",
        "--scen is for Moving AI",
    );
}

#[test]
fn a_folder_is_a_world_of_ultima_online() {
    let mut world = TileMap::new([16, 8]).unwrap();
    // A wall with a gap of one cell, at y = 6, and a slope that only the game's rules climb.
    (0..8)
        .filter(|&y| y != 6)
        .for_each(|y| world.add_static([5, y], uo::item(24, 0)).unwrap());
    world
        .fill_ground_z([10, 0], [15, 7], TerrainZ::new(40).unwrap())
        .unwrap();
    let files = uo::files(&world, 2).into_iter();
    let folder = files.fold(Folder::new(), |folder, (name, bytes)| {
        folder.with(&name.to_uppercase(), bytes)
    });

    let report = folder.json("inspect . --map 2 --size 16,8 --png world.png");
    assert_eq!(
        report["fingerprint"],
        format!("{:016x}", world.fingerprint())
    );
    folder.assert_png("world.png");
    let trip = "route . --map 2 --size 16,8 --from 0,0 --to 12,0";
    let outcomes = ["", " --max-step 2", " --footprint 2,2"]
        .map(|more| folder.json(&format!("{trip}{more}"))["outcome"].clone());
    assert_eq!(outcomes, ["found", "unreachable", "unreachable"]);

    folder.refuses(
        "inspect . --map 2",
        "MAP2.MUL: its 2 blocks fit no size of map 2",
    );
    folder.refuses("inspect .", "map0.mul: it is missing");
    folder.refuses("inspect MAP2.MUL", "name the folder");
    folder.refuses(
        "inspect . --map 2 --size 16,8 --png TILEDATA.MUL",
        "would overwrite the input",
    );
}

#[test]
fn tiled_objects_block_by_class_and_by_their_projects_defaults() {
    let map = r#"<map orientation="orthogonal" width="3" height="3" tilewidth="8" tileheight="8">
        <objectgroup name="Things"><object template="kit/rock.tx" x="8" y="0"/></objectgroup></map>"#;
    let project = r#"{"propertyTypes":[{"type":"class","name":"Rock","members":[{"name":"solid","value":true}]}]}"#;
    let folder = Folder::new()
        .with("a.tmx", map)
        .with("a.tiled-project", project);
    let trip = "route a.tmx --walk-empty --from 0,0 --to 2,0";
    assert_eq!(folder.json(trip)["cost"], 2.0);
    folder.refuses(
        &format!("{trip} --block-class Rock"),
        "template kit/rock.tx",
    );

    std::fs::create_dir(folder.0.join("kit")).unwrap();
    let folder = folder.with(
        "kit/rock.tx",
        r#"<template><object type="Rock" width="8" height="16"/></template>"#,
    );
    for rule in [
        "--block-class Rock",
        "--block-property solid --project a.tiled-project",
    ] {
        assert_eq!(folder.json(&format!("{trip} {rule}"))["cost"], 6.0);
    }
    folder.refuses(
        &format!("{trip} --block-property solid"),
        "has a property `solid`",
    );
    assert_eq!(
        folder.json("inspect a.tmx")["object_layers"],
        json!([{ "name": "Things", "objects": 1 }])
    );
}
