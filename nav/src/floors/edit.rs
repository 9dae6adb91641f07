//! Changes to a grid of floors. The work follows the cells that change.

use alloc::sync::Arc;

use glam::Vec2;

use super::bake;
use super::floor_grid::FloorGrid;
use super::source::FloorSource;
use super::store::Store;
use super::tile::{DROPS, Tile};
use crate::check::Limits;
use crate::error::NavError;
use crate::step::LinkId;
use crate::surface::link::Link;
use crate::surface::obstacle::{Obstacle, ObstacleId};
use crate::tags::Tags;
use crate::tiles::rect::Rect;
use crate::tiles::tiling::SIDE;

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
        self.rebake_all(source, [[min.into(), max.into()]])
    }

    /// [`Self::rebake`] for many rectangles, each as its `min` and `max`. No tile is done twice.
    ///
    /// # Errors
    /// As [`Self::rebake`]. None of them is then re-baked.
    pub fn rebake_all(
        &mut self,
        source: &impl FloorSource,
        rectangles: impl IntoIterator<Item = [Vec2; 2]>,
    ) -> Result<(), NavError> {
        let (store, work, tiling) = (&self.store, &mut self.work.0, self.store.layout.tiling);
        work.parts.clear();
        work.changes.clear();
        for [min, max] in rectangles {
            Limits(f32::NEG_INFINITY, f32::INFINITY, "a number")
                .check_all("a coordinate of min", &min.to_array())?;
            for axis in 0..2 {
                Limits(min[axis], f32::INFINITY, "at least that of min")
                    .check("a coordinate of max", max[axis])?;
            }
            let cells = store.cells_altered_by(min, max);
            let loaded = tiling
                .touched_by(cells)
                .filter(|&tile| store.tiles[tile].is_loaded);
            work.parts
                .extend(loaded.map(|tile| (tile, tiling.cells(tile).intersection(cells))));
            work.changes.push(store.cells_within(0.51, min, max));
        }
        // Those of one tile are merged, so their order does not matter. A stable sort would allocate.
        #[expect(clippy::disallowed_methods)]
        work.parts.sort_unstable_by_key(|part| part.0);
        work.parts.dedup_by(|later, first| {
            let is_same_tile = later.0 == first.0;
            if is_same_tile {
                first.1 = first.1.union(later.1);
            }
            is_same_tile
        });
        self.bake_parts(source).map_err(|error| {
            // A bad floor at the change says more than one in the margin.
            let work = &mut self.work.0;
            work.changes
                .iter()
                .find_map(|&cells| work.baker.first_error(&self.store, source, cells))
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
        self.finish_edit(self.links.tiles(&self.store.layout, &placed));
        Ok(id)
    }

    /// Takes a link away and returns it, or `None` if it is not on the grid.
    pub fn remove_link(&mut self, id: LinkId) -> Option<Link> {
        let placed = self.links.remove(&self.store.layout, id)?;
        self.finish_edit(self.links.tiles(&self.store.layout, &placed));
        Some(placed.link)
    }

    /// Bakes the `parts` of the working memory again.
    pub(super) fn bake_parts(&mut self, source: &impl FloorSource) -> Result<(), NavError> {
        let (store, work) = (&self.store, &mut self.work.0);
        // All that can fail comes before the first change.
        let mut count = 0;
        for place in 0..work.parts.len() {
            let (tile, cells) = work.parts[place];
            work.fresh
                .resize_with(work.fresh.len().max(count + 1), Default::default);
            work.baker.bake(
                store,
                source,
                cells,
                &store.tiles[tile],
                &mut work.fresh[count],
            )?;
            work.parts[count] = (tile, cells);
            count += usize::from(!work.fresh[count].tile.is_same_bake(&store.tiles[tile]));
        }
        let (mut fresh, parts) = (
            core::mem::take(&mut work.fresh),
            core::mem::take(&mut work.parts),
        );
        for (&(tile, _), writer) in parts[..count].iter().zip(&fresh) {
            self.put_tile(tile, |old| match Arc::get_mut(old) {
                Some(old) => old.copy(&writer.tile),
                None => *old = Arc::new(writer.tile.clone()),
            });
        }
        self.derive(parts[..count].iter().map(|part| part.1));
        fresh.truncate(WARM_TILES);
        (self.work.0.fresh, self.work.0.parts) = (fresh, parts);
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
        self.finish_edit(tiles.drain(..));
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

impl Store {
    fn cells_within(&self, cells: f32, min: Vec2, max: Vec2) -> Rect {
        let margin = cells * self.layout.cell_size;
        self.layout.cells_in(min - margin, max + margin)
    }

    /// The cells whose floors a change of the source in a rectangle can alter.
    fn cells_altered_by(&self, min: Vec2, max: Vec2) -> Rect {
        let near = self.cells_within(bake::margin(self) - 0.5, min, max);
        // A floor at a ledge looks farther out than any other.
        let around = self
            .cells_within(self.drop_depth() as f32 + 0.01, min, max)
            .cells();
        let is_ledge = |cell| {
            self.column(cell)
                .any(|floor| floor.has(DROPS) || self.faces_unloaded(floor))
        };
        let ledges = around.filter(|&cell| !near.contains(cell) && is_ledge(cell));
        ledges.fold(
            if near.is_empty() { Rect::EMPTY } else { near },
            |cells, cell| cells.union(Rect::of(cell)),
        )
    }
}
