use crate::support::{Folder, asc};

#[test]
fn the_smallest_map_gets_its_agents_home_and_its_pictures() {
    let folder = Folder::new().with("tiny.asc", asc(&["3 4", "5 9"]));
    let report = folder.json("demo --map tiny.asc --out out");
    let [agents, arrived] = ["agents", "arrived"].map(|key| report[key].as_u64().unwrap());
    assert!(agents >= 200 && arrived * 10 >= agents * 9, "{report}");
    assert_eq!(report["state_hash"].as_str().unwrap().len(), 16);
    for name in ["demo", "trails", "keep"] {
        folder.assert_png(&format!("out/{name}.png"));
    }
    let film = std::fs::File::open(folder.0.join("out/demo.gif")).unwrap();
    assert!(
        gif::Decoder::new(film)
            .unwrap()
            .into_iter()
            .map(Result::unwrap)
            .count()
            > 40
    );
}

#[test]
fn a_map_without_ground_gets_one_line() {
    let folder = Folder::new()
        .with("void.asc", asc(&["-1 -1"; 2]))
        .with("specks.asc", asc(&["1 -1 1", "-1 1 -1", "1 -1 1"]));
    folder.refuses(
        "demo --map void.asc",
        "void.asc: there is no walkable ground",
    );
    folder.refuses(
        "demo --map specks.asc",
        "specks.asc: there is no walkable ground",
    );
    assert!(!folder.0.join("demo-out").exists());
}
