//! After any edits a space equals a fresh one, and old landmarks never cost optimality.

use std::fmt::Debug;

use underfoot_fixtures::Rng;
use underfoot_fixtures::nav::{
    Block, Blocks, GraphModel, GridModel, costs_from, dijkstra, maps, nodes_of,
};
use underfoot_nav::glam::{IVec2, Vec2, Vec3Swizzles};
use underfoot_nav::*;

use crate::support::{SIDE, find, for_seeds, random_plan};

/// A search and a route that live through the edits, as a game's do.
struct Player<N> {
    search: NavSearch,
    landmarks: Landmarks,
    route: Route<N>,
}

impl<N: Copy + Eq + Debug> Player<N> {
    fn new(space: &impl FiniteSpace<Node = N>) -> Self {
        Self {
            search: NavSearch::new(space),
            landmarks: Landmarks::new(space, 4),
            route: Route::new(),
        }
    }

    fn check<S: FiniteSpace<Node = N> + PartialEq + Debug>(
        &mut self,
        edited: &S,
        fresh: &S,
        rng: &mut Rng,
    ) {
        assert_eq!(edited, fresh);
        assert_eq!(edited.revision(), fresh.revision());

        let has_step = |pair: &[N]| {
            let mut found = false;
            fresh.steps(pair[0], |step| found |= step.to == pair[1]);
            found
        };
        let still_there = self
            .route
            .nodes()
            .iter()
            .all(|&node| fresh.key(node).is_some())
            && self.route.nodes().windows(2).all(has_step);
        if self.route.teleports().is_empty() && !edited.is_route_open(&self.route) {
            // A walk may also have given way to a teleport between the same two nodes.
            assert!(self.route.is_empty() || !still_there || has_teleports(fresh));
        } else if edited.is_route_open(&self.route) {
            assert!(still_there);
        }

        let nodes = nodes_of(fresh);
        let Some(start) = (!nodes.is_empty()).then(|| rng.pick(&nodes)) else {
            return;
        };
        let joined = dijkstra(fresh.key(start).unwrap(), |key| {
            let mut steps = Vec::new();
            fresh.steps(fresh.node(key), |step| steps.push(step.to));
            fresh.steps_into(fresh.node(key), |step| steps.push(step.to));
            steps
                .into_iter()
                .map(|node| (fresh.key(node).unwrap(), 1))
                .collect()
        });
        assert!(
            nodes.iter().all(|&node| edited.may_reach(start, node)
                == joined.contains_key(&fresh.key(node).unwrap()))
        );

        let costs = costs_from(fresh, start, Tags::NONE);
        for goal in (0..3).map(|_| rng.pick(&nodes)) {
            let query = RouteQuery::new(start, goal);
            for query in [query, query.with_landmarks(&self.landmarks)] {
                let outcome = self.search.find(edited, query, &mut self.route);
                assert_eq!((outcome, self.route.clone()), find(fresh, query));
                assert_eq!(
                    (outcome == RouteOutcome::Found).then(|| self.route.exact_cost()),
                    costs.get(&fresh.key(goal).unwrap()).copied()
                );
            }
        }
    }
}

fn has_teleports<S: FiniteSpace>(space: &S) -> bool {
    let mut any = false;
    space.nodes(|node| space.steps(node, |step| any |= step.teleport));
    any
}

fn random_obstacle(rng: &mut Rng, extent: Vec2) -> Obstacle {
    let (at, size) = (
        extent * Vec2::new(rng.unit(), rng.unit()),
        Vec2::new(rng.float(0.0..9.0), rng.float(0.0..3.0)),
    );
    rng.pick(&[
        Obstacle::circle(at, size.y),
        Obstacle::rect(at, at + size),
        Obstacle::rotated_rect(at, size, size.x),
        Obstacle::capsule(at, at + size, 0.4),
    ])
}

#[test]
fn an_edited_grid_equals_a_fresh_one() {
    for_seeds(60, |rng| {
        let mut model = GridModel::random(rng);
        let mut grid = model.build();
        let (mut player, mut stamped, mut earlier) = (
            Player::new(&grid),
            Vec::new(),
            (grid.clone(), model.clone(), Vec::new()),
        );
        for _ in 0..25 {
            let cell = model.any_cell(rng);
            let index = model.index(cell).unwrap();
            match rng.below(10) {
                0 => {
                    model.costs[index] = rng.pick(&[1.0, 1.5, 9.0]);
                    grid.set_cost(cell, model.costs[index]).unwrap();
                }
                1 => {
                    model.tags[index] = rng.below(4);
                    grid.set_tags(cell, model.tags[index]).unwrap();
                }
                2 | 3 => {
                    let obstacle = random_obstacle(rng, model.size.as_vec2() * model.cell_size);
                    stamped.push((grid.stamp(obstacle).unwrap(), obstacle));
                }
                4 | 5 if !stamped.is_empty() => {
                    let (id, obstacle) =
                        stamped.swap_remove(rng.below(stamped.len() as u32) as usize);
                    assert_eq!((grid.lift(id), grid.lift(id)), (Some(obstacle), None));
                }
                6 => {
                    (grid, model, stamped) = std::mem::replace(&mut earlier, (grid, model, stamped))
                }
                _ => {
                    model.open[index] ^= true;
                    grid.set_open(cell, model.open[index]).unwrap();
                }
            }
            let mut fresh = model.clone();
            for &(_, obstacle) in &stamped {
                let mut alone = NavGrid::new(grid.size())
                    .unwrap()
                    .with_cell_size(model.cell_size)
                    .unwrap();
                alone.stamp(obstacle).unwrap();
                (0..).zip(&mut fresh.open).for_each(|(i, open)| {
                    *open &= alone.is_open([i % model.size.x, i / model.size.x])
                });
            }
            player.check(&grid, &fresh.build(), rng);
        }
    });
}

#[test]
fn an_edited_graph_equals_a_fresh_one() {
    for_seeds(100, |rng| {
        let mut model = GraphModel::random(rng);
        let mut graph = model.build();
        let mut player = Player::new(&graph);
        for _ in (0..25).take(25 * model.edges.len()) {
            let (node, edge) = (
                NodeId::new(rng.below(model.open.len() as u32)),
                EdgeId::new(rng.below(model.edges.len() as u32)),
            );
            let (length, state) = (
                model.length(model.edges[edge.index()].ends),
                &mut model.edges[edge.index()],
            );
            match rng.below(6) {
                0 => {
                    model.open[node.index()] = rng.chance(0.4);
                    graph.set_open(node, model.open[node.index()])
                }
                1 => {
                    model.costs[node.index()] = rng.pick(&[1.0, 4.0]);
                    graph.set_cost(node, model.costs[node.index()])
                }
                2 => {
                    state.cost = length * rng.pick(&[1.0, 1.2, 5.0]);
                    graph.set_edge_cost(edge, state.cost)
                }
                3 => {
                    state.tags = rng.below(2);
                    graph.set_edge_tags(edge, state.tags)
                }
                _ => {
                    state.open ^= true;
                    graph.set_edge_open(edge, state.open)
                }
            }
            .unwrap();
            player.check(&graph, &model.build(), rng);

            let nodes = nodes_of(&graph);
            for start in nodes.first().into_iter().map(|node| node.index() as u32) {
                let (ours, theirs) = (
                    costs_from(&graph, start.into(), Tags::NONE),
                    model.costs_from(start, 0),
                );
                assert!(
                    ours.keys()
                        .copied()
                        .eq(theirs.keys().map(|&node| u64::from(node)))
                );
                assert!(
                    ours.values()
                        .zip(theirs.values())
                        .all(|(a, b)| (a.to_f64() - b).abs() <= 1e-3 + 1e-5 * b)
                );
            }
        }
    });
}

#[test]
fn a_rebaked_floor_grid_equals_a_fresh_bake() {
    for_seeds(80, |rng| {
        let (plan, mut world) = (random_plan(rng), Blocks::random(rng, SIDE));
        let mut floors = plan.bake(&world).unwrap();
        let mut player = Player::new(&floors);
        for _ in 0..8 {
            // Several changes at once, as after an explosion.
            let mut change = |_| {
                if rng.chance(0.5) && !world.blocks.is_empty() {
                    return world
                        .blocks
                        .remove(rng.below(world.blocks.len() as u32) as usize);
                }
                world.blocks.push(Block::random(rng, SIDE));
                world.blocks[world.blocks.len() - 1]
            };
            let changes = [0, 1].map(&mut change);
            let kept = floors.clone();
            let revision = kept.revision();
            for block in changes {
                floors
                    .rebake(&world, block.min.xz(), block.max.xz())
                    .unwrap();
            }
            player.check(&floors, &plan.bake(&world).unwrap(), rng);
            assert_eq!(kept.revision(), revision);
        }
    });
}

#[test]
fn landmarks_last_through_closed_doors_and_return_when_a_breach_is_filled() {
    let mut grid = maps::rooms(64);
    let landmarks = Landmarks::new(&grid, 8);
    let (mut search, mut route) = (NavSearch::new(&grid), Route::new());
    let query = RouteQuery::new([3, 3], [60, 60]).with_landmarks(&landmarks);
    let mut uses_landmarks = |grid: &NavGrid| {
        assert_eq!(search.find(grid, query, &mut route), RouteOutcome::Found);
        search.used_landmarks()
    };
    let wall = (1..16)
        .map(|y| IVec2::new(16, y))
        .find(|&cell| !grid.is_open(cell))
        .unwrap();

    grid.set_open([5, 5], false)
        .and(grid.set_cost([20, 20], 3.0))
        .unwrap();
    assert!(uses_landmarks(&grid));
    grid.set_open([5, 5], true).unwrap();
    assert!(uses_landmarks(&grid));
    grid.set_open(wall, true).unwrap();
    assert!(!uses_landmarks(&grid));
    grid.set_open(wall, false).unwrap();
    assert!(uses_landmarks(&grid));
}

#[test]
fn an_obstacle_blocks_the_cells_that_it_overlaps() {
    for_seeds(200, |rng| {
        let (center, size, angle, radius) = (
            Vec2::new(rng.float(0.0..8.0), rng.float(0.0..8.0)),
            Vec2::new(rng.float(0.3..6.0), rng.float(0.3..2.0)),
            rng.float(0.0..7.0),
            rng.float(0.3..2.0),
        );
        let axis = Vec2::new(libm::cosf(angle), libm::sinf(angle));
        let is_capsule = rng.chance(0.5);
        let (obstacle, half, radius) = match is_capsule {
            true => (
                Obstacle::capsule(center - axis * size.x, center + axis * size.x, radius),
                Vec2::new(size.x, 0.0),
                radius,
            ),
            false => (Obstacle::rotated_rect(center, size, angle), size / 2.0, 0.0),
        };
        let mut grid = NavGrid::new([20, 20])
            .unwrap()
            .with_cell_size(0.5)
            .unwrap()
            .with_origin([-1.0, 0.0, -1.0])
            .unwrap();
        grid.stamp(obstacle).unwrap();
        for cell in (0..400).map(|i| IVec2::new(i % 20, i / 20)) {
            let samples = (0..121).map(|i| {
                grid.position(cell).xz()
                    + Vec2::new((i % 11 - 5) as f32, (i / 11 - 5) as f32) * 0.049
            });
            let gap = |point: Vec2| {
                (Vec2::new((point - center).dot(axis), axis.perp_dot(point - center)).abs() - half)
                    .max(Vec2::ZERO)
                    .length()
                    - radius
            };
            let gaps: Vec<f32> = samples.map(gap).collect();
            assert!(if grid.is_open(cell) {
                gaps.iter().all(|&gap| gap > 0.0)
            } else {
                gaps.iter().any(|&gap| gap < 0.04)
            });
        }
    });
}

#[test]
fn a_box_on_cell_borders_blocks_no_neighbour() {
    let mut grid = NavGrid::new([8, 8]).unwrap().with_cell_size(0.1).unwrap();
    grid.stamp(Obstacle::rect([0.2, 0.3], [0.5, 0.7])).unwrap();
    assert_eq!(nodes_of(&grid).len(), 64 - 3 * 4);
}

#[test]
fn moving_a_grid_leaves_its_obstacles_in_the_world() {
    let mut grid = NavGrid::new([8, 8]).unwrap();
    let id = grid.stamp(Obstacle::circle([2.5, 2.5], 0.2)).unwrap();
    let mut moved = grid.with_origin([-2.0, 5.0, 0.0]).unwrap();
    assert!(moved.is_open([2, 2]) && !moved.is_open([4, 2]));
    assert_eq!(
        (
            moved.position([4, 2]).to_array(),
            moved.cell_at([2.9, 0.0, 2.0])
        ),
        ([2.5, 5.0, 2.5], Some(IVec2::new(4, 2)))
    );
    assert_eq!(moved.cell_at([-2.1, 0.0, 2.0]), None);
    assert!(moved.lift(id).is_some() && moved.is_open([4, 2]));
}
