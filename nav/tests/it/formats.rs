//! Moving AI and DIMACS files, clean, as people save them, and damaged.

use underfoot_nav::glam::IVec2;
use underfoot_nav::*;

use crate::support::{drawn, find};

pub const MAP: &str = "type octile\nheight 2\nwidth 4\nmap\n.G@O\nSTW.\n";
pub const SCEN: &str =
    "version 1\n0\tmaps/a b.map\t4\t2\t0\t0\t1\t0\t1.00\n\n1 a.map 4 2 0 0 3 1 0\n";
pub const ARCS: &str = "c three towns\np sp 3 4\na 1 2 50\na 2 1 50\na 2 3 40\na 1 3 100\n";
pub const PLACES: &str =
    "p aux sp co 3\nv 1 -73000000 41000000\nv 2 -72999700 41000400\nv 3 -72999700 41000700\n";

fn as_saved(text: &str) -> Vec<Vec<u8>> {
    let utf16 = |unit: fn(u16) -> [u8; 2]| {
        format!("\u{FEFF}{text}")
            .encode_utf16()
            .flat_map(unit)
            .collect()
    };
    let texts = [
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace('\n', " \t\n\n"),
        text.replace(' ', " \u{A0}\t"),
        format!("\u{FEFF}{}", text.trim_end()),
        text.to_uppercase(),
    ];
    texts
        .map(String::into_bytes)
        .into_iter()
        .chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)])
        .collect()
}

#[test]
fn a_map_loads_however_it_was_saved() {
    for file in as_saved(MAP) {
        assert_eq!(NavGrid::from_moving_ai(file), Ok(drawn(&["..@@", ".@@."])));
    }
}

#[test]
fn scenarios_load_however_they_were_saved() {
    for file in as_saved(SCEN) {
        let rows: Vec<_> = Scenario::from_moving_ai(file)
            .unwrap()
            .iter()
            .map(|row| (row.start, row.goal, row.cost))
            .collect();
        assert_eq!(
            rows,
            [
                (IVec2::ZERO, IVec2::X, Some(1.0)),
                (IVec2::ZERO, IVec2::new(3, 1), None)
            ]
        );
    }
}

#[test]
fn a_graph_loads_however_it_was_saved_with_coordinates_in_any_unit() {
    for (arcs, places) in as_saved(ARCS).into_iter().zip(as_saved(PLACES)) {
        let roads = Dimacs::read_with_coordinates(arcs, places).unwrap();
        let [a, b, c] = [1, 2, 3].map(|id| roads.node(id).unwrap());
        assert_eq!(find(&roads.graph, RouteQuery::new(a, c)).1.cost(), 90.0);
        assert_eq!(
            find(&roads.graph, RouteQuery::new(c, a)).0,
            RouteOutcome::Unreachable
        );
        assert!((49.9..=50.0).contains(&roads.graph.position(a).distance(roads.graph.position(b))));
        assert_eq!((roads.node(0), roads.node(4)), (None, None));
    }
}

#[test]
fn a_graph_needs_no_header_and_may_count_from_zero() {
    let roads = Dimacs::read("a 0 2 7\na 2 1 0\n").unwrap();
    assert_eq!((roads.first_id, roads.graph.node_count()), (0, 3));
    assert_eq!(find(&roads.graph, RouteQuery::new(0, 1)).1.cost(), 7.0);
}

#[test]
fn a_free_arc_does_not_shrink_the_map_to_a_point() {
    let graph =
        Dimacs::read_with_coordinates("a 1 2 0\na 2 3 10\n", "v 1 0 0\nv 2 0 1\nv 3 10 0\n")
            .unwrap()
            .graph;
    assert_eq!(graph.position(NodeId::new(2)).x, 10.0);
}

#[test]
fn a_damaged_file_gets_one_line_with_the_place_and_the_cause() {
    let map = |from: &str, to: &str| NavGrid::from_moving_ai(MAP.replace(from, to)).unwrap_err();
    let scen = |from: &str, to: &str| Scenario::from_moving_ai(SCEN.replace(from, to)).unwrap_err();
    let arcs = |from: &str, to: &str| Dimacs::read(ARCS.replace(from, to)).unwrap_err();
    let places = |from: &str, to: &str| {
        Dimacs::read_with_coordinates(ARCS, PLACES.replace(from, to)).unwrap_err()
    };
    let errors = [
        map(MAP, ""),
        map("height 2", "height two"),
        map("width 4\n", ""),
        map("width 4", "width 40000"),
        map("STW.\n", ""),
        map("STW.", "ST"),
        map("STW.", "ST?."),
        map("STW.", "STW.\n...."),
        scen("\t1.00", ""),
        scen("3 1 0", "4 1 0"),
        scen("1.00", "NaN"),
        arcs("a 1 3 100\n", ""),
        arcs("a 2 3 40", "a 2 4 40"),
        arcs("a 2 3 40", "a 2 3 -40"),
        arcs("a 2 3 40", "a 2 3"),
        arcs("p sp 3", "p sp 60000000"),
        places("v 3 -72999700 41000700\n", ""),
        places("v 3", "v 2"),
    ];
    insta::assert_snapshot!(errors.map(|error| error.to_string()).join("\n"));
}
