//! Tiles that come and go.

use alloc::sync::Arc;

use glam::{IVec2, UVec2, Vec3};

use super::floor_grid::FloorGrid;
use super::source::FloorSource;
use super::tile::Tile;
use crate::error::NavError;
use crate::tiles::tiling::tile_of;

impl FloorGrid {
    /// The columns and rows of its tiles, each of [`TILE_SIDE`](crate::TILE_SIDE) cells on a side.
    pub fn size_in_tiles(&self) -> UVec2 {
        self.store.layout.tiling.size.as_uvec2()
    }

    /// The `[column, row]` of the tile under or over a point, or `None` off the grid.
    pub fn tile_at(&self, point: impl Into<Vec3>) -> Option<IVec2> {
        self.cell_at(point).map(tile_of)
    }

    /// Whether a tile is on the grid and loaded. One that is not has no floors, stops bodies as a
    /// wall does, and is passed over by [`rebake`](Self::rebake).
    pub fn is_tile_loaded(&self, tile: impl Into<IVec2>) -> bool {
        self.tile_number(tile.into())
            .is_ok_and(|tile| self.store.tiles[tile].is_loaded)
    }

    /// Bakes a whole tile, loaded or not. Its obstacles and links are still there, and wake with it.
    ///
    /// # Errors
    /// If the tile is off the grid, or the source gives a floor that a bake would refuse.
    pub fn load_tile(
        &mut self,
        source: &impl FloorSource,
        tile: impl Into<IVec2>,
    ) -> Result<(), NavError> {
        let tile = self.tile_number(tile.into())?;
        self.work.0.parts.clear();
        self.work
            .0
            .parts
            .push((tile, self.store.layout.tiling.cells(tile)));
        self.bake_parts(source)
    }

    /// Takes a tile's floors away, and frees their memory.
    ///
    /// # Errors
    /// If the tile is off the grid.
    pub fn unload_tile(&mut self, tile: impl Into<IVec2>) -> Result<(), NavError> {
        let tile = self.tile_number(tile.into())?;
        self.replace_tile(tile, Tile::default());
        Ok(())
    }

    pub(super) fn replace_tile(&mut self, tile: usize, new: Tile) {
        self.put_tile(tile, |old| *old = Arc::new(new));
        self.derive([self.store.layout.tiling.cells(tile)]);
    }

    pub(super) fn tile_number(&self, tile: IVec2) -> Result<usize, NavError> {
        let tiling = &self.store.layout.tiling;
        if tiling.all().contains(tile) {
            Ok(tiling.index(tile))
        } else {
            Err(NavError::UnknownTile {
                tile,
                size: self.size_in_tiles(),
            })
        }
    }
}
