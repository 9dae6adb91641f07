//! A bit for each cell of a map, for fog of war.

use alloc::vec::Vec;

use glam::{DVec2, UVec2, Vec2};

use crate::check::{check, check_count};
use crate::error::TerrainError;
use crate::math::floor2;

/// Square cells on the ground plane, each seen or not. Any number of
/// [viewsheds](crate::Terrain::viewshed) add into one.
#[derive(Clone, Debug, PartialEq)]
pub struct ViewGrid {
    origin: Vec2,
    cell_size: f32,
    size: UVec2,
    words: Vec<u64>,
}

impl ViewGrid {
    /// `[columns, rows]` unseen cells, `cell_size` metres wide, with their least corner at `origin`.
    ///
    /// # Errors
    /// If there are none, over 65,536 on a side or 16,384² in all, the cell size is not from 0.001
    /// to 10,000, or the origin is not within 1,000 km along each axis.
    pub fn new(
        origin: impl Into<Vec2>,
        cell_size: f32,
        size: impl Into<UVec2>,
    ) -> Result<Self, TerrainError> {
        let (origin, size) = (origin.into(), size.into());
        check("origin x", origin.x, -1e6..=1e6)?;
        check("origin z", origin.y, -1e6..=1e6)?;
        check("cell size", cell_size, 0.001..=10_000.0)?;
        check_count("number of columns", size.x as usize, 1..=65_536)?;
        check_count(
            "number of rows",
            size.y as usize,
            1..=((1 << 28) / size.x).min(65_536),
        )?;
        let words = alloc::vec![0; (size.x.div_ceil(64) * size.y) as usize];
        Ok(Self {
            origin,
            cell_size,
            size,
            words,
        })
    }

    /// The least (x, z), in metres.
    #[must_use]
    pub fn origin(&self) -> Vec2 {
        self.origin
    }

    /// The side of a cell, in metres.
    #[must_use]
    pub fn cell_size(&self) -> f32 {
        self.cell_size
    }

    /// `[columns, rows]` of cells.
    #[must_use]
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// The (x, z) at which the cell `[column, row]` is judged.
    #[must_use]
    #[inline]
    pub fn center(&self, cell: impl Into<UVec2>) -> Vec2 {
        let cells = cell.into().as_dvec2() + 0.5;
        (self.origin.as_dvec2() + cells * f64::from(self.cell_size)).as_vec2()
    }

    /// Whether the cell `[column, row]` is seen; false outside.
    #[must_use]
    #[inline]
    pub fn is_visible(&self, cell: impl Into<UVec2>) -> bool {
        let cell = cell.into();
        cell.cmplt(self.size).all() && self.words[self.word_of(cell)] & 1 << (cell.x % 64) != 0
    }

    /// Whether the cell that holds a column is seen; false outside.
    #[must_use]
    pub fn is_visible_at(&self, x: f32, z: f32) -> bool {
        self.is_visible(floor2(self.to_cells(Vec2::new(x, z))).as_uvec2()) && !(x + z).is_nan()
    }

    /// How many cells are seen.
    #[must_use]
    pub fn visible_count(&self) -> usize {
        self.words
            .iter()
            .map(|word| word.count_ones() as usize)
            .sum()
    }

    /// The bits, row by row. Each row starts a new word, with its first cell in the lowest bit.
    #[must_use]
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// Makes every cell unseen.
    pub fn clear(&mut self) {
        self.words.fill(0);
    }

    /// A place in cells from the origin.
    pub(crate) fn to_cells(&self, place: Vec2) -> DVec2 {
        (place.as_dvec2() - self.origin.as_dvec2()) / f64::from(self.cell_size)
    }

    #[inline]
    pub(crate) fn mark(&mut self, cell: UVec2) {
        debug_assert!(cell.cmplt(self.size).all());
        let word = self.word_of(cell);
        self.words[word] |= 1 << (cell.x % 64);
    }

    #[inline]
    fn word_of(&self, cell: UVec2) -> usize {
        (cell.y * self.size.x.div_ceil(64) + cell.x / 64) as usize
    }
}
