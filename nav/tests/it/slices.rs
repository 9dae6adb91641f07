//! A search in slices, on a space that changes between them.

use underfoot_fixtures::Rng;
use underfoot_nav::*;

use crate::editable::Editable;
use crate::support::{assert_travels, find, for_seeds, nodes_for, random_traveller};

#[test]
fn whatever_is_edited_between_slices_the_route_is_that_of_a_fresh_search() {
    fn check<S: Editable>(rng: &mut Rng) {
        let ((mut space, mut world), traveller) = (S::random(rng), random_traveller(rng));
        let mut hierarchy = RouteHierarchy::new_with_progress(&space, traveller, |_| {}).unwrap();
        let (mut search, mut route, nodes) = (
            NavSearch::sparse(),
            Route::new(),
            nodes_for(&space, &traveller),
        );
        for _ in (0..6).filter(|_| !nodes.is_empty()) {
            let near = rng.below(nodes.len() as u32) as usize;
            let goal = if rng.chance(0.5) {
                nodes[near.saturating_sub(300)]
            } else {
                rng.pick(&nodes)
            };
            let plain = RouteQuery::new(nodes[near], goal).with_traveller(traveller);
            let plain = rng.pick(&[plain, plain.allowing_partial(), plain.with_goal_radius(2.0)]);
            let (is_helped, budget) = (rng.chance(0.5), rng.pick(&[5, 40]));
            for slice in 0.. {
                let query = if is_helped {
                    plain.with_hierarchy(&hierarchy)
                } else {
                    plain
                };
                let outcome = search.resume(&space, query.with_budget(budget), &mut route);
                if outcome != RouteOutcome::OutOfBudget {
                    assert_eq!((outcome, route.clone()), find(&space, query));
                    break;
                }
                if slice < 4 {
                    assert!(
                        search.route_so_far(&space, query, &mut route)
                            && route.nodes()[0] == nodes[near]
                    );
                    assert_travels(&space, &route);
                }
                if slice < 2 {
                    space.edit(&mut world, rng);
                    hierarchy.update(&space).unwrap();
                }
            }
        }
    }
    for_seeds(30, |rng| {
        [check::<NavGrid>, check::<FloorGrid>]
            .into_iter()
            .for_each(|check| check(rng))
    });
}

#[test]
fn a_search_over_portals_outlives_edits_that_it_has_not_read() {
    let mut grid = NavGrid::new([640, 320]).unwrap();
    (0..640).for_each(|x| grid.set_cost([x, x % 50], 3.0).unwrap());
    let mut hierarchy = RouteHierarchy::new(&grid).unwrap();
    let (mut search, mut route, query) = (
        NavSearch::sparse(),
        Route::new(),
        RouteQuery::new([0, 5], [639, 40]),
    );
    for slice in 1.. {
        if search.resume(
            &grid,
            query.with_hierarchy(&hierarchy).with_budget(3),
            &mut route,
        ) == RouteOutcome::Found
        {
            assert!(slice > 5);
            break;
        }
        assert_eq!(search.expanded(), 3 * slice, "it started again");
        grid.set_open([320, 300], slice % 2 == 0).unwrap();
        hierarchy.update(&grid).unwrap();
    }
}

#[test]
fn a_route_is_checked_from_where_the_agent_is() {
    let mut grid = NavGrid::new([40, 12]).unwrap();
    let (_, zigzag) = find(&grid, RouteQuery::new([0, 0], [39, 0]));
    let mut line = zigzag.clone();
    grid.straighten(&mut line);
    grid.set_open([10, 0], false).unwrap();
    for route in [zigzag, line] {
        assert_eq!(
            [5.0, 20.0, f32::NAN].map(|x| grid.is_route_open_from(&route, [x, 0.0, 0.5])),
            [false, true, false]
        );
    }
}
