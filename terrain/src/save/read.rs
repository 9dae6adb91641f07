//! From the wire form to a state, checking everything that the simulation relies on.

use super::error::{TerrainLoadError, require};
use super::frame::check_version;
use super::wire::{Settings, TerrainSnapshot};
use crate::budgets::MAX_KEPT;
use crate::catalogue::wire::MaterialMap;
use crate::debris::wire::read_pieces;
use crate::field::grid::Area;
use crate::field::wire::{SavedGround, read_ground};
use crate::fire::wire::{SavedFire, read_fire};
use crate::hash::Random;
use crate::ledger::Flows;
use crate::marks::wire::read_marks;
use crate::setup::Setup;
use crate::sliding::wire::{merge_rectangles, read_slides};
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
    let extension = snapshot.extension.as_ref();
    let slides = match extension {
        Some(extension) => {
            require(
                snapshot.slides.is_empty() && snapshot.slide_cursor == 0,
                "slide",
            )?;
            read_slides(setup, &extension.slides)
        }
        None => merge_rectangles(setup, &snapshot.slides, snapshot.slide_cursor),
    };
    let fire = SavedFire {
        patches: &snapshot.patches,
        caught: &snapshot.caught,
        queue: extension.map(|it| &it.fire),
        budget: snapshot.settings.burning_patches(),
    };
    let ground = SavedGround {
        layout: &snapshot.layout,
        vertices: &snapshot.vertices,
        revetment: extension.map(|it| &it.revetment),
        keeps_unlisted: extension.is_some_and(|it| it.keeps_unlisted),
        has_old_edges: extension.is_none_or(|it| it.has_old_edges),
    };
    Ok(State {
        marks: read_marks(start, areas, &snapshot.marks, snapshot.next_mark, materials)?,
        pieces: read_pieces(setup, &snapshot.pieces, snapshot.next_piece, materials)?,
        slides: slides?,
        fire: read_fire(start, areas, &fire)?,
        ground: read_ground(&start.ground, areas, &ground, materials)?,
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
        state.marks.all().len() <= MAX_KEPT as usize,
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
