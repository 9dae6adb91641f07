//! From a state to its wire form.

use alloc::vec::Vec;

use super::frame::VERSION;
use super::wire::{Rectangle, Settings, TerrainSnapshot};
use crate::debris::wire::write_pieces;
use crate::field::grid::Area;
use crate::field::planes::Planes;
use crate::fire::wire::write_patches;
use crate::marks::wire::write_marks;
use crate::state::State;

/// Holds only the vertices and marks in `areas`, and all else.
pub(crate) fn snapshot(state: &State, areas: &[Area]) -> TerrainSnapshot {
    let grid = &state.ground.setup.grid;
    let mut worn = Vec::new();
    areas
        .iter()
        .for_each(|&area| state.ground.collect_worn(area, &mut worn));
    TerrainSnapshot {
        format: VERSION,
        settings: Settings::new(&state.ground.setup),
        layout: state.ground.zoning.layout.clone(),
        vertices: Planes::encode(grid, worn),
        marks: write_marks(state, areas),
        next_mark: state.marks.next_serial,
        pieces: write_pieces(state),
        next_piece: state.pieces.next_id,
        slides: state.slides.areas().map(Rectangle::new).collect(),
        slide_cursor: state.slides.cursor,
        patches: write_patches(state),
        caught: state.fire.caught.clone(),
        ledger: state.flows.to_array(),
        random: state.random.0,
        clock: state.clock,
        leftover: state.leftover,
    }
}
