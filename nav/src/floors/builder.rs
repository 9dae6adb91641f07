//! The settings of a bake.

use glam::{UVec2, Vec2};

use super::floor_grid::FloorGrid;
use super::source::FloorSource;
use super::walker::Walker;
use crate::NavError;
use crate::check::{CELL_SIZE, COORDINATE, Limits};

/// Where, how finely and for whom to bake a [`FloorGrid`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct FloorGridBuilder {
    min: Vec2,
    max: Vec2,
    cell_size: f32,
    walker: Walker,
}

impl FloorGrid {
    /// Plans a grid that covers the rectangle from `min` to `max`, as (x, z) in metres, with cells of
    /// 0.5 m and the default walker.
    pub fn builder(min: impl Into<Vec2>, max: impl Into<Vec2>) -> FloorGridBuilder {
        FloorGridBuilder {
            min: min.into(),
            max: max.into(),
            cell_size: 0.5,
            walker: Walker::default(),
        }
    }
}

impl FloorGridBuilder {
    /// Sets the side of a cell, in metres: 0.001 to 100,000. Floors are sampled at cell centres, so a
    /// passage must be a cell wider than the walker to be found wherever it lies.
    pub fn cell_size(self, cell_size: f32) -> Self {
        Self { cell_size, ..self }
    }

    /// Sets who walks.
    pub fn walker(self, walker: Walker) -> Self {
        Self { walker, ..self }
    }

    /// Samples `source` and makes the grid.
    ///
    /// # Errors
    /// If a setting is out of its range, there would be too many cells, or the source gives a floor
    /// with a number out of its range, or too many floors in one column.
    pub fn bake(&self, source: &impl FloorSource) -> Result<FloorGrid, NavError> {
        COORDINATE.check_all("a coordinate of min", &self.min.to_array())?;
        CELL_SIZE.check("the cell size", self.cell_size)?;
        let mut size = UVec2::ZERO;
        for axis in 0..2 {
            Limits(
                self.min[axis].next_up(),
                1e10,
                "above that of min, and within 1e10",
            )
            .check("a coordinate of max", self.max[axis])?;
            // A sliver that is only rounding gets no cell of its own.
            size[axis] = (libm::ceilf((self.max[axis] - self.min[axis]) / self.cell_size - 1e-3)
                as u32)
                .max(1);
        }
        let mut grid = FloorGrid::empty(size, self.min, self.cell_size, self.walker)?;
        grid.bake_cells(source, grid.store.layout.all())?;
        grid.shrink();
        Ok(grid)
    }
}
