//! Saves come back whole, refuse damage, and stay readable for good.

use std::fmt::Debug;
use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;
use underfoot_fixtures::Rng;
use underfoot_fixtures::hostile::{damage, damage_behind_checksum};
use underfoot_fixtures::nav::{Block, Blocks, Plain, describe, nodes_of};
use underfoot_nav::glam::{IVec2, Vec3};
use underfoot_nav::*;

use crate::hostile::ask;
use crate::support::{
    drawn, find, for_seeds, in_every_space, random_floors, random_graph, random_grid,
};

pub fn through_json<T: Serialize + DeserializeOwned>(value: &T) -> T {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

fn grid() -> NavGrid {
    let mut grid = drawn(&["......", "..@...", "......"])
        .with_cell_size(2.0)
        .unwrap()
        .with_diagonal_rule(DiagonalRule::OneSide);
    grid.set_cost([1, 0], 2.5)
        .and(grid.set_tags([1, 2], 5))
        .unwrap();
    let ids = [5.0, 9.0].map(|x| grid.stamp(Obstacle::circle([x, 3.0], 0.5)).unwrap());
    grid.lift(ids[0]).unwrap();
    grid
}

fn graph() -> NavGraph {
    let mut builder = NavGraph::builder();
    let [a, b, c, d] = [0.0, 3.0, 40.0, 44.0].map(|x| builder.node([x, 1.0, 0.0]));
    builder.edge(a, b).tags(2);
    builder.edge(b, c).one_way().teleport(1.5);
    builder.edge(c, d).cost(6.0);
    let shut = builder.edge(a, d).id();
    let mut graph = builder.build().unwrap();
    graph
        .set_edge_open(shut, false)
        .and(graph.set_cost(d, 2.0))
        .unwrap();
    graph
}

fn floors() -> FloorGrid {
    let blocks = vec![
        Block::new([2.0, -1.0, -1.0], [5.0, 0.8, 5.0]),
        Block::new([-1.0, 2.5, -1.0], [1.0, 2.7, 5.0]),
    ];
    FloorGrid::builder([0.0, 0.0], [4.0, 1.0])
        .bake(&Blocks { swell: 0.0, blocks })
        .unwrap()
}

fn route() -> Route<NodeId> {
    find(&graph(), RouteQuery::new(0, 3).avoiding(1)).1
}

fn path() -> NavPath {
    let mut path = NavPath::new()
        .with_steering(Steering::default().with_corner_cut(0.5))
        .unwrap();
    path.set(&route());
    let _ = path.steer([2.75, 1.0, 0.0]);
    path
}

#[test]
fn spaces_come_back_equal() {
    for_seeds(40, |rng| {
        let (mut grid, graph, floors) = (random_grid(rng), random_graph(rng), random_floors(rng));
        let id = grid
            .stamp(Obstacle::rotated_rect([2.0, 2.0], [5.0, 1.0], 0.7))
            .unwrap();
        assert_eq!(
            [
                NavGraph::from_bytes(&graph.save()).unwrap(),
                through_json(&graph)
            ],
            [graph.clone(), graph]
        );
        assert_eq!(
            [
                FloorGrid::from_bytes(&floors.save()).unwrap(),
                through_json(&floors)
            ],
            [floors.clone(), floors]
        );
        for mut loaded in [
            NavGrid::from_bytes(&grid.save()).unwrap(),
            through_json(&grid),
        ] {
            let mut kept = grid.clone();
            assert_eq!((&loaded, loaded.revision()), (&kept, kept.revision()));
            assert_eq!(loaded.lift(through_json(&id)), kept.lift(id));
            assert_eq!(loaded, kept);
        }
    });
}

#[test]
fn landmarks_routes_and_paths_go_on_as_if_never_saved() {
    fn check<
        S: FiniteSpace<Node: Debug + Serialize + DeserializeOwned> + Serialize + DeserializeOwned,
    >(
        space: &S,
        rng: &mut Rng,
    ) {
        let (nodes, landmarks, custom) = (
            nodes_of(space),
            Landmarks::new(space, 3),
            Landmarks::new(
                &Plain {
                    space,
                    key_shift: 32,
                },
                2,
            ),
        );
        assert_eq!(
            (through_json(&landmarks), through_json(&custom)),
            (landmarks.clone(), custom)
        );
        let Some(query) = (!nodes.is_empty())
            .then(|| RouteQuery::new(rng.pick(&nodes), rng.pick(&nodes)).allowing_partial())
        else {
            return;
        };
        let (loaded, mut search, mut route) = (
            Landmarks::from_bytes(&landmarks.save()).unwrap(),
            NavSearch::sparse(),
            Route::new(),
        );
        let outcome = search.find(
            &through_json(space),
            query.with_landmarks(&loaded),
            &mut route,
        );
        assert_eq!(
            (outcome, through_json(&route)),
            find(space, query.with_landmarks(&landmarks))
        );
        assert!(outcome != RouteOutcome::Found || search.used_landmarks());

        let (mut path, mut agent) = (NavPath::new(), route.points()[0]);
        path.set(&route);
        for _ in 0..10 {
            agent += (path.steer(agent).target - agent).clamp_length_max(0.7);
            assert_eq!(
                [
                    NavPath::from_bytes(&path.save()).unwrap(),
                    through_json(&path)
                ],
                [path.clone(), path.clone()]
            );
        }
    }
    in_every_space!(20, check);
}

#[test]
fn any_flipped_bit_or_lost_end_is_refused() {
    let save = grid().save();
    for bit in 0..save.len() * 8 {
        let mut flipped = save.clone();
        flipped[bit / 8] ^= 1 << (bit % 8);
        assert!(
            NavGrid::from_bytes(&flipped).is_err()
                && NavGrid::from_bytes(&save[..bit / 8]).is_err()
        );
    }
    assert_eq!(
        NavGraph::from_bytes(&save).unwrap_err().to_string(),
        "cannot load the save: it is not a save of this type"
    );
}

/// What loads of a damaged save and of damaged JSON.
pub fn load_damaged<T: Serialize + DeserializeOwned>(
    rng: &mut Rng,
    value: &T,
    save: &[u8],
    from_bytes: fn(&[u8]) -> Result<T, NavError>,
) -> Vec<T> {
    let (bytes, json) = (
        damage_behind_checksum(rng, save),
        damage(rng, &serde_json::to_vec(value).unwrap()),
    );
    let mut loaded = Vec::new();
    let memory = allocation_counter::measure(|| {
        loaded.extend(
            from_bytes(&bytes)
                .ok()
                .into_iter()
                .chain(serde_json::from_slice(&json).ok()),
        )
    });
    assert!(memory.bytes_max < 4_000_000);
    loaded
}

#[test]
fn whatever_damaged_data_loads_is_safe_to_use() {
    let (grid, graph, floors, path) = (grid(), graph(), floors(), path());
    let (landmarks, nodes) = (Landmarks::new(&grid, 2), nodes_of(&floors));
    let mut straight = find(&floors, RouteQuery::new(nodes[nodes.len() - 1], nodes[0])).1;
    floors.straighten(&mut straight);
    for_seeds(3000, |rng| {
        for grid in load_damaged(rng, &grid, &grid.save(), NavGrid::from_bytes) {
            ask(&grid, [IVec2::ZERO, IVec2::new(5, 2), IVec2::ONE], rng);
        }
        for graph in load_damaged(rng, &graph, &graph.save(), NavGraph::from_bytes) {
            ask(&graph, [0, 3, 1].map(NodeId::new), rng);
        }
        for floors in load_damaged(rng, &floors, &floors.save(), FloorGrid::from_bytes) {
            floors.straighten(&mut ask(
                &floors,
                [rng.pick(&nodes), rng.pick(&nodes), rng.pick(&nodes)],
                rng,
            ));
        }
        for mut path in load_damaged(rng, &path, &path.save(), NavPath::from_bytes) {
            assert!(path.steer([3.0, 1.0, 0.0]).target.is_finite());
        }
        assert!(
            load_damaged(rng, &landmarks, &landmarks.save(), Landmarks::from_bytes)
                .iter()
                .all(|loaded| *loaded == landmarks)
        );
        if let Ok(mut route) =
            serde_json::from_slice(&damage(rng, &serde_json::to_vec(&straight).unwrap()))
        {
            floors.straighten(&mut route);
            let _ = floors.is_route_open(&route);
            NavPath::new().set(&route);
        }
    });
}

pub fn stored(name: &str) -> Vec<u8> {
    std::fs::read(
        PathBuf::from(env!("CARGO_MANIFEST_DIR"))
            .join("../fixtures/saves/nav")
            .join(name),
    )
    .unwrap()
}

/// Loads both stored forms of format 1, which must agree.
fn format_1<T: DeserializeOwned + PartialEq + Debug>(
    name: &str,
    from_bytes: fn(&[u8]) -> Result<T, NavError>,
) -> T {
    let value = from_bytes(&stored(&format!("{name}-1.bin"))).unwrap();
    assert_eq!(
        serde_json::from_slice::<T>(&stored(&format!("{name}-1.json"))).unwrap(),
        value
    );
    value
}

#[test]
fn stored_saves_of_format_1_load_whole() {
    assert_eq!(format_1("grid", NavGrid::from_bytes), grid());
    assert_eq!(format_1("graph", NavGraph::from_bytes), graph());
    assert_eq!(format_1("floors", FloorGrid::from_bytes), floors());
    assert_eq!(
        serde_json::from_slice::<Route<NodeId>>(&stored("route-1.json")).unwrap(),
        route()
    );
    let status = format_1("path", NavPath::from_bytes)
        .steer([2.75, 1.0, 0.0])
        .status;
    assert!(
        matches!(status, SteerStatus::Teleport { exit, .. } if exit == Vec3::new(40.0, 1.0, 0.0))
    );

    let (landmarks, mut search) = (
        format_1("landmarks", Landmarks::from_bytes),
        NavSearch::sparse(),
    );
    assert_eq!(
        search.find(
            &grid(),
            RouteQuery::new([0, 0], [5, 2]).with_landmarks(&landmarks),
            &mut Route::new()
        ),
        RouteOutcome::Found
    );
    assert!(search.used_landmarks() && landmarks.count() == 2);
}

#[test]
fn floors_of_format_1_keep_their_nodes_steps_routes_and_landmarks() {
    let first = format_1("keep", FloorGrid::from_bytes);
    let saved_again = FloorGrid::from_bytes(&first.save()).unwrap();
    let route: Route<FloorNode> = serde_json::from_slice(&stored("keep-route-1.json")).unwrap();
    let ends = [route.nodes()[0], route.nodes()[route.nodes().len() - 1]];
    assert_eq!(
        postcard::from_bytes(&stored("keep-route-1.postcard")),
        Ok((route.clone(), ends[0], 7u8))
    );
    let landmarks = Landmarks::from_bytes(&stored("keep-landmarks-1.bin")).unwrap();
    for floors in [first, saved_again] {
        let (listing, expected) = (
            describe(&floors),
            String::from_utf8(stored("keep-1.txt")).unwrap(),
        );
        // The order of a node's steps is free.
        let sorted = |line: &str| {
            let mut words: Vec<String> = line.split(' ').map(String::from).collect();
            words[3..].sort();
            words
        };
        assert_eq!(listing.lines().count(), expected.lines().count());
        listing
            .lines()
            .zip(expected.lines())
            .for_each(|(ours, theirs)| assert_eq!(sorted(ours), sorted(theirs)));
        assert!(floors.is_route_open(&route));
        let (mut search, mut again) = (NavSearch::new(&floors), Route::new());
        let query = RouteQuery::new(ends[0], ends[1]).with_landmarks(&landmarks);
        assert_eq!(search.find(&floors, query, &mut again), RouteOutcome::Found);
        assert!(search.used_landmarks() && again.exact_cost() <= route.exact_cost());
    }
}

#[test]
fn a_walker_comes_back_whole_and_is_checked_on_load() {
    let walker = Walker::default().with_radius(0.45).with_max_drop(2.0);
    assert_eq!(through_json(&walker), walker);
    for field in ["radius", "height", "max_step", "max_drop", "max_slope"] {
        let mut json = serde_json::to_value(walker).unwrap();
        json[field] = (-1.0).into();
        let error = serde_json::from_value::<Walker>(json).unwrap_err();
        assert!(error.to_string().contains("-1"), "{field}: {error}");
    }
}
