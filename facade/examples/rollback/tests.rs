use ggrs::SessionBuilder;
use underfoot::prelude::*;

use super::game::{Fallible, Game, hills};
use super::{AGENTS, Rules, SIDE, Table, order};

#[test]
fn two_peers_end_on_one_hash() -> Fallible {
    super::main()
}

/// Rolls back on every frame, and fails if a checksum differs the second time.
fn sync_test(table: &mut Table, frames: i32, mut meddle: impl FnMut(&mut Table)) -> Fallible {
    let mut session = SessionBuilder::<Rules>::new()
        .with_check_distance(2)
        .start_synctest_session()?;
    for frame in 0..frames {
        for player in 0..2 {
            session.add_local_input(player, order(player, frame))?;
        }
        for request in session.advance_frame()? {
            table.serve(vec![request])?;
            meddle(table);
        }
    }
    Ok(())
}

#[test]
fn rolling_back_on_each_frame_changes_nothing() -> Fallible {
    let mut table = Table::new()?;
    let (mut plain, mut backlogs) = (table.game.clone(), 0);
    sync_test(&mut table, 500, |_| {})?;
    for frame in 0..500 {
        assert_eq!(table.checksums[frame as usize], plain.checksum());
        plain.advance([0, 1].map(|player| order(player, frame)))?;
        backlogs += u32::from(plain.watch.backlog() > 0);
    }
    assert!(table.rollbacks > 490 && backlogs > 0 && table.game.crowd.replans() > 20);
    assert!(table.game.floors == plain.floors);
    Ok(())
}

#[test]
fn the_sync_test_notices_state_that_is_not_rolled_back() -> Fallible {
    let leak = |table: &mut Table| table.game.crowd.set_planning_budget(1000 + table.rollbacks);
    let error = sync_test(&mut Table::new()?, 20, leak).expect_err("the checksums differ");
    assert!(matches!(
        error.downcast_ref(),
        Some(ggrs::GgrsError::MismatchedChecksum { .. })
    ));
    Ok(())
}

#[test]
fn a_late_joiner_with_cold_caches_stays_in_step() -> Fallible {
    let orders = |frame| [0, 1].map(|player| order(player, frame));
    let (mut host, mut frames) = (Game::new(hills(SIDE as f32)?, AGENTS)?, 0..500);
    for frame in frames.by_ref() {
        host.advance(orders(frame))?;
        if frame > 100 && host.watch.backlog() > 0 && !host.terrain.is_at_rest() {
            break;
        }
    }
    assert!(
        frames.len() > 250,
        "it joins in mid-explosion, with tiles waiting"
    );

    let mut terrain = hills(SIDE as f32)?.build()?;
    terrain.load(&host.terrain.save())?;
    let floors = FloorGrid::from_bytes(&host.floors.save())?;
    let mut joiner = Game {
        watch: TerrainWatch::from_bytes(&host.watch.save(&host.terrain), &terrain)?,
        crowd: Crowd::from_bytes(&host.crowd.save(), &floors)?,
        terrain,
        floors,
    };

    let replans = host.crowd.replans();
    for frame in frames {
        host.advance(orders(frame))?;
        joiner.advance(orders(frame))?;
        assert_eq!(joiner.checksum(), host.checksum(), "{frame}");
    }
    assert!(host.crowd.replans() > replans && joiner.floors == host.floors);
    Ok(())
}
