//! Routes through small scenes that a reader can picture.

use underfoot::glam::Vec2;
use underfoot::ground::Pad;
use underfoot::prelude::*;
use underfoot_fixtures::Rng;
use underfoot_fixtures::world::{self, Site};

use crate::support::{boxes, catch_up, find, highest, plain, quad, terrain_of, tops, walk};

#[test]
fn over_and_under_a_bridge_are_different_routes() {
    let terrain = terrain_of("dirt");
    let arch = [[-7.0, 0.0], [0.0, 3.0], [7.0, 0.0]];
    let points = arch.map(|[x, y]| RibbonPoint::new([x, y, 0.0], 3.0));
    let bridge = RibbonSurface::builder(points).build().unwrap();
    let floors = Site::plan().bake(&(terrain.as_ground(), &bridge).as_floors());
    let floors = floors.unwrap();

    let under = walk(&floors, [0.25, 0.0, -5.25], [0.25, 0.0, 5.25]).unwrap();
    assert_eq!((under.cost(), highest(&under)), (10.5, 0.0));
    let over = walk(&floors, [-4.25, 1.4, 0.25], [4.25, 1.4, 0.25]).unwrap();
    assert!(highest(&over) > 2.9 && over.cost() < 10.0);

    let crossing = |route: &Route<FloorNode>| {
        let mut nodes = route.nodes().iter();
        nodes
            .find(|it| it.cell() == [16, 16].into())
            .map(|it| it.layer())
    };
    assert_eq!([crossing(&under), crossing(&over)], [Some(0), Some(1)]);
    let up = walk(&floors, [0.25, 0.0, 0.25], [0.25, 3.0, 0.25]).unwrap();
    assert!(up.cost() > 10.0, "the way up is by the bridge's end");
}

#[test]
fn a_wall_thinner_than_a_cell_blocks() {
    let mut rng = Rng::new(1);
    for _ in 0..24 {
        let (x, height) = (rng.float(-1.0..1.0), rng.pick(&[0.5, 1.0, 3.0]));
        let walker = Walker::default().with_radius(rng.pick(&[0.0, 0.3, 0.7]));
        let plan = Site::plan()
            .walker(walker)
            .cell_size(rng.pick(&[0.5, 1.0, 2.0]));
        let crosses = |wall: &dyn GroundSurface| {
            let floors = plan.bake(&(plain(), wall).as_floors()).unwrap();
            walk(&floors, [-6.0, 0.0, -6.0], [6.0, 0.0, -6.0])
        };
        // It spans the grid, or leaves a gap at the far end.
        for end in [9.0, 3.0] {
            let solid = boxes([[[x, 0.0, -9.0], [x + 0.02, height, end]]]);
            let lean = rng.float(-1.0..1.0);
            let sheet = quad([
                [x, 0.0, -9.0],
                [x + lean, 0.0, end],
                [x + lean, height, end],
                [x, height, -9.0],
            ]);
            for route in [crosses(&tops(&solid)), crosses(&sheet)] {
                assert_eq!(route.is_some(), end < 8.0, "{plan:?} {x} {height}");
                assert!(route.is_none_or(|it| it.points().iter().any(|at| at.z >= end)));
            }
        }
    }
}

#[test]
fn a_ridge_of_terrain_between_two_cell_centres_blocks() {
    let ridge = |x: f32, _| if x.abs() < 0.05 { 1.0 } else { 0.0 };
    let terrain = Terrain::builder([-8.0; 2], [8.0; 2]).base_fn(ridge).build();
    let plan = Site::plan().cell_size(1.0);
    let floors = plan
        .bake(&terrain.unwrap().as_ground().as_floors())
        .unwrap();
    assert!(walk(&floors, [-6.0, 0.0, 0.0], [-1.0, 0.0, 0.0]).is_some());
    assert!(walk(&floors, [-6.0, 0.0, 0.0], [6.0, 0.0, 0.0]).is_none());
}

#[test]
fn an_opened_slab_leads_to_the_floor_below() {
    let mut terrain = terrain_of("suspended_slab");
    let walker = Walker::default().with_max_drop(3.5);
    let plan = Site::plan().cell_size(0.25).walker(walker);
    let mut floors = plan.bake(&terrain.as_ground().as_floors()).unwrap();
    let (above, below) = ([-5.0, 0.0, 0.0], [0.0, -3.12, 0.0]);
    assert_eq!(floors.nearest(below, 1.0), None);

    let seen = terrain.revision();
    for [x, z] in (0..81).map(|spot| [spot % 9, spot / 9].map(|it| (it - 4) as f32 * 0.2)) {
        for _ in 0..8 {
            if terrain.height_at(x, z) > Some(-1.0) {
                terrain.strike(Blow::explosive(x, z, 5e6)).unwrap();
            }
        }
    }
    catch_up(
        &mut floors,
        &terrain.as_ground().as_floors(),
        &terrain,
        seen,
    );

    let down = walk(&floors, above, below).unwrap();
    assert!((down.points().last().unwrap().y + 3.12).abs() < 1e-3);
    assert!(walk(&floors, below, above).is_none(), "a drop is one-way");
}

#[test]
fn a_floor_inside_the_earth_is_no_floor() {
    let terrain = terrain_of("dirt");
    let pads = [-5.0, 5.0].map(|y| Pad::new([-8.0; 2], [8.0; 2], y));
    let ground = (terrain.as_ground(), BoxSurface::new(pads).unwrap());
    let floors = Site::plan().bake(&ground.as_floors()).unwrap();
    let heights = floors.nodes_at([9, 9]).map(|node| floors.position(node).y);
    assert!(heights.eq([0.0, 5.0]));
}

#[test]
fn a_rule_steers_routes_by_cost_and_by_tag() {
    let is_pond = |x: f32, z: f32| Vec2::new(x, z).length() < 3.0;
    let ground = plain();
    let wades = |cost: f32, avoid: u32| {
        let source = ground.as_floors().with_rule(|x, z, _, floor| {
            if is_pond(x, z) {
                floor.with_cost(cost).with_tags(4)
            } else {
                floor
            }
        });
        let floors = Site::plan().bake(&source).unwrap();
        let [from, to] = [-7.0, 7.0].map(|x| floors.nearest([x, 0.0, 0.0], 1.0).unwrap());
        let route = find(&floors, RouteQuery::new(from, to).avoiding(avoid)).unwrap();
        let mut points = route.nodes().iter().map(|&node| floors.position(node));
        points.any(|point| is_pond(point.x, point.z))
    };
    assert_eq!(
        [wades(1.0, 0), wades(9.0, 0), wades(1.0, 4)],
        [true, false, false]
    );
}

#[test]
fn the_pinned_scene_repeats_and_refuses_a_cut_save() {
    assert_eq!(world::pinned_hash(), world::pinned_hash());
    let save = world::sample_save();
    assert_eq!(world::resume(&save[..save.len() - 1]), None);
}
