//! Ground that changes under a crowd.

use glam::{Vec3, Vec3Swizzles};
use underfoot_crowd::AgentStatus::*;
use underfoot_crowd::{Agent, Crowd};
use underfoot_fixtures::Rng;
use underfoot_fixtures::nav::{Block, Blocks};
use underfoot_nav::{FloorGrid, NavGrid, NavSearch, Obstacle, Route, RouteOutcome, RouteQuery};

use crate::stage::{Stage, TICK, all_are, run, run_until, state, wall};
use crate::storeys::squad;

#[test]
fn only_those_whose_way_is_shut_plan_again() {
    let mut grid = NavGrid::new([200, 30]).unwrap();
    let mut crowd = Crowd::new(&grid).unwrap();
    let ids = [5.0, 15.0, 25.0].map(|z| {
        let id = crowd.add(&grid, Agent::new([20.0, 0.0, z])).unwrap();
        crowd.send(&[id], [190.0, 0.0, z]).unwrap();
        id
    });
    run(&mut crowd, &grid, 15.0);
    // One is behind the first agent, and one far ahead of the second.
    for center in [[25.0, 5.0], [150.0, 15.0]] {
        grid.stamp(Obstacle::circle(center, 3.0)).unwrap();
    }
    run(&mut crowd, &grid, 0.5);
    assert_eq!(crowd.replans(), 1);
    assert!(crowd.way(ids[1]).any(|it| (it.z - 15.0).abs() > 2.0));
    run_until(&mut crowd, &grid, 45.0, |it| all_are(it, &ids, Arrived));
}

#[test]
fn an_unreachable_goal_leads_to_the_nearest_place_until_a_way_opens() {
    let mut grid = NavGrid::from_fn([100, 40], |x, _| x != 30).unwrap();
    let mut crowd = Crowd::new(&grid).unwrap();
    let ids: Vec<_> = (0..20)
        .map(|it| {
            crowd
                .add(&grid, Agent::new([5.0, 0.0, 10.0 + it as f32]))
                .unwrap()
        })
        .collect();
    crowd.send(&ids, [40.0, 0.0, 5.0]).unwrap();
    run_until(&mut crowd, &grid, 20.0, |it| all_are(it, &ids, Unreachable));
    assert!(
        crowd
            .agents()
            .all(|(_, it)| it.position.distance(Vec3::new(29.5, 0.0, 5.0)) < 5.0)
    );

    grid.set_open([90, 20], false).unwrap();
    run_until(&mut crowd, &grid, 0.1, |it| it.changes().is_empty());
    (36..38).for_each(|y| grid.set_open([30, y], true).unwrap());
    run_until(&mut crowd, &grid, 40.0, |it| all_are(it, &ids, Arrived));
}

#[test]
fn a_goal_off_the_map_or_at_the_wrong_height_still_means_something() {
    let floors = Stage::new([]).bake([8.0, 8.0], 0.3);
    let mut crowd = Crowd::new(&floors).unwrap();
    let id = crowd.add(&floors, Agent::new(Vec3::ZERO)).unwrap();
    for (goal, status, end) in [
        ([5.0, 900.0, 5.0], Arrived, [5.0, 5.0]),
        ([-1e9, 0.0, 0.0], Unreachable, [-7.7, 0.0]),
    ] {
        crowd.send(&[id], goal).unwrap();
        run_until(&mut crowd, &floors, 8.0, |it| {
            state(it, id).status == status
        });
        assert!(state(&crowd, id).position.xz().distance(end.into()) < 0.8);
    }
}

#[test]
fn those_on_a_bridge_that_falls_climb_to_their_own_storey_and_take_another() {
    let deck = |z: f32| Block::new([-4.0, 2.7, z - 2.0], [4.0, 3.0, z + 2.0]);
    let mut stage = Stage::new([
        wall([-16.0, -12.0], [-4.0, 12.0]),
        wall([4.0, -12.0], [16.0, 12.0]),
        deck(9.0),
        deck(0.0),
    ]);
    let mut floors = stage.bake([16.0, 12.0], 0.3);
    let mut crowd = Crowd::new(&floors).unwrap();
    let ids = squad(&mut crowd, &floors, 24, Agent::new([-12.0, 3.0, -1.0]));
    crowd.send(&ids, [12.0, 3.0, 0.0]).unwrap();
    run(&mut crowd, &floors, 3.0);
    assert!(
        crowd
            .agents()
            .filter(|(_, it)| it.position.x.abs() < 3.0)
            .count()
            > 10
    );
    stage.blocks.pop();
    floors.rebake(&stage, [-4.0, -2.0], [4.0, 2.0]).unwrap();
    run(&mut crowd, &floors, 1.5);
    assert!(
        crowd
            .agents()
            .all(|(_, it)| it.position.y == 3.0 && floors.walk().can_stand(it.position))
    );
    run_until(&mut crowd, &floors, 25.0, |it| all_are(it, &ids, Arrived));
}

#[test]
fn those_who_are_built_over_climb_out() {
    let mut floors = Stage::new([]).bake([10.0, 10.0], 0.3);
    let mut crowd = Crowd::new(&floors).unwrap();
    let ids = squad(&mut crowd, &floors, 9, Agent::new(Vec3::ZERO));
    crowd.hold(ids[0]).unwrap();
    let all = floors.stamp(Obstacle::rect([-11.0; 2], [11.0; 2])).unwrap();
    run_until(&mut crowd, &floors, 1.0, |it| all_are(it, &ids, Blocked));
    floors.lift(all);
    floors.stamp(Obstacle::circle([0.5, 0.5], 3.0)).unwrap();
    run(&mut crowd, &floors, 2.0);
    assert!(all_are(&crowd, &ids, Idle));
    assert!(
        crowd
            .agents()
            .all(|(_, it)| (3.29..5.0).contains(&it.position.xz().distance([0.5; 2].into())))
    );
}

/// On hills with kerbs, ledges, decks and thin walls, an agent gets wherever a search does.
#[test]
fn one_agent_arrives_wherever_there_is_a_route() {
    let (mut faults, mut found) = (Vec::new(), 0);
    for seed in 0..std::env::var("CROWD_SEEDS").map_or(20, |it| it.parse().unwrap()) {
        let mut rng = Rng::new(seed);
        let plan = FloorGrid::builder([0.0; 2], [16.0; 2]).cell_size(rng.pick(&[0.25, 0.5]));
        let floors = plan.bake(&Blocks::random(&mut rng, 16.0)).unwrap();
        let empty = Crowd::new(&floors).unwrap();
        for trip in 0..8 {
            let [Some(from), Some(to)] = [(); 2]
                .map(|()| floors.nearest([rng.float(0.0..16.0), 0.0, rng.float(0.0..16.0)], 4.0))
            else {
                continue;
            };
            let (mut crowd, mut route) = (empty.clone(), Route::new());
            if NavSearch::new(&floors).find(&floors, RouteQuery::new(from, to), &mut route)
                != RouteOutcome::Found
            {
                continue;
            }
            let id = crowd
                .add(&floors, Agent::new(floors.position(from)))
                .unwrap();
            crowd.send(&[id], floors.position(to)).unwrap();
            (0..((route.cost() / 2.0 + 3.0) / TICK) as u32)
                .for_each(|_| crowd.step(&floors, TICK).unwrap());
            let agent = state(&crowd, id);
            if agent.status != Arrived || agent.position.distance(floors.position(to)) > 1.0 {
                faults.push(format!(
                    "{seed}/{trip}: {:?} at {}, on {:?}",
                    agent.status,
                    agent.position,
                    crowd.way(id).take(3).collect::<Vec<_>>()
                ));
            }
            found += 1;
        }
    }
    assert!(found > 80 && faults.is_empty(), "of {found}: {faults:#?}");
}

#[test]
fn meeting_a_mate_who_is_cut_off_is_not_arriving() {
    // Only the narrow fit the slit at the end of the passage.
    let grid = NavGrid::from_fn([60, 21], |x, y| {
        !(10..=21).contains(&x) || y == 10 || (x < 20 && (9..12).contains(&y))
    })
    .unwrap();
    let mut crowd = Crowd::new(&grid).unwrap();
    let tank = crowd
        .add(&grid, Agent::new([13.5, 0.0, 10.5]).with_radius(1.4))
        .unwrap();
    let scout = crowd.add(&grid, Agent::new([2.5, 0.0, 10.5])).unwrap();
    crowd.send(&[tank, scout], [55.0, 0.0, 10.5]).unwrap();
    run(&mut crowd, &grid, 30.0);
    let scout = state(&crowd, scout);
    assert_eq!(state(&crowd, tank).status, Unreachable);
    assert_eq!(
        scout.status == Arrived,
        scout.position.x > 50.0,
        "{scout:?}"
    );
}

#[test]
fn one_that_is_shut_in_a_nook_without_a_node_climbs_out() {
    let plain = Stage::new([]);
    let mut floors = FloorGrid::builder([-8.0; 2], [8.0; 2])
        .cell_size(1.0)
        .bake(&plain)
        .unwrap();
    let mut crowd = Crowd::new(&floors).unwrap();
    let id = crowd.add(&floors, Agent::new([0.0; 3])).unwrap();
    // The body fits between these, but at the centre of no cell.
    for center in [[0.8, 0.0], [-0.8, 0.0], [0.0, 0.8], [0.0, -0.8]] {
        floors.stamp(Obstacle::circle(center, 0.35)).unwrap();
    }
    crowd.send(&[id], [6.0, 0.0, 0.0]).unwrap();
    run_until(&mut crowd, &floors, 5.0, |it| all_are(it, &[id], Blocked));
    run_until(&mut crowd, &floors, 10.0, |it| all_are(it, &[id], Arrived));
}

#[test]
fn one_that_has_followed_its_route_has_still_arrived_when_its_floor_is_back() {
    let mut grid = NavGrid::new([10, 10]).unwrap();
    let (mut crowd, mut route) = (Crowd::new(&grid).unwrap(), Route::new());
    let id = crowd.add(&grid, Agent::new([1.5, 0.0, 1.5])).unwrap();
    let outcome = NavSearch::new(&grid).find(&grid, RouteQuery::new([1, 1], [7, 1]), &mut route);
    assert_eq!(outcome, RouteOutcome::Found);
    crowd.follow(id, &route).unwrap();
    run_until(&mut crowd, &grid, 5.0, |it| all_are(it, &[id], Arrived));
    let flood = grid.stamp(Obstacle::rect([-1.0; 2], [11.0; 2])).unwrap();
    run_until(&mut crowd, &grid, 1.0, |it| all_are(it, &[id], Blocked));
    grid.lift(flood);
    run_until(&mut crowd, &grid, 2.0, |it| all_are(it, &[id], Arrived));
}
