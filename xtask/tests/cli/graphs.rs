use serde_json::json;

use crate::support::Folder;

const ARCS: &str = "p sp 3 3\na 1 2 10\na 2 3 10\na 1 3 30\n";
const PLACES: &str =
    "p aux sp co 3\nv 1 -73530767 41085396\nv 2 -73530538 41086098\nv 3 -73519366 41048796\n";

#[test]
fn ends_are_the_files_ids_and_arcs_are_one_way() {
    let folder = Folder::new().with("a.gr", ARCS);
    let answer = folder.json("route a.gr --from 1 --to 3");
    assert_eq!(
        (&answer["cost"], &answer["ids"]),
        (&json!(20.0), &json!([1, 2, 3]))
    );
    assert_eq!(
        folder.json("route a.gr --from 3 --to 1")["outcome"],
        "unreachable"
    );
    folder.refuses(
        "route a.gr --from 0 --to 3",
        "--from 0 is no node: the ids run from 1 to 3",
    );
    folder.refuses("route a.gr --from 1,1 --to 3", "needs a .co file");
    assert_eq!(
        folder.json("inspect a.gr"),
        json!({"nodes": 3, "arcs": 3, "first_id": 1, "has_coordinates": false})
    );
}

#[test]
fn ends_and_points_are_in_the_files_own_coordinates() {
    let folder = Folder::new().with("a.gr", ARCS).with("a.co", PLACES);
    let answer = folder.json("route a.gr --from -73530500,41086000 --to 3 --png a.png");
    assert_eq!(
        answer["points"],
        json!([[-73_530_538.0, 41_086_098.0], [-73_519_366.0, 41_048_796.0]])
    );
    folder.assert_png("a.png");
    folder.refuses("route a.gr --from -73.53,41.08 --to 3", "outside the map");
}

#[test]
fn the_damaged_file_of_the_two_is_named() {
    let folder = Folder::new()
        .with("a.gr", ARCS)
        .with("a.co", PLACES.replace("41086098", "north"))
        .with("b.gr", ARCS.replace("30", "-30"));
    folder.refuses(
        "route a.gr --from 1 --to 3",
        "a.co: line 3: the y is \"north\"",
    );
    folder.refuses(
        "route b.gr --from 1 --to 3",
        "b.gr: line 4: the cost is -30",
    );
}
