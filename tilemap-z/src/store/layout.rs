//! Which chunk a cell is in, and where in it.

use glam::{IVec2, UVec2};

use crate::error::{TileMapError, check_range};

/// Cells along one side of a chunk.
pub(crate) const SIDE: usize = 32;

/// A checked map size.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Layout {
    size: UVec2,
}

/// A square of [`SIDE`] x [`SIDE`] cells. Chunks are ordered row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Chunk {
    pub row: usize,
    pub column: usize,
}

impl Layout {
    pub const MAX_SIDE: u32 = 32_768;

    pub fn new(size: UVec2) -> Result<Self, TileMapError> {
        check_range("width", size.x, 1, Self::MAX_SIDE)?;
        check_range("height", size.y, 1, Self::MAX_SIDE)?;
        Ok(Self { size })
    }

    #[inline]
    pub fn size(self) -> UVec2 {
        self.size
    }

    /// The cell with the greatest x and y.
    #[inline]
    pub fn last_cell(self) -> IVec2 {
        self.size.as_ivec2() - 1
    }

    #[inline]
    pub fn contains(self, cell: IVec2) -> bool {
        (cell.x as u32) < self.size.x && (cell.y as u32) < self.size.y
    }

    /// Refuses a rectangle that is inverted or not all on the map.
    #[inline]
    pub fn check_rectangle(self, min: IVec2, max: IVec2) -> Result<(), TileMapError> {
        if let Some(cell) = [min, max].into_iter().find(|&cell| !self.contains(cell)) {
            return Err(TileMapError::OffMap {
                cell,
                size: self.size,
            });
        }
        if min.cmpgt(max).any() {
            return Err(TileMapError::InvertedRectangle { min, max });
        }
        Ok(())
    }

    #[inline]
    pub fn size_in_chunks(self) -> UVec2 {
        self.size.map(|side| side.div_ceil(SIDE as u32))
    }

    pub fn chunk_count(self) -> usize {
        self.size_in_chunks().element_product() as usize
    }

    /// Every chunk, in order.
    pub fn chunks(self) -> impl Iterator<Item = Chunk> {
        Chunk::all_in(IVec2::ZERO, self.last_cell())
    }
}

impl Chunk {
    /// The chunk of a cell that is on the map.
    #[inline]
    pub fn of(cell: IVec2) -> Self {
        debug_assert!(cell.min_element() >= 0);
        Self {
            row: cell.y as usize / SIDE,
            column: cell.x as usize / SIDE,
        }
    }

    /// The chunks that meet a rectangle on the map, in order.
    #[inline]
    pub fn all_in(min: IVec2, max: IVec2) -> impl Iterator<Item = Self> {
        let (first, last) = (Self::of(min), Self::of(max));
        (first.row..last.row + 1).flat_map(move |row| {
            (first.column..last.column + 1).map(move |column| Self { row, column })
        })
    }

    /// Its first cell.
    #[inline]
    pub fn origin(self) -> IVec2 {
        IVec2::new((self.column * SIDE) as i32, (self.row * SIDE) as i32)
    }

    /// The cell in one of its [slots](slot).
    #[inline]
    pub fn cell(self, slot: usize) -> IVec2 {
        self.origin() + IVec2::new((slot % SIDE) as i32, (slot / SIDE) as i32)
    }
}

/// A cell's place in its chunk, row by row.
#[inline]
pub(super) fn slot(cell: IVec2) -> usize {
    cell.y as u32 as usize % SIDE * SIDE + cell.x as u32 as usize % SIDE
}
