//! The same bits after a clone, a rollback and a load, and at any thread count.

use underfoot_crowd::{AgentStatus, Crowd, CrowdError};
use underfoot_fixtures::{Rng, hostile};

use crate::skirmish::{Skirmish, grid};
use crate::stage::{TICK, run};

const SAMPLE: &[u8] = include_bytes!("../../../../fixtures/saves/crowd/skirmish-1.bin");

#[test]
fn a_clone_a_rollback_and_a_load_all_go_on_as_the_original() {
    let mut seen = Vec::new();
    for seed in 0..3 {
        let mut original = Skirmish::new(seed, 100);
        let [mut cloned, mut rolled, mut loaded] = [(); 3].map(|()| original.clone());
        for tick in 0..500 {
            [&mut original, &mut cloned, &mut rolled, &mut loaded]
                .into_iter()
                .for_each(Skirmish::meddle);
            // This is between an edit and the step that notices it.
            cloned = cloned.clone();
            if tick % 5 == 0 {
                let mut guess = rolled.clone();
                std::mem::swap(&mut guess.crowd, &mut rolled.crowd);
                guess.play(4);
                guess.crowd.clone_from(&rolled.crowd);
                rolled.crowd = guess.crowd;
            }
            if tick % 11 == 0 {
                let save = loaded.crowd.save();
                loaded.crowd = Crowd::from_bytes(&save, &loaded.grid).unwrap();
                assert!(loaded.crowd.save() == save);
            }
            let hashes = [&mut original, &mut cloned, &mut rolled, &mut loaded].map(|game| {
                game.step();
                game.crowd.state_hash()
            });
            assert_eq!(hashes, [hashes[0]; 4], "seed {seed}, tick {tick}");
            seen.extend(original.crowd.changes().iter().map(|it| it.to));
        }
        assert!(loaded.crowd.agents().eq(original.crowd.agents()));
    }
    assert!(
        [AgentStatus::AtLink, AgentStatus::Arrived, AgentStatus::Idle]
            .iter()
            .all(|it| seen.contains(it))
    );
}

#[test]
fn the_hash_notices_the_least_push() {
    let mut game = Skirmish::new(0, 20);
    let before = game.crowd.state_hash();
    game.crowd.push(game.ids()[7], [1e-20, 0.0, 0.0]).unwrap();
    assert_ne!(game.crowd.state_hash(), before);
}

/// Without the feature `parallel` all three runs are on one thread. The workspace's tests have it.
#[test]
fn the_number_of_threads_changes_nothing() {
    let start = Skirmish::new(5, 2500);
    let hashes = [1, 2, 3].map(|threads| {
        let mut game = start.clone();
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| game.play(70));
        game.crowd.state_hash()
    });
    assert_eq!(hashes, [hashes[0]; 3]);
}

#[test]
fn the_stored_sample_of_format_1_loads_and_plays_on() {
    let grid = grid();
    let mut crowd = Crowd::from_bytes(SAMPLE, &grid).unwrap();
    assert!(crowd.len() == 40 && crowd.waiting_for_plans() > 0 && crowd.save() == SAMPLE);
    run(&mut crowd, &grid, 40.0);
    assert!(
        crowd
            .agents()
            .filter(|(_, it)| it.status == AgentStatus::Arrived)
            .count()
            > 20
    );
}

#[test]
fn a_damaged_save_is_refused_or_plays_without_a_panic() {
    let (grid, mut rng, mut loaded) = (
        underfoot_nav::NavGrid::new([96, 64]).unwrap(),
        Rng::new(0),
        0,
    );
    for cut in (0..SAMPLE.len()).step_by(7) {
        assert!(matches!(
            Crowd::from_bytes(&SAMPLE[..cut], &grid),
            Err(CrowdError::Damaged { .. })
        ));
    }
    for _ in 0..std::env::var("CROWD_SEEDS").map_or(1500, |it| it.parse().unwrap()) {
        let Ok(mut crowd) =
            Crowd::from_bytes(&hostile::damage_behind_checksum(&mut rng, SAMPLE), &grid)
        else {
            continue;
        };
        (0..6).for_each(|_| crowd.step(&grid, TICK).unwrap());
        let ids: Vec<_> = crowd.agents().map(|it| it.0).collect();
        assert!(crowd.agents().all(|(_, it)| it.position.is_finite()));
        ids.iter().for_each(|&id| drop(crowd.finish_link(id)));
        crowd.send(&ids, [5.0, 0.0, 5.0]).unwrap();
        crowd.step(&grid, TICK).unwrap();
        ids.iter().for_each(|&id| crowd.remove(id).unwrap());
        loaded += 1;
    }
    assert!(loaded > 30, "only {loaded} got past the checks");
}

#[test]
fn a_later_version_is_named() {
    let mut save = SAMPLE[..SAMPLE.len() - 4].to_vec();
    save[4] = 2;
    save.extend(crc32fast::hash(&save).to_le_bytes());
    assert!(matches!(
        Crowd::from_bytes(&save, &grid()),
        Err(CrowdError::UnknownVersion { version: 2, .. })
    ));
}
