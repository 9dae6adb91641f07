//! Agents whose feet are put on the ground each tick arrive.

use underfoot::ground::{ColliderSet, Solid};
use underfoot::nav::Steering;
use underfoot::prelude::*;

/// An agent whose feet are put on the ground each tick follows a straightened route up stairs.
#[test]
fn stairs_are_walked_with_the_feet_on_the_ground() -> Result<(), Box<dyn std::error::Error>> {
    let mut solids = ColliderSet::new();
    solids.insert(Solid::cuboid([-9.0, -1.0, -9.0], [9.0, 0.0, 9.0])?)?;
    for step in 1..=8 {
        let (x, y) = (0.3 * step as f32, 0.25 * step as f32);
        solids.insert(Solid::cuboid([x, 0.0, -9.0], [9.0, y, 9.0])?)?;
    }
    let stairs = ColliderSurface::new(&solids, -5.0, 5.0)?;
    let plan = FloorGrid::builder([-3.0, -5.0], [5.0, 5.0]).cell_size(0.2);
    let floors = plan.bake(&stairs.as_floors())?;

    let (mut search, mut route, mut path) = (NavSearch::new(&floors), Route::new(), NavPath::new());
    for z in [0.1, 1.1, 2.1, 3.1, 4.1] {
        let from = floors.nearest([-1.9, 0.0, -z], 0.5).unwrap();
        let to = floors.nearest([4.1, 2.0, z], 0.5).unwrap();
        let outcome = search.find(&floors, RouteQuery::new(from, to), &mut route);
        assert_eq!(outcome, RouteOutcome::Found);
        floors.straighten(&mut route);
        path.set(&route);
        let mut feet = floors.position(from);
        for _ in 0..2000 {
            let way = path.steer(feet).target - feet;
            feet += way.with_y(0.0).clamp_length_max(0.02);
            feet.y = stairs.highest(feet.x, feet.z).unwrap().y;
        }
        assert!(path.steer(feet).is_done(), "it stalls at {feet}");
    }
    Ok(())
}

/// An agent whose feet are put on the ground each tick walks off a ledge that its route drops from.
#[test]
fn a_ledge_is_walked_off() -> Result<(), Box<dyn std::error::Error>> {
    let mut solids = ColliderSet::new();
    solids.insert(Solid::cuboid([-5.0, -1.0, -5.0], [5.0, 0.0, 5.0])?)?;
    solids.insert(Solid::cuboid([-5.0, 0.0, -5.0], [0.2, 2.5, 5.0])?)?;
    let ledge = ColliderSurface::new(&solids, -5.0, 5.0)?;
    let plan = FloorGrid::builder([-4.0, -2.0], [4.0, 2.0]);
    let plan = plan.walker(Walker::default().with_max_drop(3.0));
    let floors = plan.bake(&ledge.as_floors())?;

    let from = floors.nearest([-3.0, 2.5, 0.0], 0.5).unwrap();
    let to = floors.nearest([3.0, 0.0, 0.0], 0.5).unwrap();
    let mut route = Route::new();
    let outcome = NavSearch::new(&floors).find(&floors, RouteQuery::new(from, to), &mut route);
    assert_eq!(outcome, RouteOutcome::Found);

    let mut path = NavPath::new().with_steering(Steering::default().with_look_ahead(0.75))?;
    path.set(&route);
    let mut feet = floors.position(from);
    for _ in 0..1000 {
        let way = path.steer(feet).target - feet;
        feet += way.with_y(0.0).clamp_length_max(0.05);
        feet.y = ledge.highest(feet.x, feet.z).unwrap().y;
    }
    assert!(path.steer(feet).is_done(), "it stalls at {feet}");
    Ok(())
}

/// An agent arrives at a goal that a crater has lowered since it planned, or is told to plan again.
#[test]
fn a_goal_that_has_sunk_is_arrived_at() -> Result<(), Box<dyn std::error::Error>> {
    let (min, max) = ([-8.0, -8.0], [8.0, 8.0]);
    let sand = TerrainLayout::new("sand");
    let mut terrain = Terrain::builder(min, max).layout(sand).build()?;
    let mut floors = FloorGrid::builder(min, max).bake(&terrain.as_ground().as_floors())?;
    let [from, to] = [-6.25, 0.25].map(|x| floors.nearest([x, 0.0, 0.25], 0.5).unwrap());
    let (mut search, mut route, mut path) = (NavSearch::new(&floors), Route::new(), NavPath::new());
    let query = RouteQuery::new(from, to);
    assert_eq!(search.find(&floors, query, &mut route), RouteOutcome::Found);

    terrain.strike(Blow::explosive(0.25, 0.25, 1.5e7))?;
    floors.rebake(&terrain.as_ground().as_floors(), min, max)?;
    if !floors.is_route_open(&route) {
        assert_eq!(search.find(&floors, query, &mut route), RouteOutcome::Found);
    }
    path.set(&route);
    let mut feet = floors.position(from);
    for _ in 0..1000 {
        let way = path.steer(feet).target - feet;
        feet += way.with_y(0.0).clamp_length_max(0.05);
        feet.y = terrain.height_at(feet.x, feet.z).unwrap();
    }
    assert!(path.steer(feet).is_done(), "it waits for ever at {feet}");
    Ok(())
}
