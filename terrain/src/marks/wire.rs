//! Marks in a save.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::list::{Mark, Marks};
use crate::blast::blow::Blow;
use crate::budgets::MAX_KEPT;
use crate::catalogue::BlowKind;
use crate::catalogue::wire::MaterialMap;
use crate::field::grid::{Area, Grid};
use crate::save::error::{TerrainLoadError, require};
use crate::save::parts::read_all;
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
        .all()
        .iter()
        .filter(|mark| lies_in(grid, mark, areas))
        .map(|mark| SavedMark {
            id: mark.id,
            serial: mark.serial,
            place: mark.place.into(),
            radius: mark.radius,
            depth: mark.depth,
            surface: mark.surface,
            material: mark.material.0,
            kind: mark.kind as u8,
            count: mark.count,
            struck_at: mark.struck_at,
        });
    marks.collect()
}

pub(crate) fn read_marks(
    start: &State,
    areas: &[Area],
    saved: &[SavedMark],
    next_serial: u64,
    materials: &MaterialMap,
) -> Result<Marks, TerrainLoadError> {
    let setup = &*start.ground.setup;
    require(saved.len() <= MAX_KEPT as usize, "number of marks")?;
    let read = |mark: &SavedMark| {
        let is_sound = setup.grid.contains(mark.place.into())
            && (1e-7..=Blow::MAX_RADIUS).contains(&mark.radius)
            && mark.depth > 0;
        is_sound.then_some(Mark {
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
    let mut list = read_all(saved, "mark", read)?;
    list.extend(
        start
            .marks
            .all()
            .iter()
            .filter(|mark| !lies_in(&setup.grid, mark, areas)),
    );
    list.sort_by_key(|mark| mark.serial);
    let mut marks = Marks::default();
    list.into_iter().for_each(|mark| marks.push(mark));
    marks.next_serial = next_serial;
    Ok(marks)
}

fn lies_in(grid: &Grid, mark: &Mark, areas: &[Area]) -> bool {
    let vertex = grid.nearest_vertex(mark.place);
    areas.iter().any(|area| area.contains(vertex))
}
