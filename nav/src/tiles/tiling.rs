//! How a grid's cells are grouped into tiles.

use glam::{IVec2, UVec2};

use super::rect::Rect;

/// The side of a tile, in cells.
pub const TILE_SIDE: u32 = 32;
pub(crate) const SIDE: i32 = TILE_SIDE as i32;
/// The cells of a tile.
pub(crate) const AREA: usize = (SIDE * SIDE) as usize;

/// The tiles of one grid, numbered row by row. Those of the last row and column may be cut short.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tiling {
    /// The columns and rows of tiles.
    pub size: IVec2,
    last_cell: IVec2,
}

impl Tiling {
    pub fn new(cells: UVec2) -> Self {
        let cells = cells.as_ivec2();
        Self {
            size: (cells + SIDE - 1) / SIDE,
            last_cell: cells - 1,
        }
    }

    pub fn count(&self) -> usize {
        self.size.element_product() as usize
    }

    pub fn all(&self) -> Rect {
        Rect::new(IVec2::ZERO, self.size - 1)
    }

    pub fn all_cells(&self) -> Rect {
        Rect::new(IVec2::ZERO, self.last_cell)
    }

    #[inline(always)]
    pub fn index(&self, tile: IVec2) -> usize {
        (tile.y * self.size.x + tile.x) as usize
    }

    #[inline(always)]
    pub fn tile(&self, index: usize) -> IVec2 {
        IVec2::new(index as i32 % self.size.x, index as i32 / self.size.x)
    }

    /// The number of the tile that holds a cell on the grid.
    #[inline(always)]
    pub fn index_of(&self, cell: IVec2) -> usize {
        self.index(tile_of(cell))
    }

    /// The cells of a tile that are on the grid.
    pub fn cells(&self, index: usize) -> Rect {
        let min = self.tile(index) * SIDE;
        Rect::new(min, (min + SIDE - 1).min(self.last_cell))
    }

    /// The numbers of the tiles that hold any of these cells, in rising order.
    pub fn touched_by(&self, cells: Rect) -> impl Iterator<Item = usize> + Clone + use<> {
        let (tiling, cells) = (*self, cells.intersection(self.all_cells()));
        let tiles = if cells.is_empty() {
            Rect::EMPTY
        } else {
            Rect::new(tile_of(cells.min), tile_of(cells.max))
        };
        tiles.cells().map(move |tile| tiling.index(tile))
    }
}

#[inline(always)]
pub(crate) fn tile_of(cell: IVec2) -> IVec2 {
    cell >> SIDE.ilog2()
}

/// A cell's place in its tile, row by row.
#[inline(always)]
pub(crate) fn place_in_tile(cell: IVec2) -> usize {
    ((cell.y & (SIDE - 1)) * SIDE + (cell.x & (SIDE - 1))) as usize
}
