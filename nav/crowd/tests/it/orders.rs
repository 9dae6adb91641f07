//! Each order, and what an agent reports.

use glam::{Vec3, Vec3Swizzles};
use underfoot_crowd::AgentStatus::*;
use underfoot_crowd::{Agent, AgentId, Crowd};
use underfoot_fixtures::Rng;
use underfoot_nav::{NavGrid, NavSearch, Obstacle, Route, RouteOutcome, RouteQuery, Traveller};

use crate::stage::{TICK, all_are, run, run_until, state};

/// A yard of 40 x 40 m with a wall along x = 20 that ends at z = 30.
fn yard() -> (NavGrid, Crowd) {
    let grid = NavGrid::from_fn([40, 40], |x, y| x != 20 || y >= 30).unwrap();
    let crowd = Crowd::new(&grid).unwrap();
    (grid, crowd)
}

fn add(crowd: &mut Crowd, grid: &NavGrid, x: f32, z: f32) -> AgentId {
    crowd.add(grid, Agent::new([x, 0.0, z])).unwrap()
}

#[test]
fn each_change_of_status_is_listed_once() {
    let (grid, mut crowd) = yard();
    let id = add(&mut crowd, &grid, 5.0, 5.0);
    let mut changes = Vec::new();
    for _ in 0..120 {
        // Many games repeat an order on every frame.
        crowd.send(&[id], [35.0, 0.0, 5.0]).unwrap();
        crowd.step(&grid, 0.25).unwrap();
        changes.extend(crowd.changes().iter().map(|it| (it.agent, it.from, it.to)));
    }
    assert_eq!(changes, [(id, Idle, Moving), (id, Moving, Arrived)]);
    assert!(
        state(&crowd, id)
            .position
            .distance(Vec3::new(35.0, 0.0, 5.0))
            < 0.5
    );
    assert_eq!(crowd.plans(), 1);
}

#[test]
fn a_chaser_keeps_up_round_a_wall_and_idles_when_its_target_is_gone() {
    let (grid, mut crowd) = yard();
    let (hound, hare) = (
        add(&mut crowd, &grid, 5.0, 5.0),
        add(&mut crowd, &grid, 25.0, 5.0),
    );
    crowd.chase(hound, hare).unwrap();
    for goal in [[35.0, 0.0, 20.0], [5.0, 0.0, 10.0]] {
        crowd.send(&[hare], goal).unwrap();
        run_until(&mut crowd, &grid, 30.0, |it| {
            all_are(it, &[hound, hare], Arrived)
        });
        assert!(state(&crowd, hound).position.distance(goal.into()) < 2.0);
    }
    crowd.remove(hare).unwrap();
    add(&mut crowd, &grid, 30.0, 30.0);
    run_until(&mut crowd, &grid, 0.5, |it| state(it, hound).status == Idle);
}

#[test]
fn a_given_route_is_kept_to_and_not_planned_again() {
    let (mut grid, mut crowd) = yard();
    let (id, mut route) = (add(&mut crowd, &grid, 2.5, 2.5), Route::new());
    // A detour that the crowd would not choose.
    let maze = NavGrid::from_fn([40, 40], |x, y| x == 2 || x == 12 || y == 15).unwrap();
    assert_eq!(
        NavSearch::new(&maze).find(&maze, RouteQuery::new([2, 2], [12, 2]), &mut route),
        RouteOutcome::Found
    );
    crowd.follow(id, &route).unwrap();
    run_until(&mut crowd, &grid, 6.0, |it| state(it, id).position.z > 15.0);
    let wall = grid.stamp(Obstacle::rect([0.0, 8.0], [20.0, 9.0])).unwrap();
    run_until(&mut crowd, &grid, 12.0, |it| {
        state(it, id).status == Blocked
    });
    grid.lift(wall);
    run_until(&mut crowd, &grid, 6.0, |it| state(it, id).status == Arrived);
    assert!(
        state(&crowd, id)
            .position
            .distance(Vec3::new(12.5, 0.0, 2.5))
            <= 0.5
    );
}

#[test]
fn a_driven_agent_slides_along_a_wall_at_no_more_than_its_speed() {
    let (grid, mut crowd) = yard();
    let id = add(&mut crowd, &grid, 18.0, 5.0);
    crowd.drive(id, [30.0, 0.0, 30.0]).unwrap();
    run(&mut crowd, &grid, 3.0);
    let player = state(&crowd, id);
    assert!(
        (player.position.x - 19.7).abs() < 0.01 && (10.0..12.0).contains(&player.position.z),
        "{player:?}"
    );
    crowd.drive(id, Vec3::ZERO).unwrap();
    run(&mut crowd, &grid, 1.0);
    assert_eq!(
        (state(&crowd, id).status, state(&crowd, id).velocity),
        (Idle, Vec3::ZERO)
    );
}

#[test]
fn a_holding_line_is_walked_round_and_not_through() {
    for (spacing, goal) in [(0.6, 9.0), (0.8, 2.0), (1.0, 5.0)] {
        let grid = NavGrid::new([40, 40]).unwrap();
        let mut crowd = Crowd::new(&grid).unwrap();
        let line: Vec<_> = (-10..=10)
            .map(|it| add(&mut crowd, &grid, 20.0, 20.0 + it as f32 * spacing))
            .collect();
        line.iter().for_each(|&id| crowd.hold(id).unwrap());
        let before: Vec<_> = crowd.agents().collect();
        let walkers: Vec<_> = (0..6)
            .map(|it| add(&mut crowd, &grid, 10.0, 18.0 + it as f32))
            .collect();
        crowd.send(&walkers, [20.0 + goal, 0.0, 20.0]).unwrap();
        run_until(&mut crowd, &grid, 25.0, |crowd| {
            for at in walkers.iter().map(|&id| state(crowd, id).position) {
                assert!(
                    (at.x - 20.0).abs() > 0.1 || (at.z - 20.0).abs() > 10.0 * spacing,
                    "{at}"
                );
            }
            all_are(crowd, &walkers, Arrived)
        });
        assert!(
            walkers
                .iter()
                .all(|&id| state(&crowd, id).position.x > 20.0)
        );
        assert!(crowd.agents().take(line.len()).eq(before));
    }
}

#[test]
fn a_vehicle_turns_before_it_drives_and_gains_speed_slowly() {
    let (grid, mut crowd) = yard();
    let tank = Agent::new([10.0, 0.0, 10.0])
        .with_radius(1.4)
        .with_turn_rate(1.0)
        .with_acceleration(2.0);
    let id = crowd
        .add(&grid, tank.with_facing([0.0, 0.0, -1.0]))
        .unwrap();
    crowd.send(&[id], [30.0, 0.0, 10.0]).unwrap();
    let (mut last, mut ticks) = (state(&crowd, id), 0);
    run_until(&mut crowd, &grid, 40.0, |crowd| {
        let now = state(crowd, id);
        assert!(now.facing.distance(last.facing) <= 1.001 * TICK);
        assert!(now.velocity.length() - last.velocity.length() <= 2.1 * TICK);
        assert!(ticks > 30 || now.velocity.length() < 0.1);
        (last, ticks) = (now, ticks + 1);
        now.status == Arrived
    });
}

#[test]
fn tags_are_avoided_and_weighed() {
    const MUD: u32 = 1;
    let mut grid = NavGrid::new([40, 40]).unwrap();
    (0..64).for_each(|it| grid.set_tags([16 + it % 8, 16 + it / 8], MUD).unwrap());
    let plain = Traveller::new();
    for (traveller, wades) in [
        (plain, true),
        (plain.avoiding(MUD), false),
        (plain.with_weight(MUD, 8.0).unwrap(), false),
    ] {
        let (mut crowd, mut has_waded) = (Crowd::new(&grid).unwrap(), false);
        let id = crowd
            .add(
                &grid,
                Agent::new([5.0, 0.0, 20.0]).with_traveller(traveller),
            )
            .unwrap();
        crowd.send(&[id], [35.0, 0.0, 20.0]).unwrap();
        run_until(&mut crowd, &grid, 15.0, |crowd| {
            has_waded |= (state(crowd, id).position.xz() - 20.0).abs().max_element() < 3.8;
            state(crowd, id).status == Arrived
        });
        assert_eq!(has_waded, wades, "{traveller:?}");
    }
}

#[test]
fn an_agent_walks_through_the_layers_that_it_does_not_avoid() {
    let (grid, mut crowd) = yard();
    let (guard, ghost) = (
        add(&mut crowd, &grid, 10.0, 5.0),
        Agent::new([5.0, 0.0, 5.0])
            .with_layers(2)
            .with_avoided_layers(2),
    );
    let ghost = crowd.add(&grid, ghost).unwrap();
    crowd.hold(guard).unwrap();
    crowd.send(&[ghost], [15.0, 0.0, 5.0]).unwrap();
    run_until(&mut crowd, &grid, 4.0, |it| {
        assert!((state(it, ghost).position.z - 5.0).abs() < 1e-3);
        state(it, ghost).status == Arrived
    });
}

#[test]
fn a_teleported_agent_goes_on_from_there_and_a_stopped_one_stays() {
    let (grid, mut crowd) = yard();
    let id = add(&mut crowd, &grid, 5.0, 5.0);
    crowd.send(&[id], [35.0, 0.0, 5.0]).unwrap();
    run(&mut crowd, &grid, 1.0);
    crowd.teleport(&grid, id, [25.0, 0.0, 5.0]).unwrap();
    run(&mut crowd, &grid, 1.0);
    crowd.stop(id).unwrap();
    run(&mut crowd, &grid, 3.0);
    let agent = state(&crowd, id);
    assert!(
        agent.status == Idle && agent.position.distance(Vec3::new(28.0, 0.0, 5.0)) < 0.5,
        "{agent:?}"
    );
}

#[test]
fn a_heap_of_agents_on_one_point_comes_apart() {
    let (grid, mut crowd) = yard();
    let (ids, mut near): (Vec<_>, _) = (
        (0..100)
            .map(|_| add(&mut crowd, &grid, 10.0, 10.0))
            .collect(),
        Vec::new(),
    );
    run_until(&mut crowd, &grid, 10.0, |crowd| {
        ids.iter().all(|&id| {
            crowd.near(state(crowd, id).position, 0.54, &mut near);
            near == [id]
        })
    });
}

#[test]
fn many_orders_at_once_are_planned_over_many_steps_while_all_move() {
    let (grid, mut crowd) = yard();
    let ids: Vec<_> = (0..200)
        .map(|it| {
            add(
                &mut crowd,
                &grid,
                2.0 + (it % 10) as f32,
                2.0 + (it / 10) as f32,
            )
        })
        .collect();
    for &id in &ids {
        crowd
            .send(&[id], state(&crowd, id).position + Vec3::X * 25.0)
            .unwrap();
    }
    crowd.set_planning_budget(5000);
    crowd.step(&grid, TICK).unwrap();
    assert!(
        (150..200).contains(&crowd.waiting_for_plans()),
        "{}",
        crowd.waiting_for_plans()
    );
    assert!(crowd.agents().all(|(_, it)| it.velocity.length() > 0.3));
    run_until(&mut crowd, &grid, 60.0, |it| all_are(it, &ids, Arrived));
}

#[test]
fn near_agrees_with_a_full_scan() {
    let (grid, mut rng, mut found) = (NavGrid::new([300, 300]).unwrap(), Rng::new(1), Vec::new());
    let (mut crowd, mut hits) = (Crowd::new(&grid).unwrap(), 0);
    let point = |rng: &mut Rng| Vec3::new(rng.float(2.0..298.0), 0.0, rng.float(2.0..298.0));
    for round in 0..1500 {
        let ids: Vec<_> = crowd.agents().map(|it| it.0).collect();
        match rng.below(7) {
            _ if round < 200 => drop(crowd.add(
                &grid,
                Agent::new(point(&mut rng)).with_radius(rng.pick(&[0.3, 1.0])),
            )),
            0 => drop(crowd.add(&grid, Agent::new(point(&mut rng)))),
            1 => crowd.remove(rng.pick(&ids)).unwrap(),
            2 => crowd
                .teleport(&grid, rng.pick(&ids), point(&mut rng))
                .unwrap(),
            3 => crowd
                .push(rng.pick(&ids), (point(&mut rng) - 150.0) / 2.0)
                .unwrap(),
            4 => crowd = crowd.clone(),
            _ => crowd.step(&grid, TICK).unwrap(),
        }
        for (_, agent) in crowd.agents().skip(round % 16).step_by(16) {
            let (center, radius) = (
                agent.position,
                rng.pick(&[0.0, 1.0, 9.0, 40.0, f32::INFINITY]),
            );
            crowd.near(center, radius, &mut found);
            let scan = crowd
                .agents()
                .filter(|(_, it)| it.position.distance_squared(center) <= radius * radius);
            assert!(scan.map(|it| it.0).eq(found.iter().copied()));
            hits += found.len();
        }
    }
    assert!(hits > 100_000);
}

#[test]
fn a_group_that_fills_a_passage_lets_a_stranger_through() {
    let grid = NavGrid::new([60, 2]).unwrap();
    let mut crowd = Crowd::new(&grid).unwrap();
    let group: Vec<_> = (0..45)
        .map(|it| {
            Agent::new([
                8.0 + 0.7 * (it / 3) as f32,
                0.0,
                0.35 + 0.65 * (it % 3) as f32,
            ])
        })
        .map(|agent| crowd.add(&grid, agent.with_radius(0.3)).unwrap())
        .collect();
    crowd.send(&group, [30.0, 0.0, 1.0]).unwrap();
    run_until(&mut crowd, &grid, 30.0, |it| all_are(it, &group, Arrived));
    let stranger = crowd
        .add(&grid, Agent::new([10.0, 0.0, 1.0]).with_radius(0.3))
        .unwrap();
    crowd.send(&[stranger], [55.0, 0.0, 1.0]).unwrap();
    run_until(&mut crowd, &grid, 40.0, |it| {
        all_are(it, &[stranger], Arrived)
    });
}
