//! Thin things stop a walker, and cracks do not.

#![expect(
    clippy::disallowed_types,
    reason = "a quaternion only places the scene"
)]

use underfoot::glam::{Quat, Vec3};
use underfoot::ground::{ColliderSet, Pad, Solid};
use underfoot::prelude::*;

/// How a route among the solids fares, from 3 m on one side of the origin to 3 m on the other.
fn crossing(solids: &ColliderSet) -> Result<RouteOutcome, Box<dyn std::error::Error>> {
    let ground = ColliderSurface::new(solids, -5.0, 5.0)?;
    let floors = FloorGrid::builder([-4.0, -2.0], [4.0, 2.0]).bake(&ground.as_floors())?;
    let [from, to] = [-3.0, 3.0].map(|x| floors.nearest([x, 0.0, 0.0], 0.5).unwrap());
    Ok(NavSearch::new(&floors).find(&floors, RouteQuery::new(from, to), &mut Route::new()))
}

/// A kerb lower than the walker's step is crossed, even where a cell's centre lies on its bevel.
#[test]
fn a_bevelled_kerb_is_crossed() -> Result<(), Box<dyn std::error::Error>> {
    // The pavement is 0.15 m high. Its bevel runs from x = 0.2 to 0.3, under the centres at 0.25.
    let outline = [[0.2, 0.0], [0.3, 0.15], [5.0, 0.15], [5.0, 0.0]];
    let corners = outline.map(|[x, y]| [[x, y, -5.0], [x, y, 5.0]]);
    let mut solids = ColliderSet::new();
    solids.insert(Solid::cuboid([-5.0, -1.0, -5.0], [5.0, 0.0, 5.0])?)?;
    solids.insert(Solid::hull(corners.concat())?)?;
    let street = ColliderSurface::new(&solids, -5.0, 5.0)?;
    let floors = FloorGrid::builder([-4.0, -2.0], [4.0, 2.0]).bake(&street.as_floors())?;

    let road = floors.nearest([-3.0, 0.0, 0.0], 0.5).unwrap();
    let pavement = floors.nearest([3.0, 0.15, 0.0], 0.5).unwrap();
    let (mut search, mut route) = (NavSearch::new(&floors), Route::new());
    for (from, to) in [(road, pavement), (pavement, road)] {
        let outcome = search.find(&floors, RouteQuery::new(from, to), &mut route);
        assert_eq!(outcome, RouteOutcome::Found, "the kerb is not crossed");
    }
    Ok(())
}

/// A bridge of planks with gaps of 4 cm is walked, even where cell centres fall in the gaps.
#[test]
fn a_bridge_of_planks_is_walked() -> Result<(), Box<dyn std::error::Error>> {
    let mut solids = ColliderSet::new();
    solids.insert(Solid::cuboid([-5.0, -3.0, -3.0], [-1.5, 0.0, 3.0])?)?;
    solids.insert(Solid::cuboid([1.5, -3.0, -3.0], [5.0, 0.0, 3.0])?)?;
    for plank in -6..6 {
        let x = 0.25 * plank as f32;
        let (min, max) = ([x + 0.02, -0.05, -1.5], [x + 0.23, 0.0, 1.5]);
        solids.insert(Solid::cuboid(min, max)?)?;
    }
    assert_eq!(crossing(&solids)?, RouteOutcome::Found, "the bridge is cut");
    Ok(())
}

/// A rail across the way at hip height stops a walker, who can neither step over it nor pass under.
#[test]
fn a_rail_stops_a_walker() -> Result<(), Box<dyn std::error::Error>> {
    let mut solids = ColliderSet::new();
    solids.insert(Solid::cuboid([-5.0, -1.0, -5.0], [5.0, 0.0, 5.0])?)?;
    solids.insert(Solid::cuboid([-0.05, 0.8, -5.0], [0.05, 0.95, 5.0])?)?;
    assert_eq!(
        crossing(&solids)?,
        RouteOutcome::Unreachable,
        "it walks through"
    );
    Ok(())
}

/// A row of thin posts 0.2 m apart stops a walker who is 0.6 m wide.
#[test]
fn railings_stop_a_walker() -> Result<(), Box<dyn std::error::Error>> {
    let mut solids = ColliderSet::new();
    solids.insert(Solid::cuboid([-5.0, -1.0, -5.0], [5.0, 0.0, 5.0])?)?;
    for post in -12..12 {
        let z = 0.1 + 0.25 * post as f32;
        solids.insert(Solid::cuboid([-0.025, 0.0, z], [0.025, 2.0, z + 0.05])?)?;
    }
    assert_eq!(
        crossing(&solids)?,
        RouteOutcome::Unreachable,
        "it walks through"
    );
    Ok(())
}

/// A slot of 0.1 m in a wall is no way through for a walker who is 0.6 m wide.
#[test]
fn a_narrow_slot_is_no_way() -> Result<(), Box<dyn std::error::Error>> {
    let mut solids = ColliderSet::new();
    solids.insert(Solid::cuboid([-5.0, -1.0, -5.0], [5.0, 0.0, 5.0])?)?;
    solids.insert(Solid::cuboid([-0.03, 0.0, -5.0], [0.03, 3.0, 0.2])?)?;
    solids.insert(Solid::cuboid([-0.03, 0.0, 0.3], [0.03, 3.0, 5.0])?)?;
    assert_eq!(
        crossing(&solids)?,
        RouteOutcome::Unreachable,
        "it squeezes through"
    );
    Ok(())
}

/// There is no floor inside a closed block of triangles that is set into the ground.
#[test]
fn a_closed_mesh_has_no_floor_inside() -> Result<(), Box<dyn std::error::Error>> {
    // A block 4 m on a side, from 0.5 m under the ground, with all six faces looking outwards.
    let mut corners = Vec::new();
    for z in [-2.0, 2.0] {
        for y in [-0.5, 3.5] {
            corners.extend([[-2.0, y, z], [2.0, y, z]]);
        }
    }
    let level_faces = [[2, 6, 7, 3], [0, 1, 5, 4]];
    let sides = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 2, 3, 1], [4, 5, 7, 6]];
    // The ground is one more face of the same mesh.
    corners.extend([[-6.0, -6.0], [-6.0, 6.0], [6.0, 6.0], [6.0, -6.0]].map(|[x, z]| [x, 0.0, z]));
    let faces = [&level_faces[..], &sides, &[[8, 9, 10, 11]]].concat();
    let triangles = faces.iter().flat_map(|&[a, b, c, d]| [a, b, c, a, c, d]);
    let level = MeshSurface::new(corners, &triangles.collect::<Vec<u32>>())?;
    let floors = FloorGrid::builder([-5.0, -5.0], [5.0, 5.0]).bake(&level.as_floors())?;

    assert!(floors.nearest([4.0, 0.0, 0.0], 0.5).is_some(), "beside it");
    assert!(floors.nearest([0.0, 3.5, 0.0], 0.5).is_some(), "on top");
    assert_eq!(floors.nearest([0.0, 0.0, 0.0], 1.5), None, "inside it");
    Ok(())
}

/// A node or a route that is kept across a re-bake stays on its storey, or is no longer open.
/// It never comes to mean another storey.
#[test]
fn a_kept_node_never_means_another_storey() -> Result<(), Box<dyn std::error::Error>> {
    let (min, max) = ([0.0, 0.0], [8.0, 8.0]);
    let house = |storeys: &[f32]| BoxSurface::new(storeys.iter().map(|&y| Pad::new(min, max, y)));
    let mut floors = FloorGrid::builder(min, max).bake(&house(&[0.0, 8.0])?.as_floors())?;
    let [from, to] = [2.0, 6.0].map(|x| floors.nearest([x, 8.0, 4.0], 0.5).unwrap());
    let mut route = Route::new();
    let outcome = NavSearch::new(&floors).find(&floors, RouteQuery::new(from, to), &mut route);
    assert_eq!(outcome, RouteOutcome::Found);

    // A storey is built between the ground and the roof that the route is on.
    floors.rebake(&house(&[0.0, 4.0, 8.0])?.as_floors(), min, max)?;
    let y = floors.position(to).y;
    assert!(!floors.is_open(to) || y == 8.0, "the goal is now at {y} m");
    let is_on_roof = |&node: &FloorNode| floors.position(node).y == 8.0;
    assert!(!floors.is_route_open(&route) || route.nodes().iter().all(is_on_roof));
    Ok(())
}

/// A passage one and a half cells wider than the walker is found when it runs diagonally to the grid.
#[test]
fn a_slanted_passage_is_found() -> Result<(), Box<dyn std::error::Error>> {
    // The walker is 0.6 m wide and a cell 0.5 m, so 1.35 m is enough. The passage has 1.4 m.
    let turn = Quat::from_rotation_y(45f32.to_radians());
    let mut solids = ColliderSet::new();
    solids.insert(Solid::cuboid([-9.0, -1.0, -9.0], [9.0, 0.0, 9.0])?)?;
    for side in [-1.0, 1.0] {
        let center = turn * Vec3::new(0.0, 1.5, side * (5.0 + 1.4 / 2.0));
        solids.insert(Solid::rotated_cuboid(center, [4.0, 3.0, 10.0], turn)?)?;
    }
    let alley = ColliderSurface::new(&solids, -5.0, 5.0)?;
    let floors = FloorGrid::builder([-5.0, -5.0], [5.0, 5.0]).bake(&alley.as_floors())?;

    let [from, to] = [-4.0, 4.0].map(|x| floors.nearest(turn * Vec3::X * x, 0.5).unwrap());
    let query = RouteQuery::new(from, to);
    let outcome = NavSearch::new(&floors).find(&floors, query, &mut Route::new());
    assert_eq!(outcome, RouteOutcome::Found, "the passage is lost");
    Ok(())
}
