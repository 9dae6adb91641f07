use serde_json::{Value, json};

use crate::support::{Folder, asc};

/// A short battle on flat land, with one shell.
fn replay(state_hash: &str) -> Value {
    let land = json!({ "size": [2, 2], "spacing": [60, 40], "origin": [0, 0], "heights": [0, 0, 0, 0], "holes": [] });
    json!({
        "version": 1,
        "setup": { "seed": 1, "agents": 20, "side": 320, "land": land },
        "commands": [[3, { "shell": { "at": [20, 20] } }]],
        "ticks": 30,
        "state_hash": state_hash,
    })
}

#[test]
fn the_smallest_map_gets_its_agents_home_and_its_pictures() {
    let folder = Folder::new().with("tiny.asc", asc(&["3 4", "5 9"]));
    let report = folder.json("demo --map tiny.asc --out out --agents 200");
    let [agents, arrived] = ["agents", "arrived"].map(|key| report[key].as_u64().unwrap());
    assert!(agents == 200 && arrived >= 198, "{report}");
    assert_eq!(report["metres"], json!([160.0, 160.0]));
    assert_eq!(report["state_hash"].as_str().unwrap().len(), 16);
    let released = "map scale cell_size works over_bridge under_bridge sighted craters fires searches \
                    with_landmarks replans ticks files";
    for key in released
        .split(' ')
        .chain(["median_tick_ms", "p99_tick_ms", "worst_tick_ms"])
    {
        assert!(!report[key].is_null(), "{key}");
    }
    for name in ["demo", "trails", "keep"] {
        folder.assert_png(&format!("out/{name}.png"));
    }
    let film = std::fs::File::open(folder.0.join("out/demo.gif")).unwrap();
    let frames = gif::Decoder::new(film)
        .unwrap()
        .into_iter()
        .map(Result::unwrap);
    assert!(frames.count() > 40);
}

#[test]
fn a_map_without_ground_or_room_gets_one_line() {
    let folder = Folder::new()
        .with("void.asc", asc(&["-1 -1"; 2]))
        .with("specks.asc", asc(&["1 -1 1", "-1 1 -1", "1 -1 1"]))
        .with("flat.asc", asc(&["1 1"; 2]));
    folder.refuses(
        "demo --map void.asc",
        "void.asc: there is no walkable ground",
    );
    folder.refuses(
        "demo --map specks.asc",
        "specks.asc: there is no walkable ground",
    );
    folder.refuses("demo --map flat.asc --agents 0", "there cannot be 0 agents");
    folder.refuses(
        "demo --map flat.asc --agents 4000000000",
        "has room for 1 to",
    );
    folder.refuses("demo --map flat.asc --scale -1", "the scale is -1");
    assert!(!folder.0.join("demo-out").exists());
}

#[test]
fn a_bad_replay_gets_one_line() {
    let with = |pointer: &str, value: Value| {
        let mut replay = replay("0");
        *replay.pointer_mut(pointer).unwrap() = value;
        replay.to_string()
    };
    let stranger = json!({ "send": { "agents": [20], "goal": [9, 0, 9] } });
    let cases = [
        ("{}".to_owned(), "it is not a replay"),
        (with("/version", json!(2)), "its version is 2"),
        (
            with("/ticks", json!(4_000_000_000u32)),
            "more than the limit",
        ),
        (with("/ticks", json!(2)), "after its end"),
        (with("/setup/side", json!(99_999)), "the side is 99999 m"),
        (
            with("/setup/land/spacing", json!([1e6, 1e6])),
            "at most 1000 m",
        ),
        (
            with("/commands/0/1", stranger),
            "tick 3: an agent is not in the army",
        ),
        (replay("0").to_string(), "but was recorded with 0"),
    ];
    for (text, cause) in cases {
        Folder::new()
            .with("it.json", text)
            .refuses("demo --replay it.json", cause);
    }
}
