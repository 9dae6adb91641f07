//! Tags, budgets and obstacles in the smallest scenes that show them.

use underfoot::glam::{IVec2, Vec2, Vec3Swizzles};
use underfoot::nav::Obstacle;
use underfoot::prelude::*;
use underfoot::spatial::{Collider, Filter};

const WATER: u32 = 1;
const LAVA: u32 = 1;

/// A route that avoids water does not slip across a river that runs diagonally, one cell wide.
#[test]
fn a_diagonal_river_is_not_slipped_across() -> Result<(), Box<dyn std::error::Error>> {
    let mut grid = NavGrid::new([12, 12])?;
    for i in 0..12 {
        grid.set_tags([i, i], WATER)?;
    }
    let query = RouteQuery::new([9, 2], [2, 9]).avoiding(WATER);
    let on_grid = NavSearch::new(&grid).find(&grid, query, &mut Route::new());

    let land = HeightField::from_fn([13, 13], [1.0, 1.0], |_, _| 0.0)?;
    let source = land.as_floors().with_rule(|x, z, _, floor| {
        floor.with_tags(if x.floor() == z.floor() { WATER } else { 0 })
    });
    let plan = FloorGrid::builder([0.0, 0.0], [12.0, 12.0]).cell_size(1.0);
    let floors = plan.bake(&source)?;
    let [from, to] = [[9, 2], [2, 9]].map(|cell| floors.nodes_at(cell).next().unwrap());
    let query = RouteQuery::new(from, to).avoiding(WATER);
    let on_floors = NavSearch::new(&floors).find(&floors, query, &mut Route::new());

    assert_eq!([on_grid, on_floors], [RouteOutcome::Unreachable; 2]);
    Ok(())
}

/// The documented `while OutOfBudget { resume }` loop must end when a shared budget rounds down to 0.
#[test]
fn a_budget_of_zero_still_ends() {
    let grid = NavGrid::new([10, 10]).unwrap();
    let (budget, agents) = (500, 600);
    let (mut search, mut route) = (NavSearch::new(&grid), Route::new());
    let query = RouteQuery::new([0, 0], [9, 5]).with_budget(budget / agents);
    _ = search.find(&grid, query, &mut route);
    let route_ends =
        (0..100_000).any(|_| search.resume(&grid, query, &mut route) != RouteOutcome::OutOfBudget);
    let (mut field, query) = (
        FlowField::new(&grid),
        FlowQuery::new(&[IVec2::ZERO]).with_budget(budget / agents),
    );
    _ = field.build(&grid, query);
    let flow_ends = (0..100_000).any(|_| field.resume(&grid, query) != FlowOutcome::OutOfBudget);
    assert!(
        route_ends && flow_ends,
        "route ends: {route_ends}, flow ends: {flow_ends}"
    );
}

/// A search in slices finishes although a far-away door, which it cannot even reach, opens and
/// shuts between its slices.
#[test]
fn a_sliced_search_outlives_a_far_door() -> Result<(), Box<dyn std::error::Error>> {
    // A yard of pillars, walled off from the rest of the map.
    let is_open = |x: u32, y: u32| x != 60 && y != 60 && (x % 3 != 1 || y % 3 != 1);
    let mut grid = NavGrid::from_fn([400, 400], is_open)?;
    let (mut search, mut route) = (NavSearch::new(&grid), Route::new());
    let query = RouteQuery::new([0, 0], [59, 30]);
    assert_eq!(search.find(&grid, query, &mut route), RouteOutcome::Found);
    let (cost, slices) = (route.exact_cost(), search.expanded() / 10 + 1);

    let query = query.with_budget(10);
    let mut outcome = search.find(&grid, query, &mut route);
    for frame in 0..10 * slices {
        if outcome == RouteOutcome::OutOfBudget {
            grid.set_open([390, 390], frame % 2 == 1)?;
            outcome = search.resume(&grid, query, &mut route);
        }
    }
    assert_eq!(outcome, RouteOutcome::Found, "{slices} slices are enough");
    assert_eq!(route.exact_cost(), cost);
    Ok(())
}

/// A wide walker keeps its radius from the floors that it avoids, as from walls, to within a cell.
#[test]
fn a_body_keeps_its_radius_from_what_it_avoids() -> Result<(), Box<dyn std::error::Error>> {
    let from_pool = |at: Vec2| at.distance(at.clamp(Vec2::splat(8.0), Vec2::splat(12.0)));
    let land = HeightField::from_fn([21, 21], [1.0, 1.0], |_, _| 0.0)?;
    let source = land.as_floors().with_rule(|x, z, _, floor| {
        let is_lava = from_pool(Vec2::new(x, z)) == 0.0;
        floor.with_tags(if is_lava { LAVA } else { 0 })
    });
    let plan = FloorGrid::builder([0.0, 0.0], [20.0, 20.0]).cell_size(0.5);
    let floors = plan
        .walker(Walker::default().with_radius(1.5))
        .bake(&source)?;

    let [from, to] = [3.0, 17.0].map(|x| floors.nearest([x, 0.0, 10.0], 0.5).unwrap());
    let (query, mut route) = (RouteQuery::new(from, to).avoiding(LAVA), Route::new());
    let outcome = NavSearch::new(&floors).find(&floors, query, &mut route);
    assert_eq!(outcome, RouteOutcome::Found);
    for &node in route.nodes() {
        let gap = from_pool(floors.position(node).xz());
        assert!(gap >= 1.0, "its centre comes within {gap} m of the lava");
    }
    Ok(())
}

/// A rectangle that stands for a half-plane must block the same cells however far its other sides are, or be refused.
#[test]
fn a_huge_obstacle_keeps_its_near_edge() {
    let blocked = [1e2, 1e7, 1e8, 1e9].map(|far: f32| {
        let mut grid = NavGrid::new([20, 20])
            .unwrap()
            .with_cell_size(0.25)
            .unwrap();
        let id = grid.stamp(Obstacle::rect([-far, -far], [2.1, far])).ok();
        id.map(|_| (0..20).filter(|&x| !grid.is_open([x, 5])).count())
    });
    assert!(
        blocked.iter().flatten().all(|&cells| cells == 9),
        "{blocked:?}"
    );
}

/// After a quick-load by the documented recipe, `ColliderObstacles::stamp` must block the colliders' cells, or refuse.
#[test]
fn colliders_are_stamped_again_after_a_load() {
    let (mut grid, mut index, mut obstacles) = (
        NavGrid::new([9, 9]).unwrap(),
        SpatialIndex::new(),
        ColliderObstacles::new(),
    );
    index.rebuild([Collider::circle(0, [3.5, 3.5], 1.0)]);
    obstacles.stamp(&mut grid, &index, Filter::any()).unwrap();
    // "Lift them from a clone, and stamp them again after loading."
    let mut bare = grid.clone();
    obstacles.clone().lift(&mut bare);
    grid = NavGrid::from_bytes(&bare.save()).unwrap();
    let result = obstacles.stamp(&mut grid, &index, Filter::any());
    assert!(
        result.is_err() || !grid.is_open([3, 3]),
        "stamp said Ok, and blocked nothing"
    );
}
