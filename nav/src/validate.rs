//! Edits random spaces, and has each derived structure check itself after every edit.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use glam::Vec2;
use underfoot_fixtures::Rng;

use crate::floors::floor_grid::FloorGrid;
use crate::floors::source::{Floor, FloorSource};
use crate::graph::nav_graph::NavGraph;
use crate::grid::nav_grid::NavGrid;
use crate::hierarchy::route_hierarchy::RouteHierarchy;
use crate::space::search_space::FiniteSpace;
use crate::surface::link::Link;
use crate::surface::obstacle::Obstacle;

/// Panics unless two nodes have the same `region` just when a flood of the whole space joins them.
pub(crate) fn regions<S: FiniteSpace>(space: &S, region: impl Fn(S::Node) -> u32) {
    let (mut floods, mut seen) = (BTreeMap::new(), BTreeSet::new());
    space.nodes(|start| {
        let mut stack = Vec::from([start]);
        while let Some(node) = stack.pop() {
            if seen.insert(space.key(node)) {
                assert_eq!(region(node), region(start));
                assert_eq!(
                    *floods.entry(region(node)).or_insert(space.key(start)),
                    space.key(start)
                );
                space.steps(node, |step| stack.push(step.to));
                space.steps_into(node, |step| stack.push(step.to));
            }
        }
    });
}

/// Flat land, and decks that are each a rectangle at a height.
struct Decks(Vec<([Vec2; 2], f32)>);

impl FloorSource for Decks {
    fn floors(&self, x: f32, z: f32, mut visit: impl FnMut(Floor)) {
        visit(Floor::new(0.0));
        let at = Vec2::new(x, z);
        let over = self
            .0
            .iter()
            .filter(|([min, max], _)| at.clamp(*min, *max) == at);
        over.for_each(|&(_, y)| visit(Floor::new(y)));
    }
}

fn point(rng: &mut Rng, size: [f32; 2]) -> Vec2 {
    size.map(|side| rng.float(0.0..side)).into()
}

fn link([from, to]: [Vec2; 2]) -> Link {
    Link::new([from.x, 0.0, from.y], [to.x, 0.0, to.y])
}

#[test]
fn a_grid_and_its_hierarchy_stay_valid() {
    for mut rng in (0..6).map(Rng::new) {
        let mut grid = NavGrid::from_fn([70, 40], |_, _| rng.chance(0.7)).unwrap();
        let (mut hierarchy, mut obstacles) = (RouteHierarchy::new(&grid).unwrap(), Vec::new());
        for _ in 0..15 {
            let ends = [(); 2].map(|()| point(&mut rng, [69.0, 39.0]));
            let cell = ends[0].as_ivec2();
            match rng.below(5) {
                0 => obstacles.push(
                    grid.stamp(Obstacle::capsule(ends[0], ends[1], 0.4))
                        .unwrap(),
                ),
                1 => drop(obstacles.pop().map(|id| grid.lift(id))),
                2 => drop(grid.add_link(link(ends)).unwrap()),
                3 => grid.set_cost(cell, 3.0).unwrap(),
                _ => grid.set_open(cell, !grid.is_open(cell)).unwrap(),
            }
            hierarchy.update(&grid).unwrap();
            grid.validate();
            hierarchy.validate(&grid);
        }
    }
}

#[test]
fn floors_and_their_hierarchy_stay_valid() {
    for mut rng in (0..6).map(Rng::new) {
        let (mut decks, size) = (Decks(Vec::new()), [34.0, 18.0]);
        let mut floors = FloorGrid::builder([0.0; 2], size).bake(&decks).unwrap();
        let (mut hierarchy, mut obstacles) = (RouteHierarchy::new(&floors).unwrap(), Vec::new());
        for _ in 0..15 {
            let ends @ [a, b] = [(); 2].map(|()| point(&mut rng, size));
            match rng.below(6) {
                0 => obstacles.push(floors.stamp(Obstacle::capsule(a, b, 0.4)).unwrap()),
                1 => drop(obstacles.pop().map(|id| floors.lift(id))),
                2 => drop(floors.add_link(link(ends)).unwrap()),
                _ => {
                    decks
                        .0
                        .push(([a.min(b), a.max(b)], rng.pick(&[0.2, 0.9, 3.0])));
                    floors.rebake(&decks, a.min(b), a.max(b)).unwrap();
                }
            }
            hierarchy.update(&floors).unwrap();
            floors.validate();
            hierarchy.validate(&floors);
        }
    }
}

#[test]
fn a_graph_stays_valid() {
    for mut rng in (0..20).map(Rng::new) {
        let mut plan = NavGraph::builder();
        let nodes = Vec::from_iter((0..40).map(|x| plan.node([x as f32, 0.0, 0.0])));
        let ends = Vec::from_iter((0..50).map(|_| [rng.pick(&nodes), rng.pick(&nodes)]));
        let edges = Vec::from_iter(
            ends.iter()
                .filter(|[a, b]| a != b)
                .map(|&[a, b]| plan.edge(a, b).id()),
        );
        let mut graph = plan.build().unwrap();
        for _ in 0..40 {
            match rng.chance(0.5) {
                true => graph.set_open(rng.pick(&nodes), rng.chance(0.5)).unwrap(),
                false => graph
                    .set_edge_open(rng.pick(&edges), rng.chance(0.5))
                    .unwrap(),
            }
            graph.validate();
        }
    }
}

#[test]
fn long_roads_rings_and_teleports_make_valid_runs_and_dead_ends() {
    for mut rng in (0..20).map(Rng::new) {
        let mut plan = NavGraph::builder();
        let mut nodes = Vec::from([plan.node([0.0; 3])]);
        let mut edges = Vec::new();
        for length in [rng.pick(&[2, 300]), 1, 3, 5, 8, 2] {
            // A road leaves the others or lies apart, and ends nowhere, at its start or on another.
            let start = match rng.chance(0.7) {
                true => rng.pick(&nodes),
                false => plan.node([0.0; 3]),
            };
            let mut road = Vec::from([start]);
            road.extend((0..length).map(|x| plan.node([x as f32, 0.0, 0.0])));
            let other = rng.pick(&nodes);
            road.extend(rng.pick(&[None, Some(start), Some(other)]));
            let is_one_way = rng.chance(0.4);
            for ends in road.windows(2) {
                let mut edge = plan.edge(ends[0], ends[1]);
                if is_one_way {
                    edge.one_way();
                }
                if length < 10 && rng.chance(0.1) {
                    edge.teleport(1.0);
                }
                edges.push(edge.id());
            }
            nodes.extend(road);
        }
        let mut graph = plan.build().unwrap();
        graph.validate();
        graph.set_cost(rng.pick(&nodes), 3.0).unwrap();
        graph.set_edge_open(rng.pick(&edges), false).unwrap();
        graph.validate();
    }
}
