//! A bit for each cell of a map, for fog of war.

use alloc::vec;
use alloc::vec::Vec;

use glam::{DVec2, UVec2, Vec2};

use crate::check;
use crate::error::GroundError;

const MAX_SIDE: u64 = 65_536;
const MAX_CELLS: u64 = 1 << 28;

/// Square cells on the ground plane, each seen or not. Any number of
/// [viewsheds](crate::HeightField::viewshed) add into one.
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
    /// If there are none, over 65,536 on a side or 16,384² in all, the cell size is below 10⁻⁶, or
    /// a corner is not within ±10⁹.
    pub fn new(
        origin: impl Into<Vec2>,
        cell_size: f32,
        size: impl Into<UVec2>,
    ) -> Result<Self, GroundError> {
        let (origin, size) = (origin.into(), size.into());
        check::count("the number of columns", size.x.into(), 1..=MAX_SIDE)?;
        check::count("the number of rows", size.y.into(), 1..=MAX_SIDE)?;
        check::count(
            "the number of cells",
            u64::from(size.x) * u64::from(size.y),
            1..=MAX_CELLS,
        )?;
        check::lengths("cell_size", &[cell_size])?;
        check::coordinates("origin", origin.as_ref())?;
        check::coordinates(
            "the far corner",
            (origin + size.as_vec2() * cell_size).as_ref(),
        )?;
        Ok(Self {
            origin,
            cell_size,
            size,
            words: vec![0; (size.x.div_ceil(64) * size.y) as usize],
        })
    }

    /// The (x, z) of the corner with the least x and z.
    pub fn origin(&self) -> Vec2 {
        self.origin
    }

    /// The side of a cell in metres.
    pub fn cell_size(&self) -> f32 {
        self.cell_size
    }

    /// The number of cells, as `[columns, rows]`.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// The (x, z) at which the cell at `[column, row]` is judged.
    pub fn center(&self, cell: impl Into<UVec2>) -> Vec2 {
        (self.origin.as_dvec2() + (cell.into().as_dvec2() + 0.5) * f64::from(self.cell_size))
            .as_vec2()
    }

    /// Whether the cell at `[column, row]` is seen; false outside.
    #[inline]
    pub fn is_visible(&self, cell: impl Into<UVec2>) -> bool {
        let cell = cell.into();
        cell.cmplt(self.size).all() && self.words[self.word(cell)] >> (cell.x % 64) & 1 != 0
    }

    /// Whether the cell that holds a column is seen; false outside.
    pub fn is_visible_at(&self, x: f32, z: f32) -> bool {
        let at = (Vec2::new(x, z).as_dvec2() - self.origin.as_dvec2()) / f64::from(self.cell_size);
        at.cmpge(DVec2::ZERO).all() && self.is_visible(at.as_uvec2())
    }

    /// How many cells are seen.
    pub fn visible_count(&self) -> usize {
        self.words
            .iter()
            .map(|word| word.count_ones() as usize)
            .sum()
    }

    /// The bits, row by row, with each row starting a new word and its first cell in the lowest bit.
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// Makes every cell unseen.
    pub fn clear(&mut self) {
        self.words.fill(0);
    }

    /// Marks the cells from `first` on along an axis whose bits are set in `seen`.
    #[inline(always)]
    pub(crate) fn mark_along(&mut self, axis: usize, first: UVec2, mut seen: u32) {
        debug_assert!(first[axis] + (u32::BITS - seen.leading_zeros()) <= self.size[axis]);
        let mut word = self.word(first);
        if axis == 0 {
            let bits = u128::from(seen) << (first.x % 64);
            self.words[word] |= bits as u64;
            if bits >> 64 != 0 {
                self.words[word + 1] |= (bits >> 64) as u64;
            }
        } else {
            while seen != 0 {
                self.words[word] |= u64::from(seen & 1) << (first.x % 64);
                (seen, word) = (seen >> 1, word + self.size.x.div_ceil(64) as usize);
            }
        }
    }

    #[inline]
    fn word(&self, cell: UVec2) -> usize {
        (cell.y * self.size.x.div_ceil(64) + cell.x / 64) as usize
    }
}
