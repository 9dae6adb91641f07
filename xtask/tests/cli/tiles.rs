use serde_json::json;
use underfoot_fixtures::tilemap::{KEEP_OUTSIDE, KEEP_UPSTAIRS, keep};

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
