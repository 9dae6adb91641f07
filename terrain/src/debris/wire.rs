//! Pieces in a save.

use alloc::vec::Vec;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::pieces::{Piece, Pieces};
use crate::budgets::MAX_KEPT;
use crate::catalogue::wire::MaterialMap;
use crate::save::error::{TerrainLoadError, require};
use crate::save::parts::read_all;
use crate::setup::Setup;
use crate::state::State;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Piece", deny_unknown_fields)]
pub(crate) struct SavedPiece {
    pub id: u64,
    pub material: u8,
    pub radius: f32,
    pub position: [f32; 3],
    /// Velocity and spin, or `None` at rest.
    pub motion: Option<[[f32; 3]; 2]>,
    pub bounces: u32,
    pub load: u64,
}

pub(crate) fn write_pieces(state: &State) -> Vec<SavedPiece> {
    let pieces = state.pieces.list.iter().map(|piece| SavedPiece {
        id: piece.id,
        material: piece.material.0,
        radius: piece.radius,
        position: piece.position.into(),
        motion: (!piece.at_rest).then(|| [piece.velocity.into(), piece.spin.into()]),
        bounces: piece.bounces,
        load: piece.load,
    });
    pieces.collect()
}

pub(crate) fn read_pieces(
    setup: &Setup,
    saved: &[SavedPiece],
    next_id: u64,
    materials: &MaterialMap,
) -> Result<Pieces, TerrainLoadError> {
    require(saved.len() <= MAX_KEPT as usize, "number of pieces")?;
    let read = |piece: &SavedPiece| {
        let material = materials.get(piece.material)?;
        let [velocity, spin] = piece.motion.unwrap_or_default().map(Vec3::from);
        let (position, is_soft) = (
            Vec3::from(piece.position),
            setup.material(material).is_soft(),
        );
        let is_sound = [position, velocity, spin]
            .iter()
            .all(|it| it.abs().cmple(Vec3::splat(1e6)).all())
            && (0.0..=1e3).contains(&piece.radius)
            && if is_soft {
                piece.motion.is_some()
            } else {
                piece.load == 0
            };
        is_sound.then_some(Piece {
            id: piece.id,
            material,
            kind: setup.material(material).debris(),
            radius: piece.radius,
            position,
            velocity,
            spin,
            bounces: piece.bounces,
            at_rest: piece.motion.is_none(),
            load: piece.load,
        })
    };
    let list = read_all(saved, "piece", read)?;
    let pieces = Pieces {
        resting: list.iter().filter(|piece| piece.at_rest).count(),
        list,
        next_id,
    };
    require(pieces.are_in_order(), "order of pieces")?;
    Ok(pieces)
}
