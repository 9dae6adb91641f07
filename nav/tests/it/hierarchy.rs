//! Routes and fields over portals, against the exact search.

use underfoot_fixtures::Rng;
use underfoot_fixtures::nav::maps;
use underfoot_nav::glam::IVec2;
use underfoot_nav::*;

use crate::editable::Editable;
use crate::support::{
    assert_travels, costs_for, find, for_seeds, nodes_for, random_graph, random_traveller,
};

fn on_both_grids(cases: u32, checks: [fn(&mut Rng); 2]) {
    for_seeds(cases, |rng| checks.into_iter().for_each(|check| check(rng)));
}

fn hierarchy_for<S: Editable>(space: &S, traveller: Traveller) -> RouteHierarchy {
    RouteHierarchy::new_with_progress(space, traveller, |_| {}).unwrap()
}

#[test]
fn the_outcome_is_that_of_the_exact_search_and_the_route_is_walkable() {
    fn check<S: Editable>(rng: &mut Rng) {
        let ((space, _), traveller) = (S::random(rng), random_traveller(rng));
        let (hierarchy, nodes) = (
            hierarchy_for(&space, traveller),
            nodes_for(&space, &traveller),
        );
        let (mut search, mut route) = (NavSearch::new(&space), Route::new());
        for _ in (0..25).filter(|_| !nodes.is_empty()) {
            let (start, goals) = (
                rng.pick(&nodes),
                Vec::from_iter((0..rng.pick(&[1, 1, 1, 3, 20])).map(|_| rng.pick(&nodes))),
            );
            let query = RouteQuery::to_any(start, &goals).with_traveller(traveller);
            let query = rng.pick(&[
                query,
                query,
                query.with_goal_radius(1.5),
                query.allowing_partial(),
            ]);
            let (expected, exact) = find(&space, query);
            assert_eq!(
                search.find(&space, query.with_hierarchy(&hierarchy), &mut route),
                expected
            );
            assert!(search.used_hierarchy());
            let (Some(&end), Some(&best)) = (route.nodes().last(), exact.nodes().last()) else {
                continue;
            };
            assert_travels(&space, &route);
            let gap = |node| {
                goals
                    .iter()
                    .map(|&goal| {
                        space
                            .position(goal)
                            .distance_squared(space.position(node))
                            .to_bits()
                    })
                    .min()
            };
            assert!(route.nodes()[0] == start && hierarchy.are_connected(&space, start, end));
            assert!(
                gap(end) == gap(best)
                    || (expected == RouteOutcome::Found && gap(end) <= Some(2.25f32.to_bits()))
            );
            assert!(expected == RouteOutcome::Partial || route.exact_cost() >= exact.exact_cost());
        }
    }
    on_both_grids(40, [check::<NavGrid>, check::<FloorGrid>]);
}

#[test]
fn after_any_edits_and_rollbacks_it_equals_a_fresh_one() {
    fn check<S: Editable>(rng: &mut Rng) {
        let (mut now, traveller) = (S::random(rng), random_traveller(rng));
        let (mut earlier, mut hierarchy) = (now.clone(), hierarchy_for(&now.0, traveller));
        for _ in 0..6 {
            match rng.below(5) {
                0 => std::mem::swap(&mut now, &mut earlier),
                count => (0..count.min(2)).for_each(|_| now.0.edit(&mut now.1, rng)),
            }
            hierarchy.update(&now.0).unwrap();
            let (fresh, nodes) = (
                hierarchy_for(&now.0, traveller),
                nodes_for(&now.0, &traveller),
            );
            assert!(hierarchy == fresh);
            for [from, to] in (0..50)
                .filter(|_| !nodes.is_empty())
                .map(|_| [rng.pick(&nodes), rng.pick(&nodes)])
            {
                assert_eq!(
                    hierarchy.are_connected(&now.0, from, to),
                    fresh.are_connected(&now.0, from, to)
                );
            }
        }
        let other = random_traveller(rng);
        assert!(hierarchy.for_traveller(&now.0, other).unwrap() == hierarchy_for(&now.0, other));
    }
    on_both_grids(15, [check::<NavGrid>, check::<FloorGrid>]);
}

#[test]
fn a_field_leads_from_everywhere_to_a_goal_and_follows_edits() {
    fn check<S: Editable>(rng: &mut Rng) {
        let ((mut space, mut world), traveller) = (S::random(rng), random_traveller(rng));
        let (mut hierarchy, nodes, mut field) = (
            hierarchy_for(&space, traveller),
            nodes_for(&space, &traveller),
            RouteField::new(),
        );
        let goals = Vec::from_iter(
            (0..rng.pick(&[1, 2]))
                .filter(|_| !nodes.is_empty())
                .map(|_| rng.pick(&nodes)),
        );
        while field.build_with_budget(&space, &hierarchy, &goals, 7) == FlowOutcome::OutOfBudget {}
        for _ in 0..2 {
            let (mut exact, mut fresh, mut route) =
                (FlowField::new(&space), RouteField::new(), Route::new());
            let goals = Vec::from_iter(
                goals
                    .iter()
                    .filter_map(|&goal| Some(space.node(space.key(goal)?))),
            );
            let outcome = exact.build(&space, FlowQuery::new(&goals).with_traveller(traveller));
            assert_eq!(
                (
                    field.build(&space, &hierarchy, &goals),
                    fresh.build(&space, &hierarchy, &goals)
                ),
                (outcome, outcome)
            );
            for (place, node) in nodes_for(&space, &traveller).into_iter().enumerate() {
                let flow = field.at(&space, &hierarchy, node);
                assert_eq!(
                    (flow.is_some(), flow),
                    (
                        exact.at(&space, node).is_some(),
                        fresh.at(&space, &hierarchy, node)
                    )
                );
                let Some(flow) = flow else { continue };
                assert_eq!(flow.next.is_none(), goals.contains(&node));
                // Each step is real and leaves less, so following them ends at a goal.
                let mut leads_on = flow.next.is_none();
                space.steps_for(node, &traveller, |step| {
                    leads_on |= Some(step.to) == flow.next && step.teleport == flow.teleport
                });
                assert!(
                    leads_on
                        && flow.next.is_none_or(|next| field
                            .at(&space, &hierarchy, next)
                            .unwrap()
                            .remaining
                            <= flow.remaining)
                );
                if place % 97 == 0 {
                    let way = std::iter::successors(Some(node), |&at| {
                        field.at(&space, &hierarchy, at)?.next
                    });
                    assert!(goals.contains(&way.take(20_000).last().unwrap()));
                    assert_eq!(
                        field.route(&space, &hierarchy, node, &mut route),
                        RouteOutcome::Found
                    );
                    assert!(
                        route.nodes()[0] == node && goals.contains(route.nodes().last().unwrap())
                    );
                    assert_travels(&space, &route);
                }
            }
            space.edit(&mut world, rng);
            hierarchy.update(&space).unwrap();
        }
    }
    on_both_grids(12, [check::<NavGrid>, check::<FloorGrid>]);
}

/// Caves with marshy patches, so that jump points do not take over.
fn marsh(side: u32) -> NavGrid {
    let mut grid = maps::caves(side);
    for cell in
        (0..side * side).map(|place| IVec2::new((place % side) as i32, (place / side) as i32))
    {
        let depth = underfoot_fixtures::hills(7, cell.x as f32 / 20.0, cell.y as f32 / 20.0);
        grid.set_cost(cell, 1.0 + 2.0 * depth.abs()).unwrap();
    }
    grid
}

#[test]
fn long_routes_and_fields_cost_little_more_than_the_cheapest() {
    let (grid, mut rng) = (marsh(256), Rng::new(1));
    let (hierarchy, nodes, mut field) = (
        RouteHierarchy::new(&grid).unwrap(),
        nodes_for(&grid, &Traveller::new()),
        RouteField::new(),
    );
    let goal = *nodes
        .iter()
        .step_by(999)
        .max_by_key(|&&goal| {
            nodes
                .iter()
                .filter(|&&node| grid.are_connected(node, goal))
                .count()
        })
        .unwrap();
    let costs = costs_for(&grid, goal, &Traveller::new());
    assert_eq!(field.build(&grid, &hierarchy, &[goal]), FlowOutcome::Done);
    let mut sums = [0.0; 3];
    for start in (0..100)
        .map(|_| rng.pick(&nodes))
        .filter(|&start| grid.are_connected(start, goal))
    {
        let route = find(
            &grid,
            RouteQuery::new(start, goal).with_hierarchy(&hierarchy),
        )
        .1;
        let way: Vec<_> =
            std::iter::successors(Some(start), |&at| field.at(&grid, &hierarchy, at)?.next)
                .collect();
        let followed = way
            .windows(2)
            .map(|pair| find(&grid, RouteQuery::new(pair[0], pair[1])).1.cost())
            .sum();
        let least = costs[&grid.key(start).unwrap()].to_f32();
        assert!(route.cost() <= 1.07 * least);
        sums.iter_mut()
            .zip([least, route.cost(), followed])
            .for_each(|(sum, cost)| *sum += cost);
    }
    assert!(
        sums[0] > 1000.0 && sums[1] < 1.02 * sums[0] && sums[2] < 1.01 * sums[0],
        "{sums:?}"
    );
}

#[test]
fn a_goal_that_a_wide_body_cannot_reach_floods_nothing() {
    let grid = NavGrid::from_fn([512, 512], |x, y| x != 400 || y == 9).unwrap();
    let (tank, mut search, mut route) = (
        Traveller::new().with_radius(1.4),
        NavSearch::sparse(),
        Route::new(),
    );
    let hierarchy = RouteHierarchy::new_with_progress(&grid, tank, |_| {}).unwrap();
    let query = RouteQuery::new([5, 300], [500, 300])
        .with_traveller(tank)
        .with_hierarchy(&hierarchy);
    assert_eq!(
        (search.find(&grid, query, &mut route), search.expanded()),
        (RouteOutcome::Unreachable, 0)
    );
    assert_eq!(
        search.find(&grid, query.allowing_partial(), &mut route),
        RouteOutcome::Partial
    );
    assert!(route.nodes().last() == Some(&IVec2::new(398, 300)) && search.expanded() < 1000);
}

#[test]
fn a_stale_or_foreign_hierarchy_is_gone_without() {
    let mut grid = marsh(96);
    let (mut stale, nodes) = (
        RouteHierarchy::new(&grid).unwrap(),
        nodes_for(&grid, &Traveller::new()),
    );
    grid.set_open(nodes[500], false).unwrap();
    let foreign = [
        RouteHierarchy::new(&maps::rooms(96)).unwrap(),
        stale
            .for_traveller(&grid, Traveller::new().avoiding(1))
            .unwrap(),
    ];
    let (mut search, mut route, query) = (
        NavSearch::sparse(),
        Route::new(),
        RouteQuery::new(nodes[0], nodes[2000]).allowing_partial(),
    );
    for hierarchy in foreign.iter().chain([&stale]) {
        let outcome = search.find(&grid, query.with_hierarchy(hierarchy), &mut route);
        assert!((outcome, route.clone()) == find(&grid, query) && !search.used_hierarchy());
    }
    assert_eq!(
        RouteField::new().build(&grid, &stale, &nodes[..1]),
        FlowOutcome::StaleHierarchy
    );
    assert_eq!(stale.update(&maps::rooms(64)), Err(NavError::OtherGrid));
    assert_eq!(
        RouteHierarchy::new(&random_graph(&mut Rng::new(1))).err(),
        Some(NavError::NotTiled)
    );
    assert!((1..=4).contains(&stale.update(&grid).unwrap()) && stale.update(&grid) == Ok(0));
}

#[test]
fn warm_routes_and_fields_allocate_nothing() {
    let (grid, mut search, mut route, mut field) = (
        marsh(160),
        NavSearch::sparse(),
        Route::new(),
        RouteField::new(),
    );
    let (hierarchy, nodes) = (
        RouteHierarchy::new(&grid).unwrap(),
        nodes_for(&grid, &Traveller::new()),
    );
    let mut round = || {
        let mut rng = Rng::new(2);
        for _ in 0..20 {
            let (start, goal) = (rng.pick(&nodes), rng.pick(&nodes));
            let query = RouteQuery::new(start, goal)
                .with_hierarchy(&hierarchy)
                .allowing_partial();
            for query in [query, query.with_goal_radius(5.0), query.with_budget(50)] {
                while search.resume(&grid, query, &mut route) == RouteOutcome::OutOfBudget {}
            }
            let _ = (
                field.build(&grid, &hierarchy, &[goal]),
                field.at(&grid, &hierarchy, start),
            );
            let _ = field.route(&grid, &hierarchy, start, &mut route);
        }
    };
    assert!(allocation_counter::measure(&mut round).count_total > 0);
    assert_eq!(allocation_counter::measure(round).count_total, 0);
}

#[test]
fn one_who_takes_a_new_route_from_a_field_at_every_step_arrives() {
    let grid = marsh(100);
    let hierarchy = RouteHierarchy::new(&grid).unwrap();
    for_seeds(40, |rng| {
        let (mut field, mut route) = (RouteField::new(), Route::new());
        let nodes = underfoot_fixtures::nav::nodes_of(&grid);
        let (mut at, goal) = (rng.pick(&nodes), rng.pick(&nodes));
        assert_eq!(field.build(&grid, &hierarchy, &[goal]), FlowOutcome::Done);
        let ends = (0..2000).any(|_| {
            let _ = field.route(&grid, &hierarchy, at, &mut route);
            route.nodes().get(1).map(|&next| at = next).is_none()
        });
        assert!(
            ends && (at == goal || !grid.are_connected(at, goal)),
            "{at} for {goal}"
        );
    });
}

#[test]
fn a_batch_with_a_hierarchy_gives_the_routes_of_single_searches() {
    let (grid, mut rng) = (marsh(200), Rng::new(3));
    let (hierarchy, nodes) = (
        RouteHierarchy::new(&grid).unwrap(),
        nodes_for(&grid, &Traveller::new()),
    );
    let exact =
        Vec::from_iter((0..60).map(|_| RouteQuery::new(rng.pick(&nodes), rng.pick(&nodes))));
    let queries = Vec::from_iter(exact.iter().map(|query| query.with_hierarchy(&hierarchy)));
    for mut batch in [NavBatch::new(&grid), NavBatch::sparse()] {
        let mut routes = Vec::new();
        let outcomes = batch.find(&grid, &queries, &mut routes);
        for ((&query, &outcome), route) in queries.iter().zip(outcomes).zip(&routes) {
            assert!((outcome, route.clone()) == find(&grid, query));
        }
        // Only a route over portals can be dearer than the cheapest.
        let is_dearer = |(&query, route): (_, &Route<_>)| {
            route.exact_cost() > find(&grid, query).1.exact_cost()
        };
        assert!(exact.iter().zip(&routes).any(is_dearer));
    }
}
