//! Straightened routes are shorter, and cross nothing that the walker cannot.

use underfoot_fixtures::nav::{Block, Blocks, GridModel, nodes_of};
use underfoot_nav::glam::{Vec3, Vec3Swizzles};
use underfoot_nav::*;

use crate::support::{SIDE, drawn, find, for_seeds, random_plan};

fn samples(points: &[Vec3]) -> impl Iterator<Item = Vec3> {
    points
        .windows(2)
        .flat_map(|pair| (0..=100).map(|i| pair[0] + (pair[1] - pair[0]) * (i as f32 / 100.0)))
}

fn ground_length<N>(route: &Route<N>) -> f32 {
    route
        .points()
        .windows(2)
        .map(|pair| pair[0].xz().distance(pair[1].xz()))
        .sum()
}

#[test]
fn a_straightened_grid_route_keeps_half_a_cell_from_walls() {
    for_seeds(300, |rng| {
        let model = GridModel {
            diagonals: rng.pick(&[DiagonalRule::BothSides, DiagonalRule::Never]),
            ..GridModel::random(rng)
        };
        let (grid, size) = (model.build(), rng.pick(&[1, 1, 2, 3]));
        let (_, original) = find(
            &grid,
            RouteQuery::new(model.any_cell(rng), model.any_cell(rng)).with_agent_size(size),
        );
        let mut route = original.clone();
        grid.straighten(&mut route);
        assert!(ground_length(&route) <= ground_length(&original) + 1e-3);
        assert_eq!(
            (route.points().first(), route.points().last()),
            (original.points().first(), original.points().last())
        );
        assert_eq!(grid.is_route_open(&route), !route.is_empty());
        let half = (size as f32 / 2.0 - 0.01) * model.cell_size;
        for point in samples(route.points()) {
            let corners = [
                [-half, 0.0, -half],
                [-half, 0.0, half],
                [half, 0.0, -half],
                [half, 0.0, half],
            ];
            assert!(corners.into_iter().all(|corner| {
                grid.cell_at(point + Vec3::from(corner))
                    .is_some_and(|cell| grid.is_open(cell))
            }));
        }
    });
}

#[test]
fn a_straightened_floor_route_passes_through_no_solid() {
    for_seeds(150, |rng| {
        let world = Blocks {
            swell: 0.0,
            ..Blocks::random(rng, SIDE)
        };
        let floors = random_plan(rng).bake(&world).unwrap();
        let nodes = nodes_of(&floors);
        for _ in (0..6).filter(|_| !nodes.is_empty()) {
            let (_, original) = find(&floors, RouteQuery::new(rng.pick(&nodes), rng.pick(&nodes)));
            let mut route = original.clone();
            floors.straighten(&mut route);
            assert!(ground_length(&route) <= ground_length(&original) + 1e-3);
            assert_eq!(floors.is_route_open(&route), !route.is_empty());
            // A solid that fits between four cell centres is invisible to any grid.
            let is_seen =
                |block: &&Block| (block.max - block.min).xz().max_element() > floors.cell_size();
            for block in world.blocks.iter().filter(is_seen) {
                let inside =
                    |point: Vec3| point.cmpgt(block.min).all() && point.cmplt(block.max).all();
                let level = route
                    .points()
                    .windows(2)
                    .filter(|pair| pair[0].y == pair[1].y);
                assert!(
                    !level
                        .flat_map(samples)
                        .any(|feet| inside(feet + Vec3::Y * 1.1))
                );
            }
        }
    });
}

#[test]
fn open_ground_is_crossed_in_one_line_that_a_new_wall_closes() {
    let mut grid = NavGrid::new([30, 12]).unwrap();
    let (_, mut route) = find(&grid, RouteQuery::new([0, 0], [28, 10]));
    let zigzag = route.clone();
    grid.straighten(&mut route);
    assert_eq!(route.points().len(), 2);
    grid.set_open([14, 5], false).unwrap();
    assert!(grid.is_route_open(&zigzag) && !grid.is_route_open(&route));
}

#[test]
fn a_line_does_not_cut_through_the_marsh_that_the_route_went_round() {
    let mut grid = drawn(&["......."; 5]);
    (0..4).for_each(|y| grid.set_cost([3, y], 50.0).unwrap());
    let (_, mut route) = find(&grid, RouteQuery::new([0, 0], [6, 0]));
    grid.straighten(&mut route);
    assert!(samples(route.points()).all(|point| point.z > 3.99 || (point.x - 3.5).abs() >= 0.49));
}

#[test]
fn a_line_over_hills_follows_their_height() {
    let world = Blocks {
        swell: 0.5,
        blocks: Vec::new(),
    };
    let floors = FloorGrid::builder([0.0, 0.0], [20.0, 20.0])
        .cell_size(0.25)
        .bake(&world)
        .unwrap();
    let [from, to] =
        [[1.0, 0.0, 1.0], [19.0, 0.0, 8.0]].map(|point| floors.nearest(point, 1.0).unwrap());
    let (_, mut route) = find(&floors, RouteQuery::new(from, to));
    floors.straighten(&mut route);
    assert!(
        ground_length(&route)
            < floors
                .position(from)
                .xz()
                .distance(floors.position(to).xz())
                + 1e-3
    );
    samples(route.points()).for_each(|point| {
        world.floors(point.x, point.z, |floor| {
            assert!((floor.y - point.y).abs() < 0.02)
        })
    });
}
