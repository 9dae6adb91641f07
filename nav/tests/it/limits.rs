//! Input just past a limit is refused at once, in little memory.

use underfoot_fixtures::nav::Blocks;
use underfoot_nav::*;

#[track_caller]
fn assert_refused<T>(make: impl FnOnce() -> Result<T, NavError>, expected: &str) {
    let mut message = String::new();
    let memory =
        allocation_counter::measure(|| message = make().err().expect("an error").to_string());
    assert!(
        message.contains(expected) && memory.bytes_max < 100_000,
        "{message}"
    );
}

#[test]
fn grids_have_a_largest_size() {
    for size in [[8193, 8192], [32_769, 1], [0, 5], [u32::MAX, u32::MAX]] {
        assert_refused(|| NavGrid::new(size), "at most 67108864 cells");
    }
    assert_refused(
        || FloorGrid::builder([0.0, 0.0], [4096.5, 4096.0]).bake(&Blocks::default()),
        "8193 x 8192",
    );
    assert_refused(
        || NavGrid::from_moving_ai("height 8193\nwidth 8192\nmap\n"),
        "8192 x 8193",
    );
}

#[test]
fn the_longest_grid_is_searched_to_its_last_cell() {
    for size in [[32_768, 2], [2, 32_768]] {
        let last = size.map(|side| side as i32 - 1);
        let route =
            crate::support::find(&NavGrid::new(size).unwrap(), RouteQuery::new([0, 0], last)).1;
        assert_eq!(
            (route.nodes().len(), route.nodes()[32_767]),
            (32_768, last.into())
        );
    }
}

#[test]
fn a_header_cannot_claim_what_the_file_does_not_hold() {
    assert_refused(
        || NavGrid::from_moving_ai("height 8192\nwidth 8192\nmap\n"),
        "ends after 0 of its 8192 rows",
    );
    assert_refused(|| Dimacs::read("p sp 67108864 0\n"), "67108864 nodes");
    assert_refused(|| Dimacs::read("a 0 4294967295 1\n"), "4294967296 nodes");
}

#[test]
fn a_column_has_a_most_floors() {
    struct Tower(u32);
    impl FloorSource for Tower {
        fn floors(&self, _: f32, _: f32, visit: impl FnMut(Floor)) {
            (0..self.0)
                .map(|storey| Floor::new(3.0 * storey as f32))
                .for_each(visit);
        }
    }
    let plan = FloorGrid::builder([0.0, 0.0], [1.0, 0.5]);
    assert_eq!(
        plan.bake(&Tower(255)).unwrap().nodes_at([1, 0]).count(),
        255
    );
    assert_refused(|| plan.bake(&Tower(256)), "256 floors in a column");
}
