//! Damage too small for the grid.

use alloc::sync::Arc;
use alloc::vec::Vec;

use glam::{Vec2, Vec3};

use crate::catalogue::{BlowKind, MaterialIndex};
use crate::field::store::Ground;
use crate::hash::Hasher;

/// A bullet hole or a chip: a bowl less than 1.5 cells in radius, for a renderer to draw as a decal.
///
/// It does not change heights or rays until it has grown enough to be dug in.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FineMark {
    /// Stays the same while the mark grows, and is not used again.
    pub id: u64,
    /// Its middle, on the surface.
    pub point: Vec3,
    /// In metres.
    pub radius: f32,
    /// Metres from the surface to its floor.
    pub depth: f32,
    /// The material at its floor.
    pub material: MaterialIndex,
    /// The kind of the last blow.
    pub kind: BlowKind,
    /// How many blows made it.
    pub count: u32,
    /// Seconds since the last blow.
    pub age: f32,
}

/// A mark as it is kept.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Mark {
    pub id: u64,
    /// Of its last blow, counting every blow that left a mark.
    pub serial: u64,
    pub place: Vec2,
    pub radius: f32,
    /// In micrometres.
    pub depth: u32,
    /// The height above the base of the surface that `depth` is measured from, in micrometres.
    pub surface: i32,
    pub material: MaterialIndex,
    pub kind: BlowKind,
    pub count: u32,
    /// The step of its last blow. Like the clock, it decides nothing and is not hashed.
    pub struck_at: u64,
}

impl Mark {
    fn hash(&self) -> u64 {
        let depths = u64::from(self.depth) << 32 | u64::from(self.surface as u32);
        let rest = u64::from(self.count) << 16 | u64::from(self.material.0) << 8 | self.kind as u64;
        let hash = Hasher::default().words([self.id, self.serial, depths, rest]);
        hash.floats(&[self.place.x, self.place.y, self.radius])
            .finish()
    }
}

/// The marks in the order of their serials, and the sum of their hashes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Marks {
    /// Clones share them, since most frames change none.
    list: Arc<Vec<Mark>>,
    hash: u64,
    pub next_serial: u64,
}

impl Marks {
    pub fn all(&self) -> &[Mark] {
        &self.list
    }

    pub fn hash(&self) -> u64 {
        self.hash
    }

    /// Its serial must be higher than any other.
    pub fn push(&mut self, mark: Mark) {
        self.hash = self.hash.wrapping_add(mark.hash());
        self.writable().push(mark);
    }

    /// Replaces the mark at `position`, or removes it, and gives the old one.
    pub fn set(&mut self, position: usize, mark: Option<Mark>) -> Mark {
        let old = match mark {
            Some(mark) => core::mem::replace(&mut self.writable()[position], mark),
            None => self.writable().remove(position),
        };
        self.hash = self
            .hash
            .wrapping_sub(old.hash())
            .wrapping_add(mark.map_or(0, |mark| mark.hash()));
        old
    }

    /// The position of the nearest mark that covers `place`. The older one wins a tie.
    pub fn covering(&self, place: Vec2) -> Option<usize> {
        let mut best = (f32::INFINITY, None);
        for (position, mark) in self.list.iter().enumerate() {
            let distance = mark.place.distance_squared(place);
            if distance <= mark.radius * mark.radius && distance < best.0 {
                best = (distance, Some(position));
            }
        }
        best.1
    }

    /// The marks that `other` lacks or has in another state.
    pub fn missing_from<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a Mark> {
        let marks = if self.hash == other.hash {
            &[]
        } else {
            self.all()
        };
        marks.iter().filter(|mark| {
            let found = other
                .list
                .binary_search_by_key(&mark.serial, |mark| mark.serial);
            !found.is_ok_and(|at| other.list[at].hash() == mark.hash())
        })
    }

    /// Makes room for the whole budget at once, so that later blows do not allocate.
    pub fn reserve(&mut self, budget: u32) {
        let room = (budget as usize + 1).saturating_sub(self.list.len());
        self.writable().reserve_exact(room);
    }

    /// A copy keeps the room of the original.
    fn writable(&mut self) -> &mut Vec<Mark> {
        if Arc::strong_count(&self.list) > 1 {
            let mut own = Vec::with_capacity(self.list.capacity());
            own.extend_from_slice(&self.list);
            self.list = Arc::new(own);
        }
        Arc::make_mut(&mut self.list)
    }

    /// Panics unless the hash is the sum of the marks', and they are in order and in the ground.
    pub fn validate(&self, ground: &Ground) {
        assert_eq!(
            self.hash,
            self.list.iter().map(Mark::hash).fold(0, u64::wrapping_add)
        );
        assert!(self.are_in_order() && self.are_in(ground));
    }

    pub fn are_in_order(&self) -> bool {
        self.list.is_sorted_by(|a, b| a.serial < b.serial)
            && self
                .list
                .last()
                .is_none_or(|mark| mark.serial < self.next_serial)
    }

    pub fn are_in(&self, ground: &Ground) -> bool {
        self.list.iter().all(|mark| {
            let spot = ground.spot_at(mark.place);
            spot.is_some_and(|spot| mark.depth <= spot.node.left(&ground.setup))
        })
    }
}
