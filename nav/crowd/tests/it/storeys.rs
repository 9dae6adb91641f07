//! Bridges, ledges and ladders.

use glam::Vec3;
use underfoot_crowd::AgentStatus::*;
use underfoot_crowd::{Agent, AgentId, Crowd};
use underfoot_fixtures::Rng;
use underfoot_fixtures::nav::Block;
use underfoot_nav::{FloorGrid, Link};

use crate::stage::{Stage, TICK, all_are, run, run_until, state, wall};

pub fn squad(crowd: &mut Crowd, floors: &FloorGrid, count: u32, first: Agent) -> Vec<AgentId> {
    let add = |number: u32| {
        let feet =
            first.position() + Vec3::new((number / 3) as f32, 0.0, (number % 3) as f32) * 0.8;
        let agent = if first.crosses_links() {
            Agent::new(feet).crossing_links()
        } else {
            Agent::new(feet)
        };
        crowd.add(floors, agent).unwrap()
    };
    (0..count).map(add).collect()
}

#[test]
fn streams_on_a_bridge_and_under_it_ignore_each_other() {
    let floors =
        Stage::new([Block::new([-12.0, 2.6, -3.0], [12.0, 3.0, 3.0])]).bake([14.0, 6.0], 0.3);
    let play = |has_lower: bool| {
        let mut crowd = Crowd::new(&floors).unwrap();
        let upper = squad(&mut crowd, &floors, 12, Agent::new([-10.0, 3.0, -1.0]));
        let lower = squad(
            &mut crowd,
            &floors,
            if has_lower { 12 } else { 0 },
            Agent::new([7.0, 0.0, -1.0]),
        );
        crowd.send(&upper, [9.0, 3.0, 0.0]).unwrap();
        crowd.send(&lower, [-9.0, 0.0, 0.0]).unwrap();
        run(&mut crowd, &floors, 10.0);
        assert!(all_are(&crowd, &upper, Arrived) && all_are(&crowd, &lower, Arrived));
        assert!(lower.iter().all(|&id| state(&crowd, id).position.y == 0.0));
        upper
            .iter()
            .map(|&id| state(&crowd, id).position)
            .collect::<Vec<_>>()
    };
    let (alone, together) = (play(false), play(true));
    // Sums over neighbours may be taken in another order.
    assert!(
        alone
            .iter()
            .zip(together)
            .all(|(a, b)| a.y == 3.0 && a.distance(b) < 0.01)
    );
}

#[test]
fn no_push_takes_anyone_off_a_ledge_or_into_a_wall() {
    for height in [0.8, 3.0] {
        let stage = Stage::new([
            Block::new([-3.0, -1.0, -3.0], [3.0, height, 3.0]),
            Block::new([1.0, 0.0, -2.0], [1.05, 6.0, 2.0]),
        ]);
        let (floors, mut rng) = (stage.bake([6.0, 6.0], 0.3), Rng::new(2));
        let mut crowd = Crowd::new(&floors).unwrap();
        let ids = squad(&mut crowd, &floors, 12, Agent::new([-2.0, height, -1.0]));
        for _ in 0..600 {
            let speed = rng.pick(&[5.0, 20.0, 500.0]);
            crowd
                .push(
                    rng.pick(&ids),
                    [rng.float(-speed..speed), 0.0, rng.float(-speed..speed)],
                )
                .unwrap();
            crowd.step(&floors, TICK).unwrap();
            assert!(
                crowd
                    .agents()
                    .all(|(_, it)| it.position.y == height && stage.clearance(it.position) > 0.295)
            );
        }
        assert!(
            crowd.agents().any(|(_, it)| it.position.x > 1.0),
            "the pushes did something"
        );
    }
}

#[test]
fn a_way_climbs_stairs_and_takes_a_drop() {
    let steps = (1..=3).map(|it| {
        Block::new(
            [-8.0 + it as f32 * 0.5, -1.0, -6.0],
            [2.0, it as f32 * 0.3, 6.0],
        )
    });
    let floors = Stage::new(steps.collect::<Vec<_>>()).bake([14.0, 6.0], 0.3);
    let mut crowd = Crowd::new(&floors).unwrap();
    let ids = squad(&mut crowd, &floors, 12, Agent::new([-12.0, 0.0, -1.0]));
    crowd.send(&ids, [9.0, 0.0, 2.0]).unwrap();
    run_until(&mut crowd, &floors, 10.0, |it| all_are(it, &ids, Arrived));
    crowd.send(&ids, [-12.0, 0.0, 0.0]).unwrap();
    run_until(&mut crowd, &floors, 10.0, |it| {
        all_are(it, &ids, Unreachable)
    });
    assert!(
        crowd
            .agents()
            .all(|(_, it)| (2.0..6.0).contains(&it.position.x))
    );
}

fn tower() -> (FloorGrid, Link) {
    let ladder = Link::new([-0.5, 0.0, 0.0], [0.6, 3.0, 0.0]);
    (
        Stage::new([wall([0.0, -6.0], [12.0, 6.0])]).bake([12.0, 6.0], 0.3),
        ladder,
    )
}

#[test]
fn a_ladder_takes_one_at_a_time_both_ways() {
    let (mut floors, ladder) = tower();
    floors.add_link(ladder).unwrap();
    let mut crowd = Crowd::new(&floors).unwrap();
    let up = squad(
        &mut crowd,
        &floors,
        9,
        Agent::new([-8.0, 0.0, -1.0]).crossing_links(),
    );
    let down = squad(
        &mut crowd,
        &floors,
        9,
        Agent::new([5.0, 3.0, -1.0]).crossing_links(),
    );
    crowd.send(&up, [9.0, 3.0, 0.0]).unwrap();
    crowd.send(&down, [-9.0, 0.0, 0.0]).unwrap();
    let time = run_until(&mut crowd, &floors, 60.0, |crowd| {
        let is_on_it = |y: f32| y > 0.0 && y < 3.0;
        assert!(
            crowd
                .agents()
                .filter(|(_, it)| it.status == AtLink || is_on_it(it.position.y))
                .count()
                <= 1
        );
        all_are(crowd, &up, Arrived) && all_are(crowd, &down, Arrived)
    });
    assert!(time > 18.0);
    assert!(
        crowd
            .agents()
            .all(|(id, it)| it.position.y == if up.contains(&id) { 3.0 } else { 0.0 })
    );
}

#[test]
fn an_agent_waits_at_a_link_for_the_game() {
    let (mut floors, ladder) = tower();
    let link = floors.add_link(ladder).unwrap();
    let mut crowd = Crowd::new(&floors).unwrap();
    let ids = squad(&mut crowd, &floors, 2, Agent::new([-6.0, 0.0, 0.0]));
    crowd.send(&ids, [9.0, 3.0, 0.0]).unwrap();
    assert!(crowd.finish_link(ids[0]).is_err());
    run(&mut crowd, &floors, 8.0);
    let (first, waiting) = crowd.agents().find(|(_, it)| it.status == AtLink).unwrap();
    assert_eq!(
        (
            waiting.link.unwrap().id,
            waiting.link.unwrap().end.y,
            waiting.position.y
        ),
        (Some(link), 3.0, 0.0)
    );
    crowd.finish_link(first).unwrap();
    floors.remove_link(link);
    let second = ids[usize::from(ids[0] == first)];
    run_until(&mut crowd, &floors, 8.0, |it| {
        (state(it, first).status, state(it, second).status) == (Arrived, Unreachable)
    });
}

#[test]
fn one_that_is_halted_short_of_a_ladder_does_not_keep_it() {
    let (mut floors, ladder) = tower();
    floors.add_link(ladder).unwrap();
    // Whenever it is halted on its last metres, the other gets up.
    for halt in [-2.0, -1.6, -1.2] {
        let mut crowd = Crowd::new(&floors).unwrap();
        let ids = [-5.0, -10.0].map(|x| {
            crowd
                .add(&floors, Agent::new([x, 0.0, 0.0]).crossing_links())
                .unwrap()
        });
        crowd.send(&ids, [9.0, 3.0, 0.0]).unwrap();
        run_until(&mut crowd, &floors, 5.0, |it| {
            state(it, ids[0]).position.x > halt
        });
        crowd.set_speed(ids[0], 0.0).unwrap();
        run_until(&mut crowd, &floors, 20.0, |it| {
            state(it, ids[1]).position.x > 5.0
        });
    }
}
