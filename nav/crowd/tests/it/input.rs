//! Bad input is an error that names its cause and changes nothing.

use glam::Vec3;
use underfoot_crowd::{Agent, AgentId, Crowd, CrowdError};
use underfoot_fixtures::{Rng, hostile};
use underfoot_nav::{NavGrid, Route, Traveller};

use crate::stage::{Stage, TICK, state, wall};

#[test]
fn each_refusal_names_its_cause_and_changes_nothing() {
    let floors = Stage::new([wall([2.0, -4.0], [8.0, 4.0])]).bake([8.0, 8.0], 0.5);
    let (other, mut crowd) = (
        Stage::new([]).bake([8.0, 8.0], 0.3),
        Crowd::new(&floors).unwrap(),
    );
    let (agent, nan) = (Agent::new(Vec3::ZERO), Vec3::NAN);
    let [id, gone] = [(); 2].map(|()| crowd.add(&floors, agent).unwrap());
    crowd.remove(gone).unwrap();
    assert_eq!(crowd.add(&floors, agent).unwrap().index(), gone.index());
    let before = crowd.save();
    let mut add = |agent| crowd.add(&floors, agent).map(drop);
    let refusals = [
        (add(Agent::new(nan)), "the agent's position is NaN"),
        (add(Agent::new([5.0, 0.0, 0.0])), "no floor"),
        (add(Agent::new([0.0, 1.5, 0.0])), "no floor"),
        (
            add(Agent::new([-30.0, 0.0, 0.0]).with_radius(0.45)),
            "no floor",
        ),
        (
            add(agent.with_radius(0.6)),
            "radius is 0.6 m, but the grid's max_radius is 0.5 m",
        ),
        (add(agent.with_radius(0.0)), "radius is 0"),
        (add(agent.with_speed(-1.0)), "speed is -1"),
        (
            add(agent.with_acceleration(f32::INFINITY)),
            "acceleration is inf",
        ),
        (add(agent.with_turn_rate(0.0)), "turn rate is 0"),
        (add(agent.with_facing(Vec3::Y)), "facing"),
        (crowd.add(&other, agent).map(drop), "the grid has another"),
        (crowd.step(&other, TICK), "the grid has another"),
        (
            crowd.step(&NavGrid::new([64, 64]).unwrap(), TICK),
            "the grid has another",
        ),
        (
            Crowd::from_bytes(&before, &other).map(drop),
            "the grid has another",
        ),
        (
            Crowd::from_bytes(&floors.save(), &floors).map(drop),
            "not a save of a crowd",
        ),
        (crowd.step(&floors, 0.0), "the time step is 0"),
        (crowd.step(&floors, 10.0), "the time step is 10"),
        (crowd.step(&floors, f32::NAN), "the time step is NaN"),
        (crowd.send(&[id], nan), "the goal is NaN"),
        (
            crowd.send(&[id, gone], Vec3::X),
            "agent 1 is not in the crowd",
        ),
        (crowd.chase(id, gone), "agent 1 is not in the crowd"),
        (crowd.chase(id, id), "cannot chase itself"),
        (crowd.follow(id, &Route::<u32>::new()), "the route is empty"),
        (crowd.drive(id, nan), "the velocity is NaN"),
        (crowd.push(id, Vec3::INFINITY), "the push is inf"),
        (crowd.set_speed(id, f32::NAN), "speed is NaN"),
        (crowd.teleport(&floors, id, [5.0, 0.0, 0.0]), "no floor"),
        (crowd.finish_link(id), "not at a link"),
        (
            crowd.hold(AgentId::from_bits(u64::MAX)),
            "is not in the crowd",
        ),
        (crowd.remove(gone), "is not in the crowd"),
    ];
    for (result, cause) in refusals {
        let message = result.expect_err(cause).to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert!(crowd.save() == before && crowd.agent(gone).is_none());
}

#[test]
fn a_new_agent_is_snapped_to_the_floor_and_off_a_wall() {
    let floors = Stage::new([wall([2.0, -4.0], [8.0, 4.0])]).bake([8.0, 8.0], 0.3);
    let mut crowd = Crowd::new(&floors).unwrap();
    let id = crowd.add(&floors, Agent::new([1.9, 0.3, 1.0])).unwrap();
    assert!(
        state(&crowd, id)
            .position
            .distance(Vec3::new(1.7, 0.0, 1.0))
            < 0.01
    );
    assert_eq!(state(&crowd, id).radius, 0.3);
}

#[test]
fn the_sixty_fifth_kind_is_refused_until_another_is_gone() {
    let grid = NavGrid::new([8, 8]).unwrap();
    let mut crowd = Crowd::new(&grid).unwrap();
    let mut add = |tags: u32| {
        crowd.add(
            &grid,
            Agent::new([4.0, 0.0, 4.0]).with_traveller(Traveller::new().avoiding(tags)),
        )
    };
    let ids: Vec<_> = (1..64).map(|tags| add(tags).unwrap()).collect();
    assert!(matches!(
        add(64),
        Err(CrowdError::TooMany { limit: 64, .. })
    ));
    crowd.remove(ids[5]).unwrap();
    crowd
        .add(
            &grid,
            Agent::new([4.0, 0.0, 4.0]).with_traveller(Traveller::new().avoiding(64)),
        )
        .unwrap();
}

#[test]
fn awkward_numbers_leave_a_crowd_that_saves_and_loads() {
    let floors = Stage::new([wall([2.0, -4.0], [3.0, 4.0])]).bake([8.0, 8.0], 1.0);
    let (mut crowd, mut rng, mut near) = (Crowd::new(&floors).unwrap(), Rng::new(0), Vec::new());
    for round in 0..6000 {
        let mut number = || hostile::float(&mut rng, 8.0);
        let (point, [a, b, c, d]) = (
            Vec3::new(number(), number() / 20.0, number()),
            [(); 4].map(|()| number()),
        );
        let [id, other] = [(); 2].map(|()| AgentId::from_bits(rng.below(12).into()));
        let _ = match rng.below(9) {
            0 => crowd
                .add(
                    &floors,
                    Agent::new(point)
                        .with_speed(a)
                        .with_acceleration(b)
                        .with_turn_rate(c),
                )
                .map(drop),
            1 => crowd
                .add(
                    &floors,
                    Agent::new(point)
                        .with_radius(d / 8.0)
                        .with_facing([a, b, c]),
                )
                .map(drop),
            2 => crowd.send(&[id, other], point),
            3 => crowd.drive(id, point),
            4 => crowd.push(id, point * 100.0),
            5 => crowd
                .teleport(&floors, id, point)
                .and(crowd.chase(other, id)),
            6 => crowd.set_speed(id, a * 100.0),
            _ => crowd.step(&floors, a / 30.0),
        };
        crowd.near(point, a, &mut near);
        assert!(crowd.agents().all(|(_, it)| it.position.is_finite()
            && it.velocity.is_finite()
            && it.facing.is_normalized()));
        if round % 100 == 0 {
            assert_eq!(
                Crowd::from_bytes(&crowd.save(), &floors)
                    .unwrap()
                    .state_hash(),
                crowd.state_hash()
            );
        }
    }
    assert!(crowd.len() >= 12);
}
