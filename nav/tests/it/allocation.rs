//! Warm work allocates nothing, and memory stays within what is promised.

use allocation_counter::measure;
use underfoot_fixtures::Rng;
use underfoot_fixtures::nav::{Block, Blocks, Plain, maps, nodes_of};
use underfoot_nav::glam::Vec3Swizzles;
use underfoot_nav::*;

fn floors() -> (Blocks, FloorGrid) {
    let mut rng = Rng::new(4);
    let world = Blocks {
        swell: 0.3,
        blocks: (0..40).map(|_| Block::random(&mut rng, 40.0)).collect(),
    };
    let floors = FloorGrid::builder([0.0, 0.0], [40.0, 40.0])
        .bake(&world)
        .unwrap();
    (world, floors)
}

/// How often a round of searches, fields and steering allocates, after `warm_ups` such rounds.
fn allocations<S: FiniteSpace>(
    space: &S,
    mut search: NavSearch,
    warm_ups: u32,
    straighten: impl Fn(&mut Route<S::Node>),
) -> u64 {
    let (nodes, landmarks) = (nodes_of(space), Landmarks::new(space, 8));
    let (mut route, mut path, mut field) = (Route::new(), NavPath::new(), FlowField::new(space));
    let mut round = || {
        let mut rng = Rng::new(9);
        for _ in 0..12 {
            let goals = [rng.pick(&nodes), rng.pick(&nodes)];
            let query = RouteQuery::new(rng.pick(&nodes), goals[0]);
            let any = RouteQuery::to_any(goals[1], &goals[..1])
                .with_goal_radius(3.0)
                .allowing_partial();
            for query in [query, query.with_landmarks(&landmarks), any] {
                while search.resume(space, query.with_budget(200), &mut route)
                    == RouteOutcome::OutOfBudget
                {}
                straighten(&mut route);
                path.set(&route);
                let _ = (
                    path.steer(space.position(goals[1])),
                    space.is_route_open(&route),
                );
            }
            let _ = field.build(space, FlowQuery::new(&goals).with_max_cost(15.0));
        }
    };
    (0..warm_ups).for_each(|_| round());
    measure(round).count_total
}

#[test]
fn warm_searches_and_steering_allocate_nothing() {
    let (caves, roads, floors) = (maps::caves(96), maps::roads(16).build(), floors().1);
    let mut marsh = caves.clone();
    marsh.set_cost([0, 0], 2.0).unwrap();
    assert!(
        allocations(&caves, NavSearch::new(&caves), 0, |_| {}) > 0,
        "the counter must be able to see a cold start"
    );
    let counts = [
        allocations(&caves, NavSearch::new(&caves), 1, |route| {
            caves.straighten(route)
        }),
        allocations(&marsh, NavSearch::sparse(), 1, |_| {}),
        allocations(&roads, NavSearch::new(&roads), 1, |_| {}),
        allocations(&floors, NavSearch::new(&floors), 1, |route| {
            floors.straighten(route)
        }),
        allocations(
            &Plain {
                space: &roads,
                key_shift: 32,
            },
            NavSearch::sparse(),
            1,
            |_| {},
        ),
    ];
    assert_eq!(counts, [0; 5]);
}

#[test]
fn a_dense_search_with_a_limited_route_needs_no_warming() {
    let mut grid = maps::scatter(128);
    let (nodes, landmarks, mut rng) = (nodes_of(&grid), Landmarks::new(&grid, 16), Rng::new(1));
    grid.set_cost([5, 5], 2.0).unwrap();
    let (mut search, mut route) = (NavSearch::new(&grid), Route::with_limit(1000));
    let searches = || {
        for _ in 0..50 {
            let _ = search.find(
                &grid,
                RouteQuery::new(rng.pick(&nodes), rng.pick(&nodes)).with_landmarks(&landmarks),
                &mut route,
            );
        }
    };
    assert_eq!(measure(searches).count_total, 0);
}

#[test]
fn warm_edits_allocate_nothing() {
    let (mut grid, mut graph, (mut world, mut floors)) =
        (maps::rooms(64), maps::roads(8).build(), floors());
    let block = Block::new([10.0, -1.0, 10.0], [13.0, 3.0, 13.0]);
    let mut round = || {
        let id = grid.stamp(Obstacle::circle([16.0, 16.0], 14.0)).unwrap();
        grid.lift(id).unwrap();
        for open in [false, true] {
            graph.set_open(NodeId::new(9), open).unwrap();
            world.blocks.truncate(40);
            world.blocks.extend((!open).then_some(block));
            floors
                .rebake(&world, block.min.xz(), block.max.xz())
                .unwrap();
        }
    };
    round();
    round();
    assert_eq!(measure(round).count_total, 0);
}

#[test]
fn scratch_and_landmarks_keep_to_their_bytes_a_node() {
    let (grid, mut kept) = (maps::caves(256), (None, None));
    assert!(measure(|| kept.0 = Some(NavSearch::new(&grid))).bytes_current <= 20 * 256 * 256);
    assert!(
        measure(|| kept.1 = Some(Landmarks::new(&grid, 16))).bytes_current
            <= 4 * 16 * 256 * 256 + 4096
    );
}

#[test]
fn a_sparse_scratch_follows_the_nodes_visited() {
    let grid = maps::rooms(1024);
    let search = || {
        let outcome = NavSearch::sparse().find(
            &grid,
            RouteQuery::new([500, 500], [540, 530]),
            &mut Route::new(),
        );
        assert_eq!(outcome, RouteOutcome::Found);
    };
    assert!(measure(search).bytes_max < 64_000);
}

#[test]
fn a_clone_shares_nearly_everything() {
    let (grid, graph, floors) = (maps::caves(256), maps::roads(40).build(), floors().1);
    let clones = || drop((grid.clone(), graph.clone(), floors.clone()));
    assert!(measure(clones).bytes_total < 8_000);
}
