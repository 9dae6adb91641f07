//! Numbers the nodes of one tile.

use alloc::vec::Vec;

use glam::IVec2;

use crate::space::sheet::{PLACES, SPAN};
use crate::space::tiled_space::TiledSpace;
use crate::tiles::direction::OFFSETS;
use crate::tiles::rect::Rect;
use crate::tiles::tiling::{SIDE, Tiling, tile_of};

/// A node, as its cell and its place among that cell's nodes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Address {
    pub cell: IVec2,
    pub rank: u32,
}

/// A cell's first node has the cell's place as its slot, whether it exists or not. Any others follow.
#[derive(Clone, Default, PartialEq)]
pub(super) struct TileSlots {
    /// Each is its rank times [`PLACES`], plus its place. Sorted.
    pub upper: Vec<u32>,
}

impl Address {
    #[inline]
    pub fn of<N: Copy + Eq>(tiles: &dyn TiledSpace<N>, node: N) -> Option<Self> {
        let (cell, mut seen, mut rank) = (tiles.cell_of(node), 0, None);
        if tiles.cells().tiling().all_cells().contains(cell) {
            tiles.nodes_in_cell(cell, &mut |other| {
                (rank, seen) = (rank.or((other == node).then_some(seen)), seen + 1)
            });
        }
        Some(Self { cell, rank: rank? })
    }

    #[inline]
    pub fn node<N: Copy>(self, tiles: &dyn TiledSpace<N>) -> Option<N> {
        let (mut seen, mut found) = (0, None);
        tiles.nodes_in_cell(self.cell, &mut |node| {
            (found, seen) = (if seen == self.rank { Some(node) } else { found }, seen + 1)
        });
        found
    }

    /// The same node, measured from another cell.
    #[inline]
    pub fn moved(self, by: IVec2) -> Self {
        Self {
            cell: self.cell + by,
            ..self
        }
    }

    /// The tiles that hold it: one, or up to four on a shared line.
    pub fn tiles(self, tiling: &Tiling) -> impl Iterator<Item = usize> + use<> {
        let tiling = *tiling;
        Rect::new(tile_of(self.cell - 1).max(IVec2::ZERO), tile_of(self.cell))
            .cells()
            .map(move |tile| tiling.index(tile))
    }
}

impl TileSlots {
    pub fn len(&self) -> usize {
        PLACES as usize + self.upper.len()
    }

    /// For an address that is measured from the tile's corner.
    #[inline]
    pub fn slot(&self, Address { cell, rank }: Address) -> Option<u32> {
        let place = (cell.as_uvec2().max_element() < SPAN as u32)
            .then(|| (cell.y * SPAN + cell.x) as u32)?;
        if rank == 0 {
            return Some(place);
        }
        Some(
            PLACES
                + self
                    .upper
                    .binary_search(&rank.checked_mul(PLACES)?.checked_add(place)?)
                    .ok()? as u32,
        )
    }

    #[inline]
    pub fn address(&self, slot: u32) -> Address {
        let code = slot
            .checked_sub(PLACES)
            .map_or(slot, |upper| self.upper[upper as usize]);
        let place = (code % PLACES) as i32;
        Address {
            cell: IVec2::new(place % SPAN, place / SPAN),
            rank: code / PLACES,
        }
    }

    /// The slots on a side, which is named by its straight direction, in an order that the tile
    /// beyond it shares.
    pub fn on_side(&self, direction: usize) -> impl Iterator<Item = u32> {
        let (axis, line) = (direction / 2 % 2, if direction < 4 { SIDE } else { 0 });
        let first = (0..SPAN).map(move |along| if axis == 0 { along * SPAN + line } else { line * SPAN + along } as u32);
        first.chain(
            (PLACES..self.len() as u32).filter(move |&slot| self.address(slot).cell[axis] == line),
        )
    }
}

/// The place of the next cell in a direction, for one that is not on the tile's rim.
#[inline(always)]
pub(super) fn beside(place: usize, direction: usize) -> usize {
    const STRIDES: [i32; 8] = [1, SPAN + 1, SPAN, SPAN - 1, -1, -SPAN - 1, -SPAN, 1 - SPAN];
    place.wrapping_add_signed(STRIDES[direction] as isize)
}

/// The same for each direction.
#[inline(always)]
pub(super) fn all_beside(place: usize) -> [u32; 8] {
    core::array::from_fn(|direction| beside(place, direction) as u32)
}

/// For each place, the directions that stay in the tile, as bits.
pub(super) static INSIDE: [u8; PLACES as usize] = {
    let (mut masks, mut i) = ([0; PLACES as usize], 0);
    while i < 8 * masks.len() {
        let (place, way) = ((i / 8) as i32, OFFSETS[i % 8]);
        let (x, y) = (place % SPAN + way.x, place / SPAN + way.y);
        masks[i / 8] |= ((0 <= x && x < SPAN && 0 <= y && y < SPAN) as u8) << (i % 8);
        i += 1;
    }
    masks
};

/// The row of cells that a first node is in. All other nodes count as one more row.
#[inline(always)]
pub(super) fn row_of(slot: usize) -> usize {
    (slot / SPAN as usize).min(SPAN as usize)
}

/// The low corner of a tile.
#[inline]
pub(super) fn corner(tiling: &Tiling, tile: usize) -> IVec2 {
    tiling.tile(tile) * SIDE
}
