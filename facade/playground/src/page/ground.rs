//! Keeps the meshes of a terrain current, with less detail far from the camera.

use std::collections::BTreeMap;

use anyhow::Result;
use underfoot::glam::{UVec2, Vec3};
use underfoot::prelude::*;
use underfoot::terrain::{ChunkMesh, ChunkSquare};

use super::message::{Reply, Style};
use crate::battle::looks;
use crate::shapes::lift;

/// The chunks along the side of one mesh.
const SQUARE: u32 = 2;
/// Within this many metres of the camera the ground has its full detail. Each doubling halves it.
const NEAR: f32 = 75.0;
const COARSEST: u32 = 2;

#[derive(Default)]
pub struct GroundMeshes {
    /// The level at which each square was last meshed, by column and row.
    levels: BTreeMap<[u32; 2], u32>,
    mesh: ChunkMesh,
}

impl GroundMeshes {
    /// Meshes the squares that have a dirty chunk, another level, or a neighbour with another level.
    pub fn update(
        &mut self,
        terrain: &Terrain,
        dirty: &[UVec2],
        eye: Vec3,
        reply: &mut Reply,
    ) -> Result<()> {
        let counts = (terrain.chunk_counts() + SQUARE - 1) / SQUARE;
        let side = terrain.cell_size() * (terrain.chunk_size() * SQUARE) as f32;
        let mut stale: Vec<_> = dirty
            .iter()
            .map(|&chunk| (chunk / SQUARE).to_array())
            .collect();
        for square in (0..counts.element_product()).map(|i| UVec2::new(i % counts.x, i / counts.x))
        {
            let distance = eye.distance(lift(terrain.min() + (square.as_vec2() + 0.5) * side, 0.0));
            let level = ((2.0 * distance / NEAR) as u32)
                .max(1)
                .ilog2()
                .min(COARSEST);
            if self.levels.insert(square.into(), level) != Some(level) {
                let around = [[0, 0], [1, 0], [-1, 0], [0, 1], [0, -1]]
                    .map(|it| square.wrapping_add_signed(it.into()));
                stale.extend(
                    around
                        .iter()
                        .filter(|it| it.cmplt(counts).all())
                        .map(|it| it.to_array()),
                );
            }
        }
        stale.sort_unstable();
        stale.dedup();
        let drawn_at = |chunk: UVec2| {
            ChunkSquare::containing(chunk, SQUARE)
                .with_level(self.levels[&(chunk / SQUARE).to_array()])
        };
        for square in stale {
            terrain.mesh_square(
                drawn_at(UVec2::from(square) * SQUARE),
                drawn_at,
                &mut self.mesh,
            )?;
            reply.mesh(
                &format!("ground {square:?}"),
                Style::Ground,
                &looks::ground(&self.mesh),
            );
        }
        Ok(())
    }
}
