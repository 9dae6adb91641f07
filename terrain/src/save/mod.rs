//! Saves, snapshots and deltas.

pub(crate) mod error;
mod frame;
pub(crate) mod parts;
mod read;
mod wire;
mod write;

use alloc::vec::Vec;

use self::parts::{Rectangle, read_all};
use self::read::{check_settings, check_whole, read_state};
use self::wire::Delta;
use self::write::{delta_hash, write_snapshot};
use crate::changes::journal::Revision;
use crate::field::grid::{Area, MAX_CHUNK_SIZE};
use crate::state::State;
use crate::terrain::Terrain;

pub use error::TerrainLoadError;
pub use wire::TerrainSnapshot;

/// # Saving
///
/// These need the `serde` feature. Data loads whenever what it uses means the same: the bounds, the
/// cell size, the base, its profiles and materials, the gravity if pieces fly, and the fire reach if
/// anything burns. Budgets, colours, the chunk size and the rest of the catalogue may differ.
impl Terrain {
    /// The state as compact bytes. A terrain that loads them goes on exactly as this one does.
    #[must_use]
    pub fn save(&self) -> Vec<u8> {
        frame::SAVE.write(&self.snapshot())
    }

    /// Takes the state from bytes that [`save`](Self::save) made, and reports what differs as changes.
    ///
    /// # Errors
    /// If the bytes are damaged or from a different terrain. This one is then as it was.
    pub fn load(&mut self, bytes: &[u8]) -> Result<(), TerrainLoadError> {
        self.load_snapshot(&frame::SAVE.read(bytes)?)
    }

    /// The state as a value for any serde format.
    #[must_use]
    pub fn snapshot(&self) -> TerrainSnapshot {
        write_snapshot(&self.state, &[self.setup().grid.vertices()], None)
    }

    /// Like [`load`](Self::load), from a snapshot.
    ///
    /// # Errors
    /// If the snapshot is malformed or from a different terrain. This one is then as it was.
    pub fn load_snapshot(&mut self, snapshot: &TerrainSnapshot) -> Result<(), TerrainLoadError> {
        let materials = check_settings(self.setup(), snapshot)?;
        self.take_over(&read_state(&self.untouched(), &[], snapshot, &materials)?)
    }

    /// Bytes that bring up to date a peer that has this terrain's ground as of `revision`.
    ///
    /// They hold the vertices, marks and burnt ground that have changed since, and all of the layout,
    /// pieces, slides and flames. For a revision that this terrain does not know, they hold
    /// everything.
    #[must_use]
    pub fn delta_since(&self, revision: Revision) -> Vec<u8> {
        let changes = self.journal.parts_since(&self.setup().grid, revision);
        let areas: Vec<Area> = changes.into_iter().map(Area::corners).collect();
        let recent = self.journal.stamps_since(revision);
        let snapshot = write_snapshot(&self.state, &areas, recent.as_ref());
        frame::DELTA.write(&Delta {
            content: delta_hash(&self.state, &snapshot),
            snapshot,
            areas: areas.into_iter().map(Rectangle::new).collect(),
        })
    }

    /// Takes the state of the terrain that made a [delta](Self::delta_since).
    ///
    /// # Errors
    /// If the bytes are damaged or from a different terrain, or if this terrain differs from the
    /// sender where the delta says nothing. This one is then as it was, and needs a whole save.
    pub fn apply_delta(&mut self, bytes: &[u8]) -> Result<(), TerrainLoadError> {
        let delta: Delta = frame::DELTA.read(bytes)?;
        let materials = check_settings(self.setup(), &delta.snapshot)?;
        let areas = read_all(&delta.areas, "area", |area| {
            area.within(self.setup().grid.vertices())
        })?;
        // Only a wholesale change is wider than a chunk, and each such area costs a pass over them all.
        let is_wide = |area: &Area| area.size().max_element() > MAX_CHUNK_SIZE as i32 + 1;
        error::require(!areas.iter().skip(1).any(is_wide), "area")?;
        let state = read_state(&self.state, &areas, &delta.snapshot, &materials)?;
        if delta_hash(&state, &delta.snapshot) != delta.content {
            return Err(TerrainLoadError::Diverged);
        }
        self.take_over(&state)
    }

    fn take_over(&mut self, state: &State) -> Result<(), TerrainLoadError> {
        check_whole(state)?;
        self.journal.force();
        self.adopt(state);
        Ok(())
    }
}
