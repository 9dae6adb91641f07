use underfoot::glam::Vec3Swizzles;
use underfoot::ground::{GroundSurface, HeightFile, HeightFileOptions};
use underfoot_fixtures::Rng;

use super::{Battle, State};
use crate::demo::stage::{Land, Stage};

/// Runs to the end, and checks on the way that no one leaps, floats or passes through anything.
fn play(land: Land, seed: u64) -> Battle {
    let mut battle = Battle::new(Stage::new(land, seed).unwrap(), seed).unwrap();
    while !battle.is_over() {
        let before: Vec<_> = battle
            .agents
            .iter()
            .map(|agent| (agent.state, agent.position))
            .collect();
        battle.tick().unwrap();
        let ground = battle.world.ground();
        for (agent, (state, from)) in battle.agents.iter().zip(before) {
            let to = agent.position;
            if state == State::Walking && to != from {
                assert!(
                    (to - from).xz().length() < 0.43 && (to.y - from.y).abs() < 1.0,
                    "{from} to {to}"
                );
                assert_eq!(ground.sample(to.x, to.z, to.y).map(|hit| hit.y), Some(to.y));
                assert!(
                    !ground.obstructs(from.with_y(from.y + 1.0), to.with_y(to.y + 1.0)),
                    "{from} to {to}"
                );
            }
        }
    }
    for agent in battle
        .agents
        .iter()
        .filter(|agent| agent.state == State::Arrived)
    {
        assert!(
            agent
                .position
                .distance(battle.world.floors.position(agent.goal))
                < 0.6
        );
    }
    battle
}

fn land([columns, rows]: [u32; 2], mut height: impl FnMut(u32, u32) -> Option<f32>) -> Land {
    let mut text = format!(
        "ncols {columns}\nnrows {rows}\nxllcorner 0\nyllcorner 0\ncellsize 90\nNODATA_value -9999\n"
    );
    for i in 0..columns * rows {
        text += &format!("{} ", height(i % columns, i / columns).unwrap_or(-9999.0));
    }
    Land::fit(
        HeightFile::from_bytes("land.asc", text.as_bytes(), HeightFileOptions::default()).unwrap(),
    )
    .unwrap()
}

fn assert_most_arrive(land: Land) -> Battle {
    let battle = play(land, 3);
    assert!(
        battle.tally().arrived * 10 >= battle.agents.len() * 9,
        "{} arrived",
        battle.tally().arrived
    );
    battle
}

#[test]
fn on_generated_hills_all_of_it_happens_and_happens_the_same_way_twice() {
    let [battle, again] = [(); 2].map(|()| play(Land::generate(2).unwrap(), 2));
    let tally = battle.tally();
    assert_eq!(battle.state_hash(), again.state_hash());
    assert_eq!(tally.arrived, battle.agents.len());
    assert!(
        tally.over_bridge > 40
            && tally.under_bridge > 40
            && tally.sighted > 40
            && tally.replans > 40
    );
    assert!(battle.world.craters.len() >= 5 && !battle.world.fires.is_empty());
    assert!(battle.planner.with_landmarks * 10 > battle.planner.searches * 8);
}

#[test]
fn a_long_thin_map_of_noise_is_crossed() {
    let mut rng = Rng::new(1);
    let battle = assert_most_arrive(land([900, 2], |_, _| Some(rng.float(0.0..60_000.0))));
    assert!(battle.world.works.is_some());
}

#[test]
fn a_ring_with_no_room_for_the_works_is_crossed() {
    let is_ground =
        |x: u32, y: u32| (500..800).contains(&(x.abs_diff(30).pow(2) + y.abs_diff(30).pow(2)));
    let battle = assert_most_arrive(land([61, 61], |x, y| is_ground(x, y).then_some(7.0)));
    assert!(battle.world.works.is_none());
}

#[test]
fn a_thread_of_ground_is_shown_large_enough_to_walk() {
    assert_most_arrive(land([300, 300], |x, y| {
        (x.abs_diff(y) < 3).then_some(x as f32)
    }));
}
