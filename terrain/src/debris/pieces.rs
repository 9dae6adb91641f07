//! Clods in the air and rubble on the ground.

use alloc::vec::Vec;

use glam::Vec3;

use crate::catalogue::{Debris, MaterialIndex};
use crate::hash::Hasher;

/// A bit of ground thrown by a blow.
///
/// A soft one ends as a low cone of loose ground. A rigid one stays, as rubble.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Piece {
    /// Rises from piece to piece, and is not used again.
    pub id: u64,
    /// What it is made of.
    pub material: MaterialIndex,
    /// What it looks like.
    pub kind: Debris,
    /// In metres.
    pub radius: f32,
    /// Its centre. At rest that is half its radius above the ground.
    pub position: Vec3,
    /// In metres a second.
    pub velocity: Vec3,
    /// Its angular velocity, in radians a second.
    pub spin: Vec3,
    /// How often it has bounced.
    pub bounces: u32,
    /// Whether it lies still.
    pub at_rest: bool,
    /// The units of soft ground that it carries.
    pub(crate) load: u64,
}

impl Piece {
    /// The height of its centre when it lies on ground of height `ground`.
    pub(crate) fn resting_height(&self, ground: f32) -> f32 {
        ground + 0.5 * self.radius
    }
}

/// The pieces, oldest first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pieces {
    pub list: Vec<Piece>,
    /// How many of them are at rest.
    pub resting: usize,
    pub next_id: u64,
}

impl Pieces {
    pub fn flying(&self) -> usize {
        self.list.len() - self.resting
    }

    /// Finds room for up to `wanted` more, by recycling the oldest rubble, and tells for how many.
    pub fn make_room(&mut self, wanted: usize, budget: u32) -> usize {
        let budget = budget as usize;
        // A save from a game with a larger budget may have left more than there is room for.
        self.list
            .reserve_exact(budget.saturating_sub(self.list.len()));
        let granted = wanted.min(budget.saturating_sub(self.flying()));
        let mut excess = (self.list.len() + granted)
            .saturating_sub(budget)
            .min(self.resting);
        if excess > 0 {
            self.resting -= excess;
            self.list.retain(|piece| {
                let recycled = piece.at_rest && excess > 0;
                excess -= usize::from(recycled);
                !recycled
            });
        }
        granted
    }

    pub fn airborne(&self) -> u64 {
        self.list
            .iter()
            .fold(0, |sum, piece| sum.wrapping_add(piece.load))
    }

    pub fn hash(&self, hash: Hasher) -> Hasher {
        self.list
            .iter()
            .fold(hash.word(self.next_id), |hash, piece| {
                let rest = u64::from(piece.bounces) << 16
                    | u64::from(piece.material.0) << 8
                    | u64::from(piece.at_rest);
                let motion = [piece.position, piece.velocity, piece.spin].map(Vec3::into);
                let motion: [[f32; 3]; 3] = motion;
                let own = Hasher::default().words([piece.id, piece.load, rest]);
                hash.word(
                    own.floats(motion.as_flattened())
                        .floats(&[piece.radius])
                        .finish(),
                )
            })
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.list.clone_from(&other.list);
        (self.resting, self.next_id) = (other.resting, other.next_id);
    }

    /// Panics unless the pieces are in order, and as many rest as are counted.
    pub fn validate(&self) {
        assert!(self.are_in_order());
        assert_eq!(
            self.list.iter().filter(|piece| piece.at_rest).count(),
            self.resting
        );
        assert!(
            self.list
                .iter()
                .all(|piece| !piece.at_rest || piece.load == 0)
        );
    }

    pub fn are_in_order(&self) -> bool {
        self.list.is_sorted_by(|a, b| a.id < b.id)
            && self.list.last().is_none_or(|last| last.id < self.next_id)
    }
}
