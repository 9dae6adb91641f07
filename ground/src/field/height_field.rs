//! The type, and the ways to build it.

use alloc::vec::Vec;
use core::fmt;

use glam::{UVec2, Vec2};

use super::grid::{Grid, Layout, check_height, sample_count};
use super::pyramid::Pyramid;
use super::samples::{HOLE, Samples};
use crate::bounds::Region;
use crate::check;
use crate::error::GroundError;

/// A regular grid of heights, solid below. Columns run along X and rows along Z.
///
/// There is one surface: each cell is two triangles, split from corner (0, 0) to (1, 1). Heights,
/// rays, meshes, area and volume all agree with it. A sample may be a hole, which removes the four
/// cells around it; the rim of a hole is ground.
///
/// A field has from 2 to 65,537 samples on a side and at most 16,385² in all. Heights and corners
/// are within ±10⁹ m, and spacings at least 10⁻⁶ m. It takes about 4.7 bytes a sample.
/// A clone shares them, and an edit copies only the pages of 64 x 64 cells that it touches.
#[derive(Clone)]
pub struct HeightField {
    pub(super) grid: Grid,
    pub(super) pyramid: Pyramid,
}

impl HeightField {
    /// Takes `[columns, rows]` heights row by row, `spacing` metres apart along X and Z.
    ///
    /// # Errors
    /// If the size, the spacing or a height is out of range, or the list has another length.
    pub fn new(
        size: impl Into<UVec2>,
        spacing: impl Into<Vec2>,
        heights: Vec<f32>,
    ) -> Result<Self, GroundError> {
        let layout = Layout::new(size.into(), spacing.into(), Vec2::ZERO)?;
        check::length(sample_count(layout.size)?, heights.len())?;
        layout
            .samples()
            .zip(&heights)
            .try_for_each(|(at, &y)| check_height(at, y))?;
        Ok(Self::from_list(layout, &heights))
    }

    /// Asks a function of (column, row) for each height, row by row.
    ///
    /// # Errors
    /// If the size, the spacing or a height is out of range.
    pub fn from_fn(
        size: impl Into<UVec2>,
        spacing: impl Into<Vec2>,
        mut height: impl FnMut(u32, u32) -> f32,
    ) -> Result<Self, GroundError> {
        Self::from_fn_with_holes(size, spacing, |column, row| Some(height(column, row)))
    }

    /// Like [`from_fn`](Self::from_fn), with a hole wherever the function gives none.
    ///
    /// # Errors
    /// If the size, the spacing or a height is out of range.
    pub fn from_fn_with_holes(
        size: impl Into<UVec2>,
        spacing: impl Into<Vec2>,
        mut height: impl FnMut(u32, u32) -> Option<f32>,
    ) -> Result<Self, GroundError> {
        let layout = Layout::new(size.into(), spacing.into(), Vec2::ZERO)?;
        let heights = Samples::try_new(layout.size, |row, line| {
            for (column, place) in (0..).zip(line) {
                let checked = |y| check_height(UVec2::new(column, row), y).map(|()| y);
                *place = height(column, row).map_or(Ok(HOLE), checked)?;
            }
            Ok::<(), GroundError>(())
        })?;
        Ok(Self::from_grid(Grid { layout, heights }))
    }

    /// Takes a full list in which every height is in range or is [`HOLE`].
    #[cfg(feature = "import")]
    pub(crate) fn from_checked(
        size: UVec2,
        spacing: Vec2,
        heights: Vec<f32>,
    ) -> Result<Self, GroundError> {
        check::length(sample_count(size)?, heights.len())?;
        Ok(Self::from_list(
            Layout::new(size, spacing, Vec2::ZERO)?,
            &heights,
        ))
    }

    pub(super) fn from_list(layout: Layout, heights: &[f32]) -> Self {
        let heights = Samples::new(layout.size, heights);
        Self::from_grid(Grid { layout, heights })
    }

    pub(super) fn from_grid(grid: Grid) -> Self {
        Self {
            pyramid: Pyramid::new(&grid),
            grid,
        }
    }

    /// Puts the first sample at this (x, z). The default is (0, 0).
    ///
    /// # Errors
    /// If a corner would be out of range.
    pub fn with_origin(mut self, origin: impl Into<Vec2>) -> Result<Self, GroundError> {
        self.grid.layout = Layout::new(self.size(), self.spacing(), origin.into())?;
        Ok(self)
    }

    /// Sets the metres between samples along X and Z, as an image cannot tell them.
    ///
    /// # Errors
    /// If the spacing or a corner would be out of range.
    pub fn with_spacing(mut self, spacing: impl Into<Vec2>) -> Result<Self, GroundError> {
        self.grid.layout = Layout::new(self.size(), spacing.into(), self.origin())?;
        Ok(self)
    }

    /// The number of samples, as `[columns, rows]`.
    #[inline]
    pub fn size(&self) -> UVec2 {
        self.grid.layout.size
    }

    /// The metres between samples along X and Z.
    #[inline]
    pub fn spacing(&self) -> Vec2 {
        self.grid.layout.spacing
    }

    /// The (x, z) of the first sample.
    #[inline]
    pub fn origin(&self) -> Vec2 {
        self.region().min
    }

    /// The metres from the first sample to the last, along X and Z.
    pub fn extent(&self) -> Vec2 {
        self.grid.layout.last().as_vec2() * self.spacing()
    }

    /// The rectangle that it covers.
    #[inline]
    pub fn region(&self) -> Region {
        self.grid.layout.region
    }

    /// Every sample, row by row; none for a hole.
    pub fn heights(&self) -> impl ExactSizeIterator<Item = Option<f32>> + Clone {
        self.grid.heights.iter().map(|y| (!y.is_nan()).then_some(y))
    }
}

impl PartialEq for HeightField {
    fn eq(&self, other: &Self) -> bool {
        self.grid.layout == other.grid.layout && self.heights().eq(other.heights())
    }
}

impl fmt::Debug for HeightField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HeightField")
            .field("size", &self.size())
            .field("spacing", &self.spacing())
            .field("origin", &self.origin())
            .finish_non_exhaustive()
    }
}
