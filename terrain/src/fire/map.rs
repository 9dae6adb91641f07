//! Which patches burn, wait to burn or have burnt.
//!
//! All of it is kept by place, in squares of 8 by 8 patches that clones share and that a delta
//! carries only where they changed. When more has caught than the budget lets burn, the squares take
//! turns. What a flame lit has every other start, one patch to a turn, so that it does not wait
//! behind a wildfire. Spreading fire starts a whole square in a turn, so that what burns at once lies
//! close together however many fires there are, and a step writes to few chunks.

use alloc::collections::VecDeque;
use alloc::sync::Arc;
use alloc::vec::Vec;

use glam::{IVec2, Vec2};

use super::patches::Patch;
use crate::field::grid::bit_of;
use crate::hash::{Hasher, pack};
use crate::math::set_bits;
use crate::sparse::shared::{BLOCK_BITS, SharedGrid};

/// What lit a patch. Each has a lane in which to wait.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ignition {
    Direct,
    Spread,
}

/// A bit for each patch, row by row.
#[derive(Clone, Debug, Default)]
pub(crate) struct Square {
    /// Those that have ever caught, which includes all the others.
    pub caught: u64,
    pub burning: u64,
    /// By lane.
    pub waiting: [u64; 2],
    /// The source of each one that waits, while any does.
    sources: Option<Arc<[Vec2; 64]>>,
}

impl Square {
    /// The patches that wait: each one's number in the square, its lane and its source.
    pub fn queue(&self) -> impl Iterator<Item = (usize, Ignition, Vec2)> + '_ {
        set_bits(self.waiting[0] | self.waiting[1]).filter_map(|bit| {
            let lane = if self.waiting[0] >> bit & 1 == 1 {
                Ignition::Direct
            } else {
                Ignition::Spread
            };
            Some((bit, lane, self.sources.as_ref()?[bit]))
        })
    }

    fn hash(&self, at: IVec2) -> u64 {
        if self.caught == 0 {
            return 0;
        }
        let hash = Hasher::default()
            .words([pack(at), self.caught, self.burning])
            .words(self.waiting);
        self.queue()
            .fold(hash, |hash, (_, _, source)| hash.floats(&source.to_array()))
            .finish()
    }
}

/// Whose turn it is among the patches that wait.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rotation {
    /// The square that each lane served last.
    pub last: [IVec2; 2],
    pub spread_is_due: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Fire {
    /// Those that burn, in the order in which they began to.
    pub patches: VecDeque<Patch>,
    /// With how many wait in each block, by lane.
    pub squares: SharedGrid<Square, [u32; 2]>,
    /// How many wait, by lane.
    waiting: [u64; 2],
    pub rotation: Rotation,
    /// The sum of the squares' hashes.
    pub map_hash: u64,
}

impl Fire {
    pub fn waiting(&self) -> u64 {
        self.waiting[0] + self.waiting[1]
    }

    #[inline]
    pub fn is_out(&self) -> bool {
        self.patches.is_empty() && self.waiting() == 0
    }

    pub fn has_caught(&self, at: IVec2) -> bool {
        self.squares
            .get(at >> 3)
            .is_some_and(|square| square.caught & bit_of(at) != 0)
    }

    /// The patch burns at once if there is room and nothing waits.
    pub fn light(&mut self, at: IVec2, source: Vec2, lane: Ignition, budget: u32) {
        const ROOM: usize = 512;
        debug_assert!(!self.has_caught(at));
        if self.patches.capacity() < ROOM {
            self.patches.reserve(ROOM);
        }
        if self.patches.len() < budget as usize && self.waiting() == 0 {
            self.start(Patch { at, source, age: 0 });
        } else {
            self.enqueue(at, source, lane);
        }
    }

    pub fn enqueue(&mut self, at: IVec2, source: Vec2, lane: Ignition) {
        self.change(at >> 3, |square| {
            square.caught |= bit_of(at);
            square.waiting[lane as usize] |= bit_of(at);
            let sources = square
                .sources
                .get_or_insert_with(|| Arc::new([Vec2::ZERO; 64]));
            Arc::make_mut(sources)[bit_of(at).trailing_zeros() as usize] = source;
        });
    }

    pub fn start(&mut self, patch: Patch) {
        let bit = bit_of(patch.at);
        self.change(patch.at >> 3, |square| {
            (square.caught, square.burning) = (square.caught | bit, square.burning | bit);
            square.waiting = square.waiting.map(|bits| bits & !bit);
        });
        self.patches.push_back(patch);
    }

    /// Ends the oldest patch if it is at least `age` steps old, and tells which it was.
    pub fn put_out(&mut self, age: u32) -> Option<IVec2> {
        let at = self.patches.front().filter(|patch| patch.age >= age)?.at;
        self.patches.pop_front();
        self.change(at >> 3, |square| square.burning &= !bit_of(at));
        Some(at)
    }

    /// Starts the waiting patch whose turn it is, if there is room, and tells which it was.
    pub fn start_next(&mut self, budget: u32) -> Option<IVec2> {
        if self.patches.len() >= budget as usize || self.waiting() == 0 {
            return None;
        }
        let due = usize::from(self.rotation.spread_is_due);
        let lane = if self.waiting[due] == 0 { 1 - due } else { due };
        let (at, square) = self.next_square(lane)?;
        let (bit, _, source) = square.queue().find(|it| it.1 as usize == lane)?;
        (self.rotation.last[lane], self.rotation.spread_is_due) = (at, lane == 0);
        let at = patch_of(at, bit);
        self.start(Patch { at, source, age: 0 });
        Some(at)
    }

    /// Alters a square, and keeps the counts and the hash.
    pub fn change(&mut self, at: IVec2, change: impl FnOnce(&mut Square)) {
        let (square, counts) = self.squares.entry(at);
        let (hash, before) = (square.hash(at), square.waiting.map(u64::count_ones));
        change(square);
        if square.waiting == [0; 2] {
            square.sources = None;
        }
        self.map_hash = self
            .map_hash
            .wrapping_sub(hash)
            .wrapping_add(square.hash(at));
        for (lane, now) in square.waiting.map(u64::count_ones).into_iter().enumerate() {
            counts[lane] = counts[lane] + now - before[lane];
            self.waiting[lane] = self.waiting[lane] + u64::from(now) - u64::from(before[lane]);
        }
    }

    /// Reports each patch that is not as it is in `other`.
    pub fn differences(&self, other: &Self, mut report: impl FnMut(IVec2)) {
        if self.map_hash == other.map_hash {
            return;
        }
        self.squares.compare(&other.squares, |at, a, b| {
            let mut bits = (a.caught ^ b.caught) | (a.burning ^ b.burning);
            if a.sources.as_ref().map(Arc::as_ptr) != b.sources.as_ref().map(Arc::as_ptr) {
                bits |= a.waiting[0] | a.waiting[1] | b.waiting[0] | b.waiting[1];
            }
            bits |= (a.waiting[0] ^ b.waiting[0]) | (a.waiting[1] ^ b.waiting[1]);
            set_bits(bits).for_each(|bit| report(patch_of(at, bit)));
        });
    }

    /// Adds what [`map_hash`](Self::map_hash) leaves out.
    pub fn hash(&self, hash: Hasher) -> Hasher {
        let hash = hash
            .words(self.rotation.last.map(pack))
            .word(self.rotation.spread_is_due);
        self.patches.iter().fold(hash, |hash, patch| {
            hash.word(pack(patch.at))
                .word(patch.age)
                .floats(&patch.source.to_array())
        })
    }

    /// Becomes `other`, but keeps the room that its list has grown to.
    pub fn copy_from(&mut self, other: &Self) {
        self.patches.clone_from(&other.patches);
        self.squares = other.squares.clone();
        (self.waiting, self.rotation, self.map_hash) =
            (other.waiting, other.rotation, other.map_hash);
    }

    /// Panics unless the counts, the hash and the list are what the squares give.
    pub fn validate(&self) {
        let (mut hash, mut waiting, mut burning) = (0u64, [0; 2], Vec::new());
        for (squares, block) in self.squares.blocks() {
            let mut counts = [0; 2];
            for (at, square) in block.over(squares) {
                let [direct, spread] = square.waiting;
                assert_eq!(direct & spread | (direct | spread) & square.burning, 0);
                assert_eq!((direct | spread | square.burning) & !square.caught, 0);
                square
                    .queue()
                    .for_each(|(_, lane, _)| counts[lane as usize] += 1);
                burning.extend(set_bits(square.burning).map(|bit| pack(patch_of(at, bit))));
                hash = hash.wrapping_add(square.hash(at));
            }
            assert_eq!(counts, block.summary);
            waiting = [0, 1].map(|lane| waiting[lane] + u64::from(counts[lane]));
        }
        let mut listed: Vec<_> = self.patches.iter().map(|patch| pack(patch.at)).collect();
        listed.sort_unstable();
        burning.sort_unstable();
        assert_eq!(
            (hash, waiting, burning),
            (self.map_hash, self.waiting, listed)
        );
        assert!(self.patches.iter().is_sorted_by(|a, b| a.age >= b.age));
    }

    /// The square whose turn it is among those in which a patch waits, block by block and round.
    fn next_square(&self, lane: usize) -> Option<(IVec2, &Square)> {
        let last = self.rotation.last[lane];
        let is_turn_over = lane == Ignition::Direct as usize;
        let waits = |(_, square): &(IVec2, &Square)| square.waiting[lane] != 0;
        let busy = || {
            self.squares
                .blocks()
                .filter(|(_, block)| block.summary[lane] > 0)
        };
        let later_in_block =
            busy()
                .find(|(squares, _)| squares.contains(last))
                .and_then(|(squares, block)| {
                    block
                        .over(squares)
                        .skip(squares.position(last) + usize::from(is_turn_over))
                        .find(waits)
                });
        later_in_block.or_else(|| {
            let after = pack(last >> BLOCK_BITS) + 1;
            let (squares, block) =
                busy().min_by_key(|(it, _)| pack(it.min >> BLOCK_BITS).wrapping_sub(after))?;
            block.over(squares).find(waits)
        })
    }
}

pub(crate) fn patch_of(square: IVec2, bit: usize) -> IVec2 {
    square * 8 + IVec2::new(bit as i32 & 7, bit as i32 >> 3)
}
