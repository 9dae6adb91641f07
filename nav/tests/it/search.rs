//! Every way to search, against Dijkstra's algorithm.

use std::fmt::Debug;

use underfoot_fixtures::Rng;
use underfoot_fixtures::nav::{GraphModel, GridModel, Plain, costs_from, maps, nodes_of};
use underfoot_nav::glam::Vec3;
use underfoot_nav::*;

use crate::support::{assert_walkable, find, for_seeds, in_every_space, random_grid};

fn assert_near(cost: f32, expected: f64) {
    assert!(
        (f64::from(cost) - expected).abs() <= 1e-4 * expected + 1e-3,
        "{cost} is not {expected}"
    );
}

#[test]
fn grid_routes_cost_what_the_written_rules_say() {
    for_seeds(400, |rng| {
        let model = if rng.chance(0.15) {
            GridModel::large(rng)
        } else {
            GridModel::random(rng)
        };
        let (grid, start, size, avoid) = (
            model.build(),
            model.any_cell(rng),
            rng.pick(&[1, 1, 1, 2, 3]),
            rng.pick(&[0, 0, 1, 2]),
        );
        let (expected, landmarks) = (
            model.costs_from(start, size, avoid),
            Landmarks::new(&grid, rng.pick(&[1, 4, 16, 19])),
        );
        let (mut search, mut route) = (NavSearch::new(&grid), Route::new());
        for goal in (0..60).map(|_| model.any_cell(rng)) {
            let query = RouteQuery::new(start, goal)
                .with_agent_size(size as u32)
                .avoiding(avoid);
            for query in [query, query.with_landmarks(&landmarks)] {
                let outcome = search.find(&grid, query, &mut route);
                match expected.get(&goal.to_array()) {
                    _ if !model.fits(start, size) || !model.fits(goal, size) => {
                        assert_eq!(outcome, RouteOutcome::InvalidEndpoint)
                    }
                    None => assert_eq!(outcome, RouteOutcome::Unreachable),
                    Some(&cost) => {
                        assert_eq!(outcome, RouteOutcome::Found);
                        assert_near(route.cost(), cost);
                        assert!(
                            grid.is_route_open(&route)
                                && route.nodes().iter().all(|&cell| model.fits(cell, size))
                        );
                    }
                }
            }
        }
    });
}

#[test]
fn graph_routes_cost_what_the_written_rules_say() {
    for_seeds(400, |rng| {
        let model = GraphModel::random(rng);
        let (graph, start, avoid) = (
            model.build(),
            rng.below(model.positions.len() as u32),
            rng.below(2),
        );
        let (expected, landmarks) = (
            model.costs_from(start, avoid),
            Landmarks::new(&graph, rng.pick(&[1, 8, 16])),
        );
        let (mut search, mut route) = (NavSearch::new(&graph), Route::new());
        for goal in 0..model.positions.len() as u32 {
            let query = RouteQuery::new(start, goal).avoiding(avoid);
            for query in [query, query.with_landmarks(&landmarks)] {
                assert_eq!(
                    search.find(&graph, query, &mut route) == RouteOutcome::Found,
                    expected.contains_key(&goal)
                );
                if let Some(&cost) = expected.get(&goal) {
                    assert_near(route.cost(), cost);
                    assert_walkable(&graph, &route, avoid.into());
                }
            }
        }
    });
}

/// Any mix of goals, radius, tags and partial routes, with the answer worked out from all costs.
fn check_queries<S: FiniteSpace<Node: Debug>>(space: &S, rng: &mut Rng) {
    let (nodes, landmarks) = (nodes_of(space), Landmarks::new(space, 4));
    let (mut dense, mut sparse, mut route, mut other) = (
        NavSearch::new(space),
        NavSearch::sparse(),
        Route::new(),
        Route::new(),
    );
    for _ in (0..4).filter(|_| !nodes.is_empty()) {
        let (start, avoid) = (rng.pick(&nodes), Tags::new(rng.below(2)));
        let costs = costs_from(space, start, avoid);
        for _ in 0..6 {
            let goals: Vec<_> = (0..rng.pick(&[1, 1, 2, 12]))
                .map(|_| rng.pick(&nodes))
                .collect();
            let (radius, partial) = (
                rng.chance(0.4).then(|| rng.pick(&[0.0, 1.0, 2.5, 7.0])),
                rng.chance(0.5),
            );
            let mut query = RouteQuery::to_any(start, &goals).avoiding(avoid);
            query = radius.map_or(query, |radius| query.with_goal_radius(radius));
            query = if partial {
                query.allowing_partial()
            } else {
                query
            };
            query = if rng.chance(0.5) {
                query.with_landmarks(&landmarks)
            } else {
                query
            };

            let gap = |node| {
                goals
                    .iter()
                    .map(|&goal| {
                        space
                            .position(node)
                            .distance_squared(space.position(goal))
                            .to_bits()
                    })
                    .min()
                    .unwrap()
            };
            let is_goal = |node| {
                radius.map_or(goals.contains(&node), |radius| {
                    f32::from_bits(gap(node)) <= radius * radius
                })
            };
            let reached = || costs.iter().map(|(&key, &cost)| (space.node(key), cost));
            let outcome = dense.find(space, query, &mut route);
            match reached()
                .filter(|&(node, _)| is_goal(node))
                .map(|(_, cost)| cost)
                .min()
            {
                Some(cost) => {
                    assert_eq!((outcome, route.exact_cost()), (RouteOutcome::Found, cost));
                    assert!(is_goal(*route.nodes().last().unwrap()));
                }
                None if partial => {
                    assert_eq!(outcome, RouteOutcome::Partial);
                    let nearest = reached()
                        .map(|(node, cost)| (gap(node), cost))
                        .min()
                        .unwrap();
                    assert_eq!(
                        (gap(*route.nodes().last().unwrap()), route.exact_cost()),
                        nearest
                    );
                }
                None => assert_eq!(
                    (outcome, route.is_empty()),
                    (RouteOutcome::Unreachable, true)
                ),
            }
            if !route.is_empty() {
                assert_eq!(route.nodes()[0], start);
                assert_walkable(space, &route, avoid);
            }

            let budget = 1 + rng.below(20);
            let (mut sliced, mut slices) =
                (sparse.find(space, query.with_budget(budget), &mut other), 1);
            while sliced == RouteOutcome::OutOfBudget {
                assert_eq!(
                    (sparse.expanded(), other.is_empty()),
                    (u64::from(slices * budget), true)
                );
                (sliced, slices) = (
                    sparse.resume(space, query.with_budget(budget), &mut other),
                    slices + 1,
                );
            }
            assert_eq!(
                (sliced, &other, sparse.expanded()),
                (outcome, &route, dense.expanded())
            );
        }
    }
}

#[test]
fn every_query_is_optimal_and_the_same_in_slices_on_a_sparse_scratch() {
    in_every_space!(120, check_queries);
}

#[test]
fn a_graph_large_enough_to_hop_through_gets_the_same_answers() {
    let mut roads = maps::roads(20).build();
    let mut rng = Rng::new(3);
    for _ in 0..4 {
        check_queries(&roads, &mut rng);
        for _ in 0..20 {
            roads
                .set_open(rng.below(roads.node_count() as u32).into(), false)
                .unwrap();
            roads
                .set_edge_tags(rng.below(roads.edge_count() as u32).into(), 1)
                .unwrap();
        }
    }
}

#[test]
fn a_space_of_the_users_own_gets_the_same_answers() {
    fn check<S: FiniteSpace<Node: Debug>>(space: &S, rng: &mut Rng) {
        check_queries(
            &Plain {
                space,
                key_shift: rng.pick(&[0, 32]),
            },
            rng,
        );
    }
    in_every_space!(40, check);
}

#[test]
fn a_small_graph_breaks_ties_exactly_as_a_plain_search_does() {
    for_seeds(200, |rng| {
        let graph = GraphModel::random(rng).build();
        let nodes = nodes_of(&graph);
        let query = RouteQuery::new(rng.pick(&nodes), rng.pick(&nodes));
        assert_eq!(
            find(&graph, query).1.nodes(),
            find(
                &Plain {
                    space: &graph,
                    key_shift: 32
                },
                query
            )
            .1
            .nodes()
        );
    });
}

#[test]
fn a_flow_field_equals_dijkstra_whole_limited_or_sliced() {
    fn check<S: FiniteSpace<Node: Debug>>(space: &S, rng: &mut Rng) {
        let nodes = nodes_of(space);
        if nodes.is_empty() {
            return assert_eq!(
                FlowField::new(space).build(space, FlowQuery::new(&nodes)),
                FlowOutcome::InvalidEndpoint
            );
        }
        let (goals, avoid, limit) = (
            [rng.pick(&nodes), rng.pick(&nodes)],
            Tags::new(rng.below(2)),
            rng.pick(&[6.0, f32::INFINITY]),
        );
        let query = FlowQuery::new(&goals).avoiding(avoid).with_max_cost(limit);
        let (mut whole, mut sliced) = (FlowField::new(space), FlowField::sparse());
        assert_eq!(whole.build(space, query), FlowOutcome::Done);
        while sliced.resume(space, query.with_budget(7)) == FlowOutcome::OutOfBudget {}
        assert!(
            nodes
                .iter()
                .all(|&node| whole.at(space, node) == sliced.at(space, node))
        );

        for node in (0..8).map(|_| rng.pick(&nodes)) {
            let costs = costs_from(space, node, avoid);
            let least = goals
                .iter()
                .filter_map(|&goal| costs.get(&space.key(goal)?))
                .min()
                .filter(|&&cost| cost <= Cost::floor(limit));
            let flow = whole.at(space, node);
            assert_eq!(
                flow.map(|flow| flow.remaining),
                least.map(|cost| cost.to_f32())
            );
            let Some(flow) = flow else { continue };
            assert_eq!(flow.next.is_none(), goals.contains(&node));
            let mut explained = flow.next.is_none();
            space.steps(node, |step| {
                let rest = whole
                    .at(space, step.to)
                    .map_or(f32::NAN, |next| next.remaining);
                explained |= Some(step.to) == flow.next
                    && step.teleport == flow.teleport
                    && (step.cost.to_f32() + rest - flow.remaining).abs() < 1e-2;
            });
            assert!(explained);
        }
    }
    in_every_space!(60, check);
}

#[test]
fn a_batch_equals_a_loop() {
    fn check<S: FiniteSpace<Node: Debug + Send + Sync> + Sync>(space: &S, rng: &mut Rng) {
        let (nodes, mut batch, mut routes) = (nodes_of(space), NavBatch::new(space), Vec::new());
        for count in [30, 7].map(|count| count * usize::from(!nodes.is_empty())) {
            let queries: Vec<_> = (0..count)
                .map(|_| RouteQuery::new(rng.pick(&nodes), rng.pick(&nodes)))
                .collect();
            let outcomes = batch.find(space, &queries, &mut routes).to_vec();
            let expected: Vec<_> = queries.iter().map(|&query| find(space, query)).collect();
            assert_eq!(
                outcomes.into_iter().zip(routes.clone()).collect::<Vec<_>>(),
                expected
            );
        }
    }
    in_every_space!(10, check);
}

#[test]
fn a_limited_route_is_whole_or_says_what_it_needs() {
    fn check<S: FiniteSpace<Node: Debug>>(space: &S, rng: &mut Rng) {
        let (nodes, landmarks) = (nodes_of(space), Landmarks::new(space, 2));
        for _ in (0..5).filter(|_| !nodes.is_empty()) {
            let query = RouteQuery::new(rng.pick(&nodes), rng.pick(&nodes))
                .with_landmarks(&landmarks)
                .allowing_partial();
            let (outcome, free) = find(space, query);
            let needed = free.nodes().len();
            let (mut search, mut exact, mut short) = (
                NavSearch::new(space),
                Route::with_limit(needed),
                Route::with_limit(rng.below(needed as u32) as usize),
            );
            assert_eq!(
                (search.find(space, query, &mut exact), exact.nodes()),
                (outcome, free.nodes())
            );
            assert!(
                matches!(search.find(space, query, &mut short), RouteOutcome::TooLong { needed: told, .. } if told == needed)
            );
            assert!(short.is_empty() && short.points().is_empty() && short.teleports().is_empty());
        }
    }
    in_every_space!(30, check);
}

#[test]
fn a_sliced_search_starts_again_when_its_space_changes() {
    let mut grid = maps::scatter(48);
    let nodes = nodes_of(&grid);
    let query = RouteQuery::new(nodes[60], nodes[nodes.len() - 60]);
    let (mut search, mut route) = (NavSearch::new(&grid), Route::new());
    assert_eq!(
        search.find(&grid, query.with_budget(50), &mut route),
        RouteOutcome::OutOfBudget
    );

    let before = find(&grid, query).1;
    grid.set_open(before.nodes()[3], false).unwrap();
    assert_eq!(search.resume(&grid, query, &mut route), RouteOutcome::Found);
    assert_eq!(route, find(&grid, query).1);
    assert_ne!(route, before);
}

#[test]
fn landmarks_of_another_space_cost_no_optimality() {
    for_seeds(100, |rng| {
        let model = GridModel::random(rng);
        let sibling = GridModel {
            open: model
                .open
                .iter()
                .map(|&open| open && rng.chance(0.8))
                .collect(),
            ..model.clone()
        };
        let (grid, sibling, stranger) = (model.build(), sibling.build(), random_grid(rng));
        let plain = Plain {
            space: &grid,
            key_shift: 0,
        };
        let foreign = [
            Landmarks::new(&sibling, 4),
            Landmarks::new(&stranger, 4),
            Landmarks::new(
                &Plain {
                    space: &sibling,
                    key_shift: 0,
                },
                4,
            ),
        ];
        for landmarks in &foreign {
            let query = RouteQuery::new(model.any_cell(rng), model.any_cell(rng));
            let cost = find(&grid, query).1.exact_cost();
            assert_eq!(
                find(&grid, query.with_landmarks(landmarks)).1.exact_cost(),
                cost
            );
            assert_eq!(
                find(&plain, query.with_landmarks(landmarks)).1.exact_cost(),
                cost
            );
        }
    });
}

#[test]
fn landmarks_save_work_in_every_kind_of_space() {
    fn saving<S: FiniteSpace>(space: &S) -> u64 {
        let (nodes, landmarks, mut rng) = (nodes_of(space), Landmarks::new(space, 16), Rng::new(1));
        let (mut search, mut route, mut expanded) = (NavSearch::new(space), Route::new(), [0, 0]);
        for _ in 0..40 {
            let query = RouteQuery::new(rng.pick(&nodes), rng.pick(&nodes));
            for (query, expanded) in [query, query.with_landmarks(&landmarks)]
                .into_iter()
                .zip(&mut expanded)
            {
                if search.find(space, query, &mut route) == RouteOutcome::Found {
                    *expanded += search.expanded();
                }
            }
        }
        expanded[0] / expanded[1]
    }
    let rooms = maps::rooms(128);
    assert!(saving(&rooms) >= 2);
    assert!(
        saving(&Plain {
            space: &rooms,
            key_shift: 32
        }) >= 4
    );
    assert!(saving(&maps::roads(16).build()) >= 10);
}

#[test]
fn the_nearest_node_equals_a_scan() {
    fn check<S: FiniteSpace<Node: Debug>>(
        space: &S,
        rng: &mut Rng,
        nearest: impl Fn(Vec3, f32) -> Option<S::Node>,
    ) {
        for _ in 0..20 {
            let point = Vec3::new(
                rng.int(-6..30) as f32,
                rng.int(0..6) as f32,
                rng.int(-6..30) as f32,
            ) / 2.0;
            let range = rng.pick(&[0.0, 0.5, 3.0, f32::INFINITY]);
            let gaps = nodes_of(space).into_iter().map(|node| {
                (
                    space.position(node).distance_squared(point),
                    space.key(node),
                )
            });
            let expected = gaps
                .filter(|(gap, _)| *gap <= range * range)
                .map(|(gap, key)| (gap.to_bits(), key))
                .min();
            assert_eq!(
                nearest(point, range).map(|node| space.key(node)),
                expected.map(|(_, key)| key)
            );
        }
    }
    for_seeds(100, |rng| {
        let (mut graph, floors) = (
            crate::support::random_graph(rng),
            crate::support::random_floors(rng),
        );
        graph.set_open(NodeId::new(0), rng.chance(0.5)).unwrap();
        check(&graph, rng, |point, range| graph.nearest(point, range));
        check(&floors, rng, |point, range| floors.nearest(point, range));
    });
}
