//! Marks in a save.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::list::{Dent, Marks};
use crate::blast::blow::Blow;
use crate::budgets::MAX_KEPT;
use crate::catalogue::BlowKind;
use crate::catalogue::wire::MaterialMap;
use crate::field::grid::{Area, Grid};
use crate::save::error::{TerrainLoadError, require};
use crate::save::read::read_all;
use crate::save::wire::TerrainSnapshot;
use crate::state::State;

/// The kinds of blow, by the number that a mark stores.
const BLOW_KINDS: [BlowKind; 4] = [
    BlowKind::Ballistic,
    BlowKind::Blunt,
    BlowKind::Slash,
    BlowKind::Explosive,
];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Mark", deny_unknown_fields)]
pub(crate) struct SavedMark {
    pub id: u64,
    pub serial: u64,
    pub place: [f32; 2],
    pub radius: f32,
    pub depth: u32,
    pub surface: i32,
    pub material: u8,
    pub kind: u8,
    pub count: u32,
    pub struck_at: u64,
}

pub(crate) fn write_marks(state: &State, areas: &[Area]) -> Vec<SavedMark> {
    let grid = &state.ground.setup.grid;
    let marks = state
        .marks
        .dents()
        .iter()
        .filter(|dent| lies_in(grid, dent, areas))
        .map(|dent| SavedMark {
            id: dent.id,
            serial: dent.serial,
            place: dent.place.into(),
            radius: dent.radius,
            depth: dent.depth,
            surface: dent.surface,
            material: dent.material.0,
            kind: dent.kind as u8,
            count: dent.count,
            struck_at: dent.struck_at,
        });
    marks.collect()
}

pub(crate) fn read_marks(
    start: &State,
    areas: &[Area],
    snapshot: &TerrainSnapshot,
    materials: &MaterialMap,
) -> Result<Marks, TerrainLoadError> {
    let setup = &*start.ground.setup;
    require(snapshot.marks.len() <= MAX_KEPT as usize, "number of marks")?;
    let read = |mark: &SavedMark| {
        let is_sound = setup.grid.contains(mark.place.into())
            && (1e-7..=Blow::MAX_RADIUS).contains(&mark.radius)
            && mark.depth > 0;
        is_sound.then_some(Dent {
            id: mark.id,
            serial: mark.serial,
            place: mark.place.into(),
            radius: mark.radius,
            depth: mark.depth,
            surface: mark.surface,
            material: materials.get(mark.material)?,
            kind: *BLOW_KINDS.get(usize::from(mark.kind))?,
            count: mark.count,
            struck_at: mark.struck_at,
        })
    };
    let mut dents = read_all(&snapshot.marks, "mark", read)?;
    dents.extend(
        start
            .marks
            .dents()
            .iter()
            .filter(|dent| !lies_in(&setup.grid, dent, areas)),
    );
    dents.sort_by_key(|dent| dent.serial);
    let mut marks = Marks::default();
    dents.into_iter().for_each(|dent| marks.push(dent));
    marks.next_serial = snapshot.next_mark;
    Ok(marks)
}

fn lies_in(grid: &Grid, dent: &Dent, areas: &[Area]) -> bool {
    let vertex = grid.nearest_vertex(dent.place);
    areas.iter().any(|area| area.contains(vertex))
}
