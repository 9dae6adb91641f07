//! From the wire form to a state, checking everything that the simulation relies on.

use alloc::vec::Vec;

use super::error::{TerrainLoadError, require};
use super::frame::check_version;
use super::wire::{Settings, TerrainSnapshot};
use crate::budgets::MAX_KEPT;
use crate::catalogue::wire::MaterialMap;
use crate::debris::wire::read_pieces;
use crate::field::grid::Area;
use crate::field::wire::read_ground;
use crate::fire::wire::read_fire;
use crate::hash::Random;
use crate::ledger::Flows;
use crate::marks::wire::read_marks;
use crate::setup::Setup;
use crate::sliding::wire::read_slides;
use crate::state::State;

type Result<T> = core::result::Result<T, TerrainLoadError>;

/// Leaves counters room to count on without overflowing.
const MAX_COUNTER: u64 = 1 << 62;

/// Refuses data that would mean something else under `setup`, and finds its materials there.
pub(crate) fn check_settings(setup: &Setup, snapshot: &TerrainSnapshot) -> Result<MaterialMap> {
    check_version(snapshot.format)?;
    require(
        snapshot.extension.is_some() == (snapshot.format > 1),
        "format",
    )?;
    if let Some(setting) = Settings::new(setup).difference(snapshot) {
        return Err(TerrainLoadError::Mismatch { setting, id: None });
    }
    match &snapshot.extension {
        Some(extension) => extension.uses.find_in(&setup.catalogue),
        None => MaterialMap::of_format_1(&setup.catalogue, snapshot.settings.catalogue),
    }
}

/// Refuses to fill more than the load limit.
pub(crate) fn check_limit(setup: &Setup, needed: u64) -> Result<()> {
    let limit = setup.load_limit;
    if needed > limit {
        Err(TerrainLoadError::TooLarge { needed, limit })
    } else {
        Ok(())
    }
}

/// The state that has the vertices, marks and fire of `start` outside `areas`, and all else from
/// `snapshot`.
pub(crate) fn read_state(
    start: &State,
    areas: &[Area],
    snapshot: &TerrainSnapshot,
    materials: &MaterialMap,
) -> Result<State> {
    let setup = &*start.ground.setup;
    require(
        snapshot.next_mark < MAX_COUNTER && snapshot.next_piece < MAX_COUNTER,
        "counter",
    )?;
    require((0.0..1.0).contains(&snapshot.leftover), "leftover time")?;
    let [dug, added, gone, taken, broken] = snapshot.ledger;
    Ok(State {
        marks: read_marks(start, areas, snapshot, materials)?,
        pieces: read_pieces(setup, snapshot, materials)?,
        slides: read_slides(setup, snapshot)?,
        fire: read_fire(start, areas, snapshot)?,
        ground: read_ground(&start.ground, areas, snapshot, materials)?,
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
    require(
        state.marks.dents().len() <= MAX_KEPT as usize,
        "number of marks",
    )?;
    require(
        state.fire.patches.len() <= MAX_KEPT as usize,
        "number of burning patches",
    )?;
    require(state.marks.are_in_order(), "order of marks")?;
    require(state.marks.are_in(&state.ground), "mark")?;
    require(state.ledger().is_balanced(), "ledger")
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
