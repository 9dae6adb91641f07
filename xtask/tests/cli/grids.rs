use serde_json::{Value, json};

use crate::support::Folder;

const MAP: &str = "type octile\nheight 3\nwidth 5\nmap\n.@.@.\n.@.@.\n...@.\n";

fn folder() -> Folder {
    Folder::new().with("a.map", MAP)
}

#[test]
fn a_route_goes_round_the_wall() {
    let folder = folder();
    let answer = folder.json("route a.map --from 0,0 --to 2,0 --png out/a.png");
    assert_eq!(
        (&answer["outcome"], &answer["cost"], &answer["nodes"]),
        (&json!("found"), &json!(6.0), &json!(7))
    );
    assert_eq!(answer["points"], json!([[0, 0], [0, 2], [2, 2], [2, 0]]));
    folder.assert_png("out/a.png");
}

#[test]
fn a_hierarchy_is_used_and_each_of_its_layers_is_drawn() {
    let row = ".".repeat(100) + "\n";
    let folder = Folder::new().with(
        "a.map",
        format!("type octile\nheight 70\nwidth 100\nmap\n{}", row.repeat(70)),
    );
    let pictures = ["", " --show tiles", " --show portals", " --show field"].map(|show| {
        let answer = folder.json(&format!(
            "route a.map --from 0,0 --to 99,0 --hierarchy --png a.png{show}"
        ));
        assert_eq!(
            (&answer["cost"], &answer["used_hierarchy"]),
            (&json!(99.0), &json!(true))
        );
        folder.read("a.png")
    });
    assert_eq!(std::collections::BTreeSet::from(pictures).len(), 4);
    Folder::new()
        .with("a.gr", "a 1 2 3\n")
        .refuses("route a.gr --from 1 --to 2 --hierarchy", "tile");
}

#[test]
fn unreachable_is_an_answer() {
    assert_eq!(
        folder().json("route a.map --from 0,0 --to 4,0"),
        json!({"outcome": "unreachable", "cost": null, "nodes": 0, "expanded": 0, "points": []})
    );
}

#[test]
fn a_bad_end_or_file_is_named() {
    let folder = folder().with("cut.map", &MAP[..MAP.len() - 3]);
    folder.refuses(
        "route a.map --from 1,0 --to 2,0",
        "a.map: --from 1,0 is a blocked cell",
    );
    folder.refuses(
        "route a.map --from 0,0 --to -1,0",
        "a.map: --to -1,0 is outside the map",
    );
    folder.refuses("route a.map --from 0.5,0 --to 2,0", "whole numbers");
    folder.refuses("route a.map --from 0,0", "--to");
    folder.refuses(
        "route cut.map --from 0,0 --to 2,0",
        "cut.map: line 7: the row has 3 cells",
    );
    folder.refuses("route none.map --from 0,0 --to 2,0", "cannot read none.map");
}

#[test]
fn a_scenario_with_a_blocked_end_is_counted_and_fails_nothing() {
    let rows = "0 a.map 5 3 0 0 2 0 6\n0 a.map 5 3 0 0 1 0 1\n0 a.map 5 3 1 0 0 0 0\n";
    let answer = folder()
        .with("a.scen", rows)
        .json("route a.map --scen a.scen");
    assert_eq!(
        [&answer["scenarios"], &answer["optimal"], &answer["blocked"]],
        [3, 1, 2]
    );
}

#[test]
fn scenarios_are_held_to_their_lengths() {
    let folder = folder()
        .with(
            "good.scen",
            "version 1\n0 a.map 5 3 0 0 2 0 6.005\n0 a.map 5 3 0 0 4 0 0\n",
        )
        .with(
            "wrong.scen",
            "version 1\n0 a.map 5 3 0 0 0 2 2\n0 a.map 5 3 0 0 2 0 6.007\n",
        )
        .with("other.scen", "version 1\n0 b.map 9 9 0 0 2 0 6\n")
        .with("empty.scen", "version 1\n");
    let good = folder.json("route a.map --scen good.scen");
    assert_eq!(
        [&good["scenarios"], &good["optimal"], &good["mismatches"]],
        [&json!(2), &json!(2), &json!([])]
    );

    folder.refuses("route a.map --scen wrong.scen", "1 of 2 lengths differ");
    let wrong: Value =
        serde_json::from_slice(&folder.run("route a.map --scen wrong.scen --json").stdout).unwrap();
    assert_eq!(
        wrong["mismatches"],
        json!([{"scenario": 2, "from": [0, 0], "to": [2, 0], "expected": 6.007, "cost": 6.0}])
    );
    folder.refuses(
        "route a.map --scen other.scen",
        "it is for 9 x 9 cells, and the map has 5 x 3",
    );
    folder.refuses("route a.map --scen empty.scen", "no scenario");
}

#[test]
fn inspect_counts_the_cells() {
    assert_eq!(
        folder().json("inspect a.map --at 1,1"),
        json!({"width": 5, "height": 3, "open": 10, "blocked": 5, "value": "blocked"})
    );
}
