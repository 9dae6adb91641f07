//! Bad numbers and damaged files never panic or hang, and what is refused changes nothing.

use std::fmt::Debug;

use underfoot_fixtures::Rng;
use underfoot_fixtures::hostile::{damage, float, int};
use underfoot_fixtures::nav::{Blocks, nodes_of};
use underfoot_nav::glam::{IVec2, Vec2, Vec3};
use underfoot_nav::*;

use crate::formats::{ARCS, MAP, PLACES, SCEN};
use crate::support::{SIDE, for_seeds, random_floors, random_graph, random_grid};

fn vec2(rng: &mut Rng) -> Vec2 {
    Vec2::new(float(rng, 12.0), float(rng, 12.0))
}

fn vec3(rng: &mut Rng) -> Vec3 {
    vec2(rng).extend(float(rng, 12.0))
}

fn edit<T: Clone + PartialEq + Debug, R>(
    value: &mut T,
    edit: impl FnOnce(&mut T) -> Result<R, NavError>,
) {
    let before = value.clone();
    if edit(value).is_err() {
        assert_eq!(*value, before);
    }
}

/// Asks everything of a space about these nodes, which may be of no space at all.
pub fn ask<S: FiniteSpace>(
    space: &S,
    [start, a, b]: [S::Node; 3],
    rng: &mut Rng,
) -> Route<S::Node> {
    let (goals, landmarks) = ([a, b], Landmarks::new(space, rng.pick(&[0, 1, 3])));
    let goals = &goals[..rng.below(3) as usize];
    let mut query = RouteQuery::to_any(start, goals)
        .with_landmarks(&landmarks)
        .with_agent_size(rng.pick(&[0, 1, 1, 2, 70, u32::MAX]));
    query = if rng.chance(0.5) {
        query.with_goal_radius(float(rng, 5.0))
    } else {
        query
    };
    query = if rng.chance(0.5) {
        query.allowing_partial()
    } else {
        query
    };
    let mut route = Route::new();
    let outcome = NavSearch::new(space).resume(
        space,
        query.with_budget(rng.pick(&[0, 3, u32::MAX])),
        &mut route,
    );
    assert_eq!(
        space.is_route_open(&route),
        matches!(outcome, RouteOutcome::Found | RouteOutcome::Partial)
    );

    let mut field = FlowField::new(space);
    let _ = field.build(space, FlowQuery::new(goals).with_max_cost(float(rng, 9.0)));
    let _ = (
        field.at(space, start),
        space.estimate(a, b),
        space.may_reach(a, b),
        space.position(a),
    );
    space.steps(a, |_| {});
    space.steps_into(a, |_| {});
    route
}

#[test]
fn a_grid_takes_any_numbers() {
    for_seeds(300, |rng| {
        let (mut grid, mut other) = (random_grid(rng), random_grid(rng));
        let cell = |rng: &mut Rng| {
            if rng.chance(0.6) {
                IVec2::new(rng.int(0..6), rng.int(0..6))
            } else {
                IVec2::new(int(rng, 9), int(rng, 9))
            }
        };
        for _ in 0..4 {
            let shapes = [
                Obstacle::circle(vec2(rng), float(rng, 3.0)),
                Obstacle::rect(vec2(rng), vec2(rng)),
                Obstacle::rotated_rect(vec2(rng), vec2(rng), float(rng, 3.0)),
                Obstacle::capsule(vec2(rng), vec2(rng), float(rng, 3.0)),
            ];
            edit(&mut other, |grid| grid.stamp(rng.pick(&shapes)));
            edit(&mut grid, |grid| grid.set_cost(cell(rng), float(rng, 3.0)));
            edit(&mut grid, |grid| grid.set_open(cell(rng), rng.chance(0.5)));
            edit(&mut grid, |grid| grid.set_tags(cell(rng), u32::MAX));
            grid = grid
                .clone()
                .with_origin(vec3(rng))
                .and_then(|grid| grid.with_cell_size(float(rng, 3.0)))
                .unwrap_or(grid);
            let _ = (
                grid.cell_at(vec3(rng)),
                grid.cost(cell(rng)),
                grid.tags(cell(rng)),
            );
            other.straighten(&mut ask(&grid, [cell(rng), cell(rng), cell(rng)], rng));
        }
    });
}

#[test]
fn a_graph_takes_any_numbers() {
    for_seeds(300, |rng| {
        let mut builder = NavGraph::builder();
        let ends = [builder.node(vec3(rng)), builder.node(vec3(rng))];
        builder.edge(ends[0], ends[1]).teleport(float(rng, 9.0));
        let mut graph = builder.build().unwrap_or_else(|_| random_graph(rng));
        let id = |rng: &mut Rng| int(rng, 6) as u32;
        for _ in 0..4 {
            edit(&mut graph, |graph| {
                graph.set_cost(id(rng).into(), float(rng, 9.0))
            });
            edit(&mut graph, |graph| {
                graph.set_open(id(rng).into(), rng.chance(0.5))
            });
            edit(&mut graph, |graph| {
                graph.set_edge_cost(id(rng).into(), float(rng, 90.0))
            });
            edit(&mut graph, |graph| {
                graph.set_edge_open(id(rng).into(), rng.chance(0.5))
            });
            let _ = (
                graph.nearest(vec3(rng), float(rng, 9.0)),
                graph.edge_between(id(rng).into(), id(rng).into()),
            );
            ask(
                &graph,
                [id(rng).into(), id(rng).into(), id(rng).into()],
                rng,
            );
        }
    });
}

#[test]
fn the_dearest_routes_stop_at_the_largest_cost() {
    let mut builder = NavGraph::builder();
    let nodes: Vec<NodeId> = (0..200).map(|_| builder.node(Vec3::ZERO)).collect();
    for pair in nodes.windows(2) {
        builder.edge(pair[0], pair[1]).cost(1e11);
    }
    let graph = builder.build().unwrap();
    let (query, landmarks) = (
        RouteQuery::new(nodes[0], nodes[199]),
        Landmarks::new(&graph, 2),
    );
    for query in [query, query.with_landmarks(&landmarks)] {
        let route = crate::support::find(&graph, query).1;
        assert_eq!((route.nodes(), route.exact_cost()), (&nodes[..], Cost::MAX));
    }
}

/// Gives different floors each time it is asked.
struct Chaos(std::cell::RefCell<Rng>, f32);

impl FloorSource for Chaos {
    fn floors(&self, _: f32, _: f32, mut visit: impl FnMut(Floor)) {
        let rng = &mut *self.0.borrow_mut();
        for _ in 0..rng.below(3) {
            let wild = Floor::new(float(rng, 3.0))
                .with_normal(vec3(rng))
                .with_underside(float(rng, 3.0))
                .with_cost(float(rng, 3.0));
            visit(if rng.chance(self.1) {
                wild
            } else {
                Floor::new(rng.pick(&[0.0, 0.1, 0.8, 2.5, 1e9]))
            });
        }
    }
}

#[test]
fn a_floor_grid_takes_any_numbers() {
    for_seeds(200, |rng| {
        let number = |rng: &mut Rng, usual: f32| {
            if rng.chance(0.8) {
                usual
            } else {
                float(rng, 2.0)
            }
        };
        let walker = Walker::default()
            .with_radius(number(rng, 0.7))
            .with_height(number(rng, 1.8))
            .with_max_step(number(rng, 0.4))
            .with_max_drop(number(rng, 1.0))
            .with_max_slope(number(rng, 0.7));
        let plan = FloorGrid::builder([number(rng, 0.0), 0.0], [number(rng, 4.0), 4.0])
            .cell_size(rng.pick(&[0.5, 0.5, 0.0, 1e9, f32::NAN]))
            .walker(walker);
        let mut floors = plan
            .bake(&Blocks::random(rng, SIDE))
            .unwrap_or_else(|_| random_floors(rng));
        let other = random_floors(rng);
        let nodes = [nodes_of(&floors), nodes_of(&other)].concat();
        for _ in (0..4).filter(|_| !nodes.is_empty()) {
            let source = Chaos(Rng::new(rng.bits()).into(), rng.pick(&[0.0, 0.01]));
            edit(&mut floors, |floors| {
                floors.rebake(&source, vec2(rng), vec2(rng).abs())
            });
            let _ = (
                floors.nearest(vec3(rng), float(rng, 9.0)),
                floors.cell_at(vec3(rng)),
                floors.nodes_at([int(rng, 9), int(rng, 9)]).count(),
            );
            other.straighten(&mut ask(
                &floors,
                [rng.pick(&nodes), rng.pick(&nodes), rng.pick(&nodes)],
                rng,
            ));
        }
    });
}

#[test]
fn a_path_takes_any_numbers() {
    for_seeds(1000, |rng| {
        let mut path = NavPath::new();
        for _ in 0..6 {
            let steering = Steering::default()
                .with_look_ahead(float(rng, 4.0))
                .with_arrival_distance(float(rng, 4.0))
                .with_corner_cut(float(rng, 4.0));
            edit(&mut path, |path| path.set_steering(steering));
            edit(&mut path, |path| {
                path.set_points(&[vec3(rng), Vec3::ZERO, Vec3::X * float(rng, 4.0)])
            });
            let steer = path.steer(vec3(rng));
            assert!(path.is_empty() || (steer.target.is_finite() && steer.remaining >= 0.0));
        }
    });
}

#[test]
fn readers_take_damaged_files_in_little_memory() {
    for_seeds(2000, |rng| {
        let [map, scen, arcs, places] =
            [MAP, SCEN, ARCS, PLACES].map(|file| damage(rng, file.as_bytes()));
        let read =
            || {
                let errors = [
                    NavGrid::from_moving_ai(map).err(),
                    Scenario::from_moving_ai(scen).err(),
                    Dimacs::read(&arcs).err(),
                    Dimacs::read_with_coordinates(ARCS, &places).err(),
                    Dimacs::read_with_coordinates(&arcs, PLACES).err(),
                ];
                assert!(errors.iter().flatten().all(|error| matches!(
                    error,
                    NavError::Line { .. }
                )
                    && !error.to_string().contains('\n')));
            };
        assert!(allocation_counter::measure(read).bytes_max < 20_000_000);
    });
}
