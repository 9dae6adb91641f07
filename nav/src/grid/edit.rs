//! Changes to a grid. The work follows the cells that change.

use glam::{IVec2, Vec3};

use super::cells::Cells;
use super::nav_grid::{NavGrid, shape};
use super::rules::DiagonalRule;
use crate::check::COST_FACTOR;
use crate::error::NavError;
use crate::step::LinkId;
use crate::store::slots::Slots;
use crate::surface::link::Link;
use crate::surface::link_steps;
use crate::surface::links::Placed;
use crate::surface::obstacle::{Obstacle, ObstacleId};
use crate::tags::Tags;
use crate::tiles::layout::Layout;
use crate::tiles::rect::Rect;
use crate::traveller::Traveller;

impl NavGrid {
    /// The same grid with the low corner of cell `[0, 0]` at `origin`, in metres.
    /// Obstacles and links stay where they are in the world.
    ///
    /// # Errors
    /// If it is not finite, or more than a million cells from zero, or a link would be off the grid.
    pub fn with_origin(self, origin: impl Into<Vec3>) -> Result<Self, NavError> {
        let layout = Layout::new(self.size(), origin.into(), self.cell_size())?;
        self.with_layout(layout)
    }

    /// The same grid with cells `cell_size` metres wide. Obstacles and links stay where they are in the world.
    ///
    /// # Errors
    /// If it is not in 0.001..=100,000, or less than a millionth of the origin's distance from zero,
    /// or a link would be off the grid.
    pub fn with_cell_size(self, cell_size: f32) -> Result<Self, NavError> {
        let layout = Layout::new(self.size(), self.origin(), cell_size)?;
        self.with_layout(layout)
    }

    /// The same grid with another rule for diagonal steps. This takes as long as building it.
    #[must_use]
    pub fn with_diagonal_rule(self, diagonals: DiagonalRule) -> Self {
        self.rebuilt(self.cells.layout, diagonals, self.links.slots.clone())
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
        self.repair_regions();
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
        Ok(ObstacleId(self.obstacles.insert(obstacle)))
    }

    /// Takes an obstacle away and returns it, or `None` if it is not on the grid.
    pub fn lift(&mut self, id: ObstacleId) -> Option<Obstacle> {
        let obstacle = self.obstacles.remove(id.0)?;
        for cell in obstacle
            .on(&self.cells.layout)
            .cells(self.cells.layout.all())
        {
            let index = self.cells.layout.key(cell) as usize;
            let cover = self.cover.get(index) - 2;
            self.cover.set(index, if cover < 2 { 0 } else { cover });
            self.switch(cell, cover == 0);
        }
        self.repair_regions();
        Some(obstacle)
    }

    /// Adds a link. Each end is the cell of its point, and the link sleeps while either is blocked.
    ///
    /// # Errors
    /// If a number of the link is out of its range, an end is off the grid, or there are 2²⁰ links.
    pub fn add_link(&mut self, link: Link) -> Result<LinkId, NavError> {
        let placed = self.links.place(&self.cells.layout, link)?;
        let id = self.links.insert(&self.cells.layout, placed);
        self.wake(id);
        self.repair_regions();
        Ok(id)
    }

    /// Takes a link away and returns it, or `None` if it is not on the grid.
    pub fn remove_link(&mut self, id: LinkId) -> Option<Link> {
        let placed = self.links.remove(&self.cells.layout, id)?;
        self.record_link(&placed, link_steps::term(self, &placed), 0);
        self.repair_regions();
        Some(placed.link)
    }

    /// Stamps checked obstacles on a grid that has none, and wakes its links.
    pub(super) fn adopt(&mut self, obstacles: Slots<Obstacle>, links: Slots<Placed<IVec2>>) {
        obstacles
            .iter()
            .for_each(|(_, obstacle)| self.cover_with(obstacle));
        self.obstacles = obstacles;
        self.links.adopt(&self.cells.layout, links.clone());
        links
            .iter()
            .for_each(|(handle, _)| self.wake(LinkId(handle)));
        self.repair_regions();
    }

    fn with_layout(mut self, layout: Layout) -> Result<Self, NavError> {
        if self.obstacles.is_unused() && self.links.is_empty() {
            self.cells.layout = layout;
            self.stamps.shape = shape(&self.cells);
            return Ok(self);
        }
        let mut links = self.links.slots.clone();
        for (handle, placed) in self.links.slots.iter() {
            links.set(handle.index, self.links.place(&layout, placed.link)?);
        }
        Ok(self.rebuilt(layout, self.diagonal_rule(), links))
    }

    fn rebuilt(
        &self,
        layout: Layout,
        diagonals: DiagonalRule,
        links: Slots<Placed<IVec2>>,
    ) -> Self {
        let mut grid = Self::of(Cells::new(layout, diagonals, |cell| {
            self.is_open_beneath(cell)
        }));
        self.costs
            .written()
            .for_each(|(index, cost)| grid.write_cost(layout.cell(index as u32), cost));
        self.tags
            .written()
            .for_each(|(index, tags)| grid.write_tags(layout.cell(index as u32), tags));
        grid.adopt(self.obstacles.clone(), links);
        grid
    }

    fn write_cost(&mut self, cell: IVec2, cost: f32) {
        if self.cost(cell) == Some(cost) {
            return;
        }
        let (index, old) = (self.cells.layout.key(cell) as usize, self.term(cell));
        self.dear_cells =
            self.dear_cells + u32::from(cost > 1.0) - u32::from(self.costs.get(index) > 1.0);
        let was_dear = core::mem::replace(self.costs.at_mut(index), cost) > 1.0;
        self.record_cell(cell, old);
        if was_dear != (cost > 1.0) {
            let round = Rect::of(cell)
                .grown(1)
                .intersection(self.cells.layout.all());
            round.cells().for_each(|cell| {
                if was_dear {
                    self.refresh_rough(cell)
                } else {
                    self.cells.set_rough(cell, true)
                }
            });
        }
    }

    fn write_tags(&mut self, cell: IVec2, tags: Tags) {
        let (index, old) = (self.cells.layout.key(cell) as usize, self.term(cell));
        let before = self.tags.get(index);
        for (bit, count) in self.tagged_cells.iter_mut().enumerate() {
            *count = *count + (tags.bits() >> bit & 1) - (before.bits() >> bit & 1);
        }
        self.tags.set(index, tags);
        self.record_cell(cell, old);
    }

    fn cover_with(&mut self, obstacle: &Obstacle) {
        for cell in obstacle
            .on(&self.cells.layout)
            .cells(self.cells.layout.all())
        {
            let index = self.cells.layout.key(cell) as usize;
            let closed_beneath = !self.is_open_beneath(cell);
            self.cover.set(
                index,
                (self.cover.get(index) + 2) | u32::from(closed_beneath),
            );
            self.switch(cell, false);
        }
        self.repair_regions();
    }

    /// Sets what searches see of a cell, and notes what the regions must repair.
    fn switch(&mut self, cell: IVec2, open: bool) {
        if self.cells.bitmaps.is_open(cell) == open {
            return;
        }
        let old = self.term(cell);
        self.cells.set_open(cell, open);
        self.record_cell(cell, old);
        self.note_switch(cell);
        let tile = self.cells.layout.tiling.index_of(cell);
        for place in 0..self.links.count_in_tile(tile) {
            let (id, placed) = self.links.nth_in_tile(tile, place);
            if placed.cells.contains(&cell) {
                self.record_link(&placed, link_steps::term(self, &placed), 0);
                self.wake(id);
            }
        }
    }

    /// Finds the nodes of a link that is not in the stamps, and enters it there.
    fn wake(&mut self, id: LinkId) {
        if let Some(&placed) = self.links.slots.get(id.0) {
            let nodes = link_steps::find_nodes(self, &self.body(&Traveller::new()), &placed.link);
            let placed = Placed { nodes, ..placed };
            self.links.slots.set(id.0.index, placed);
            self.record_link(&placed, 0, link_steps::term(self, &placed));
        }
    }

    fn record_link(&mut self, placed: &Placed<IVec2>, old: u64, new: u64) {
        let tiling = self.cells.layout.tiling;
        for cell in placed.cells {
            self.stamps
                .replace_in_tile(&tiling, tiling.index_of(cell), old, new);
            self.work.0.dirty.push(tiling.index_of(cell));
            self.refresh_rough(cell);
        }
    }

    fn refresh_rough(&mut self, cell: IVec2) {
        let is_dear = |cell| self.cost(cell).is_some_and(|cost| cost > 1.0);
        let is_rough = Rect::of(cell).grown(1).cells().any(is_dear)
            || self.links.may_end_in(&self.cells.layout, cell);
        self.cells.set_rough(cell, is_rough);
    }

    /// Panics unless its bitmaps, stamps and regions are those of a grid built afresh.
    #[cfg(test)]
    pub(crate) fn validate(&self) {
        let fresh = self.rebuilt(
            self.cells.layout,
            self.diagonal_rule(),
            self.links.slots.clone(),
        );
        assert!(*self == fresh && self.cells.has_same_stops(&fresh.cells));
        assert!(self.stamps.blocks().eq(fresh.stamps.blocks()));
        self.regions.validate();
        crate::validate::regions(self, |cell| self.regions.region(self.part(cell)));
    }
}
