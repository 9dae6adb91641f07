//! Agents are `hecs` entities. They walk round a crate that is an entity too.

use hecs::*;
use underfoot::glam::Vec3;
use underfoot::prelude::*;
use underfoot::spatial::{Collider, Filter, Rect};

struct Feet(Vec3);
struct Footprint(Rect);

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = World::new();
    world.spawn((Footprint(Rect::new([7.0, 0.0], [9.0, 12.0])),));
    for z in [1.5, 4.5, 7.5] {
        world.spawn((Feet(Vec3::new(1.5, 0.0, z)), NavPath::new()));
    }

    let (mut grid, mut obstacles) = (NavGrid::new([16, 16])?, ColliderObstacles::new());
    let (mut search, mut route) = (NavSearch::new(&grid), Route::new());
    let mut index = SpatialIndex::<Entity>::new();
    for _ in 0..400 {
        let crates = world.query_mut::<(Entity, &Footprint)>().into_iter();
        index.rebuild(crates.map(|(entity, footprint)| Collider::new(entity, footprint.0)));
        obstacles.stamp(&mut grid, &index, Filter::any())?;

        for (Feet(feet), path) in world.query_mut::<(&mut Feet, &mut NavPath)>() {
            let here = grid.cell_at(*feet).ok_or("an agent left the grid")?;
            assert!(grid.is_open(here));
            if path.is_empty() {
                let outcome = search.find(&grid, RouteQuery::new(here, [14, 2]), &mut route);
                assert_eq!(outcome, RouteOutcome::Found);
                path.set(&route);
            }
            *feet += (path.steer(*feet).target - *feet).clamp_length_max(0.1);
        }
    }

    for Feet(feet) in world.query_mut::<&Feet>() {
        assert_eq!(grid.cell_at(*feet), Some([14, 2].into()));
        println!("an agent arrived at {feet}");
    }
    Ok(())
}

#[test]
fn the_agents_arrive() -> Result<(), Box<dyn std::error::Error>> {
    main()
}
