//! The settings of a bake.

use alloc::sync::Arc;
use alloc::vec::Vec;

use glam::{UVec2, Vec2};

use super::bake::Baker;
use super::floor_grid::FloorGrid;
use super::source::FloorSource;
use super::store::{Settings, Store};
use super::tile::{Tile, TileWriter};
use super::walker::Walker;
use crate::check::{CELL_SIZE, COORDINATE, Limits};
use crate::error::NavError;
use crate::store::threads::{Progress, map_on_all_cores};

/// Where, how finely and for whom to bake a [`FloorGrid`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct FloorGridBuilder {
    min: Vec2,
    max: Vec2,
    cell_size: f32,
    walker: Walker,
    max_radius: Option<f32>,
    edge_is_wall: bool,
    min_region_area: f32,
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
            max_radius: None,
            edge_is_wall: false,
            min_region_area: 0.0,
        }
    }
}

impl FloorGridBuilder {
    /// Sets the side of a cell, in metres: 0.001 to 100,000. Routes pass through cell centres, so a
    /// passage must be one and a half cells wider than the walker to be found at any angle and offset.
    pub fn cell_size(self, cell_size: f32) -> Self {
        Self { cell_size, ..self }
    }

    /// Sets who walks.
    pub fn walker(self, walker: Walker) -> Self {
        Self { walker, ..self }
    }

    /// Lets the grid also serve [wider bodies](crate::Traveller::with_radius), up to this radius in
    /// metres: from the walker's up to 32 cells. Edits take longer, the larger it is.
    pub fn max_radius(self, max_radius: f32) -> Self {
        Self {
            max_radius: Some(max_radius),
            ..self
        }
    }

    /// Makes bodies keep their radius from the grid's edge, which otherwise only stops their centres.
    pub fn walled(self) -> Self {
        Self {
            edge_is_wall: true,
            ..self
        }
    }

    /// Hides the nodes of any region smaller than this many square metres, such as a table's top. The
    /// tiles keep them, and they show again when an edit or a link makes their region large enough.
    pub fn min_region_area(self, min_region_area: f32) -> Self {
        Self {
            min_region_area,
            ..self
        }
    }

    /// Samples `source` on this thread and makes the grid.
    ///
    /// # Errors
    /// If a setting is out of its range, there would be too many cells, or the source gives a floor
    /// with a number out of its range, or too many floors in one column.
    pub fn bake(&self, source: &impl FloorSource) -> Result<FloorGrid, NavError> {
        let (grid, mut work) = (self.plan()?, Default::default());
        let tiles =
            (0..grid.store.tiles.len()).map(|tile| bake_tile(&grid.store, source, tile, &mut work));
        let tiles = tiles.collect::<Result<_, _>>()?;
        Ok(grid.with_tiles(tiles))
    }

    /// The same grid, baked on all cores with the `parallel` feature. `progress` is called after each
    /// tile, from any thread.
    ///
    /// # Errors
    /// As [`Self::bake`].
    pub fn bake_with_progress(
        &self,
        source: &(impl FloorSource + Sync),
        progress: impl Fn(Progress) + Sync,
    ) -> Result<FloorGrid, NavError> {
        let grid = self.plan()?;
        let tiles = map_on_all_cores(grid.store.tiles.len(), progress, |work, tile| {
            bake_tile(&grid.store, source, tile, work)
        });
        Ok(grid.with_tiles(tiles.into_iter().collect::<Result<_, _>>()?))
    }

    /// The grid with no tile loaded, for a world that is [streamed](FloorGrid::load_tile).
    ///
    /// # Errors
    /// If a setting is out of its range, or there would be too many cells.
    pub fn unloaded(&self) -> Result<FloorGrid, NavError> {
        Ok(self.plan()?.with_tiles(Vec::new()))
    }

    fn plan(&self) -> Result<FloorGrid, NavError> {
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
        let settings = Settings {
            walker: self.walker,
            max_radius: self.max_radius.unwrap_or(self.walker.radius()),
            edge_is_wall: self.edge_is_wall,
            min_region_area: self.min_region_area,
        };
        FloorGrid::new(size, self.min, self.cell_size, settings)
    }
}

fn bake_tile(
    store: &Store,
    source: &impl FloorSource,
    tile: usize,
    (baker, writer): &mut (Baker, TileWriter),
) -> Result<Arc<Tile>, NavError> {
    baker.bake(
        store,
        source,
        store.layout.tiling.cells(tile),
        &store.tiles[tile],
        writer,
    )?;
    Ok(Arc::new(writer.tile.clone()))
}
