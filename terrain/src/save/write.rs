//! From a state to its wire form.

use alloc::vec::Vec;

use super::frame::VERSION;
use super::planes::Planes;
use super::wire::{self, Rectangle, Settings, TerrainSnapshot};
use crate::grid::{Area, Grid};
use crate::state::State;
use crate::state::marks::Dent;

/// Holds only the vertices and marks in `areas`, and all else.
pub(super) fn snapshot(state: &State, areas: &[Area]) -> TerrainSnapshot {
    let grid = &state.ground.setup.grid;
    let mut worn = Vec::new();
    areas
        .iter()
        .for_each(|&area| state.ground.collect_worn(area, &mut worn));
    let marks = state
        .marks
        .dents()
        .iter()
        .filter(|dent| lies_in(grid, dent, areas))
        .map(|dent| wire::Mark {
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
    let pieces = state.pieces.list.iter().map(|piece| wire::Piece {
        id: piece.id,
        material: piece.material.0,
        radius: piece.radius,
        position: piece.position.into(),
        motion: (!piece.at_rest).then(|| [piece.velocity.into(), piece.spin.into()]),
        bounces: piece.bounces,
        load: piece.load,
    });
    let patches = state.fire.patches.iter().map(|it| wire::Patch {
        at: it.at.into(),
        source: it.source.into(),
        age: it.age,
    });
    TerrainSnapshot {
        format: VERSION,
        settings: Settings::new(&state.ground.setup),
        layout: state.ground.zoning.layout.clone(),
        vertices: Planes::encode(grid, worn),
        marks: marks.collect(),
        next_mark: state.marks.next_serial,
        pieces: pieces.collect(),
        next_piece: state.pieces.next_id,
        slides: state.slides.areas().map(Rectangle::new).collect(),
        slide_cursor: state.slides.cursor,
        patches: patches.collect(),
        caught: state.fire.caught.clone(),
        ledger: state.flows.to_array(),
        random: state.random.0,
        clock: state.clock,
        leftover: state.leftover,
    }
}

pub(super) fn lies_in(grid: &Grid, dent: &Dent, areas: &[Area]) -> bool {
    let vertex = grid.nearest_vertex(dent.place);
    areas.iter().any(|area| area.contains(vertex))
}
