//! Agents are `hecs` entities. They walk round a crate that is an entity too.

use hecs::*;
use underfoot::crowd::{Agent, AgentId, AgentStatus};
use underfoot::prelude::*;
use underfoot::spatial::{Collider, Filter, Rect};

struct Footprint(Rect);

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut grid, mut obstacles) = (NavGrid::new([16, 16])?, ColliderObstacles::new());
    let (mut world, mut crowd) = (World::new(), Crowd::new(&grid)?);
    world.spawn((Footprint(Rect::new([7.0, 0.0], [9.0, 12.0])),));
    for z in [1.5, 4.5, 7.5] {
        let id = crowd.add(&grid, Agent::new([1.5, 0.0, z]))?;
        crowd.send(&[id], [13.5, 0.0, 2.5])?;
        world.spawn((id,));
    }

    let mut index = SpatialIndex::<Entity>::new();
    for _ in 0..400 {
        let crates = world.query_mut::<(Entity, &Footprint)>().into_iter();
        index.rebuild(crates.map(|(entity, footprint)| Collider::new(entity, footprint.0)));
        obstacles.stamp(&mut grid, &index, Filter::any())?;
        crowd.step(&grid, 1.0 / 30.0)?;
    }

    for &id in world.query_mut::<&AgentId>() {
        let agent = crowd.agent(id).ok_or("an agent is missing")?;
        assert_eq!(agent.status, AgentStatus::Arrived);
        println!("an agent arrived at {}", agent.position);
    }
    Ok(())
}

#[test]
fn the_agents_arrive() -> Result<(), Box<dyn std::error::Error>> {
    main()
}
