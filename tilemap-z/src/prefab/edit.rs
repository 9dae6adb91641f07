//! Placing, moving and removing.

use alloc::vec::Vec;

use super::pieces::{Prefab, raised};
use super::placement::PrefabPlacement;
use crate::error::TileMapError;
use crate::map::{Change, Cover, TileMap, Write};

/// # Prefabs
///
/// Each of these is one edit, and changes nothing if it is refused. None asks whether the prefab
/// [fits](Self::check_placement).
impl TileMap {
    /// Adds the prefab's pieces, after the statics already in their cells. The change is one rectangle.
    ///
    /// # Errors
    /// If a piece would be off the map, or its base outside the range of heights.
    pub fn place_prefab(
        &mut self,
        prefab: &Prefab,
        at: impl Into<PrefabPlacement>,
    ) -> Result<(), TileMapError> {
        self.commit_parts([self.additions(prefab, at.into())?]);
        Ok(())
    }

    /// Takes away what [`Self::place_prefab`] added. Other statics in its cells stay.
    ///
    /// # Errors
    /// If a piece is not there.
    pub fn remove_prefab(
        &mut self,
        prefab: &Prefab,
        at: impl Into<PrefabPlacement>,
    ) -> Result<(), TileMapError> {
        self.commit_parts([self.removals(prefab, at.into())?]);
        Ok(())
    }

    /// Moves or turns a prefab. Its pieces keep their ids; if a turn needs others, remove one prefab
    /// and place another in a [batch](Self::batch).
    ///
    /// # Errors
    /// If it could not be removed or placed.
    pub fn move_prefab(
        &mut self,
        prefab: &Prefab,
        from: impl Into<PrefabPlacement>,
        to: impl Into<PrefabPlacement>,
    ) -> Result<(), TileMapError> {
        self.commit_parts([
            self.removals(prefab, from.into())?,
            self.additions(prefab, to.into())?,
        ]);
        Ok(())
    }

    fn commit_parts<const N: usize>(&mut self, parts: [Vec<Write>; N]) {
        let mut cover = Cover::default();
        let bounds =
            |part: &Vec<Write>| part.iter().map(|write| write.area()).reduce(Change::union);
        parts
            .iter()
            .filter_map(bounds)
            .for_each(|area| cover.add(area));
        self.commit(parts.concat(), cover.into_changes());
    }

    fn additions(&self, prefab: &Prefab, at: PrefabPlacement) -> Result<Vec<Write>, TileMapError> {
        let add = |(offset, &piece)| {
            let cell = at.cell(offset);
            self.cells().layout().check_rectangle(cell, cell)?;
            raised(piece, at).map(|item| Write::AddStatic { cell, item })
        };
        prefab.pieces().map(add).collect()
    }

    /// Of equal statics the last go, so that removing undoes placing.
    fn removals(&self, prefab: &Prefab, at: PrefabPlacement) -> Result<Vec<Write>, TileMapError> {
        let (mut writes, mut wanted) = (Vec::with_capacity(prefab.pieces().len()), Vec::new());
        for (offset, stack) in prefab.stacks() {
            let cell = at.cell(offset);
            for &(_, piece) in stack {
                wanted.push(raised(piece, at)?);
            }
            for (index, item) in self.statics_at(cell).iter().enumerate().rev() {
                if let Some(found) = wanted.iter().rposition(|piece| piece == item) {
                    wanted.remove(found);
                    let index = index as u32;
                    writes.push(Write::RemoveStatic { cell, index });
                }
                if wanted.is_empty() {
                    break;
                }
            }
            if let Some(piece) = wanted.first() {
                return Err(TileMapError::MissingPiece {
                    cell,
                    id: piece.id(),
                });
            }
        }
        Ok(writes)
    }
}
