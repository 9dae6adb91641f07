//! Edits. Each is checked first, so one that is refused changes nothing.

use alloc::vec::Vec;

use glam::IVec2;

use super::change::{Change, Write};
use super::history::Sort;
use super::tile_map::TileMap;
use crate::cell::{Land, LandFlags, Static, TerrainZ};
use crate::error::TileMapError;
use crate::store::{Chunk, Patch};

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
        self.cells.layout().check_rectangle(cell, cell)?;
        let detail = item.to_bits().to_le_bytes();
        self.commit_one(Write::AddStatic { cell, item }, Sort::AddStatic, &detail);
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
        let (index, detail) = (index as u32, item.to_bits().to_le_bytes());
        self.commit_one(
            Write::RemoveStatic { cell, index },
            Sort::RemoveStatic,
            &detail,
        );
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
        self.cells.layout().check_rectangle(min, max)?;
        let mut writes = Vec::new();
        let stacks = Chunk::all_in(min, max).flat_map(|chunk| self.cells.statics.stacks(chunk));
        for (cell, stack) in stacks.filter(|&(cell, _)| cell.clamp(min, max) == cell) {
            let first = writes.len();
            let doomed = (0..).zip(stack).filter(|(_, item)| !keep(cell, item));
            writes.extend(doomed.map(|(index, _)| Write::RemoveStatic { cell, index }));
            // Latest first, so that no removal moves the next one.
            writes[first..].reverse();
        }
        let count = writes.len();
        if let Some(area) = writes
            .iter()
            .map(|write| write.area())
            .reduce(Change::union)
        {
            self.commit(writes, [area].into());
        }
        Ok(count)
    }

    fn patch(&mut self, min: IVec2, max: IVec2, patch: Patch) -> Result<(), TileMapError> {
        self.cells.layout().check_rectangle(min, max)?;
        let area = Change { min, max };
        self.commit_one(
            Write::Land { area, patch },
            Sort::Land,
            patch.to_bytes().as_flattened(),
        );
        Ok(())
    }
}
