//! What the tests share.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::ops::Add;

use proptest::test_runner::{Config, RngSeed, TestRunner};
use underfoot_fixtures::Rng;
use underfoot_fixtures::nav::{Block, Blocks, GraphModel, GridModel, dijkstra, nodes_of};
use underfoot_nav::*;

/// The side of a random floor scene, in metres.
pub const SIDE: f32 = 10.0;

/// Runs a property on `cases` seeded generators. A failure names its seed.
pub fn for_seeds(cases: u32, property: impl Fn(&mut Rng)) {
    let cases = std::env::var("PROPTEST_CASES")
        .ok()
        .and_then(|cases| cases.parse().ok())
        .unwrap_or(cases);
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    };
    let run = |seed| {
        property(&mut Rng::new(seed));
        Ok(())
    };
    TestRunner::new(config)
        .run(&proptest::num::u64::ANY, run)
        .unwrap();
}

/// Runs a generic function `check(&space, rng)` on a random space of each kind.
macro_rules! in_every_space {
    ($cases:expr, $check:ident) => {
        $crate::support::for_seeds($cases, |rng| {
            $check(&$crate::support::random_grid(rng), rng);
            $check(&$crate::support::random_graph(rng), rng);
            $check(&$crate::support::random_floors(rng), rng);
        })
    };
}
pub(crate) use in_every_space;

pub fn random_grid(rng: &mut Rng) -> NavGrid {
    GridModel::random(rng).build()
}

pub fn random_graph(rng: &mut Rng) -> NavGraph {
    GraphModel::random(rng).build()
}

pub fn random_plan(rng: &mut Rng) -> FloorGridBuilder {
    let walker = Walker::default()
        .with_radius(rng.pick(&[0.0, 0.2, 0.3, 0.6, 1.1]))
        .with_max_drop(rng.pick(&[0.0, 1.0, 3.5]));
    FloorGrid::builder([0.0, 0.0], [SIDE, SIDE])
        .cell_size(rng.pick(&[0.4, 0.5, 1.0]))
        .walker(walker)
}

pub fn random_floors(rng: &mut Rng) -> FloorGrid {
    random_plan(rng).bake(&Blocks::random(rng, SIDE)).unwrap()
}

/// A grid from rows of text, in which `@` is blocked.
pub fn drawn(rows: &[&str]) -> NavGrid {
    NavGrid::from_fn([rows[0].len() as u32, rows.len() as u32], |x, y| {
        rows[y as usize].as_bytes()[x as usize] != b'@'
    })
    .unwrap()
}

/// A search with a fresh scratch.
pub fn find<S: SearchSpace>(
    space: &S,
    query: RouteQuery<'_, S::Node>,
) -> (RouteOutcome, Route<S::Node>) {
    let mut route = Route::new();
    (NavSearch::new(space).find(space, query, &mut route), route)
}

/// Checks that a route is a chain of real steps that add up to its cost, and that its points agree.
#[track_caller]
pub fn assert_walkable<S: SearchSpace<Node: Debug>>(
    space: &S,
    route: &Route<S::Node>,
    avoid: Tags,
) {
    let mut total = Cost::ZERO;
    for (place, pair) in route.nodes().windows(2).enumerate() {
        let teleport = route
            .teleports()
            .iter()
            .find(|teleport| teleport.node == place);
        let mut costs = Vec::new();
        space.steps(pair[0], |step| {
            if step.to == pair[1]
                && step.teleport == teleport.is_some()
                && !step.tags.intersects(avoid)
            {
                costs.push(step.cost);
            }
        });
        total = total
            + costs
                .into_iter()
                .min()
                .unwrap_or_else(|| panic!("no step {pair:?} in {route:?}"));
        if let Some(teleport) = teleport {
            assert_eq!(
                route.points()[teleport.point..][..2],
                [pair[0], pair[1]].map(|node| space.position(node))
            );
        }
    }
    assert_eq!(total, route.exact_cost());
    assert!(space.is_route_open(route));

    let positions: Vec<_> = route
        .nodes()
        .iter()
        .map(|&node| space.position(node))
        .collect();
    let length = |points: &[underfoot_nav::glam::Vec3]| {
        points
            .windows(2)
            .map(|pair| pair[0].distance(pair[1]))
            .sum::<f32>()
    };
    assert_eq!(
        (route.points().first(), route.points().last()),
        (positions.first(), positions.last())
    );
    assert!((length(route.points()) - length(&positions)).abs() <= 1e-4 * length(&positions));
}

/// The side of a random floor scene that spans several tiles, in metres.
pub const WIDE: f32 = 34.0;

/// Floors over several tiles, with storeys, drops, costs and tags, that also serve wider bodies.
pub fn wide_scene(rng: &mut Rng) -> (FloorGridBuilder, Blocks) {
    let walker = Walker::default()
        .with_radius(rng.pick(&[0.0, 0.3, 0.6]))
        .with_max_drop(rng.pick(&[0.0, 1.0, 3.5]));
    let plan = FloorGrid::builder([0.0, 0.0], [WIDE, rng.pick(&[16.5, 20.0])])
        .walker(walker)
        .max_radius(1.2);
    let blocks = (0..rng.below(60))
        .map(|_| Block::random(rng, WIDE))
        .collect();
    (
        plan,
        Blocks {
            swell: rng.pick(&[0.0, 0.3, 0.9]),
            blocks,
        },
    )
}

pub fn random_traveller(rng: &mut Rng) -> Traveller {
    let traveller = Traveller::new()
        .with_radius(rng.pick(&[0.0, 0.0, 0.7, 1.2]))
        .avoiding(rng.pick(&[0, 0, 1, 2]));
    let traveller = traveller
        .with_weight(1, rng.pick(&[1.0, 1.0, 3.0]))
        .unwrap();
    if rng.chance(0.2) {
        traveller.escaping()
    } else {
        traveller
    }
}

/// A link between two of a space's nodes: dear or free, narrow or wide, tagged or not.
pub fn random_link<S: FiniteSpace>(space: &S, rng: &mut Rng) -> Option<Link> {
    let nodes = Some(nodes_of(space)).filter(|nodes| !nodes.is_empty())?;
    let link = Link::new(
        space.position(rng.pick(&nodes)),
        space.position(rng.pick(&nodes)),
    );
    let link = rng.pick(&[
        link,
        link.with_cost(0.0),
        link.with_cost(3.0),
        link.with_cost(500.0),
    ]);
    Some(rng.pick(&[
        link,
        link,
        link.one_way(),
        link.with_tags(1),
        link.with_max_radius(0.65),
    ]))
}

/// The least cost of each node that a traveller reaches, by key.
pub fn costs_for<S: SearchSpace>(
    space: &S,
    start: S::Node,
    traveller: &Traveller,
) -> BTreeMap<u64, Cost> {
    dijkstra(space.key(start).unwrap(), |key| {
        let mut steps = Vec::new();
        space.steps_for(space.node(key), traveller, |step| {
            steps.extend(space.key(step.to).map(|to| (to, step.cost)))
        });
        steps
    })
}

/// Checks that a route is a chain of its traveller's steps that add up to its cost.
#[track_caller]
pub fn assert_travels<S: SearchSpace<Node: Debug>>(space: &S, route: &Route<S::Node>) {
    let costs = route.nodes().windows(2).enumerate().map(|(place, pair)| {
        let (teleport, mut costs) = (
            route.teleports().iter().find(|it| it.node == place),
            Vec::new(),
        );
        space.steps_for(pair[0], &route.traveller(), |step| {
            let is_same = step.to == pair[1] && step.link == teleport.and_then(|it| it.link);
            costs.extend(is_same.then_some(step.cost));
        });
        costs
            .into_iter()
            .min()
            .unwrap_or_else(|| panic!("no step {pair:?}"))
    });
    assert_eq!(costs.fold(Cost::ZERO, Cost::add), route.exact_cost());
    assert!(space.is_route_open(route));
}

/// The nodes at which a traveller has room.
pub fn nodes_for<S: FiniteSpace>(space: &S, traveller: &Traveller) -> Vec<S::Node> {
    nodes_of(space)
        .into_iter()
        .filter(|&node| space.has_room_for(node, traveller))
        .collect()
}
