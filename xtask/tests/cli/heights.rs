use serde_json::json;

use crate::support::{Folder, asc};

#[test]
fn the_cost_is_in_metres_over_the_ground_from_edge_to_edge() {
    let folder = Folder::new().with("ramp.asc", asc(&["0 7.5 15 22.5 30"; 3]));
    let answer = folder.json("route ramp.asc --from 0,2 --to 4,2 --png ramp.png");
    assert!(
        (answer["cost"].as_f64().unwrap() - 50.0).abs() < 0.2,
        "{answer}"
    );
    assert_eq!(answer["points"][0], json!([0.0, 2.0, 0.0]));
    folder.assert_png("ramp.png");
    folder.refuses(
        "route ramp.asc --from 0,2 --to 4,2 --max-slope 30",
        "--from 0,2 is steeper",
    );
    folder.refuses(
        "route ramp.asc --from 0,3 --to 4,2",
        "--from 0,3 is outside the map",
    );
}

#[test]
fn no_data_is_not_crossed() {
    let folder = Folder::new().with("a.asc", asc(&["5 5 -1 5 5"; 3]));
    assert_eq!(
        folder.json("route a.asc --from 0,0 --to 4,0")["outcome"],
        "unreachable"
    );
    assert_eq!(
        folder.json("route a.asc --from 1,0 --to 1,2")["outcome"],
        "found"
    );
    folder.refuses(
        "route a.asc --from 0,0 --to 2,1",
        "a.asc: --to 2,1 has no data",
    );
}
