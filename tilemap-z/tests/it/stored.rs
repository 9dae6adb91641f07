//! The stored samples, which must always load, and the text form of the map that they hold.

use underfoot_tilemap_z::{
    LandFlags, MapFormat, Static, StaticFlags, TextFormat, TextParts, TileMap,
};

use crate::support::*;

pub fn sample(name: &str) -> Vec<u8> {
    std::fs::read(format!(
        "{}/../fixtures/saves/tilemap-z/{name}",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap()
}

/// Three chunks wide, so that the binary sample has a repeated page.
fn quay() -> TileMap {
    let mut map = raised([66, 3], "0 0 -225\n65 2 255\n3 1 10");
    map.fill_land([0, 2], [65, 2], land(168, LandFlags::WET))
        .unwrap();
    map.set_land([64, 0], land(70_000, LandFlags::NONE))
        .unwrap();
    map.set_land([65, 0], land(2, LandFlags::VOID)).unwrap();
    map.set_land([65, 1], land(3, LandFlags::WALKABLE)).unwrap();
    put(&mut map, [2, 1], &[(20, 0, S), (0, 5, SB)]);
    let door = Static::new(
        1701,
        z(-3),
        20,
        I | StaticFlags::BLOCKS_SIGHT | StaticFlags::DOOR,
    );
    map.add_static([40, 0], door.with_user(u32::MAX)).unwrap();
    map
}

#[test]
fn the_text_form_is_pinned() {
    let parts = TextFormat.write(&quay()).unwrap();
    insta::assert_snapshot!("ground", String::from_utf8(parts.ground).unwrap());
    insta::assert_snapshot!("statics", String::from_utf8(parts.statics).unwrap());
    insta::assert_snapshot!("elevation", String::from_utf8(parts.elevation).unwrap());
}

#[test]
fn the_fingerprint_is_pinned() {
    insta::assert_snapshot!("fingerprint", format!("{:016x}", quay().fingerprint()));
}

#[test]
fn text_version_1_loads() {
    let parts = TextParts::new(sample("quay-v1.ground"), sample("quay-v1.statics"))
        .with_elevation(sample("quay-v1.zmap"));
    assert_eq!(TextFormat.read(&parts), Ok(quay()));
}

#[cfg(feature = "serde")]
#[test]
fn binary_version_1_loads() {
    assert_eq!(TileMap::from_bytes(&sample("quay-v1.tilemap")), Ok(quay()));
}

#[cfg(feature = "serde")]
pub type SerdeForms = (
    TileMap,
    underfoot_tilemap_z::Land,
    Static,
    underfoot_tilemap_z::TilePosition,
    underfoot_tilemap_z::TileDirection,
);

#[cfg(feature = "serde")]
#[test]
fn serde_version_1_loads() {
    let expected: SerdeForms = (
        raised([2, 1], "1 0 -7"),
        land(168, LandFlags::WET),
        piece((-3, 5, SB)).with_user(9),
        at(4, 5, 510),
        underfoot_tilemap_z::TileDirection::SouthWest,
    );
    assert_eq!(
        serde_json::from_slice::<SerdeForms>(&sample("serde-v1.json")).unwrap(),
        expected
    );
}

#[cfg(feature = "import")]
#[test]
fn a_tiled_map_loads_alike_from_xml_and_json() {
    use underfoot_tilemap_z::{TiledFormat, TiledMap};

    let ground = "size 4 2\ntile . 1 walkable\ntile ~ 2 none\ntile # 3 none\ntile _ 0 void\ngrid\n..~_\n.#~.";
    let expected = TextFormat.read(&TextParts::new(ground, "").with_elevation("0 0 -225\n3 1 255"));
    for name in ["ford.tmx", "ford.tmj"] {
        let tiled = TiledMap::from_bytes(sample(name), |path| Ok(sample(path))).unwrap();
        let mut map = TiledFormat::new()
            .with_blocking_layer("Walls")
            .with_blocking_property("deep")
            .read(&tiled)
            .unwrap();
        map.read_elevation(sample("ford.zmap")).unwrap();
        assert_eq!(Ok(map), expected);
    }
}

/// The quay after an edit of each kind.
#[cfg(feature = "serde")]
fn rebuilt(mut map: TileMap) -> TileMap {
    map.fill_ground_z([30, 0], [40, 1], z(-9)).unwrap();
    map.fill_land([1, 1], [2, 2], land(70_001, LandFlags::WET))
        .unwrap();
    map.set_walkable([65, 0], true).unwrap();
    map.remove_static([2, 1], piece((20, 0, S)));
    put(&mut map, [64, 2], &[(3, 20, I)]);
    map
}

#[cfg(feature = "serde")]
#[test]
fn delta_version_1_applies() {
    for name in ["quay-v1.delta", "quay-whole-v1.delta"] {
        let mut map = quay();
        map.apply_delta(&sample(name)).unwrap();
        assert_eq!(map, rebuilt(quay()));
    }
}

#[cfg(feature = "serde")]
type Commands = (
    underfoot_tilemap_z::Mover,
    underfoot_tilemap_z::Prefab,
    underfoot_tilemap_z::PrefabPlacement,
);

#[cfg(feature = "serde")]
fn commands() -> Commands {
    use underfoot_tilemap_z::{
        DiagonalRule, Mover, Prefab, PrefabGround, PrefabPlacement, Swimming,
    };
    let mover = Mover::UO
        .with_body_height(9)
        .with_max_drop(7)
        .with_climb_cost(40)
        .with_diagonal_rule(DiagonalRule::OneSide)
        .with_swimming(Swimming::Also);
    let raft = Prefab::new([([0, -1], piece((0, 3, S))), ([2, 0], piece((3, 9, I)))]).unwrap();
    (
        mover.with_footprint([2, 3]).unwrap(),
        raft.with_ground(PrefabGround::Water).with_max_gap(5),
        PrefabPlacement::new(at(4, 5, -5)).turned(3),
    )
}

#[cfg(feature = "serde")]
#[test]
fn movers_and_prefabs_load_and_are_checked() {
    let text = String::from_utf8(sample("commands-v1.json")).unwrap();
    assert_eq!(serde_json::from_str::<Commands>(&text).unwrap(), commands());
    assert_eq!(serde_json::to_string(&commands()).unwrap(), text.trim());
    for (good, bad, reason) in [
        (
            r#""body_height":9"#,
            r#""body_height":0"#,
            "body height is 0",
        ),
        ("[2,3]", "[2,33]", "footprint length is 33"),
        ("[2,0]", "[40000,0]", "offset is 40000"),
        (
            r#""quarter_turns":3"#,
            r#""quarter_turns":4"#,
            "quarter turns is 4",
        ),
    ] {
        let message = serde_json::from_str::<Commands>(&text.replace(good, bad))
            .unwrap_err()
            .to_string();
        assert!(message.contains(reason), "{message}");
    }
}
