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
fn rolling_back_on_each_of_2000_frames_changes_nothing() -> Fallible {
    let (mut table, mut plain) = (Table::new()?, Game::new(hills(SIDE as f32)?, AGENTS)?);
    sync_test(&mut table, 2000, |_| {})?;
    for frame in 0..2000 {
        assert_eq!(table.checksums[frame as usize], plain.state.checksum());
        plain.advance([0, 1].map(|player| order(player, frame)))?;
        let mut routes = plain.state.agents.iter().map(|agent| &agent.route);
        assert!(routes.all(|it| it.is_empty() || plain.state.floors.is_route_open(it)));
    }
    let state = &table.game.state;
    assert!(table.rollbacks > 1990 && state.detours > 20);
    assert!(state.floors == Game::bake(&state.terrain)?);
    Ok(())
}

#[test]
fn the_sync_test_notices_state_that_is_not_rolled_back() -> Fallible {
    let leak = |table: &mut Table| table.game.state.detours += table.rollbacks;
    let error = sync_test(&mut Table::new()?, 20, leak).expect_err("the checksums differ");
    assert!(matches!(
        error.downcast_ref(),
        Some(ggrs::GgrsError::MismatchedChecksum { .. })
    ));
    Ok(())
}

#[test]
fn a_late_joiner_loads_a_save_and_stays_in_step() -> Fallible {
    let orders = |frame| [0, 1].map(|player| order(player, frame));
    let mut host = Game::new(hills(SIDE as f32)?, AGENTS)?;
    (0..203).try_for_each(|frame| host.advance(orders(frame)))?;
    let state = &host.state;
    assert!(!state.terrain.is_at_rest(), "it joins in mid-explosion");
    let (terrain, floors) = (state.terrain.save(), state.floors.save());
    let agents = postcard::to_allocvec(&(&state.agents, state.detours))?;

    // One joiner is sent the floors, and the other catches its own up with the loaded ground.
    let mut joiners = [
        Game::new(hills(SIDE as f32)?, 0)?,
        Game::new(hills(SIDE as f32)?, 0)?,
    ];
    let seen = joiners[1].state.terrain.revision();
    for Game { state, .. } in &mut joiners {
        state.terrain.load(&terrain)?;
        (state.agents, state.detours) = postcard::from_bytes(&agents)?;
    }
    joiners[0].state.floors = FloorGrid::from_bytes(&floors)?;
    joiners[1].catch_up(seen)?;

    let detours = host.state.detours;
    for frame in 203..700 {
        host.advance(orders(frame))?;
        for joiner in &mut joiners {
            joiner.advance(orders(frame))?;
            assert_eq!(joiner.state.checksum(), host.state.checksum(), "{frame}");
        }
    }
    assert!(host.state.detours > detours);
    assert!(
        joiners
            .iter()
            .all(|it| it.state.floors == host.state.floors)
    );
    Ok(())
}
