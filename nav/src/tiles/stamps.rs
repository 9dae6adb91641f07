//! Hashes of a space's contents, kept current by its edits.
//!
//! They depend on what the space holds, not on how it came to hold it. So two peers, or one before
//! and after a rollback or a load, agree on whether a space changed and on where it differs from
//! the one that some landmarks or a hierarchy were made for.

use alloc::vec;
use alloc::vec::Vec;

use glam::{IVec2, UVec2};

use super::rect::Rect;
use super::tiling::Tiling;
use crate::store::mix::mix;
use crate::store::paged::Paged;

/// A graph's nodes in a block, and blocks in a group.
pub(crate) const FAN_OUT: usize = 64;
/// The side of a group of tiles.
const GROUP_SIDE: i32 = 8;

/// A block's hash covers everything that decides the steps out of its nodes. On a grid a block is a
/// tile, and a group is a square of tiles.
#[derive(Clone)]
pub struct Stamps {
    /// A hash of what no edit changes.
    pub(crate) shape: u64,
    blocks: Paged<u64, 256>,
    block_count: usize,
    groups: Vec<u64>,
    total: u64,
}

impl Stamps {
    pub(crate) fn new(shape: u64, block_count: usize) -> Self {
        Self {
            shape,
            blocks: Paged::new(0),
            block_count,
            groups: vec![0; block_count.div_ceil(FAN_OUT)],
            total: 0,
        }
    }

    pub(crate) fn for_tiles(shape: u64, tiling: &Tiling) -> Self {
        let mut stamps = Self::new(shape, groups(tiling).element_product() as usize * FAN_OUT);
        // Landmarks of format 1 number their blocks otherwise, so none may equal one of theirs.
        for tile in 0..tiling.count() {
            stamps.replace(block_of(tiling, tile), 0, mix(tile as u64));
        }
        stamps
    }

    /// Swaps one term of a block's sum for another. An absent term is 0.
    #[inline]
    pub(crate) fn replace(&mut self, block: usize, old: u64, new: u64) {
        let change = new.wrapping_sub(old);
        self.blocks
            .set(block, self.blocks.get(block).wrapping_add(change));
        let group = &mut self.groups[block / FAN_OUT];
        *group = group.wrapping_add(change);
        self.total = self.total.wrapping_add(change);
    }

    /// The same for a tile. The terms are hashed with its number, so they cannot cancel another's.
    #[inline]
    pub(crate) fn replace_in_tile(&mut self, tiling: &Tiling, tile: usize, old: u64, new: u64) {
        let [old, new] = [old, new].map(|term| term.wrapping_mul(mix(tile as u64) | 1));
        self.replace(block_of(tiling, tile), old, new);
    }

    pub(crate) fn block(&self, block: usize) -> u64 {
        self.blocks.get(block)
    }

    #[cfg(any(test, feature = "serde"))]
    pub(crate) fn blocks(&self) -> impl Iterator<Item = u64> {
        (0..self.block_count).map(|block| self.block(block))
    }

    pub(crate) fn group_count(&self) -> usize {
        self.block_count.div_ceil(FAN_OUT)
    }

    pub(crate) fn group(&self, group: usize) -> u64 {
        self.groups.get(group).copied().unwrap_or(0)
    }

    #[inline]
    pub(crate) fn fingerprint(&self) -> u64 {
        mix(self.shape ^ self.total)
    }

    /// The stamp of a square of `8^level` tiles on a side. Off the grid it is that of nothing.
    pub(crate) fn square(&self, tiling: &Tiling, level: u32, square: UVec2) -> u64 {
        let square = square.min(UVec2::splat(1 << 12)).as_ivec2();
        let sum = if level == 0 {
            let is_on_grid = tiling.all().contains(square);
            if is_on_grid {
                self.block(block_of(tiling, tiling.index(square)))
            } else {
                0
            }
        } else {
            let (side, all) = (
                GROUP_SIDE.pow(level.min(4) - 1),
                Rect::new(IVec2::ZERO, groups(tiling) - 1),
            );
            let inside = Rect::new(square * side, (square + 1) * side - 1).intersection(all);
            if inside == all {
                self.total
            } else {
                inside.cells().fold(0, |sum, group| {
                    self.groups[all.place(group)].wrapping_add(sum)
                })
            }
        };
        mix(self.shape ^ sum)
    }
}

/// The cells of a block. Some blocks at the grid's edge have none.
pub(crate) fn cells_of_block(tiling: &Tiling, block: usize) -> Rect {
    let (group, place, across) = (
        (block / FAN_OUT) as i32,
        (block % FAN_OUT) as i32,
        groups(tiling).x,
    );
    let tile = IVec2::new(group % across, group / across) * GROUP_SIDE
        + IVec2::new(place % GROUP_SIDE, place / GROUP_SIDE);
    if tiling.all().contains(tile) {
        tiling.cells(tiling.index(tile))
    } else {
        Rect::EMPTY
    }
}

#[inline]
fn block_of(tiling: &Tiling, tile: usize) -> usize {
    let tile = tiling.tile(tile);
    let (group, place) = (tile / GROUP_SIDE, tile % GROUP_SIDE);
    (group.y * groups(tiling).x + group.x) as usize * FAN_OUT
        + (place.y * GROUP_SIDE + place.x) as usize
}

#[inline]
fn groups(tiling: &Tiling) -> IVec2 {
    (tiling.size + GROUP_SIDE - 1) / GROUP_SIDE
}
