//! From the wire form to a state, checking everything that the simulation relies on.

use alloc::vec::Vec;

use super::error::{TerrainLoadError, require};
use super::frame::check_version;
use super::wire::{Settings, TerrainSnapshot};
use crate::catalogue::MaterialIndex;
use crate::debris::wire::read_pieces;
use crate::field::grid::Area;
use crate::field::wire::read_ground;
use crate::fire::wire::read_fire;
use crate::hash::Random;
use crate::ledger::Flows;
use crate::marks::list::Dent;
use crate::marks::wire::read_marks;
use crate::setup::Setup;
use crate::sliding::wire::read_slides;
use crate::state::State;

type Result<T> = core::result::Result<T, TerrainLoadError>;

/// Leaves counters room to count on without overflowing.
const MAX_COUNTER: u64 = 1 << 62;

pub(crate) fn check_settings(setup: &Setup, snapshot: &TerrainSnapshot) -> Result<()> {
    check_version(snapshot.format)?;
    let difference = Settings::new(setup).difference(&snapshot.settings);
    difference.map_or(Ok(()), |setting| {
        Err(TerrainLoadError::Mismatch { setting })
    })
}

/// The state that has the vertices and marks of `start` outside `areas`, and all else from `snapshot`.
pub(crate) fn read_state(
    start: &State,
    areas: &[Area],
    snapshot: &TerrainSnapshot,
) -> Result<State> {
    let setup = &*start.ground.setup;
    require(
        snapshot.next_mark < MAX_COUNTER && snapshot.next_piece < MAX_COUNTER,
        "counter",
    )?;
    require((0.0..1.0).contains(&snapshot.leftover), "leftover time")?;
    let [dug, added, gone, taken, broken] = snapshot.ledger;
    Ok(State {
        marks: read_marks(start, areas, snapshot)?,
        pieces: read_pieces(setup, snapshot)?,
        slides: read_slides(setup, snapshot)?,
        fire: read_fire(setup, snapshot)?,
        ground: read_ground(&start.ground, areas, snapshot)?,
        flows: Flows {
            dug,
            added,
            gone,
            taken,
            broken,
        },
        random: Random(snapshot.random),
        clock: snapshot.clock,
        leftover: snapshot.leftover,
    })
}

/// What can be checked only on the whole.
pub(crate) fn check_whole(state: &State) -> Result<()> {
    let is_in_ground = |dent: &Dent| {
        let spot = state.ground.spot_at(dent.place);
        spot.is_some_and(|spot| dent.depth <= spot.node.left(&state.ground.setup))
    };
    let dents = state.marks.dents();
    require(
        dents.len() <= state.ground.setup.budgets.marks() as usize,
        "number of marks",
    )?;
    require(
        dents.is_sorted_by(|a, b| a.serial < b.serial),
        "order of marks",
    )?;
    require(
        dents
            .last()
            .is_none_or(|dent| dent.serial < state.marks.next_serial),
        "order of marks",
    )?;
    require(dents.iter().all(is_in_ground), "mark")?;
    require(state.ledger().is_balanced(), "ledger")
}

pub(crate) fn read_material(setup: &Setup, index: u8) -> Option<MaterialIndex> {
    setup
        .catalogue
        .material(MaterialIndex(index))
        .map(|_| MaterialIndex(index))
}

/// Reads every item, or names the part in which one is bad.
pub(crate) fn read_all<W, T>(
    items: &[W],
    part: &'static str,
    read: impl Fn(&W) -> Option<T>,
) -> Result<Vec<T>> {
    items
        .iter()
        .map(read)
        .collect::<Option<_>>()
        .ok_or(TerrainLoadError::Malformed { part })
}
