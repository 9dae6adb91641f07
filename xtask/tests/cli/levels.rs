use serde_json::json;

use crate::support::Folder;

/// A floor 10 m square, and a wall across it at x = 5 with a way round beyond z = 7.
const ROOM: &str = "v 0 0 0\nv 0 0 10\nv 10 0 10\nv 10 0 0\nf 1 2 3 4\n\
    v 5 0 0\nv 5 0 7\nv 5 3 7\nv 5 3 0\nf 5 6 7 8\n";
/// A floor of that size in centimetres, with Z up.
const PLAN: &str = "v 0 0 0\nv 1000 0 0\nv 1000 1000 0\nv 0 1000 0\nf 1 2 3 4\n";

/// A floor of that size as a fan, from [`deck_buffer`].
pub const DECK_GLTF: &str = r#"{"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 6}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 48}],
    "buffers": [{"uri": "the%20deck.bin", "byteLength": 48}]}"#;

pub fn deck_buffer() -> Vec<u8> {
    let corners: [u8; 12] = [0, 0, 0, 0, 0, 10, 10, 0, 10, 10, 0, 0];
    corners.map(|each| f32::from(each).to_le_bytes()).concat()
}

#[test]
fn a_route_goes_round_a_wall_if_the_walker_fits() {
    let folder = Folder::new().with("room.obj", ROOM);
    let trip = "route room.obj --from 2,0,3 --to 8,0,3";
    let answer = folder.json(&format!("{trip} --png room.png"));
    let length = answer["length"].as_f64().unwrap();
    assert!((10.0..11.5).contains(&length), "{answer}");
    folder.assert_png("room.png");
    let wide = folder.json(&format!("{trip} --radius 1.7 --png room.png"));
    assert_eq!(wide["outcome"], "unreachable");
    folder.refuses("route room.obj --from 2,3 --to 8,0,3", "2,3 is not X,Y,Z");
    folder.refuses("route room.obj --from 2,9,3 --to 8,0,3", "is on no floor");
}

#[test]
fn the_scale_and_the_up_axis_are_applied() {
    let folder = Folder::new().with("plan.obj", PLAN);
    let facts = folder.json("inspect plan.obj --scale 0.01 --up z --at 5,1,-5 --png plan.png");
    assert_eq!(facts["triangles"], 2);
    assert_eq!(facts["min"], json!([0.0, 0.0, -10.0]));
    assert_eq!(facts["floor_heights"], json!([0.0]));
    folder.assert_png("plan.png");
}

#[test]
fn a_level_that_cannot_be_walked_gets_one_line_with_the_cause() {
    let folder = Folder::new()
        .with("plan.obj", PLAN)
        .with("room.obj", ROOM)
        .with("flipped.obj", ROOM.replace("1 2 3 4", "4 3 2 1"))
        .with("cut.obj", &ROOM[..12])
        .with("empty.obj", "")
        .with("deck.gltf", DECK_GLTF);
    for (arguments, words) in [
        ("plan.obj --scale 0.01", "set --up z"),
        ("plan.obj --up z --scale 9", "cannot bake 9000 x 9000 m"),
        ("room.obj --scale 0.01", "has no room in its 0.0999"),
        ("room.obj --scale -1", "the scale is -1"),
        ("room.obj --cell-size 0", "--cell-size is 0"),
        ("room.obj --radius -1", "radius is -1"),
        ("flipped.obj", "look down"),
        ("cut.obj", "cut.obj: line 2: a vertex needs three numbers"),
        ("empty.obj", "it has no triangles"),
        ("deck.gltf", "cannot read its buffer \"the deck.bin\""),
    ] {
        folder.refuses(&format!("inspect {arguments}"), words);
    }
}

#[test]
fn without_ends_the_longest_trip_beside_the_level_is_drawn() {
    let folder = Folder::new().with("room.obj", ROOM);
    folder.refuses("route room.obj", "there is no room.trips");
    let trips = "walker 0.3 2 0.4 45 0.25\n1 0 1 1 0 4 3\n2 0 3 8 0 3 10.6\n";
    let folder = folder.with("room.trips", trips);
    let answer = folder.json("route room.obj");
    assert_eq!(
        (&answer["trip"], &answer["cell_size"]),
        (&json!(2), &json!(0.25))
    );
    folder.assert_png("target/room-route.png");
    assert_eq!(folder.json("route room.obj --trip 1")["length"], 3.0);
    folder.refuses("route room.obj --trip 3", "from 1 to 2");
}

#[test]
fn the_corpus_check_fails_on_wrong_reachability_and_wrong_lengths() {
    let folder = Folder::new();
    std::fs::create_dir(folder.0.join("levels")).unwrap();
    let trips = |length| format!("walker 0.3 2 0.4 45 0.25\n2 0 3 8 0 3 {length}\n");
    let folder = folder.with("levels/room.obj", ROOM);
    let folder = folder.with("levels/room.trips", trips(10.8));
    assert!(folder.run("corpus levels").status.success());
    let folder = folder.with("levels/room.trips", trips(6.0));
    folder.refuses("corpus levels", "times the file's");
    let folder = folder.with("levels/room.trips", trips(-1.0));
    folder.refuses("corpus levels", "only 0 of 1 trips agree");
}
