//! Several edits as one.

use super::tile_map::TileMap;
use crate::error::TileMapError;

/// # Batches
impl TileMap {
    /// Makes all that `edits` does one revision, or, if it fails, does none of it.
    ///
    /// `edits` works on a draft, in which each edit sees those before it. Rectangles less than 32
    /// cells apart are reported as one, and a batch as at most 64. A batch that leaves the map as it
    /// was is no edit.
    ///
    /// ```
    /// use underfoot_tilemap_z::{TerrainZ, TileMap, TileMapError};
    ///
    /// let mut map = TileMap::new([64, 64])?;
    /// let (seen, high) = (map.revision(), TerrainZ::new(9)?);
    /// let dam = |last| move |map: &mut TileMap| (60..=last).try_for_each(|x| map.set_ground_z([x, 5], high));
    /// assert!(map.batch(dam(64)).is_err());
    /// assert_eq!(map.revision(), seen);
    /// map.batch(dam(63))?;
    /// assert_eq!(map.changes_since(seen).count(), 1);
    /// # Ok::<(), TileMapError>(())
    /// ```
    ///
    /// # Errors
    /// The error of `edits`, or [`TileMapError::Resized`] if it swaps the draft for a map of another
    /// size.
    pub fn batch<T, E: From<TileMapError>>(
        &mut self,
        edits: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        let mut draft = Self {
            cells: self.cells.clone(),
            sums: self.sums.clone(),
            history: self.history.open_batch(),
        };
        let result = edits(&mut draft)?;
        if draft.size() != self.size() {
            return Err(TileMapError::Resized.into());
        }
        match draft.history.close_batch(self.revision()) {
            Some(edit) => {
                let before = self.sums.total();
                (self.cells, self.sums) = (draft.cells, draft.sums);
                self.record_outcome(before, edit);
            }
            None => self.replace_cells(draft.cells),
        }
        Ok(result)
    }
}
