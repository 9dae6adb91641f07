//! The working memory of the agents that one thread takes at a time.

use alloc::vec::Vec;

use glam::Vec2;
use wide::f32x4;

use crate::lanes::Vec2x4;
use crate::neighbours::List;

/// How many agents a thread takes at a time.
pub(super) const CHUNK: usize = 256;
/// A tank among soldiers has up to about this many.
pub(super) const MOST_CONTACTS: usize = 40;

pub(super) struct Chunk {
    pub contacts: Vec<Contact>,
    pub touching: Vec<Touching>,
    /// For one agent at a time.
    pub list: List,
    pub limits: Vec<Limits>,
    /// The places of the agents that the step must attend to one by one.
    pub flagged: Vec<u32>,
    /// The longest move.
    pub stride: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Contact {
    pub other: u32,
    pub reach: f32,
    pub share: f32,
}

/// An agent that has contacts. They end at `end`, and start where those of the one before end.
#[derive(Clone, Copy)]
pub(super) struct Touching {
    pub place: u32,
    pub end: u32,
    pub walls: [Wall; 2],
}

/// A line that an agent's centre stays in front of.
#[derive(Clone, Copy)]
pub(super) struct Wall {
    pub normal: Vec2,
    pub limit: Vec2,
}

/// The directions of four contacts, and the speed that is allowed along each.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub normal: Vec2x4,
    pub allowed: f32x4,
}

impl Wall {
    pub const NONE: Self = Self {
        normal: Vec2::ZERO,
        limit: Vec2::ZERO,
    };

    #[inline(always)]
    pub fn gap(&self, point: Vec2) -> f32 {
        (point - self.limit).dot(self.normal)
    }
}

impl Chunk {
    pub fn new() -> Self {
        Self {
            contacts: Vec::with_capacity(CHUNK * MOST_CONTACTS),
            touching: Vec::with_capacity(CHUNK),
            list: [0; _],
            limits: Vec::with_capacity(MOST_CONTACTS / 4),
            flagged: Vec::with_capacity(CHUNK),
            stride: 0.0,
        }
    }
}
