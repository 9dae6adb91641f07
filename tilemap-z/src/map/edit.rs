//! Edits. Each is checked first, so one that is refused changes nothing.

use alloc::vec::Vec;

use glam::IVec2;

use super::history::Edit;
use super::tile_map::TileMap;
use crate::cell::{Land, LandFlags, Static, TerrainZ};
use crate::error::TileMapError;
use crate::store::{Cells, Patch};

/// # Edits
///
/// A rectangle is given by its least and greatest cell, both inclusive. An edit is refused, and
/// changes nothing, if a cell is off the map or `min` is beyond `max`.
impl TileMap {
    /// Sets the height of one cell. Its statics stay where they are.
    pub fn set_ground_z(
        &mut self,
        cell: impl Into<IVec2>,
        z: TerrainZ,
    ) -> Result<(), TileMapError> {
        let cell = cell.into();
        self.fill_ground_z(cell, cell, z)
    }

    /// Sets the height of a rectangle.
    pub fn fill_ground_z(
        &mut self,
        min: impl Into<IVec2>,
        max: impl Into<IVec2>,
        z: TerrainZ,
    ) -> Result<(), TileMapError> {
        self.patch(min.into(), max.into(), Patch::z(z))
    }

    /// Sets the land tile of one cell, and keeps its height.
    pub fn set_land(&mut self, cell: impl Into<IVec2>, land: Land) -> Result<(), TileMapError> {
        let cell = cell.into();
        self.fill_land(cell, cell, land)
    }

    /// Sets the land tile of a rectangle, and keeps its heights.
    pub fn fill_land(
        &mut self,
        min: impl Into<IVec2>,
        max: impl Into<IVec2>,
        land: Land,
    ) -> Result<(), TileMapError> {
        self.patch(min.into(), max.into(), Patch::land(land))
    }

    /// Opens or blocks the land of one cell. Land that is opened is no longer void.
    pub fn set_walkable(
        &mut self,
        cell: impl Into<IVec2>,
        walkable: bool,
    ) -> Result<(), TileMapError> {
        let cell = cell.into();
        self.fill_walkable(cell, cell, walkable)
    }

    /// Opens or blocks the land of a rectangle. Land that is opened is no longer void.
    pub fn fill_walkable(
        &mut self,
        min: impl Into<IVec2>,
        max: impl Into<IVec2>,
        walkable: bool,
    ) -> Result<(), TileMapError> {
        let patch = if walkable {
            Patch::flags(LandFlags::VOID, LandFlags::WALKABLE)
        } else {
            Patch::flags(LandFlags::WALKABLE, LandFlags::NONE)
        };
        self.patch(min.into(), max.into(), patch)
    }

    /// Adds a static to a cell, after those already there.
    pub fn add_static(&mut self, cell: impl Into<IVec2>, item: Static) -> Result<(), TileMapError> {
        let cell = cell.into();
        self.check_rectangle(cell, cell)?;
        self.cells.statics.push(cell, item);
        self.history
            .record(Edit::AddStatic, cell, cell, &item.to_bytes());
        Ok(())
    }

    /// Removes the last static of `cell` that equals `item`, and says whether there was one.
    ///
    /// Statics are named by their value, not by a handle, so that the same call works on every peer
    /// and after any save. [`Static::with_user`] tells apart those that would be equal.
    pub fn remove_static(&mut self, cell: impl Into<IVec2>, item: Static) -> bool {
        let cell = cell.into();
        let Some(index) = self
            .statics_at(cell)
            .iter()
            .rposition(|other| *other == item)
        else {
            return false;
        };
        self.cells.statics.remove(cell, index);
        self.history
            .record(Edit::RemoveStatic, cell, cell, &item.to_bytes());
        true
    }

    /// Removes the statics in a rectangle for which `keep` is false, such as a whole house, and
    /// returns how many there were.
    pub fn retain_statics(
        &mut self,
        min: impl Into<IVec2>,
        max: impl Into<IVec2>,
        mut keep: impl FnMut(IVec2, &Static) -> bool,
    ) -> Result<usize, TileMapError> {
        let (min, max) = (min.into(), max.into());
        self.check_rectangle(min, max)?;
        let (mut kept, mut thinned, mut removed) = (Vec::new(), Vec::new(), Vec::new());
        let (mut first, mut last) = (max, min);
        for chunk in self.cells.layout().chunks_in(min, max) {
            let (kept_before, removed_before) = (kept.len(), removed.len());
            for (place, (cell, item)) in self.cells.statics.in_chunk(chunk).enumerate() {
                if cell.clamp(min, max) != cell || keep(cell, item) {
                    kept.push((cell, *item));
                } else {
                    (first, last) = (first.min(cell), last.max(cell));
                    removed.push([chunk as u64, place as u64].map(u64::to_le_bytes));
                }
            }
            if removed.len() > removed_before {
                thinned.push(chunk);
            } else {
                kept.truncate(kept_before);
            }
        }
        if !removed.is_empty() {
            thinned
                .into_iter()
                .for_each(|chunk| self.cells.statics.clear_chunk(chunk));
            self.cells.statics.extend(kept);
            self.history.record(
                Edit::RetainStatics,
                first,
                last,
                removed.as_flattened().as_flattened(),
            );
        }
        Ok(removed.len())
    }

    /// Swaps in new contents of the same size, as one edit of the whole map.
    pub(crate) fn replace_cells(&mut self, cells: Cells) {
        if cells != self.cells {
            let (last, fingerprint) = (cells.layout().last_cell(), cells.fingerprint());
            self.history
                .record(Edit::Replace, IVec2::ZERO, last, &fingerprint.to_le_bytes());
            self.cells = cells;
        }
    }

    fn patch(&mut self, min: IVec2, max: IVec2, patch: Patch) -> Result<(), TileMapError> {
        self.check_rectangle(min, max)?;
        if self.cells.fill(min, max, patch) {
            self.history
                .record(Edit::Land, min, max, patch.to_bytes().as_flattened());
        }
        Ok(())
    }

    fn check_rectangle(&self, min: IVec2, max: IVec2) -> Result<(), TileMapError> {
        if let Some(cell) = [min, max].into_iter().find(|&cell| !self.contains(cell)) {
            return Err(TileMapError::OffMap {
                cell,
                size: self.size(),
            });
        }
        if min.cmpgt(max).any() {
            return Err(TileMapError::InvertedRectangle { min, max });
        }
        Ok(())
    }
}
