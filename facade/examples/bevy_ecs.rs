//! The ground and the crowd are a `bevy_ecs` resource, and agents are entities. A shell lands, and
//! they go round.
//!
//! Bevy's vectors come from another version of `glam`, so they cross over as arrays.

use bevy_ecs::prelude::*;
use bevy_math::prelude::*;
use underfoot::crowd::{Agent, AgentId};
use underfoot::prelude::*;

const GOAL: Vec3 = Vec3::new(8.0, 0.0, 0.0);
const TICK: f32 = 1.0 / 30.0;

#[derive(Resource)]
struct Field(Terrain, TerrainWatch, FloorGrid, Crowd);

#[derive(Component)]
struct Soldier(AgentId);

#[derive(Component, Default)]
struct Feet(Vec3);

fn march(field: ResMut<Field>, soldiers: Query<(&Soldier, &mut Feet)>) -> Result {
    let Field(terrain, watch, floors, crowd) = field.into_inner();
    terrain.update(TICK)?;
    watch.catch_up(terrain, &terrain.as_ground().as_floors(), floors)?;
    crowd.step(floors, TICK)?;
    for (soldier, mut feet) in soldiers {
        let agent = crowd.agent(soldier.0).ok_or("an agent is missing")?;
        feet.0 = agent.position.to_array().into();
    }
    Ok(())
}

fn main() -> Result {
    let (min, max) = ([-10.0, -10.0], [10.0, 10.0]);
    let terrain = Terrain::builder(min, max)
        .layout(TerrainLayout::new("dirt"))
        .build()?;
    let floors = FloorGrid::builder(min, max)
        .walker(Walker::default().with_max_slope(0.4).with_max_step(0.1))
        .bake(&terrain.as_ground().as_floors())?;

    let (mut world, mut crowd) = (World::new(), Crowd::new(&floors)?);
    for z in [-1.0, 0.0, 1.0] {
        let id = crowd.add(&floors, Agent::new([-8.0, 0.0, z]))?;
        crowd.send(&[id], GOAL.to_array())?;
        world.spawn((Soldier(id), Feet::default()));
    }
    let watch = TerrainWatch::new(&terrain);
    world.insert_resource(Field(terrain, watch, floors, crowd));
    let mut schedule = Schedule::default();
    schedule.add_systems(march);

    let mut feet = world.query::<&Feet>();
    for frame in 0..300 {
        if frame == 10 {
            let shell = Blow::explosive(0.0, 0.0, 5e7);
            world.resource_mut::<Field>().0.strike(shell)?;
        }
        schedule.run(&mut world);
        assert!(feet.iter(&world).all(|it| it.0.xz().length() > 2.0));
    }
    for Feet(at) in feet.iter(&world) {
        assert!(at.distance(GOAL) < 1.5);
        println!("an agent arrived at {at}");
    }
    Ok(())
}

#[test]
fn the_agents_arrive() -> Result {
    main()
}
