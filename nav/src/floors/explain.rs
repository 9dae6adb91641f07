//! Says why there is no node at a point.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::bake::Baker;
use super::closed_reason::ClosedReason;
use super::floor_grid::FloorGrid;
use super::source::FloorSource;
use super::view::View;
use crate::surface::ground::Ground;
use crate::traveller::Traveller;

impl FloorGrid {
    /// Why the traveller cannot stand in the cell of `point`, on the ground nearest to its height, or
    /// `None` if it can. Where the grid has no floor, it asks `source`, which may allocate.
    pub fn why_closed(
        &self,
        source: &impl FloorSource,
        point: impl Into<Vec3>,
        traveller: Traveller,
    ) -> Option<ClosedReason> {
        let (point, layout, view) = (
            point.into(),
            &self.store.layout,
            View::new(self, &traveller),
        );
        let cell = layout.cell_near(point.xz());
        if !(point.is_finite() && layout.contains(cell)) {
            return Some(ClosedReason::NoFloor);
        }
        if !self.store.tiles[layout.tiling.index_of(cell)].is_loaded {
            return Some(ClosedReason::NotLoaded);
        }
        let floor = self
            .ground_in(&view.body, cell, point.y)
            .and_then(|node| self.store.floor(node));
        let gap = floor.map_or(f32::INFINITY, |floor| (floor.y() - point.y).abs());
        if gap > self.walker().max_step()
            && let Some((y, closure)) =
                Baker::default().nearest_refusal(&self.store, source, cell, point.y)
            && (y - point.y).abs() < gap
        {
            return Some(closure);
        }
        match floor {
            None => Some(ClosedReason::NoFloor),
            Some(floor) if self.is_under_obstacle(floor, Vec2::ZERO) => {
                Some(ClosedReason::Obstacle)
            }
            Some(floor) if !view.fits(floor) => Some(ClosedReason::Clearance),
            Some(floor) => (!self.is_open(floor.node)).then_some(ClosedReason::Island),
        }
    }
}
