//! A rewound battle and a replay agree with a straight run, and the army gets across.

use underfoot::ground::{HeightFile, HeightFileOptions};
use underfoot_playground::Host;
use underfoot_playground::battle::{Battle, Command, Replay, Script, Setup, Timeline, fit_land};

const HOST: Host = Host::SILENT;

fn battle() -> Battle {
    Battle::new(
        Setup {
            seed: 3,
            agents: Some(400),
            side: 240,
            land: None,
        },
        HOST,
    )
    .unwrap()
}

#[test]
fn the_army_gets_across_although_the_bridge_falls() {
    let (mut battle, mut script) = (battle(), Script::default());
    while script.direct(&mut battle).unwrap() {
        battle.tick(HOST).unwrap();
    }
    let census = battle.census();
    assert!(battle.bridge_fell.is_some() && (80..400).contains(&census.over_bridge));
    assert!(
        census.arrived >= 396 && census.tanks == 2,
        "{}",
        census.arrived
    );
}

#[test]
fn rewinding_and_replaying_give_the_same_hashes() {
    let mut timeline = Timeline::new(battle());
    let commands = [
        Command::Barrage { shells_a_second: 8 },
        Command::Dig {
            from: [50.0, 100.0],
            to: [50.0, 140.0],
        },
        Command::Burn { at: [40.0, 90.0] },
        Command::Send {
            agents: (0..100).collect(),
            goal: [30.0, 0.0, 200.0],
        },
        Command::Level {
            at: [50.0, 120.0],
            height: 0.0,
        },
        Command::Shell { at: [173.0, 120.0] },
    ];
    let mut hashes = Vec::new();
    for command in commands {
        timeline.order(command).unwrap();
        for _ in 0..15 {
            hashes.push(timeline.battle().state_hash());
            timeline.tick(HOST).unwrap();
        }
    }
    assert!(
        timeline
            .order(Command::Burn {
                at: [f32::NAN, 0.0]
            })
            .is_err()
    );
    assert!(timeline.battle().bridge_fell.is_some());
    for tick in [0, 44, 15, 89, 31, 30, 77] {
        timeline.seek(tick, HOST).unwrap();
        assert_eq!(
            timeline.battle().state_hash(),
            hashes[tick as usize],
            "tick {tick}"
        );
    }

    timeline.seek(40, HOST).unwrap();
    timeline
        .order(Command::Shell { at: [30.0, 120.0] })
        .unwrap();
    assert_eq!(timeline.end(), 40);
    (0..30).for_each(|_| _ = timeline.tick(HOST).unwrap());
    assert_ne!(timeline.battle().state_hash(), hashes[70]);
    let replay = Replay::from_json(&serde_json::to_string(&timeline.replay()).unwrap()).unwrap();
    let mut battle = replay.start(HOST).unwrap();
    while replay.direct(&mut battle).unwrap() {
        battle.tick(HOST).unwrap();
    }
    assert_eq!(battle.state_hash(), timeline.battle().state_hash());
}

#[test]
fn a_file_keeps_its_metres_and_is_cropped_to_its_data() {
    // It rises 1 in 10 along X, and has data only from column 60 on, and in one corner.
    let height = |i: u32| {
        if i % 100 >= 60 || [0, 1, 100, 101].contains(&i) {
            format!("{} ", i % 100)
        } else {
            "-1 ".into()
        }
    };
    let head = "ncols 100\nnrows 12\nxllcorner 0\nyllcorner 0\ncellsize 10\nNODATA_value -1\n";
    let text = head.to_owned() + &(0..1200).map(height).collect::<String>();
    let fit = |scale| {
        let file = HeightFile::from_bytes("it.asc", text.as_bytes(), HeightFileOptions::default());
        fit_land(file.unwrap(), scale, 300.0).unwrap()
    };
    let (land, words) = fit(None);
    assert!(
        words.starts_with("1 to 1") && land.hole_count() == 0,
        "{words}"
    );
    assert_eq!(land.extent().to_array(), [300.0, 110.0]);
    let rise = land.height_at(200.0, 50.0).unwrap() - land.height_at(100.0, 50.0).unwrap();
    assert!((rise - 10.0).abs() < 0.01);
    assert_eq!(fit(Some(0.5)).0.extent().to_array(), [300.0, 55.0]);
}
