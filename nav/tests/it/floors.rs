//! What a bake makes of walls, ledges, slopes and storeys.

use underfoot_fixtures::nav::{Block, Blocks, nodes_of};
use underfoot_nav::glam::{Vec3, Vec3Swizzles};
use underfoot_nav::*;

use crate::support::{SIDE, find, for_seeds, random_plan};

fn bake(blocks: &[Block], cell_size: f32, walker: Walker) -> FloorGrid {
    let world = Blocks {
        swell: 0.0,
        blocks: blocks.to_vec(),
    };
    FloorGrid::builder([0.0, 0.0], [20.0, 10.0])
        .cell_size(cell_size)
        .walker(walker)
        .bake(&world)
        .unwrap()
}

fn trip(floors: &FloorGrid, from: [f32; 3], to: [f32; 3]) -> Option<Route<FloorNode>> {
    let [from, to] = [from, to].map(|point| {
        floors
            .nearest(point, floors.cell_size())
            .expect("a floor near each end")
    });
    let (outcome, route) = find(floors, RouteQuery::new(from, to));
    (outcome == RouteOutcome::Found).then_some(route)
}

/// A solid right across the grid.
fn across(x: [f32; 2], y: [f32; 2]) -> Block {
    Block::new([x[0], y[0], -5.0], [x[1], y[1], 15.0])
}

const WEST: [f32; 3] = [1.2, 0.0, 5.2];
const EAST: [f32; 3] = [18.8, 0.0, 5.2];

#[test]
fn a_wall_thinner_than_a_cell_blocks_wherever_it_stands() {
    for (x, radius) in (0..20).flat_map(|i| [0.0, 0.3].map(|radius| (9.0 + i as f32 * 0.1, radius)))
    {
        assert!(
            trip(
                &bake(
                    &[across([x, x + 0.02], [0.0, 0.7])],
                    2.0,
                    Walker::default().with_radius(radius)
                ),
                WEST,
                EAST
            )
            .is_none(),
            "{x}"
        );
    }
}

#[test]
fn a_kerb_is_climbed_a_ledge_only_dropped_from_and_a_cliff_neither() {
    for (cell_size, radius) in [(0.5, 0.0), (0.5, 0.3), (0.25, 0.9), (2.0, 0.3)] {
        let ways = [0.4, 0.41, 1.0, 1.01].map(|top| {
            let floors = bake(
                &[across([10.0, 25.0], [-1.0, top])],
                cell_size,
                Walker::default().with_radius(radius),
            );
            let above = [EAST[0], top, EAST[2]];
            (
                trip(&floors, WEST, above).is_some(),
                trip(&floors, above, WEST).is_some(),
            )
        });
        assert_eq!(
            ways,
            [(true, true), (false, true), (false, true), (false, false)],
            "{cell_size} {radius}"
        );
    }
}

#[test]
fn stairs_are_climbed_even_when_a_cell_spans_several() {
    let stairs: Vec<Block> = (0..15)
        .map(|i| across([5.0 + i as f32 * 0.3, 25.0], [-1.0, (i + 1) as f32 * 0.2]))
        .collect();
    for cell_size in [0.25, 0.5, 2.0] {
        assert!(
            trip(
                &bake(&stairs, cell_size, Walker::default()),
                WEST,
                [EAST[0], 3.0, EAST[2]]
            )
            .is_some(),
            "{cell_size}"
        );
    }
}

#[test]
fn a_deck_and_the_ground_under_it_are_different_nodes_if_there_is_headroom() {
    let floors = bake(&[across([8.0, 12.0], [1.8, 2.0])], 0.5, Walker::default());
    let heights: Vec<f32> = floors
        .nodes_at([20, 10])
        .map(|node| floors.position(node).y)
        .collect();
    assert_eq!(heights, [0.0, 2.0]);
    assert!(
        trip(&floors, WEST, EAST)
            .is_some_and(|route| route.points().iter().all(|point| point.y == 0.0))
    );
    assert!(trip(&floors, WEST, [10.0, 2.0, 5.0]).is_none());

    for underside in [1.7, -1.0] {
        let floors = bake(
            &[across([8.0, 12.0], [underside, 2.0])],
            0.5,
            Walker::default(),
        );
        assert_eq!(floors.nodes_at([20, 10]).count(), 1);
        assert!(trip(&floors, WEST, EAST).is_none());
    }
}

#[test]
fn a_gap_lets_through_only_walkers_that_fit() {
    let jambs = [
        Block::new([9.0, 0.0, -5.0], [9.3, 3.0, 4.0]),
        Block::new([9.0, 0.0, 5.5], [9.3, 3.0, 15.0]),
    ];
    for cell_size in [0.1, 0.5] {
        let passes = [0.3, 0.65, 0.8].map(|radius| {
            trip(
                &bake(&jambs, cell_size, Walker::default().with_radius(radius)),
                WEST,
                EAST,
            )
            .is_some()
        });
        assert_eq!(passes, [true, true, false], "{cell_size}");
    }
}

#[test]
fn no_node_is_much_nearer_to_a_tall_solid_than_the_radius() {
    for_seeds(100, |rng| {
        let mut world = Blocks {
            swell: 0.0,
            ..Blocks::random(rng, SIDE)
        };
        world
            .blocks
            .iter_mut()
            .for_each(|block| (block.min.y, block.max.y) = (-1.0, 9.0));
        let floors = random_plan(rng).bake(&world).unwrap();
        let (radius, cell) = (floors.walker().radius(), floors.cell_size());
        let sampled = |block: &&Block| {
            (block.max - block.min).xz().min_element() > cell
                && block.min.xz().min_element() > 0.0
                && block.max.xz().max_element() < SIDE
        };
        let gap = |point: Vec3, block: &Block| point.clamp(block.min, block.max).distance(point);
        for point in nodes_of(&floors)
            .into_iter()
            .map(|node| floors.position(node))
            .filter(|point| point.y == 0.0)
        {
            // Walls are found along eight directions, so a corner between two can come nearer.
            assert!(
                world
                    .blocks
                    .iter()
                    .filter(sampled)
                    .all(|block| gap(point, block) >= radius - 0.6 * cell)
            );
        }
        let all = (0..floors.size().element_product())
            .map(|i| [i % floors.size().x, i / floors.size().x].map(|index| index as i32));
        for [x, z] in all {
            let point = Vec3::new(x as f32 + 0.5, 0.0, z as f32 + 0.5) * cell;
            let is_far = world
                .blocks
                .iter()
                .all(|block| gap(point, block) > radius + 0.1 * cell);
            assert!(
                !is_far || floors.nodes_at([x, z]).count() == 1,
                "{point} for {radius} at {cell} in {world:?}"
            );
        }
    });
}

struct Surface<F>(F);

impl<F: Fn(f32) -> Floor> FloorSource for Surface<F> {
    fn floors(&self, x: f32, _: f32, mut visit: impl FnMut(Floor)) {
        visit(self.0(x));
    }
}

#[test]
fn a_smooth_slope_within_the_limit_is_walkable_at_any_cell_size() {
    let waves = Surface(|x: f32| {
        Floor::new(6.0 * libm::sinf(x / 8.0)).with_normal([-0.75 * libm::cosf(x / 8.0), 1.0, 0.0])
    });
    for cell_size in [0.5, 4.0, 15.0, 37.0] {
        let plan = FloorGrid::builder([0.0, 0.0], [300.0, 1.0]).cell_size(cell_size);
        let crosses = [38f32, 30.0].map(|degrees| {
            let floors = plan
                .walker(
                    Walker::default()
                        .with_max_step(0.05)
                        .with_max_drop(0.0)
                        .with_max_slope(degrees.to_radians()),
                )
                .bake(&waves)
                .unwrap();
            let nodes = nodes_of(&floors);
            nodes.len() == floors.size().element_product() as usize
                && find(&floors, RouteQuery::new(nodes[0], nodes[nodes.len() - 1])).0
                    == RouteOutcome::Found
        });
        assert_eq!(crosses, [true, false], "{cell_size}");
    }
}

#[test]
fn a_step_costs_its_length_in_3d_times_the_floors_cost() {
    let ramp = Surface(|x: f32| {
        Floor::new(0.75 * x)
            .with_normal([-0.6, 0.8, 0.0])
            .with_cost(2.0)
    });
    let floors = FloorGrid::builder([0.0, 0.0], [9.0, 1.0])
        .cell_size(1.0)
        .bake(&ramp)
        .unwrap();
    assert!(
        (trip(&floors, [0.5, 0.4, 0.5], [8.5, 6.4, 0.5])
            .unwrap()
            .cost()
            - 20.0)
            .abs()
            < 1e-3
    );
}

#[test]
fn a_bad_floor_is_named_and_leaves_the_grid_as_it_was() {
    let mut floors = bake(&[], 1.0, Walker::default());
    let before = floors.clone();
    let source = Surface(|x: f32| Floor::new(0.2).with_cost(if x > 5.0 { 0.5 } else { 1.0 }));
    let error = floors.rebake(&source, [2.0, 3.0], [9.0, 4.0]).unwrap_err();
    assert_eq!(
        error.to_string(),
        "a floor at (5.5, 2.5) has cost 0.5, which must be 1 to 1000"
    );
    assert_eq!(floors, before);
}
