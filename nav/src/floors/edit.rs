//! Changes to a grid of floors. The work follows the cells that change.

use alloc::sync::Arc;

use glam::Vec2;

use super::bake;
use super::floor_grid::FloorGrid;
use super::source::FloorSource;
use super::tile::{DROPS, Tile};
use crate::check::Limits;
use crate::tiles::rect::Rect;
use crate::tiles::tiling::SIDE;
use crate::{Link, LinkId, NavError, Obstacle, ObstacleId, Tags};

/// How many tiles' working memory is kept between edits.
const WARM_TILES: usize = 16;

impl FloorGrid {
    /// Catches up with a change of the source inside the rectangle from `min` to `max`, as (x, z) in
    /// metres. It may reach past the grid, and is widened here by what the walker needs.
    /// Tiles that are not loaded are passed over.
    ///
    /// Once every change has been re-baked, in any order, the grid equals a fresh bake. The work
    /// follows the rectangle, and no change floods the map.
    ///
    /// # Errors
    /// If a corner is NaN, `max` is below `min`, or the source gives a floor that a bake would refuse.
    pub fn rebake(
        &mut self,
        source: &impl FloorSource,
        min: impl Into<Vec2>,
        max: impl Into<Vec2>,
    ) -> Result<(), NavError> {
        let (min, max) = (min.into(), max.into());
        Limits(f32::NEG_INFINITY, f32::INFINITY, "a number")
            .check_all("a coordinate of min", &min.to_array())?;
        for axis in 0..2 {
            Limits(min[axis], f32::INFINITY, "at least that of min")
                .check("a coordinate of max", max[axis])?;
        }
        let (store, layout) = (&self.store, self.store.layout);
        let within = |cells: f32| {
            layout.cells_in(
                min - cells * layout.cell_size,
                max + cells * layout.cell_size,
            )
        };
        // A floor at a ledge looks farther out than any other.
        let near = within(bake::margin(store) - 0.5);
        let ledges = within(store.drop_depth() as f32 + 0.01)
            .cells()
            .filter(|&cell| !near.contains(cell));
        let ledges = ledges.filter(|&cell| {
            store
                .column(cell)
                .any(|floor| floor.has(DROPS) || store.faces_unloaded(floor))
        });
        let cells = ledges.fold(
            if near.is_empty() { Rect::EMPTY } else { near },
            |cells, cell| cells.union(Rect::of(cell)),
        );
        self.bake_cells(source, cells, |_, tile| tile.is_loaded)
            .map_err(|error| {
                // A bad floor at the change says more than one in the margin.
                self.work
                    .0
                    .bakery
                    .first_error(&self.store, source, within(0.51))
                    .unwrap_or(error)
            })
    }

    /// Keeps bodies their radius from a shape until it is [lifted](Self::lift): a door, a crate or a
    /// building. Its top is no floor. Shapes may overlap each other, walls and the grid's edge.
    ///
    /// # Errors
    /// If the shape has a number that is not finite, a negative size, or its top below its bottom.
    pub fn stamp(&mut self, obstacle: Obstacle) -> Result<ObstacleId, NavError> {
        obstacle.check()?;
        let handle = self.obstacles.insert(obstacle);
        self.cover(&obstacle, |grid, tile| {
            grid.stamped.insert(tile, handle.index)
        });
        Ok(ObstacleId(handle))
    }

    /// Takes an obstacle away and returns it, or `None` if it is not on the grid. It needs no source.
    pub fn lift(&mut self, id: ObstacleId) -> Option<Obstacle> {
        let obstacle = self.obstacles.remove(id.0)?;
        self.cover(&obstacle, |grid, tile| {
            grid.stamped.remove(tile, id.0.index)
        });
        Some(obstacle)
    }

    /// Adds a link. Each end is the nearest node on the storey of its point that is not behind a
    /// wall, within the body's radius and three cells. The link sleeps while an end has none.
    ///
    /// # Errors
    /// If a number of the link is out of its range, an end is off the grid, or there are 2²⁰ links.
    pub fn add_link(&mut self, link: Link) -> Result<LinkId, NavError> {
        let placed = self.links.place(&self.store.layout, link)?;
        let id = self.links.insert(&self.store.layout, placed);
        self.seal(self.links.tiles(&self.store.layout, &placed));
        Ok(id)
    }

    /// Takes a link away and returns it, or `None` if it is not on the grid.
    pub fn remove_link(&mut self, id: LinkId) -> Option<Link> {
        let placed = self.links.remove(&self.store.layout, id)?;
        self.seal(self.links.tiles(&self.store.layout, &placed));
        Some(placed.link)
    }

    /// Bakes these cells again in the tiles that `picks` takes.
    pub(super) fn bake_cells(
        &mut self,
        source: &impl FloorSource,
        cells: Rect,
        picks: impl Fn(usize, &Tile) -> bool,
    ) -> Result<(), NavError> {
        let (store, work, tiling) = (&self.store, &mut self.work.0, self.store.layout.tiling);
        // All that can fail comes before the first change.
        let mut count = 0;
        for tile in tiling
            .touched_by(cells)
            .filter(|&tile| picks(tile, &store.tiles[tile]))
        {
            work.fresh
                .resize_with(work.fresh.len().max(count + 1), Default::default);
            let (number, writer) = &mut work.fresh[count];
            work.bakery.bake(
                store,
                source,
                tiling.cells(tile).intersection(cells),
                &store.tiles[tile],
                writer,
            )?;
            (*number, count) = (
                tile,
                count + usize::from(!writer.tile.is_same_bake(&store.tiles[tile])),
            );
        }
        let (mut fresh, mut changed) = (core::mem::take(&mut work.fresh), Rect::EMPTY);
        for (tile, writer) in &fresh[..count] {
            changed = changed.union(tiling.cells(*tile).intersection(cells));
            self.put_tile(*tile, |old| match Arc::get_mut(old) {
                Some(old) => old.copy(&writer.tile),
                None => *old = Arc::new(writer.tile.clone()),
            });
        }
        fresh.truncate(WARM_TILES);
        self.work.0.fresh = fresh;
        if count > 0 {
            self.derive(changed);
        }
        Ok(())
    }

    /// Changes a tile's floors, and leaves deriving to the caller.
    pub(super) fn put_tile(&mut self, tile: usize, change: impl FnOnce(&mut Arc<Tile>)) {
        let tile = &mut self.store.tiles[tile];
        self.upper_floors -= tile.upper_floors();
        self.tagged_tiles -= usize::from(tile.tags != Tags::NONE);
        change(tile);
        self.upper_floors += tile.upper_floors();
        self.tagged_tiles += usize::from(tile.tags != Tags::NONE);
    }

    /// Shows `list` each tile under an obstacle, and catches up with it a row of tiles at a time, so
    /// that a long diagonal wall costs its own tiles.
    fn cover(&mut self, obstacle: &Obstacle, list: impl Fn(&mut Self, usize)) {
        let (tiling, mut tiles) = (
            self.store.layout.tiling,
            core::mem::take(&mut self.work.0.tiles),
        );
        for cells in self.bands_under(obstacle) {
            tiling.touched_by(cells).for_each(|tile| list(self, tile));
        }
        for cells in self.bands_under(obstacle) {
            tiles.extend(tiling.touched_by(self.measure(cells)));
        }
        self.seal(tiles.drain(..));
        self.work.0.tiles = tiles;
    }

    /// For each row of tiles, the cells round an obstacle's part in it. One just off the grid counts
    /// as on its edge.
    pub(super) fn bands_under(&self, obstacle: &Obstacle) -> impl Iterator<Item = Rect> + use<> {
        let (all, footprint) = (self.store.layout.all(), obstacle.on(&self.store.layout));
        let (around, rows) = (
            all.grown(self.store.influence()),
            self.store.layout.tiling.size.y,
        );
        (0..rows).filter_map(move |row| {
            let first = if row == 0 { around.min.y } else { row * SIDE };
            let last = if row == rows - 1 {
                around.max.y
            } else {
                row * SIDE + SIDE - 1
            };
            let band = Rect::new(around.min.with_y(first), around.max.with_y(last));
            let cells = footprint
                .rows(1.0, band)
                .filter(|row| !row.is_empty())
                .reduce(Rect::union)?;
            Some(Rect::new(
                cells.min.clamp(all.min, all.max),
                cells.max.clamp(all.min, all.max),
            ))
        })
    }
}
