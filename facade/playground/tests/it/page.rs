//! Each kind of file opens its scene, and a bad one changes nothing.

use serde_json::{Value, json};
use underfoot::prelude::TileMap;
use underfoot_playground::Host;
use underfoot_playground::page::Session;

fn ask(session: &mut Session, request: Value) -> Value {
    serde_json::from_str(&session.answer(&request.to_string(), Host::SILENT)).unwrap()
}

fn frame(session: &mut Session, ticks: u32) -> Value {
    ask(
        session,
        json!({ "kind": "frame", "ticks": ticks, "eye": [0, 50, 0], "target": [0, 0, 0] }),
    )
}

fn fact<'a>(reply: &'a Value, name: &str) -> &'a Value {
    &reply["facts"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it[0] == name)
        .unwrap()[1]
}

fn click(tool: &str, [x, y, z]: [f32; 3], direction: [f32; 3]) -> Value {
    json!({ "kind": "pointer", "tool": tool, "phase": "down", "ray": { "origin": [x, y, z], "direction": direction } })
}

#[test]
fn each_kind_of_file_opens_its_scene() {
    let tilemap = TileMap::new([3, 3]).unwrap().save();
    let files: [(&str, &[u8], &str); 6] = [
        (
            "a.MAP",
            b"type octile\nheight 1\nwidth 2\nmap\n.@\n",
            "tiles",
        ),
        (
            "a.ground",
            b"version 1\nsize 2 1\ntile . 0 walkable\ngrid\n..\n",
            "tiles",
        ),
        ("a.tilemap", &tilemap, "tiles"),
        ("a.gr", b"p sp 2 1\na 1 2 5\n", "roads"),
        ("a.obj", b"v 0 0 0\nv 0 0 9\nv 9 0 9\nf 1 2 3\n", "level"),
        ("a.r16", &[0; 2 * 4 * 4], "battlefield"),
    ];
    for (name, bytes, scene) in files {
        let mut session = Session::default();
        session.add_file(name.into(), bytes.into());
        let mut reply = ask(&mut session, json!({ "kind": "open" }));
        if !reply["question"].is_null() {
            reply = ask(&mut session, json!({ "kind": "open", "choices": {} }));
        }
        assert_eq!(reply["view"]["scene"], scene, "{name}: {}", reply["error"]);

        session.add_file(name.into(), vec![0xFF]);
        let error =
            ask(&mut session, json!({ "kind": "open", "choices": {} }))["error"].to_string();
        assert!(error.contains(name), "{error}");
        assert!(frame(&mut session, 1)["error"].is_null());
    }
}

#[test]
fn a_click_passes_through_a_ceiling() {
    let room = "v 0 0 0\nv 0 0 9\nv 9 0 9\nv 9 0 0\nv 0 9 0\nv 0 9 9\nv 9 9 9\nv 9 9 0\nf 1 2 3 4\nf 8 7 6 5\n";
    let mut session = Session::default();
    session.add_file("room.obj".into(), room.into());
    ask(&mut session, json!({ "kind": "open", "choices": {} }));
    let mut drop = |x| {
        ask(
            &mut session,
            click("route", [x, 20.0, 4.1], [0.0, -1.0, 0.0]),
        )
    };
    drop(2.1);
    assert_eq!(fact(&drop(6.1), "Route"), "4.0 m");
}

#[test]
fn the_keep_is_climbed_and_a_click_finds_its_cell() {
    let mut session = Session::default();
    ask(&mut session, json!({ "kind": "start", "scene": "tiles" }));
    assert_eq!(fact(&frame(&mut session, 9999), "Walker"), "12, 13 at Z 58");
    ask(
        &mut session,
        click("walk", [44.5 + 10.0, 11.0, 33.5 + 10.0], [-1.0, -1.1, -1.0]),
    );
    assert_eq!(fact(&frame(&mut session, 9999), "Walker"), "44, 33 at Z 0");
}

#[test]
fn a_ladder_reaches_the_tower_and_outlasts_a_bake() {
    let mut session = Session::default();
    ask(&mut session, json!({ "kind": "start", "scene": "level" }));
    let mut drop = |tool, x| ask(&mut session, click(tool, [x, 20.0, 22.0], [0.0, -1.0, 0.0]));
    drop("route", 10.0);
    assert_eq!(fact(&drop("route", 35.0), "Route"), "no way");
    drop("ladder", 31.0);
    let route = fact(&drop("ladder", 33.0), "Route").clone();
    assert_ne!(route, "no way");
    assert_eq!(
        fact(
            &ask(
                &mut session,
                json!({ "kind": "set", "name": "bake", "value": 0 })
            ),
            "Route"
        ),
        &route
    );
}

#[test]
fn one_of_several_maps_is_picked_and_a_wrong_answer_can_be_mended() {
    let map = r#"<map orientation="orthogonal" width="5" height="1" tilewidth="8" tileheight="8">
        <tileset firstgid="1" tilewidth="8" tileheight="8" tilecount="3">
          <tile id="1" type="wall"/>
          <tile id="2"><properties><property name="kind" value="water"/></properties></tile>
        </tileset>
        <layer name="land" width="5" height="1"><data encoding="csv">1,2,1,3,1</data></layer>
      </map>"#;
    // The walker starts in the middle.
    for (choices, ends) in [
        (json!({}), ["0", "4"]),
        (json!({ "classes": [" wall, "] }), ["2", "4"]),
        (json!({ "properties": ["kind=water"] }), ["0", "2"]),
    ] {
        let mut session = Session::default();
        session.add_file("a.tmx".into(), vec![0xFF]);
        session.add_file("b.tmx".into(), map.into());
        let mut open = |choices| ask(&mut session, json!({ "kind": "open", "choices": choices }));
        let options = &open(Value::Null)["question"]["fields"][0]["options"];
        assert_eq!(options, &json!(["a.tmx", "b.tmx"]));
        let question = &open(json!({ "file": ["b.tmx"] }))["question"];
        assert_eq!(question["title"], "b.tmx");
        let error = &open(json!({ "classes": ["wal"] }))["error"];
        assert_eq!(error, "b.tmx: nothing in it has the class `wal`");
        assert_eq!(open(choices)["view"]["scene"], "tiles");

        for (x, end) in [0.5, 4.5].into_iter().zip(ends) {
            let ray = [-1.0, -1.1, -1.0];
            ask(&mut session, click("walk", [x + 10.0, 11.0, 10.5], ray));
            let walker = format!("{end}, 0 at Z 0");
            assert_eq!(fact(&frame(&mut session, 99), "Walker"), &walker);
        }
    }
}
