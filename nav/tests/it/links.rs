//! Links, obstacles on floors, streamed tiles and a traveller's choices, against Dijkstra's algorithm.

use std::collections::BTreeSet;

use underfoot_fixtures::Rng;
use underfoot_fixtures::nav::{Block, Blocks, nodes_of};
use underfoot_nav::glam::Vec3;
use underfoot_nav::*;

use crate::editable::Editable;
use crate::support::{
    assert_travels, costs_for, drawn, find, for_seeds, nodes_for, random_traveller,
};

fn flat(blocks: &[Block]) -> Blocks {
    Blocks {
        swell: 0.0,
        blocks: blocks.to_vec(),
    }
}

#[test]
fn every_traveller_gets_its_cheapest_route_and_field_however_cheap_a_link_is() {
    fn check<S: Editable>(rng: &mut Rng) {
        let ((space, _), traveller) = (S::random(rng), random_traveller(rng));
        let (nodes, landmarks) = (nodes_for(&space, &traveller), Landmarks::new(&space, 2));
        let Some(start) = (!nodes.is_empty()).then(|| rng.pick(&nodes)) else {
            return;
        };
        let costs = costs_for(&space, start, &traveller);
        for goal in [(); 6].map(|()| rng.pick(&nodes)) {
            let (query, least) = (
                RouteQuery::new(start, goal).with_traveller(traveller),
                costs.get(&space.key(goal).unwrap()),
            );
            let (outcome, mut route) = find(
                &space,
                if rng.chance(0.5) {
                    query
                } else {
                    query.with_landmarks(&landmarks)
                },
            );
            assert_eq!(
                (outcome == RouteOutcome::Found).then_some(&route.exact_cost()),
                least
            );
            if least.is_some() {
                assert_travels(&space, &route);
                let exits = |route: &Route<_>| {
                    Vec::from_iter(
                        route
                            .teleports()
                            .iter()
                            .map(|it| (it.link, route.points()[it.point..][..2].to_vec())),
                    )
                };
                let before = exits(&route);
                space.straighten(&mut route);
                assert!(space.is_route_open(&route) && exits(&route) == before);
            }
        }
        let (goal, mut field) = ([rng.pick(&nodes)], FlowField::new(&space));
        assert_eq!(
            field.build(&space, FlowQuery::new(&goal).with_traveller(traveller)),
            FlowOutcome::Done
        );
        assert_eq!(
            field.at(&space, start).map(|flow| flow.remaining),
            costs
                .get(&space.key(goal[0]).unwrap())
                .map(|cost| cost.to_f32())
        );

        let (mut out, mut into) = (BTreeSet::new(), BTreeSet::new());
        for &node in &nodes {
            space.steps_for(node, &traveller, |step| {
                _ = out.insert((space.key(node), space.key(step.to), step.cost, step.link))
            });
            space.steps_into_for(node, &traveller, |step| {
                _ = into.insert((space.key(step.to), space.key(node), step.cost, step.link))
            });
        }
        assert_eq!(out.symmetric_difference(&into).next(), None);
    }
    for_seeds(40, |rng| {
        [check::<NavGrid>, check::<FloorGrid>]
            .into_iter()
            .for_each(|check| check(rng))
    });
}

#[test]
fn floors_equal_a_fresh_build_after_any_edits() {
    for_seeds(20, |rng| {
        let (mut floors, mut world) = FloorGrid::random(rng);
        for _ in 0..10 {
            floors.edit(&mut world, rng);
            let (min, max) = (
                floors.origin(),
                floors.size().as_vec2() * floors.cell_size(),
            );
            let plan = FloorGrid::builder(min, max)
                .walker(floors.walker())
                .max_radius(floors.max_radius());
            let mut fresh = plan.bake_with_progress(&world.0, |_| {}).unwrap();
            world
                .2
                .iter()
                .for_each(|&id| _ = fresh.add_link(floors.link(id).unwrap()).unwrap());
            world
                .1
                .iter()
                .for_each(|&id| _ = fresh.stamp(floors.obstacle(id).unwrap()).unwrap());
            let tiles = (0..6)
                .map(|tile| [tile % 3, tile / 3])
                .filter(|&tile| !floors.is_tile_loaded(tile));
            tiles.for_each(|tile| fresh.unload_tile(tile).unwrap());
            assert_eq!((&floors, floors.revision()), (&fresh, fresh.revision()));
            let nodes = nodes_of(&fresh);
            for from in (0..3)
                .filter(|_| !nodes.is_empty())
                .map(|_| rng.pick(&nodes))
            {
                assert!(
                    nodes
                        .iter()
                        .all(|&to| floors.are_connected(from, to) == fresh.are_connected(from, to))
                );
            }
        }
    });
}

#[test]
fn a_far_link_wakes_whichever_tile_is_baked_first() {
    let (world, plan) = (flat(&[]), FloorGrid::builder([0.0, 0.0], [160.0, 16.0]));
    for order in [[0, 9], [9, 0]] {
        let mut floors = plan.unloaded().unwrap();
        let id = floors
            .add_link(Link::new([3.0, 0.0, 3.0], [150.0, 0.0, 3.0]).with_cost(1.0))
            .unwrap();
        for tile in order {
            assert_eq!(floors.link_nodes(id), None);
            floors.load_tile(&world, [tile, 0]).unwrap();
        }
        let [from, to] = [8.0, 155.0].map(|x| floors.nearest([x, 0.0, 8.0], 1.0).unwrap());
        let (outcome, route) = find(&floors, RouteQuery::new(from, to));
        assert_eq!(
            (outcome, route.teleports()[0].link),
            (RouteOutcome::Found, Some(id))
        );
        let last = floors.tile_at(route.points()[route.points().len() - 1]);
        assert_eq!(last, Some([9, 0].into()));
        floors.unload_tile([9, 0]).unwrap();
        assert!(!floors.is_route_open(&route) && floors.link_nodes(id).is_none());
    }
}

#[test]
fn an_obstacle_blocks_only_the_storeys_in_its_range_and_leaves_no_floor_under_it() {
    let world = flat(&[Block::new([-1.0, 2.8, -1.0], [60.0, 3.0, 60.0])]);
    let mut floors = FloorGrid::builder([0.0, 0.0], [48.0, 48.0])
        .bake(&world)
        .unwrap();
    let before = floors.clone();
    let storeys = |floors: &FloorGrid| {
        let nodes =
            (0..32 * 32).flat_map(|place| floors.nodes_at([32 + place % 32, 32 + place / 32]));
        Vec::from_iter(BTreeSet::from_iter(nodes.map(FloorNode::layer)))
    };
    let hall = Obstacle::rect([10.0, 10.0], [40.0, 40.0]);
    for (obstacle, left) in [
        (hall, &[][..]),
        (hall.with_heights(0.0, 3.0), &[1]),
        (hall.with_heights(3.0, 4.0), &[0]),
    ] {
        let id = floors.stamp(obstacle).unwrap();
        assert_eq!(storeys(&floors), left);
        assert_eq!((floors.lift(id), floors.lift(id)), (Some(obstacle), None));
        assert_eq!((&floors, floors.revision()), (&before, before.revision()));
    }
}

#[test]
fn one_who_starts_in_what_it_avoids_is_led_out_only_on_request() {
    let mut grid = drawn(&["............"; 9]);
    (0..9 * 7).for_each(|place| grid.set_tags([place % 7, place / 7], 1).unwrap());
    let (query, wader) = (
        RouteQuery::new([2, 1], [9, 8]),
        Traveller::new().avoiding(1),
    );
    assert_eq!(
        find(&grid, query.with_traveller(wader)).0,
        RouteOutcome::Unreachable
    );
    let (outcome, route) = find(&grid, query.with_traveller(wader.escaping()));
    assert_eq!(outcome, RouteOutcome::Found);
    assert!(
        route.nodes().iter().all(|cell| cell.x >= 7 || cell.y == 1),
        "it leaves by the shortest way"
    );
    let back_in = RouteQuery::new([9, 8], [2, 1]).with_traveller(wader.escaping());
    assert_eq!(find(&grid, back_in).0, RouteOutcome::Unreachable);
}

#[test]
fn a_small_island_is_hidden_until_a_link_joins_it() {
    let (world, plan) = (
        flat(&[Block::new([4.0, -1.0, 4.0], [6.0, 2.5, 6.0])]),
        FloorGrid::builder([0.0, 0.0], [10.0, 10.0]),
    );
    let top = Vec3::new(5.0, 2.5, 5.0);
    let mut floors = plan.min_region_area(5.0).bake(&world).unwrap();
    assert_eq!(floors.nearest(top, 1.0), None);
    assert_eq!(
        floors.why_closed(&world, top, Traveller::new()),
        Some(ClosedReason::Island)
    );
    let ladder = floors.add_link(Link::new([5.0, 0.0, 3.9], top)).unwrap();
    assert!(floors.nearest(top, 1.0).is_some());
    floors.remove_link(ladder);
    assert_eq!(floors.nearest(top, 1.0), None);
}

#[test]
fn the_edge_is_a_wall_only_on_request() {
    let plan = FloorGrid::builder([0.0, 0.0], [5.0, 5.0]);
    assert_eq!(
        [plan, plan.walled()].map(|plan| nodes_of(&plan.bake(&flat(&[])).unwrap()).len()),
        [100, 64]
    );
}

#[test]
fn bad_links_radii_and_tiles_are_refused_by_name() {
    let mut floors = FloorGrid::builder([0.0, 0.0], [5.0, 5.0])
        .max_radius(1.0)
        .bake(&flat(&[]))
        .unwrap();
    let (before, link, node) = (
        floors.clone(),
        Link::new(Vec3::ONE, Vec3::ONE * 3.0),
        nodes_of(&floors)[0],
    );
    for radius in [1.01, -1.0, f32::NAN] {
        let traveller = Traveller::new().with_radius(radius);
        assert_eq!(
            find(&floors, RouteQuery::new(node, node).with_radius(radius)).0,
            RouteOutcome::InvalidRadius
        );
        let goals = [node];
        assert_eq!(
            FlowField::sparse().build(&floors, FlowQuery::new(&goals).with_traveller(traveller)),
            FlowOutcome::InvalidRadius
        );
        assert!(
            Walk::new(&floors, traveller).is_err()
                && RouteHierarchy::new_with_progress(&floors, traveller, |_| {}).is_err()
        );
    }
    let errors = [
        floors.add_link(link.with_cost(-1.0)).err(),
        floors.add_link(Link::new(Vec3::ONE, Vec3::NAN)).err(),
        floors.add_link(Link::new(Vec3::ONE, Vec3::X * 9.0)).err(),
        floors
            .stamp(Obstacle::circle([1.0, 1.0], 1.0).with_heights(2.0, 1.0))
            .err(),
        floors.unload_tile([1, 0]).err(),
        Walk::new(&floors, Traveller::new().with_radius(2.0)).err(),
        Traveller::new().with_weight(1, 0.5).err(),
        FloorGrid::builder([0.0, 0.0], [5.0, 5.0])
            .max_radius(0.1)
            .unloaded()
            .err(),
    ];
    assert_eq!(
        errors.map(|error| error.unwrap().to_string()),
        [
            "the link's cost is -1, but must be 0 to 1e11",
            "a coordinate of the link is NaN, but must be finite and within 1e10",
            "an end of the link is at [9, 0, 0], which is outside the grid",
            "the obstacle's top is 1, but must be at least its bottom",
            "tile [1, 0] is outside the grid of 1 x 1 tiles",
            "the traveller's radius is 2, but must be from 0 up to the grid's max_radius",
            "a tag's weight is 0.5, but must be 1 to 1000",
            "max_radius is 0.1, but must be from the walker's radius up to 32 cells",
        ]
    );
    assert_eq!(floors, before);
}
