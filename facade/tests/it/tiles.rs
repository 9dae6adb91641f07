//! Routes on a tile map.

use std::cmp::Reverse;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BinaryHeap};

use underfoot::glam::{DVec3, Vec3};
use underfoot::nav::Cost;
use underfoot::prelude::*;
use underfoot::tilemap_z::{IgnoreDoors, Static, StaticFlags};
use underfoot_fixtures::Rng;
use underfoot_fixtures::tilemap::{KEEP_OUTSIDE, KEEP_UPSTAIRS, jumble, keep, random_mover};

use crate::support::find;

/// Takes about one place in `.0`.
#[derive(Clone, Copy)]
struct Crowd(i32);

impl StepFilter for Crowd {
    fn is_taken(&self, place: TilePosition) -> bool {
        (place.cell().x * 7 + place.cell().y * 13 + i32::from(place.z())) % self.0 == 0
    }
}

pub fn nodes_of<S: FiniteSpace>(space: &S) -> Vec<S::Node> {
    let mut nodes = Vec::new();
    space.nodes(|node| nodes.push(node));
    nodes
}

/// Dijkstra's algorithm over the map's single step, in the map's units.
fn costs_from(
    map: &TileMap,
    mover: &Mover<Crowd>,
    start: TilePosition,
) -> BTreeMap<TilePosition, u32> {
    let (mut costs, mut open) = (BTreeMap::new(), BinaryHeap::from([Reverse((0, start))]));
    while let Some(Reverse((cost, place))) = open.pop() {
        if let Entry::Vacant(entry) = costs.entry(place) {
            entry.insert(cost);
            let steps = TileDirection::ALL.map(|direction| map.step(place, direction, mover));
            let steps = steps.into_iter().flatten();
            open.extend(steps.map(|to| Reverse((cost + mover.least_cost(place, to), to))));
        }
    }
    costs
}

fn units(route: Route<TilePosition>) -> u32 {
    (route.exact_cost().to_f64() * 1024.0) as u32
}

#[track_caller]
pub fn assert_allowed<F: StepFilter>(map: &TileMap, mover: &Mover<F>, route: &Route<TilePosition>) {
    for pair in route.nodes().windows(2) {
        let direction = TileDirection::from_offset(pair[1].cell() - pair[0].cell()).unwrap();
        assert_eq!(map.step(pair[0], direction, mover), Ok(pair[1]));
    }
}

fn for_random_scenes(mut check: impl FnMut(&TileMap, Mover<Crowd>, &mut Rng)) {
    for seed in 0..90 {
        let mut rng = Rng::new(seed);
        let mut map = jumble(seed, [17, 13], rng.pick(&[0, 1, 4]));
        let mover = random_mover(&mut rng).with_climb_cost(rng.pick(&[0, 40, 900]));
        let size = if seed < 60 {
            [1, 1]
        } else {
            rng.pick(&[[2, 2], [3, 3], [1, 2]])
        };
        if seed >= 60 {
            // Large bodies need some room.
            map.retain_statics([0, 0], [16, 12], |_, _| rng.chance(0.2))
                .unwrap();
            map.fill_walkable([1, 2], [15, 9], true).unwrap();
        }
        let mover = mover.with_footprint(size).unwrap();
        let mover = mover.with_filter(Crowd(rng.pick(&[11, 9999])));
        if !nodes_of(&map.as_space(mover)).is_empty() {
            check(&map, mover, &mut rng);
        }
    }
}

#[test]
fn every_route_is_the_cheapest_and_each_step_is_one_that_the_map_allows() {
    let mut steps = 0;
    for_random_scenes(|map, mover, rng| {
        let space = map
            .as_space(mover)
            .with_z_scale(rng.pick(&[0.01, 0.1, 2.0]))
            .unwrap();
        let (nodes, landmarks) = (nodes_of(&space), Landmarks::new(&space, 3));
        let start = rng.pick(&nodes);
        let costs = costs_from(map, &mover, start);
        for goal in [(); 12].map(|()| rng.pick(&nodes)) {
            let trip = RouteQuery::new(start, goal);
            for route in [trip, trip.with_landmarks(&landmarks)].map(|trip| find(&space, trip)) {
                route
                    .iter()
                    .for_each(|route| assert_allowed(map, &mover, route));
                steps += route.as_ref().map_or(0, |route| route.nodes().len());
                assert_eq!(route.map(units), costs.get(&goal).copied());
            }

            let radius = rng.float(0.0..6.0);
            let is_near =
                |at| space.position(at).distance_squared(space.position(goal)) <= radius * radius;
            let least = costs
                .iter()
                .filter(|it| is_near(*it.0))
                .map(|it| *it.1)
                .min();
            assert_eq!(
                find(&space, trip.with_goal_radius(radius)).map(units),
                least
            );
        }
    });
    assert!(steps > 2000, "{steps}");
}

#[test]
fn the_steps_into_nodes_are_the_steps_out_of_them_and_keys_name_them() {
    for_random_scenes(|map, mover, _| {
        let space = map.as_space(mover);
        let (mut forward, mut backward) = (Vec::new(), Vec::new());
        for node in nodes_of(&space) {
            assert_eq!(space.key(node).map(|key| space.node(key)), Some(node));
            space.steps(node, |step| forward.push((node, step.to, step.cost)));
            space.steps_into(node, |step| backward.push((step.to, node, step.cost)));
        }
        forward.sort();
        backward.sort();
        assert_eq!(forward, backward);
    });
}

#[test]
fn the_nearest_place_is_that_of_a_full_scan() {
    for_random_scenes(|map, mover, rng| {
        let space = map.as_space(mover).with_z_scale(0.25).unwrap();
        let nodes = nodes_of(&space);
        for _ in 0..30 {
            // Half-metres make ties.
            let point = Vec3::from([(); 3].map(|()| rng.int(-10..44) as f32 / 2.0));
            let range = rng.pick(&[0.0, 1.0, 5.0, f32::INFINITY]);
            let squared = |node| DVec3::from(space.position(node)).distance_squared(point.into());
            let near = nodes
                .iter()
                .copied()
                .filter(|&node| squared(node) <= f64::from(range * range));
            let nearest = near.min_by_key(|&node| (squared(node).to_bits(), node));
            assert_eq!(space.nearest(point, range), nearest, "{point} {range}");
        }
    });
}

#[test]
fn a_tile_is_walked_at_its_middle_and_a_straight_step_costs_one() {
    let map = TileMap::new([32_768, 32_768]).unwrap();
    let space = map.as_space(Mover::UO).with_z_scale(0.25).unwrap();
    assert_eq!(
        space.position(TilePosition::new([3, 5], 8)),
        Vec3::new(3.5, 2.0, 5.5)
    );
    let [from, to] = [32_760, 32_767].map(|x| TilePosition::new([x, 32_767], 0));
    let route = find(&space, RouteQuery::new(from, to)).unwrap();
    assert_eq!(route.exact_cost(), Cost::ceil(7.0));
}

#[test]
fn a_goal_upstairs_is_found_with_the_stairs_200_cells_away() {
    let mut map = TileMap::new([256, 256]).unwrap();
    let mut add = |x, z, height, flags| {
        let item = Static::new(1, TerrainZ::new(z).unwrap(), height, flags);
        map.add_static([x, 100], item).unwrap();
    };
    (20..=220).for_each(|x| add(x, 20, 0, StaticFlags::SURFACE));
    (0..4).for_each(|stair| {
        add(
            224 - stair,
            5 * stair,
            5,
            StaticFlags::SURFACE | StaticFlags::BRIDGE,
        )
    });

    let [below, above] = [0, 20].map(|z| TilePosition::new([20, 100], z));
    let route = find(&map.as_space(Mover::UO), RouteQuery::new(below, above)).unwrap();
    assert_allowed(&map, &Mover::UO, &route);
    assert!((406.0..412.0).contains(&route.cost()), "{}", route.cost());
}

#[test]
fn a_route_across_29_million_tiles_needs_little_memory() {
    let mut map = TileMap::new([7168, 4096]).unwrap();
    map.fill_walkable([100, 0], [100, 150], false).unwrap();
    let [from, to] = [[0, 0], [7167, 4095]].map(|cell| TilePosition::new(cell, 0));
    let memory = allocation_counter::measure(|| {
        let route = find(&map.as_space(Mover::UO), RouteQuery::new(from, to)).unwrap();
        assert_allowed(&map, &Mover::UO, &route);
        assert_eq!(route.nodes().len(), 7168 + 52);
    });
    assert!(memory.bytes_max < 8 << 20, "{memory:?}");
}

#[test]
fn doors_stop_only_those_who_do_not_ignore_them_even_with_stale_landmarks() {
    let map = keep();
    let (walker, ghost) = (
        map.as_space(Mover::UO),
        map.as_space(Mover::UO.with_filter(IgnoreDoors)),
    );
    let landmarks = Landmarks::new(&walker, 4);
    let trip = RouteQuery::new(KEEP_OUTSIDE, KEEP_UPSTAIRS);
    let (mut search, mut route) = (NavSearch::new(&walker), Route::new());
    let guided = trip.with_landmarks(&landmarks);
    assert_eq!(
        search.find(&walker, guided, &mut route),
        RouteOutcome::Unreachable
    );
    assert_eq!(search.find(&ghost, guided, &mut route), RouteOutcome::Found);
    assert_eq!(route.cost(), find(&ghost, trip).unwrap().cost());
    assert!(ghost.is_route_open(&route) && !walker.is_route_open(&route));
}

#[test]
fn a_taken_place_can_be_left_and_is_refused_as_a_goal_at_once() {
    let map = TileMap::new([7168, 4096]).unwrap();
    let space = map.as_space(Mover::UO.with_filter(Crowd(100)));
    let [taken, free] = [0, 5].map(|x| TilePosition::new([x, 0], 0));
    assert_eq!(
        find(&space, RouteQuery::new(taken, free)).unwrap().cost(),
        5.0
    );

    let (mut search, mut route) = (NavSearch::new(&space), Route::new());
    let trip = RouteQuery::new(free, taken).with_budget(1000);
    assert_eq!(
        search.find(&space, trip, &mut route),
        RouteOutcome::Unreachable
    );
    assert_eq!(
        find(&space, trip.with_goal_radius(1.0)).unwrap().cost(),
        4.0
    );
}

#[test]
fn the_revision_follows_the_map_the_mover_and_the_filter() {
    use underfoot::tilemap_z::{DiagonalRule, Swimming};
    let (map, mut edited, mover) = (keep(), keep(), Mover::new(2));
    edited.set_walkable(KEEP_OUTSIDE.cell(), false).unwrap();
    let space = map.as_space(mover);
    let movers = [
        Mover::UO,
        mover.with_body_height(9),
        mover.with_footprint([1, 2]).unwrap(),
        mover.with_max_climb(9),
        mover.with_max_drop(9),
        mover.with_climb_cost(9),
        mover.with_diagonal_rule(DiagonalRule::Free),
        mover.with_swimming(Swimming::Also),
    ];
    let others = [
        edited.as_space(mover),
        space.with_filter_revision(1),
        space.with_z_scale(1.0).unwrap(),
    ];
    for other in movers
        .map(|mover| map.as_space(mover))
        .iter()
        .chain(&others)
    {
        assert_ne!(other.revision(), space.revision());
    }
    assert_ne!(
        map.as_space(mover.with_filter(IgnoreDoors)).revision(),
        space.revision()
    );
    assert_eq!(map.clone().as_space(mover).revision(), space.revision());
}
