//! From a state to its wire form.

use alloc::vec::Vec;

use super::frame::VERSION;
use super::wire::{Extension, Settings, TerrainSnapshot};
use crate::catalogue::wire::Uses;
use crate::debris::wire::write_pieces;
use crate::field::grid::Area;
use crate::field::planes::Planes;
use crate::field::stamp::RecentStamps;
use crate::fire::wire::{write_patches, write_squares};
use crate::layout::shape::EdgeRule;
use crate::marks::wire::write_marks;
use crate::sliding::wire::write_slides;
use crate::state::State;

/// Holds only the vertices, marks and squares of fire in `areas`, and all else. Its vertices are
/// those with `recent` stamps, or else all that are touched.
pub(crate) fn write_snapshot(
    state: &State,
    areas: &[Area],
    recent: Option<&RecentStamps>,
) -> TerrainSnapshot {
    let (ground, setup) = (&state.ground, &*state.ground.setup);
    let mut worn = Vec::new();
    for &area in areas {
        match recent {
            Some(recent) => ground.collect(area, |node| recent.contains(node.stamp), &mut worn),
            None => ground.collect(area, |node| !node.wear.is_untouched(), &mut worn),
        }
    }
    let (marks, pieces) = (write_marks(state, areas), write_pieces(state));
    let loose = worn.iter().filter(|(_, wear)| wear.loose > 0);
    let materials = loose
        .map(|(_, wear)| wear.loose_material)
        .chain(marks.iter().map(|mark| mark.material))
        .chain(pieces.iter().map(|piece| piece.material));
    let uses = Uses::new(&setup.catalogue, ground.zoning.used(), materials);
    let (vertices, revetment) = Planes::encode(&setup.grid, worn);
    let (caught, fire) = write_squares(&setup.grid, &state.fire, areas);
    TerrainSnapshot {
        format: VERSION,
        settings: Settings::new(setup),
        layout: ground.zoning.layout.clone(),
        vertices,
        marks,
        next_mark: state.marks.next_serial,
        pieces,
        next_piece: state.pieces.next_id,
        slides: Vec::new(),
        slide_cursor: 0,
        patches: write_patches(&state.fire),
        caught,
        ledger: state.flows.to_array(),
        random: state.random.0,
        clock: state.clock,
        leftover: state.leftover,
        extension: Some(Extension {
            uses,
            revetment,
            slides: write_slides(&state.slides),
            fire,
            keeps_unlisted: recent.is_some(),
            has_old_edges: ground.zoning.edge_rule == EdgeRule::ByWinding,
        }),
    }
}

/// What a delta's sender and its receiver must agree on afterwards. Since format 2 that leaves out
/// the catalogue, and takes in the fire.
pub(crate) fn delta_hash(state: &State, snapshot: &TerrainSnapshot) -> u64 {
    let setup = &*state.ground.setup;
    let hash =
        |catalogue| state.ground_hash(setup.grid.fingerprint([setup.fingerprints[0], catalogue]));
    match snapshot.extension {
        Some(_) => hash(0).word(state.fire.map_hash).finish(),
        None => hash(snapshot.settings.catalogue).finish(),
    }
}
