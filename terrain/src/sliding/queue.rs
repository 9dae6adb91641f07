//! The vertices that wait to be checked for sliding.
//!
//! Each is a bit in a tile of 8 by 8, so it waits at most once and the queue is bounded by the
//! ground that it covers. Tiles take turns. Those that an edit has just disturbed have a lane of
//! their own with every other turn, so that a new heap does not wait behind an old landslide.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use glam::IVec2;
use hashbrown::HashTable;

use crate::field::grid::{Area, Grid};
use crate::hash::{Hasher, mix, pack, scatter};

/// The bits of a tile whose column and row are both even. No two of them are neighbours.
const EVEN: u64 = 0x0055_0055_0055_0055;

/// Why a tile waits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lane {
    Disturbed,
    Sliding,
}

#[derive(Clone, Copy, Debug)]
struct Waiting {
    tile: IVec2,
    vertices: u64,
    /// By lane. Whichever turn comes first takes all the vertices.
    is_queued: [bool; 2],
}

/// The turn that is under way. It may span steps, so the budget does not change the outcome.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Turn {
    pub tile: IVec2,
    /// Those that it has yet to check.
    pub vertices: u64,
    /// From 0 to 3: which quarter of the vertices goes first.
    pub order: u8,
    /// Whether it came from the lane of the disturbed, so that the other lane is next.
    pub was_disturbed: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Slides {
    lanes: [VecDeque<IVec2>; 2],
    /// For look-ups only.
    tiles: HashTable<Waiting>,
    pub turn: Turn,
}

impl Clone for Slides {
    /// A derived clone would copy the table's empty room too.
    fn clone(&self) -> Self {
        let mut copy = Self {
            tiles: HashTable::with_capacity(self.tiles.len()),
            ..Self::default()
        };
        copy.copy_from(self);
        copy
    }
}

impl Slides {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.tiles.is_empty() && self.turn.vertices == 0
    }

    /// The tiles of a lane in order, with their vertices.
    pub fn lane(&self, lane: Lane) -> impl Iterator<Item = (IVec2, u64)> + '_ {
        self.lanes[lane as usize]
            .iter()
            .map(|&tile| (tile, self.waiting_in(tile).vertices))
    }

    /// How many vertices wait.
    pub fn waiting(&self) -> u64 {
        let sliding = self
            .lane(Lane::Sliding)
            .filter(|it| !self.waiting_in(it.0).is_queued[0]);
        let all = self.lane(Lane::Disturbed).chain(sliding).map(|it| it.1);
        all.chain([self.turn.vertices])
            .map(|bits| u64::from(bits.count_ones()))
            .sum()
    }

    /// `area` must be in the grid and not empty.
    pub fn push_area(&mut self, lane: Lane, area: Area) {
        tiles_over(area)
            .points()
            .for_each(|tile| self.push(lane, tile, bits_of(tile, area)));
    }

    #[inline]
    pub fn push(&mut self, lane: Lane, tile: IVec2, vertices: u64) {
        let blank = Waiting {
            tile,
            vertices: 0,
            is_queued: [false; 2],
        };
        let entry = self
            .tiles
            .entry(scatter(tile), |it| it.tile == tile, |it| scatter(it.tile));
        let waiting = entry.or_insert(blank).into_mut();
        waiting.vertices |= vertices
            & !if tile == self.turn.tile {
                self.turn.vertices
            } else {
                0
            };
        if !core::mem::replace(&mut waiting.is_queued[lane as usize], true) {
            self.lanes[lane as usize].push_back(tile);
        }
    }

    #[inline]
    pub fn pop(&mut self) -> Option<IVec2> {
        while self.turn.vertices == 0 {
            self.turn = self.next_turn()?;
        }
        // Taking no two neighbours in a row keeps a slide from running along the order.
        let turn = &mut self.turn;
        let quarters =
            [0, 9, 1, 8].map(|shift| EVEN << (shift ^ (turn.order & 1 | (turn.order & 2) << 2)));
        let quarter = quarters.into_iter().find(|it| it & turn.vertices != 0)?;
        let bit = (quarter & turn.vertices).trailing_zeros() as i32;
        turn.vertices ^= 1 << bit;
        Some(turn.tile * 8 + IVec2::new(bit & 7, bit >> 3))
    }

    /// Forgets the last turn once all is still, so that equal ground at rest has an equal state.
    pub fn tidy(&mut self) {
        if self.is_empty() {
            self.turn = Turn::default();
        }
    }

    /// Makes room for the slides of a large shell, so that the queue seldom has to grow.
    pub fn reserve(&mut self) {
        const ROOM: usize = 512;
        if self.lanes[0].capacity() < ROOM {
            self.lanes.iter_mut().for_each(|lane| lane.reserve(ROOM));
            self.tiles.reserve(ROOM, |it| scatter(it.tile));
        }
    }

    pub fn hash(&self, hash: Hasher) -> Hasher {
        let Turn {
            tile,
            vertices,
            order,
            was_disturbed,
        } = self.turn;
        let tiles = self.lane(Lane::Disturbed).chain(self.lane(Lane::Sliding));
        hash.words([
            pack(tile),
            vertices,
            order.into(),
            was_disturbed.into(),
            self.lanes[0].len() as u64,
        ])
        .words(tiles.map(|(tile, vertices)| mix(pack(tile)) ^ vertices))
    }

    /// Becomes `other`, but keeps the room that it has grown to.
    pub fn copy_from(&mut self, other: &Self) {
        self.tiles.clear();
        self.turn = other.turn;
        for lane in [Lane::Disturbed, Lane::Sliding] {
            self.lanes[lane as usize].clear();
            self.lanes[lane as usize].reserve(other.lanes[lane as usize].len());
            other
                .lane(lane)
                .for_each(|(tile, vertices)| self.push(lane, tile, vertices));
        }
    }

    /// Panics unless each tile is once in each lane that it knows of, and each vertex waits once.
    pub fn validate(&self, grid: &Grid) {
        let mut all = Vec::new();
        for lane in [Lane::Disturbed, Lane::Sliding] {
            for (tile, vertices) in self.lane(lane) {
                assert_eq!(vertices & !bits_of(tile, grid.vertices()), 0);
                assert!(tile != self.turn.tile || vertices & self.turn.vertices == 0);
                assert!(self.waiting_in(tile).is_queued[lane as usize]);
                all.push((pack(tile), lane as u8));
            }
        }
        all.sort_unstable();
        assert!(all.is_sorted_by(|a, b| a < b));
        all.dedup_by_key(|it| it.0);
        assert_eq!(all.len(), self.tiles.len());
    }

    fn waiting_in(&self, tile: IVec2) -> &Waiting {
        let found = self.tiles.find(scatter(tile), |it| it.tile == tile);
        found.expect("every tile of a lane is in the table")
    }

    fn next_turn(&mut self) -> Option<Turn> {
        let due = usize::from(self.turn.was_disturbed);
        let lane = if self.lanes[due].is_empty() {
            1 - due
        } else {
            due
        };
        let tile = self.lanes[lane].pop_front()?;
        let mut entry = self
            .tiles
            .find_entry(scatter(tile), |it| it.tile == tile)
            .ok()?;
        let waiting = entry.get_mut();
        let vertices = core::mem::take(&mut waiting.vertices);
        waiting.is_queued[lane] = false;
        if waiting.is_queued == [false; 2] {
            entry.remove();
        }
        let order = mix(pack(tile) ^ vertices ^ u64::from(self.turn.order)) as u8 & 3;
        Some(Turn {
            tile,
            vertices,
            order,
            was_disturbed: lane == 0,
        })
    }
}

#[inline]
pub(crate) fn tiles_over(vertices: Area) -> Area {
    Area::new(vertices.min >> 3, vertices.max >> 3)
}

/// The bits of the vertices of `area` that are in `tile`.
#[inline]
pub(crate) fn bits_of(tile: IVec2, area: Area) -> u64 {
    let part = Area::new(area.min - tile * 8, area.max - tile * 8)
        .overlap(Area::new(IVec2::ZERO, IVec2::splat(7)));
    if part.is_empty() {
        return 0;
    }
    let row = (0xFF >> (8 - part.size().x)) << part.min.x;
    (row * (0x0101_0101_0101_0101 >> (64 - 8 * part.size().y))) << (8 * part.min.y)
}
