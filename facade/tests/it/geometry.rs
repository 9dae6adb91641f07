//! Floor grids baked from real geometry agree with what a walker could do on it.

use underfoot::glam::{Vec2, Vec3, Vec3Swizzles};
use underfoot::ground::{ColliderSet, Solid};
use underfoot::prelude::*;
use underfoot_fixtures::world::Site;
use underfoot_fixtures::{Rng, hills};

use crate::support::{boxes, plain, tops, walk};

/// Every step of the grid, as its two ends.
fn steps(floors: &FloorGrid) -> Vec<[Vec3; 2]> {
    let mut steps = Vec::new();
    floors.nodes(|from| {
        floors.steps(from, |step| {
            steps.push([from, step.to].map(|it| floors.position(it)))
        });
    });
    steps
}

#[test]
fn stairs_are_climbed_at_any_cell_size_unless_a_riser_is_too_high() {
    let mut rng = Rng::new(2);
    for _ in 0..60 {
        let (start, tread) = (rng.float(-5.0..-4.0), rng.float(0.25..0.6));
        let riser = rng.pick(&[0.15, 0.18, 0.24, 0.45, 0.6]);
        let stairs = boxes((0..12).map(|stair| {
            let (x, y) = (start + stair as f32 * tread, (stair + 1) as f32 * riser);
            [[x, 0.0, -9.0], [9.0, y, 9.0]]
        }));
        let cell = rng.pick(&[0.25, 0.5, 1.0, 2.0]);
        let plan = FloorGrid::builder([-8.0, -2.0], [8.0, 2.0]).cell_size(cell);
        let floors = plan.bake(&(plain(), tops(&stairs)).as_floors()).unwrap();
        let (foot, head) = ([-7.0, 0.0, 0.0], [7.0, 12.0 * riser, 0.0]);
        let case = format!("start {start}, tread {tread}, riser {riser}, cell {cell}");
        assert_eq!(walk(&floors, foot, head).is_some(), riser < 0.4, "{case}");
        assert!(riser > 0.4 || walk(&floors, head, foot).is_some(), "{case}");
    }
}

#[test]
fn a_hull_is_a_ramp_up_to_the_steepest_slope() {
    for (run, cell) in [3.1, 6.0, 2.5]
        .into_iter()
        .flat_map(|run| [0.25, 0.5, 1.0, 2.0].map(|cell| (run, cell)))
    {
        let outline = [[-3.3, 0.0], [run - 3.3, 3.0], [9.0, 3.0], [9.0, 0.0]];
        let points = outline
            .into_iter()
            .flat_map(|[x, y]| [[x, y, -3.0], [x, y, 3.0]]);
        let mut set = ColliderSet::new();
        set.insert(Solid::hull(points).unwrap()).unwrap();
        let floors = Site::plan()
            .cell_size(cell)
            .bake(&(plain(), tops(&set)).as_floors());
        let route = walk(&floors.unwrap(), [-7.0, 0.0, 0.0], [7.0, 3.0, 0.0]);
        assert_eq!(route.is_some(), run > 3.0, "run {run}, cell {cell}");
    }
}

#[test]
fn a_banked_spiral_is_walked_turn_by_turn() {
    let points = (0..=16).map(|eighth| {
        let (sin, cos) = libm::sincosf(eighth as f32 * std::f32::consts::FRAC_PI_4);
        RibbonPoint::new([5.0 * cos, 0.5 * eighth as f32, 5.0 * sin], 4.0).with_bank(0.25)
    });
    let spiral = RibbonSurface::builder(points).build().unwrap();
    let [foot, head] = [1.0, spiral.length() - 1.0].map(|at| spiral.point_at(at).unwrap().into());
    for cell in [0.25, 0.5, 1.0] {
        let floors = Site::plan()
            .cell_size(cell)
            .bake(&spiral.as_floors())
            .unwrap();
        for route in [walk(&floors, foot, head), walk(&floors, head, foot)] {
            let share = route.unwrap().cost() / spiral.length();
            assert!((0.6..1.0).contains(&share), "cell {cell}: {share}");
        }
    }
}

#[test]
fn rough_ground_within_the_slope_is_walkable_with_large_cells() {
    for (seed, cell) in (0..).zip([0.5, 1.0, 2.0, 4.0, 8.0, 16.0]) {
        let mut field = HeightField::from_fn([129, 129], [cell / 8.0; 2], |column, row| {
            hills(seed, column as f32 / 20.0, row as f32 / 20.0)
        })
        .unwrap();
        let region = field.region();
        let middles = (0..128 * 128).flat_map(|at| {
            [[0.3, 0.6], [0.6, 0.3]]
                .map(|it| Vec2::new((at % 128) as f32, (at / 128) as f32) + Vec2::from(it))
        });
        let normals = middles.map(|at| {
            field
                .highest(at.x * cell / 8.0, at.y * cell / 8.0)
                .unwrap()
                .normal
        });
        let steepest = normals
            .map(|it| it.xz().length() / it.y)
            .max_by(f32::total_cmp);
        field.scale(0.95 / steepest.unwrap()).unwrap();

        let plan = FloorGrid::builder(region.min, region.max).cell_size(cell);
        let floors = plan.bake(&field.as_floors()).unwrap();
        assert_eq!(
            steps(&floors).len(),
            4 * 15 * 16 + 4 * 15 * 15,
            "cell {cell}"
        );
    }
}

#[test]
fn no_step_crosses_a_trench_that_the_walker_could_not_leave() {
    let mut rng = Rng::new(3);
    for _ in 0..40 {
        let cell = rng.pick(&[0.5, 1.0, 2.0, 4.0]);
        let (west, width) = (rng.float(-2.0..0.0), rng.float(0.8..2.0));
        let banks = boxes([
            [[-9.0, -5.0, -9.0], [west, 0.0, 9.0]],
            [[west + width, -5.0, -9.0], [9.0, 0.0, 9.0]],
        ]);
        let floors = Site::plan()
            .cell_size(cell)
            .bake(&tops(&banks).as_floors())
            .unwrap();
        let route = walk(&floors, [-6.0, 0.0, 0.0], [6.0, 0.0, 0.0]);
        assert!(route.is_none(), "{width} m wide at {west}, cell {cell}");
    }
}

#[test]
fn a_fence_in_a_dip_or_on_a_crest_blocks_with_large_cells() {
    let mut rng = Rng::new(5);
    for _ in 0..40 {
        let (x, slope) = (rng.float(-1.0..1.0), rng.pick(&[-0.7, -0.3, 0.3, 0.7]));
        let fold = HeightSurface::new(move |at, _| slope * (at - x).abs());
        let fence = boxes([[[x - 0.01, -1.0, -9.0], [x + 0.01, 0.6, 9.0]]]);
        let plan = Site::plan().cell_size(rng.pick(&[1.0, 2.0, 4.0]));
        let [from, to] = [-6.0, 6.0].map(|at: f32| [at, slope * (at - x).abs(), 2.0]);
        let open = plan.bake(&fold.as_floors()).unwrap();
        let fenced = plan.bake(&(&fold, tops(&fence)).as_floors()).unwrap();
        assert!(walk(&open, from, to).is_some(), "{plan:?} {x} {slope}");
        assert!(walk(&fenced, from, to).is_none(), "{plan:?} {x} {slope}");
    }
}

#[test]
fn a_doorway_passes_those_who_fit() {
    let mut rng = Rng::new(4);
    for _ in 0..40 {
        let (x, z, cell) = (rng.unit(), rng.unit(), rng.pick(&[0.2, 0.25, 0.5]));
        let (width, height, fits) = rng.pick(&[
            (0.62 + cell, 1.85, true),
            (0.5, 2.5, false),
            (2.0, 1.7, false),
        ]);
        let wall = boxes([
            [[x, 0.0, -9.0], [x + 0.1, 3.0, z]],
            [[x, 0.0, z + width], [x + 0.1, 3.0, 9.0]],
            [[x, height, -9.0], [x + 0.1, 3.0, 9.0]],
        ]);
        let plan = FloorGrid::builder([-4.0; 2], [4.0; 2]).cell_size(cell);
        let floors = plan.bake(&(plain(), tops(&wall)).as_floors()).unwrap();
        let route = walk(&floors, [-3.0, 0.0, 0.0], [3.0, 0.0, 0.0]);
        assert_eq!(
            route.is_some(),
            fits,
            "{width} by {height} at ({x}, {z}), cell {cell}"
        );
    }
}

#[test]
fn every_node_is_on_the_ground_and_no_level_step_passes_through_matter() {
    for seed in 0..6 {
        let (mut site, mut rng) = (Site::new(seed), Rng::new(seed + 100));
        for _ in 0..4 {
            site.disturb(&mut rng);
            site.add_solid(&mut rng);
        }
        let (floors, ground) = (Site::plan().bake(&site.floors()).unwrap(), site.ground());
        let steps = steps(&floors);
        assert!(steps.len() > 2000);
        for [from, to] in steps {
            let floor = ground.sample_band(from.x, from.z, from.y, from.y.next_up());
            // Over a crack or a bevel, a foot rests on gentle ground on both sides.
            let rests = |way: Vec2| {
                let mut places = (1..=26).map(|step| from.xz() + way * 0.005 * step as f32);
                places.any(|at| {
                    ground
                        .sample_band(at.x, at.y, from.y - 0.41, from.y + 0.41)
                        .is_some_and(|it| it.normal.y > 0.707)
                })
            };
            let mut ways = (0..24).map(|turn| Vec2::from(libm::sincosf(turn as f32 * 0.1309)));
            assert!(
                floor.is_some_and(|it| it.normal.y > 0.707)
                    || ways.any(|way| rests(way) && rests(-way)),
                "{from}"
            );
            assert!(!ground.obstructs(from + Vec3::Y * 0.45, from + Vec3::Y * 1.75));
            let is_walk = from.xz().distance(to.xz()) < 0.75 && (from.y - to.y).abs() < 0.1;
            let chest = |feet: Vec3| feet + Vec3::Y * 1.1;
            let hit = ground.raycast(chest(from), to - from, from.distance(to));
            assert!(!is_walk || hit.is_none(), "seed {seed}: {from} to {to}");
        }
    }
}

#[test]
fn a_grid_that_is_rebaked_cell_by_cell_backwards_equals_one_baked_in_one_go() {
    for (seed, cell) in (0..).zip([0.7, 1.0, 2.0]) {
        let (mut site, mut rng) = (Site::new(seed), Rng::new(seed + 200));
        for _ in 0..6 {
            site.disturb(&mut rng);
            site.add_solid(&mut rng);
        }
        let plan = Site::plan().cell_size(cell);
        let mut floors = plan.bake(&plain().as_floors()).unwrap();
        let side = floors.size().x;
        for at in (0..side * side).rev() {
            let corner = floors.origin() + Vec2::new((at % side) as f32, (at / side) as f32) * cell;
            floors
                .rebake(&site.floors(), corner, corner + cell)
                .unwrap();
        }
        assert!(floors == plan.bake(&site.floors()).unwrap(), "cell {cell}");
    }
}
