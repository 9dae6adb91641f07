//! Which chunk a cell is in, and where in it.

use glam::{IVec2, UVec2};

use crate::error::{TileMapError, check_range};

/// Cells along one side of a chunk.
pub(crate) const SIDE: usize = 32;

/// A checked map size, cut into chunks that are numbered row by row.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Layout {
    size: UVec2,
    chunk_columns: u32,
}

impl Layout {
    pub const MAX_SIDE: u32 = 32_768;

    pub fn new(size: UVec2) -> Result<Self, TileMapError> {
        check_range("width", size.x, 1, Self::MAX_SIDE)?;
        check_range("height", size.y, 1, Self::MAX_SIDE)?;
        Ok(Self {
            size,
            chunk_columns: size.x.div_ceil(SIDE as u32),
        })
    }

    #[inline]
    pub fn size(self) -> UVec2 {
        self.size
    }

    /// The cell with the greatest x and y.
    pub fn last_cell(self) -> IVec2 {
        self.size.as_ivec2() - 1
    }

    #[inline]
    pub fn contains(self, cell: IVec2) -> bool {
        (cell.x as u32) < self.size.x && (cell.y as u32) < self.size.y
    }

    pub fn chunk_count(self) -> usize {
        (self.chunk_columns * self.size.y.div_ceil(SIDE as u32)) as usize
    }

    /// The entry for `cell` in a table with one per chunk. The table's own length bounds the row.
    #[inline]
    pub fn find<T>(self, table: &[T], cell: IVec2) -> Option<&T> {
        let (column, row) = (cell.x as u32 / SIDE as u32, cell.y as u32 / SIDE as u32);
        if column >= self.chunk_columns {
            return None;
        }
        let chunk = u64::from(row) * u64::from(self.chunk_columns) + u64::from(column);
        table.get(usize::try_from(chunk).ok()?)
    }

    /// The chunk of a cell that is on the map.
    #[inline]
    pub fn chunk(self, cell: IVec2) -> usize {
        cell.y as usize / SIDE * self.chunk_columns as usize + cell.x as usize / SIDE
    }

    /// A chunk's first cell.
    pub fn origin(self, chunk: usize) -> IVec2 {
        let columns = self.chunk_columns as usize;
        IVec2::new(
            (chunk % columns * SIDE) as i32,
            (chunk / columns * SIDE) as i32,
        )
    }

    /// The chunks that meet a rectangle on the map, in rising order.
    pub fn chunks_in(self, min: IVec2, max: IVec2) -> impl Iterator<Item = usize> {
        let (first, more) = (
            self.chunk(min),
            max.x as usize / SIDE - min.x as usize / SIDE,
        );
        (first..=self.chunk(max))
            .step_by(self.chunk_columns as usize)
            .flat_map(move |start| start..=start + more)
    }
}

/// A cell's place in its chunk, row by row.
#[inline]
pub(super) fn slot(cell: IVec2) -> usize {
    cell.y as u32 as usize % SIDE * SIDE + cell.x as u32 as usize % SIDE
}
