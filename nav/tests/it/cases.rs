//! Searches that other libraries have got wrong.

use underfoot_nav::glam::Vec3;
use underfoot_nav::*;

use crate::support::{drawn, find};

/// Nodes at (x, z), to which `edges` adds.
fn graph(
    places: &[[f32; 2]],
    edges: impl FnOnce(&mut NavGraphBuilder),
) -> Result<NavGraph, NavError> {
    let mut builder = NavGraph::builder();
    for &[x, z] in places {
        builder.node([x, 0.0, z]);
    }
    edges(&mut builder);
    builder.build()
}

fn with_costs(places: &[[f32; 2]], edges: &[(u32, u32, f32)]) -> NavGraph {
    let add = |builder: &mut NavGraphBuilder| {
        for &(from, to, cost) in edges {
            builder.edge(from.into(), to.into()).cost(cost);
        }
    };
    graph(places, add).unwrap()
}

/// The cost and the nodes, which must be the same with landmarks.
fn best(graph: &NavGraph, from: u32, to: u32) -> (f32, Vec<usize>) {
    let (outcome, route) = find(graph, RouteQuery::new(from, to));
    assert_eq!(outcome, RouteOutcome::Found);
    assert_eq!(
        find(
            graph,
            RouteQuery::new(from, to).with_landmarks(&Landmarks::new(graph, 4))
        )
        .1
        .cost(),
        route.cost()
    );
    (
        route.cost(),
        route.nodes().iter().map(|node| node.index()).collect(),
    )
}

const LINE: [[f32; 2]; 4] = [[0.0, 0.0], [1.0, 0.0], [2.0, 0.0], [3.0, 0.0]];

#[test]
fn a_node_that_gets_cheaper_moves_up_the_queue() {
    let graph = with_costs(
        &LINE,
        &[
            (0, 1, 2.0),
            (0, 2, 22.0),
            (0, 3, 23.0),
            (1, 2, 12.0),
            (1, 3, 2.0),
            (2, 3, 3.0),
        ],
    );
    assert_eq!(best(&graph, 0, 2), (7.0, vec![0, 1, 3, 2]));
}

#[test]
fn nodes_at_one_point_are_told_apart() {
    let add = |builder: &mut NavGraphBuilder| {
        for (from, to, cost) in [(0, 1, 1.0), (0, 2, 5.0), (1, 2, 1.0), (2, 3, 1.0)] {
            builder
                .edge(NodeId::new(from), NodeId::new(to))
                .one_way()
                .cost(cost);
        }
    };
    assert_eq!(best(&graph(&[[0.0; 2]; 4], add).unwrap(), 0, 3).0, 3.0);
}

#[test]
fn a_tie_goes_to_the_lower_node() {
    let square = with_costs(
        &[[0.0, 0.0], [10.0, 0.0], [0.0, 10.0], [10.0, 10.0]],
        &[(2, 3, 10.0), (0, 2, 10.0), (1, 3, 10.0), (0, 1, 10.0)],
    );
    let routes = [(0, 3), (3, 0), (1, 2), (2, 1)].map(|(from, to)| best(&square, from, to).1);
    assert_eq!(routes, [[0, 1, 3], [3, 1, 0], [1, 0, 2], [2, 0, 1]]);
}

#[test]
fn large_costs_do_not_overflow() {
    for scale in [1.0, 10_000.0] {
        let (short, long) = (30_000.0 * scale, 80_000.0 * scale);
        let graph = with_costs(
            &LINE,
            &[(0, 1, short), (1, 2, short), (2, 3, short), (0, 3, long)],
        );
        assert_eq!(best(&graph, 0, 3), (long, vec![0, 3]));
    }
}

#[test]
fn a_teleport_behind_the_start_is_found_and_marked() {
    let add = |builder: &mut NavGraphBuilder| {
        let [start, goal, portal] = [0, 1, 2].map(NodeId::new);
        builder.edge(start, goal);
        builder.edge(start, portal);
        builder.edge(portal, goal).one_way().teleport(0.0);
    };
    let graph = graph(&[[0.0, 0.0], [10.0, 0.0], [-1.0, 0.0]], add).unwrap();
    assert_eq!(best(&graph, 0, 1), (1.0, vec![0, 2, 1]));
    let route = find(&graph, RouteQuery::new(0, 1)).1;
    assert_eq!(
        route
            .teleports()
            .iter()
            .map(|teleport| (teleport.node, teleport.point))
            .collect::<Vec<_>>(),
        [(1, 1)]
    );
}

#[test]
fn a_partial_route_stops_before_a_closed_goal() {
    let mut line = with_costs(&LINE, &[(0, 1, 1.0), (1, 2, 1.0), (2, 3, 1.0)]);
    line.set_open(NodeId::new(3), false).unwrap();
    let (outcome, route) = find(&line, RouteQuery::new(0, 3).allowing_partial());
    assert_eq!(
        (outcome, route.nodes()),
        (RouteOutcome::Partial, &[0, 1, 2].map(NodeId::new)[..])
    );
    assert_eq!(
        find(&line, RouteQuery::new(0, 3)).0,
        RouteOutcome::InvalidEndpoint
    );
}

#[test]
fn another_region_is_refused_without_a_search_until_the_wall_opens() {
    let mut grid = drawn(&["..@.."]);
    let (mut search, mut route, query) = (
        NavSearch::new(&grid),
        Route::new(),
        RouteQuery::new([0, 0], [4, 0]),
    );
    assert_eq!(
        (search.find(&grid, query, &mut route), search.expanded()),
        (RouteOutcome::Unreachable, 0)
    );
    grid.set_open([2, 0], true).unwrap();
    assert_eq!(
        (search.find(&grid, query, &mut route), route.cost()),
        (RouteOutcome::Found, 4.0)
    );
}

#[test]
fn a_blocked_start_is_invalid_in_every_kind_of_search() {
    let mut grid = drawn(&["@.."]);
    for cost in [1.0, 2.0] {
        grid.set_cost([1, 0], cost).unwrap();
        let (query, landmarks) = (RouteQuery::new([0, 0], [2, 0]), Landmarks::new(&grid, 2));
        for query in [
            query,
            query.with_landmarks(&landmarks),
            query.allowing_partial(),
        ] {
            assert_eq!(find(&grid, query).0, RouteOutcome::InvalidEndpoint);
        }
    }
}

#[test]
fn an_earlier_query_does_not_change_a_later_one() {
    let (mut grid, query) = (
        NavGrid::new([9, 9]).unwrap(),
        RouteQuery::new([0, 4], [8, 4]),
    );
    let (mut other, mut search, mut route) = (grid.clone(), NavSearch::new(&grid), Route::new());
    assert_eq!(search.find(&grid, query, &mut route), RouteOutcome::Found);
    grid.set_open([4, 4], false)
        .and(other.set_open([4, 4], false))
        .unwrap();
    assert_eq!(
        (search.find(&grid, query, &mut route), route),
        find(&other, query)
    );
}

#[test]
fn a_start_at_the_goal_is_one_node_at_no_cost() {
    let (outcome, route) = find(
        &drawn(&[".."]),
        RouteQuery::new([1, 0], [1, 0]).with_budget(0),
    );
    assert_eq!(
        (outcome, route.nodes().len(), route.points(), route.cost()),
        (RouteOutcome::Found, 1, &[Vec3::new(1.5, 0.0, 0.5)][..], 0.0)
    );
}

#[test]
fn a_goal_radius_reaches_a_blocked_goal() {
    let (outcome, route) = find(
        &drawn(&["...@@"]),
        RouteQuery::new([0, 0], [4, 0]).with_goal_radius(2.0),
    );
    assert_eq!((outcome, route.cost()), (RouteOutcome::Found, 2.0));
}

#[test]
fn an_agent_of_even_size_walks_on_cell_corners() {
    let route = find(
        &drawn(&["....", "...."]),
        RouteQuery::new([0, 0], [2, 0]).with_agent_size(2),
    )
    .1;
    assert_eq!(
        route.points(),
        [Vec3::new(1.0, 0.0, 1.0), Vec3::new(3.0, 0.0, 1.0)]
    );
}

#[test]
fn building_names_what_it_rejects() {
    let with_edge = |places: &[[f32; 2]], to: u32, cost: f32| {
        let add = |builder: &mut NavGraphBuilder| {
            builder.edge(NodeId::new(0), to.into()).cost(cost);
        };
        graph(places, add)
            .map(|_| ())
            .map_err(|error| error.to_string())
    };
    let errors = [
        with_edge(&[], 0, 1.0),
        with_edge(&LINE, 4, 1.0),
        with_edge(&[[0.0, f32::NAN]], 0, 1.0),
        with_edge(&LINE, 1, f32::INFINITY),
        with_edge(&LINE, 2, 1.99),
    ];
    insta::assert_snapshot!(errors.map(Result::unwrap_err).join("\n"));
    for x in [0.0, 0.2, 0.7, 1000.0] {
        assert_eq!(with_edge(&[[x, 5.0], [x + 0.1, 5.0]], 1, 0.1), Ok(()));
    }
    assert_eq!(with_edge(&LINE, 0, 0.0), Ok(()));
}
