//! All that the future of a terrain depends on.

use alloc::sync::Arc;

use crate::debris::pieces::Pieces;
use crate::field::store::Ground;
use crate::fire::map::Fire;
use crate::hash::{Hasher, Random};
use crate::layout::zoning::Zoning;
use crate::ledger::{Flows, Ledger};
use crate::marks::list::Marks;
use crate::setup::Setup;
use crate::sliding::queue::Slides;

/// Steps in a second.
pub(crate) const STEP_RATE: f32 = 60.0;

#[derive(Clone, Debug)]
pub(crate) struct State {
    pub ground: Ground,
    pub marks: Marks,
    pub pieces: Pieces,
    pub slides: Slides,
    pub fire: Fire,
    pub flows: Flows,
    pub random: Random,
    /// Steps taken. Only the age of marks reads it.
    pub clock: u64,
    /// The part of a step, from 0 to 1, that `update` has yet to run.
    pub leftover: f64,
}

impl State {
    pub fn untouched(setup: Arc<Setup>, zoning: Arc<Zoning>) -> Self {
        Self {
            random: Random(setup.seed),
            ground: Ground::new(setup, zoning),
            marks: Marks::default(),
            pieces: Pieces::default(),
            slides: Slides::default(),
            fire: Fire::default(),
            flows: Flows::default(),
            clock: 0,
            leftover: 0.0,
        }
    }

    /// Becomes `other`, but keeps the room that its own lists have grown to.
    pub fn copy_from(&mut self, other: &Self) {
        self.ground = other.ground.clone();
        self.marks = other.marks.clone();
        self.pieces.copy_from(&other.pieces);
        self.slides.copy_from(&other.slides);
        self.fire.copy_from(&other.fire);
        (self.flows, self.random, self.clock, self.leftover) =
            (other.flows, other.random, other.clock, other.leftover);
    }

    /// A hash of what changes are reported for: the base, the layout, the vertices, the marks and
    /// where there is fire.
    pub fn content_hash(&self) -> u64 {
        self.ground_hash(self.ground.setup.fingerprint)
            .word(self.fire.map_hash)
            .finish()
    }

    /// A hash of the layout, the vertices and the marks, after the `fingerprint` of some settings.
    pub fn ground_hash(&self, fingerprint: u64) -> Hasher {
        let ground = &self.ground;
        Hasher::default().words([
            fingerprint,
            ground.zoning.hash,
            ground.hash,
            self.marks.hash(),
        ])
    }

    pub fn hash(&self) -> u64 {
        let hash =
            Hasher::default().words([self.content_hash(), self.marks.next_serial, self.random.0]);
        self.fire
            .hash(
                self.slides
                    .hash(self.pieces.hash(hash.words(self.flows.to_array()))),
            )
            .finish()
    }

    pub fn ledger(&self) -> Ledger {
        let Flows {
            dug,
            added,
            gone,
            taken,
            broken,
        } = self.flows;
        let (unit, heaped) = (self.ground.setup.grid.unit_volume(), self.ground.loose);
        Ledger {
            unit,
            dug,
            added,
            heaped,
            airborne: self.pieces.airborne(),
            gone,
            taken,
            broken,
        }
    }
}
