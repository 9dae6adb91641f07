//! Pieces fly, bounce and land.

use core::f32::consts::PI;

use glam::{Vec2, Vec3};

use super::pieces::Piece;
use crate::blast::blow::Blow;
use crate::catalogue::Debris;
use crate::ledger::credit;
use crate::math::least;
use crate::state::{STEP_RATE, State};
use crate::terrain::Terrain;

/// The share of its speed into the ground, and along it, that a piece keeps in a bounce.
const RESTITUTION: f32 = 0.3;
const SKID: f32 = 0.4;
/// A piece that meets the ground slower than this, in m/s, stays.
const STICKING_SPEED: f32 = 0.6;
/// A landed clod's height over its radius: 17°, well below any usual repose.
const CONE_SLOPE: f32 = 0.3;

/// Rubble that has lost less ground than this, in metres, settles without falling.
const SETTLING: f32 = 0.002;

impl Terrain {
    pub(crate) fn move_rubble(&mut self, is_near: impl Fn(Vec2) -> bool) {
        let State { pieces, ground, .. } = &mut self.state;
        for piece in &mut pieces.list {
            let place = Vec2::new(piece.position.x, piece.position.z);
            if piece.at_rest && is_near(place) {
                match ground
                    .height_at(place)
                    .map(|height| piece.resting_height(height))
                {
                    Some(height) if height > piece.position.y - SETTLING => {
                        piece.position.y = height
                    }
                    _ => {
                        piece.at_rest = false;
                        pieces.resting -= 1;
                    }
                }
            }
        }
    }

    pub(crate) fn fly_pieces(&mut self) {
        if self.state.pieces.flying() > 0 {
            let mut pieces = core::mem::take(&mut self.state.pieces.list);
            pieces.retain_mut(|piece| piece.at_rest || self.fly(piece));
            self.state.pieces.list = pieces;
        }
    }

    /// Moves a piece one step, and tells whether it is still a piece.
    fn fly(&mut self, piece: &mut Piece) -> bool {
        piece.velocity.y -= self.gravity() / STEP_RATE;
        piece.position += piece.velocity / STEP_RATE;
        let place = Vec2::new(piece.position.x, piece.position.z);
        let Some(ground) = self.state.ground.sample_at(place) else {
            credit(&mut self.state.flows.gone, piece.load);
            return false;
        };
        let floor = piece.resting_height(ground.height);
        if piece.position.y > floor {
            return true;
        }
        piece.position.y = floor;
        let into = -piece.velocity.dot(ground.normal);
        // Thrown from a slope or from the bottom of a crater, a piece may start under the surface.
        if into < -STICKING_SPEED {
            return true;
        }
        if into > STICKING_SPEED && piece.bounces < most_bounces(piece.kind) {
            let along = piece.velocity + ground.normal * into;
            piece.velocity = along * SKID + ground.normal * (into * RESTITUTION);
            piece.spin *= SKID;
            piece.bounces += 1;
            return true;
        }
        if !self.setup().material(piece.material).is_soft() {
            (piece.velocity, piece.spin, piece.at_rest) = (Vec3::ZERO, Vec3::ZERO, true);
            self.state.pieces.resting += 1;
            return true;
        }
        if piece.load > 0 {
            let volume = (piece.load as f64 * self.setup().grid.unit_volume()) as f32;
            let radius = libm::cbrtf(volume * (3.0 / (PI * CONE_SLOPE)));
            self.lay_cone(
                place,
                least(radius, Blow::MAX_RADIUS),
                piece.load,
                piece.material,
            );
        }
        false
    }
}

/// # Debris
impl Terrain {
    /// The pieces in the air and the rubble, oldest first.
    #[must_use]
    pub fn pieces(&self) -> &[Piece] {
        &self.state.pieces.list
    }
}

fn most_bounces(kind: Debris) -> u32 {
    match kind {
        Debris::Dust => 0,
        Debris::Clods => 1,
        Debris::Splinters | Debris::Shards => 2,
        Debris::Chips => 3,
    }
}
