//! The scenes by which crowds are judged. Set `CROWD_TRACKS` to a folder to get each one's tracks as SVG.

use glam::Vec2;
use underfoot_fixtures::Rng;
use underfoot_fixtures::nav::Block;

use crate::stage::wall;
use crate::trial::{Party, Scene};

/// Ranks and files round a centre, who go `travel` metres along `heading`, or stand if that is 0.
fn block(
    center: Vec2,
    heading: Vec2,
    [ranks, files]: [u32; 2],
    spacing: f32,
    travel: f32,
) -> Party {
    let place = |number: u32| {
        let [rank, file] = [(number / files, ranks), (number % files, files)]
            .map(|(at, of)| at as f32 - (of - 1) as f32 / 2.0);
        center + (heading * rank + heading.perp() * file) * spacing
    };
    Party {
        places: (0..ranks * files).map(place).collect(),
        radius: 0.3,
        goal: (travel > 0.0).then(|| center + heading * travel),
    }
}

fn opposed(from: f32, size: [u32; 2], travel: f32) -> Vec<Party> {
    [Vec2::X, Vec2::NEG_X]
        .map(|heading| block(heading * -from, heading, size, 0.9, travel))
        .into()
}

/// A closed yard, with a wall across it that has a gap of `width` and is `length` thick.
fn yard([x, z]: [f32; 2], [width, length]: [f32; 2]) -> Vec<Block> {
    let mut walls = vec![
        wall([-x, -z], [x, 1.0 - z]),
        wall([-x, z - 1.0], [x, z]),
        wall([-x, -z], [1.0 - x, z]),
        wall([x - 1.0, -z], [x, z]),
    ];
    if length > 0.0 {
        walls.extend([
            wall([-length / 2.0, -z], [length / 2.0, -width / 2.0]),
            wall([-length / 2.0, width / 2.0], [length / 2.0, z]),
        ]);
    }
    walls
}

fn open(name: &'static str, half: f32, parties: Vec<Party>, distance: f32, required: f32) -> Scene {
    Scene {
        name,
        half: [half; 2],
        walls: Vec::new(),
        parties,
        distance,
        required,
        farthest: 14.0,
        has_through_traffic: false,
    }
}

fn walled(
    name: &'static str,
    half: [f32; 2],
    gap: [f32; 2],
    parties: Vec<Party>,
    distance: f32,
    required: f32,
) -> Scene {
    Scene {
        name,
        half,
        walls: yard(half, gap),
        parties,
        distance,
        required,
        farthest: 14.0,
        has_through_traffic: false,
    }
}

fn circle(name: &'static str, count: u32, radius: f32, required: f32) -> Scene {
    let one = |number| {
        let (sin, cos) = libm::sincosf(std::f32::consts::TAU * number as f32 / count as f32);
        block(
            Vec2::new(cos, sin) * -radius,
            Vec2::new(cos, sin),
            [1, 1],
            0.0,
            2.0 * radius,
        )
    };
    open(
        name,
        radius + 4.0,
        (0..count).map(one).collect(),
        2.0 * radius,
        required,
    )
}

fn through_idle(name: &'static str, radius: f32, spacing: f32, required: f32) -> Scene {
    let mover = Party {
        radius,
        ..block(Vec2::new(-15.0, 0.0), Vec2::X, [1, 1], 0.0, 30.0)
    };
    open(
        name,
        20.0,
        vec![mover, block(Vec2::ZERO, Vec2::X, [20, 10], spacing, 0.0)],
        30.0,
        required,
    )
}

/// Sixteen rooms of 10 m with a door in each inner wall, and 400 agents who go from each room to another.
fn rooms(seed: u64) -> Scene {
    let (mut rng, mut walls) = (Rng::new(seed), yard([22.5; 2], [0.0; 2]));
    for (line, room, is_turned) in
        (1..4).flat_map(|line| (0..8).map(move |it| (line, it / 2, it % 2 == 1)))
    {
        let (across, start, width) = (
            line as f32 * 11.0 - 22.5,
            room as f32 * 11.0 - 22.5,
            rng.float(1.0..2.0),
        );
        let door = start + rng.float(1.5..10.5 - width);
        for [from, to] in [[start, door], [door + width, start + 12.0]] {
            walls.push(if is_turned {
                wall([from, across], [to, across + 1.0])
            } else {
                wall([across, from], [across + 1.0, to])
            });
        }
    }
    let center = |room: u32| Vec2::new((room % 4) as f32, (room / 4) as f32) * 11.0 - 16.5;
    let party = |room| Party {
        goal: Some(center((room + 1 + rng.below(15)) % 16)),
        ..block(center(room), Vec2::X, [5, 5], 0.9, 0.0)
    };
    Scene {
        name: "rooms",
        half: [22.5; 2],
        walls,
        parties: (0..16).map(party).collect(),
        distance: 60.0,
        required: 10.0,
        farthest: 14.0,
        has_through_traffic: true,
    }
}

/// Plays a scene as it is at 30 Hz, and turned, mirrored and jittered at 20, 30 and 60 Hz. `CROWD_SEEDS`
/// asks for more than those four.
fn check(scene: impl Fn(u64) -> Scene) {
    let seeds = std::env::var("CROWD_SEEDS").map_or(4, |it| it.parse().unwrap());
    let mut faults = Vec::new();
    for seed in 0..seeds {
        let (scene, rate) = (scene(seed), [30, 20, 60][seed as usize % 3]);
        let outcome = scene.play(seed, rate);
        println!("{} {seed} {rate} Hz {outcome:.3?}", scene.name);
        faults.extend(scene.fault(&outcome).map(|fault| (seed, fault)));
    }
    assert_eq!(faults, []);
}

#[test]
fn two_pass_each_other_head_on() {
    check(|_| open("head-on", 14.0, opposed(10.0, [1, 1], 20.0), 20.0, 1.1));
}

#[test]
fn eight_swap_across_a_circle() {
    check(|_| circle("circle-8", 8, 10.0, 1.3));
}

#[test]
fn a_hundred_swap_across_a_circle() {
    check(|_| circle("circle-100", 100, 20.0, 1.5));
}

#[test]
fn five_hundred_swap_across_a_circle() {
    check(|_| circle("circle-500", 500, 80.0, 1.4));
}

#[test]
fn two_blocks_pass_in_a_corridor() {
    check(|_| {
        walled(
            "corridor",
            [42.0, 6.0],
            [0.0; 2],
            opposed(15.0, [20, 10], 40.0),
            40.0,
            1.8,
        )
    });
}

#[test]
fn twenty_pass_a_door_both_ways() {
    check(|_| {
        walled(
            "door-20",
            [16.0, 9.0],
            [2.0, 1.0],
            opposed(6.0, [5, 2], 16.0),
            16.0,
            2.2,
        )
    });
}

#[test]
fn two_hundred_pass_a_door_both_ways() {
    check(|_| {
        walled(
            "door-200",
            [24.0, 13.0],
            [2.0, 1.0],
            opposed(10.0, [10, 10], 25.0),
            25.0,
            6.0,
        )
    });
}

#[test]
fn three_hundred_pass_a_door_one_way() {
    let block = || vec![block(Vec2::new(-12.0, 0.0), Vec2::X, [15, 20], 0.9, 30.0)];
    check(|_| walled("door-300", [28.0, 14.0], [2.0, 1.0], block(), 30.0, 4.2));
}

#[test]
fn a_thousand_turn_a_corner_abreast() {
    let army = block(Vec2::new(-24.0, -20.0), Vec2::X, [40, 25], 0.9, 48.0);
    let mut walls = yard([56.0, 36.0], [0.0; 2]);
    walls.push(wall([-2.0, -36.0], [2.0, 0.0]));
    check(|_| Scene {
        walls: walls.clone(),
        half: [56.0, 36.0],
        farthest: 28.0,
        ..open("corner", 0.0, vec![army.clone()], 64.0, 2.6)
    });
}

#[test]
fn two_files_take_turns_in_a_passage() {
    check(|_| {
        walled(
            "passage",
            [18.0, 8.0],
            [1.0, 6.0],
            opposed(8.0, [5, 1], 20.0),
            20.0,
            3.5,
        )
    });
}

#[test]
fn four_blocks_cross() {
    let blocks = || {
        Vec2::AXES
            .into_iter()
            .flat_map(|it| [it, -it])
            .map(|it| block(it * -15.0, it, [10, 10], 0.9, 30.0))
    };
    check(|_| open("crossing", 28.0, blocks().collect(), 30.0, 2.6));
}

#[test]
fn five_hundred_gather_round_a_point() {
    check(|_| {
        open(
            "gathering",
            32.0,
            vec![block(Vec2::new(-15.0, 0.0), Vec2::X, [25, 20], 0.9, 30.0)],
            30.0,
            1.8,
        )
    });
}

#[test]
fn one_gets_through_the_idle() {
    check(|_| through_idle("idle", 0.3, 0.7, 1.3));
}

#[test]
fn a_tank_gets_through_the_idle() {
    check(|_| through_idle("tank", 1.5, 0.8, 1.6));
}

#[test]
fn all_arrive_in_random_rooms() {
    check(rooms);
}
