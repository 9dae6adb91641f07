//! The ground is a `bevy_ecs` resource and agents are entities. A shell lands, and they go round.
//!
//! Bevy's vectors come from another version of `glam`, so they cross over as arrays.

use bevy_ecs::prelude::*;
use bevy_math::prelude::*;
use underfoot::prelude::*;

const GOAL: Vec3 = Vec3::new(8.25, 0.0, 0.25);

#[derive(Resource)]
struct Ground {
    terrain: Terrain,
    seen: underfoot::terrain::Revision,
    floors: FloorGrid,
}

#[derive(Component)]
struct Feet(Vec3);

#[derive(Component, Default)]
struct Errand {
    route: Route<FloorNode>,
    path: NavPath,
}

fn settle(ground: ResMut<Ground>) -> Result {
    let Ground {
        terrain,
        seen,
        floors,
    } = ground.into_inner();
    terrain.step();
    for change in terrain.changes_since(*seen) {
        floors.rebake(&terrain.as_ground().as_floors(), change.min, change.max)?;
    }
    *seen = terrain.revision();
    Ok(())
}

fn plan(
    ground: Res<Ground>,
    mut search: Local<Option<NavSearch>>,
    agents: Query<(&Feet, &mut Errand)>,
) {
    let floors = &ground.floors;
    let search = search.get_or_insert_with(|| NavSearch::new(floors));
    for (feet, errand) in agents {
        let Errand { route, path } = errand.into_inner();
        if !floors.is_route_open(route)
            && let [Some(from), Some(to)] =
                [feet.0, GOAL].map(|it| floors.nearest(it.to_array(), 1.0))
            && search.find(floors, RouteQuery::new(from, to), route) == RouteOutcome::Found
        {
            path.set(route);
        }
    }
}

fn walk(agents: Query<(&mut Feet, &mut Errand)>) {
    for (mut feet, mut errand) in agents {
        let target = Vec3::from(errand.path.steer(feet.0.to_array()).target.to_array());
        feet.0 = feet.0.move_towards(target, 0.1);
    }
}

fn main() -> Result {
    let (min, max) = ([-10.0, -10.0], [10.0, 10.0]);
    let terrain = Terrain::builder(min, max)
        .layout(TerrainLayout::new("dirt"))
        .build()?;
    let walker = Walker::default().with_max_slope(0.4).with_max_step(0.1);
    let floors = FloorGrid::builder(min, max)
        .walker(walker)
        .bake(&terrain.as_ground().as_floors())?;

    let mut world = World::new();
    let seen = terrain.revision();
    world.insert_resource(Ground {
        terrain,
        seen,
        floors,
    });
    world.spawn_batch([-1.0, 0.0, 1.0].map(|z| (Feet(Vec3::new(-8.0, 0.0, z)), Errand::default())));
    let mut schedule = Schedule::default();
    schedule.add_systems((settle, plan, walk).chain());

    let (crater, mut feet) = (Circle::new(2.0), world.query::<&Feet>());
    for frame in 0..300 {
        if frame == 10 {
            let shell = Blow::explosive(0.0, 0.0, 5e7);
            world.resource_mut::<Ground>().terrain.strike(shell)?;
        }
        schedule.run(&mut world);
        assert!(
            feet.iter(&world)
                .all(|it| it.0.xz().length() > crater.radius)
        );
    }
    for Feet(at) in feet.iter(&world) {
        assert!(at.distance(GOAL) < 0.5);
        println!("an agent arrived at {at}");
    }
    Ok(())
}

#[test]
fn the_agents_arrive() -> Result {
    main()
}
