//! Changes to a grid. The work follows the cells that change.

use alloc::sync::Arc;

use glam::{IVec2, Vec3};

use super::cells::Cells;
use super::nav_grid::{NavGrid, shape};
use super::rules::DiagonalRule;
use crate::check::COST_FACTOR;
use crate::surface::obstacle::{Obstacle, ObstacleId, Obstacles};
use crate::tiles::layout::Layout;
use crate::tiles::regions::{Labelled, UNLABELLED};
use crate::{NavError, Tags};

impl NavGrid {
    /// The same grid with the low corner of cell `[0, 0]` at `origin`, in metres.
    /// Obstacles stay where they are in the world.
    ///
    /// # Errors
    /// If it is not finite, or more than a million cells from zero.
    pub fn with_origin(self, origin: impl Into<Vec3>) -> Result<Self, NavError> {
        let layout = Layout::new(self.size(), origin.into(), self.cell_size())?;
        Ok(self.with_layout(layout))
    }

    /// The same grid with cells `cell_size` metres wide. Obstacles stay where they are in the world.
    ///
    /// # Errors
    /// If it is not in 0.001..=100,000, or less than a millionth of the origin's distance from zero.
    pub fn with_cell_size(self, cell_size: f32) -> Result<Self, NavError> {
        let layout = Layout::new(self.size(), self.origin(), cell_size)?;
        Ok(self.with_layout(layout))
    }

    /// The same grid with another rule for diagonal steps. This takes as long as building it.
    #[must_use]
    pub fn with_diagonal_rule(self, diagonals: DiagonalRule) -> Self {
        self.rebuilt(self.cells.layout, diagonals)
    }

    /// Opens or closes a cell. An open cell stays blocked while an obstacle is on it.
    ///
    /// # Errors
    /// If the cell is off the grid.
    pub fn set_open(&mut self, cell: impl Into<IVec2>, open: bool) -> Result<(), NavError> {
        let cell = cell.into();
        self.cells.layout.check(cell)?;
        let index = self.cells.layout.key(cell) as usize;
        match self.cover.get(index) {
            0 => self.switch(cell, open),
            cover => self.cover.set(index, cover & !1 | u32::from(!open)),
        }
        self.regions.repair(&mut self.cells);
        Ok(())
    }

    /// Makes a cell `cost` times as dear as plain ground.
    ///
    /// # Errors
    /// If the cell is off the grid, or the cost is not in 1..=1e6.
    pub fn set_cost(&mut self, cell: impl Into<IVec2>, cost: f32) -> Result<(), NavError> {
        let cell = cell.into();
        self.cells.layout.check(cell)?;
        COST_FACTOR.check("a cell's cost", cost)?;
        self.write_cost(cell, cost);
        Ok(())
    }

    /// Replaces a cell's tags. A query that avoids one of them does not enter the cell.
    ///
    /// # Errors
    /// If the cell is off the grid.
    pub fn set_tags(
        &mut self,
        cell: impl Into<IVec2>,
        tags: impl Into<Tags>,
    ) -> Result<(), NavError> {
        let cell = cell.into();
        self.cells.layout.check(cell)?;
        self.write_tags(cell, tags.into());
        Ok(())
    }

    /// Blocks the cells under a shape until it is [lifted](Self::lift). Shapes may overlap each
    /// other, closed cells and the grid's edge.
    ///
    /// # Errors
    /// If the shape has a number that is not finite, or a negative size.
    pub fn stamp(&mut self, obstacle: Obstacle) -> Result<ObstacleId, NavError> {
        obstacle.check()?;
        self.cover_with(&obstacle);
        Ok(Arc::make_mut(&mut self.obstacles).insert(obstacle))
    }

    /// Takes an obstacle away and returns it, or `None` if it is not on the grid.
    pub fn lift(&mut self, id: ObstacleId) -> Option<Obstacle> {
        let obstacle = Arc::make_mut(&mut self.obstacles).remove(id)?;
        for cell in obstacle.cells(self.cells.layout) {
            let index = self.cells.layout.key(cell) as usize;
            let cover = self.cover.get(index) - 2;
            self.cover.set(index, if cover < 2 { 0 } else { cover });
            self.switch(cell, cover == 0);
        }
        self.regions.repair(&mut self.cells);
        Some(obstacle)
    }

    /// Stamps checked obstacles on a grid that has none, keeping their ids.
    pub(super) fn adopt(&mut self, obstacles: Arc<Obstacles>) {
        obstacles
            .slots
            .iter()
            .filter_map(|slot| slot.1.as_ref())
            .for_each(|obstacle| self.cover_with(obstacle));
        self.obstacles = obstacles;
    }

    fn with_layout(mut self, layout: Layout) -> Self {
        if !self.obstacles.slots.is_empty() {
            return self.rebuilt(layout, self.diagonal_rule());
        }
        self.cells.layout = layout;
        self.stamps.shape = shape(&self.cells);
        self
    }

    fn rebuilt(&self, layout: Layout, diagonals: DiagonalRule) -> Self {
        let mut grid = Self::of(Cells::new(layout, diagonals, |cell| {
            self.is_open_beneath(cell)
        }));
        self.costs
            .written()
            .for_each(|(index, cost)| grid.write_cost(layout.cell(index as u32), cost));
        self.tags
            .written()
            .for_each(|(index, tags)| grid.write_tags(layout.cell(index as u32), tags));
        grid.adopt(Arc::clone(&self.obstacles));
        grid
    }

    fn write_cost(&mut self, cell: IVec2, cost: f32) {
        let (index, old) = (self.cells.layout.key(cell) as usize, self.term(cell));
        self.dear_cells =
            self.dear_cells + u32::from(cost > 1.0) - u32::from(self.costs.get(index) > 1.0);
        self.costs.set(index, cost);
        self.book(cell, old);
    }

    fn write_tags(&mut self, cell: IVec2, tags: Tags) {
        let (index, old) = (self.cells.layout.key(cell) as usize, self.term(cell));
        let before = self.tags.get(index);
        for (bit, count) in self.tagged_cells.iter_mut().enumerate() {
            *count = *count + (tags.bits() >> bit & 1) - (before.bits() >> bit & 1);
        }
        self.tags.set(index, tags);
        self.book(cell, old);
    }

    fn cover_with(&mut self, obstacle: &Obstacle) {
        for cell in obstacle.cells(self.cells.layout) {
            let index = self.cells.layout.key(cell) as usize;
            let closed_beneath = !self.is_open_beneath(cell);
            self.cover.set(
                index,
                (self.cover.get(index) + 2) | u32::from(closed_beneath),
            );
            self.switch(cell, false);
        }
        self.regions.repair(&mut self.cells);
    }

    /// Sets what searches see of a cell, and notes what the regions must repair.
    fn switch(&mut self, cell: IVec2, open: bool) {
        if self.cells.bitmaps.is_open(cell) == open {
            return;
        }
        let (key, old) = (self.cells.layout.key(cell), self.term(cell));
        self.cells.set_open(cell, open);
        self.book(cell, old);
        if open {
            self.regions.joined(key);
        } else {
            self.regions.retire(self.cells.label(key));
            self.cells.set_label(key, UNLABELLED);
            self.cells
                .joined_to(cell)
                .for_each(|key| self.regions.cut(key));
        }
    }
}
