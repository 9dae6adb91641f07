//! The map and its plain reads.

use core::fmt;

use glam::{IVec2, UVec2};

use super::change::Change;
use super::history::{History, Revision};
use crate::cell::{Land, LandCorners, LandShape, Static, TerrainZ};
use crate::error::TileMapError;
use crate::store::{Cells, Chunk, HashSums, Layout};

/// A grid of cells, each with a land tile, a height and any number of statics.
///
/// Cells are `[x, y]` from `[0, 0]`, and Z is up. A map is 1 to 32,768 cells on a side. Level
/// stretches of one kind of land take almost no memory, and varied ones about 4 bytes a cell.
/// A clone shares its cells with the original until either is edited, so keeping one for
/// rollback is cheap.
///
/// Two maps are equal when their contents are, whatever their revisions.
#[derive(Clone)]
pub struct TileMap {
    pub(super) cells: Cells,
    pub(super) sums: HashSums,
    pub(super) history: History,
}

impl TileMap {
    /// The most cells on a side.
    pub const MAX_SIDE: u32 = Layout::MAX_SIDE;

    /// A map of `[columns, rows]` cells of walkable land with id 0, all at height 0.
    ///
    /// # Errors
    /// If a side is 0 or above [`Self::MAX_SIDE`].
    pub fn new(size: impl Into<UVec2>) -> Result<Self, TileMapError> {
        Ok(Self::from_cells(Cells::filled(
            Layout::new(size.into())?,
            Land::default(),
        )))
    }

    pub(crate) fn from_cells(cells: Cells) -> Self {
        Self {
            history: History::new(cells.fingerprint()),
            sums: HashSums::new(&cells),
            cells,
        }
    }

    #[inline]
    pub(crate) fn cells(&self) -> &Cells {
        &self.cells
    }

    #[cfg(feature = "serde")]
    pub(crate) fn history(&self) -> &History {
        &self.history
    }

    /// The [content hash](Self::content_hash) of the whole map.
    #[cfg(feature = "serde")]
    pub(crate) fn whole_hash(&self) -> u64 {
        self.sums.total()
    }

    pub(super) fn whole_area(&self) -> Change {
        Change {
            min: IVec2::ZERO,
            max: self.cells.layout().last_cell(),
        }
    }

    /// Columns and rows.
    #[inline]
    pub fn size(&self) -> UVec2 {
        self.cells.layout().size()
    }

    /// Whether `cell` is on the map.
    #[inline]
    pub fn contains(&self, cell: impl Into<IVec2>) -> bool {
        self.cells.layout().contains(cell.into())
    }

    /// The height stored for `cell`. Outside the map it is 0.
    #[inline]
    pub fn ground_z_at(&self, cell: impl Into<IVec2>) -> TerrainZ {
        self.cells.word(cell.into()).z()
    }

    /// Every cell that is not at height 0, with its height, by y and then x. It allocates a byte
    /// for every 1,024 cells, to pass over level ground.
    pub fn raised_cells(&self) -> impl Iterator<Item = (IVec2, TerrainZ)> {
        self.cells.raised()
    }

    /// The land tile of `cell`, if it is on the map.
    #[inline]
    pub fn land_at(&self, cell: impl Into<IVec2>) -> Option<Land> {
        let cell = cell.into();
        self.contains(cell).then(|| self.cells.land(cell))
    }

    /// Whether `cell` is on the map, and its land walkable and not void. Statics play no part.
    #[inline]
    pub fn is_walkable(&self, cell: impl Into<IVec2>) -> bool {
        self.cells.word(cell.into()).flags().is_walkable()
    }

    /// The heights of the corners of `cell`. A corner that belongs to a cell off the map is at 0.
    #[inline]
    pub fn corners_at(&self, cell: impl Into<IVec2>, shape: LandShape) -> LandCorners {
        let cell = cell.into();
        LandCorners::gather(shape, |offset| {
            self.ground_z_at(cell.wrapping_add(offset.into()))
        })
    }

    /// The height gate: whether `into` [is walkable](Self::is_walkable) and the two stored heights
    /// differ by at most `max_step_z`, up or down.
    ///
    /// It looks at nothing else, not even at whether the cells touch. For statics, storeys and
    /// diagonals use [`Self::step`].
    #[inline]
    pub fn can_step(
        &self,
        from: impl Into<IVec2>,
        into: impl Into<IVec2>,
        max_step_z: u16,
    ) -> bool {
        let (from, into) = (self.cells.word(from.into()), self.cells.word(into.into()));
        let rise = i32::from(into.z()) - i32::from(from.z());
        into.flags().is_walkable() & (rise.unsigned_abs() <= u32::from(max_step_z))
    }

    /// The statics of `cell`, in the order in which they were added.
    #[inline]
    pub fn statics_at(&self, cell: impl Into<IVec2>) -> &[Static] {
        self.cells.statics.at(cell.into())
    }

    /// Every static with its cell. Those of one cell come together and in order; cells come in an
    /// order that depends only on where they are.
    pub fn statics(&self) -> impl Iterator<Item = (IVec2, &Static)> {
        self.cells.all_statics()
    }

    /// A hash of the size, land, heights and statics, to tell whether two peers hold the same map.
    ///
    /// It is the same on every platform and does not depend on how the map came to be. It reads the
    /// whole map; to notice edits, use [`Self::revision`]. It is no defence against a cheat.
    pub fn fingerprint(&self) -> u64 {
        self.cells.fingerprint()
    }

    /// A hash of the land, heights and statics of every chunk of 32 x 32 cells that meets a
    /// rectangle, to find where two maps differ or whether a cache is stale. Both corners are
    /// inclusive, and may be off the map.
    ///
    /// Like [`Self::fingerprint`] it depends only on the contents, on every platform. But edits keep
    /// it up, so it takes well under a microsecond for a rectangle of any size.
    pub fn content_hash(&self, min: impl Into<IVec2>, max: impl Into<IVec2>) -> u64 {
        let whole = self.whole_area();
        let (min, max) = (min.into().max(whole.min), max.into().min(whole.max));
        if min.cmpgt(max).any() {
            0
        } else if (Change { min, max }) == whole {
            self.sums.total()
        } else {
            self.sums.sum(Chunk::of(min), Chunk::of(max))
        }
    }

    /// The present moment in the map's history. Every edit that changes something moves it on.
    #[inline]
    pub fn revision(&self) -> Revision {
        self.history.now()
    }

    /// The rectangles edited after `revision`, oldest first. They may overlap.
    ///
    /// For a revision that is forgotten, or from another history, it is the whole map. The last 1,024
    /// edits are remembered, or fewer if they add or remove more than two million statics.
    pub fn changes_since(&self, revision: Revision) -> impl Iterator<Item = Change> {
        let entries = self.history.since(revision);
        let everything = entries.is_none().then(|| self.whole_area());
        let known = entries.into_iter().flatten();
        known
            .flat_map(|entry| entry.edit.changes())
            .copied()
            .chain(everything)
    }
}

impl PartialEq for TileMap {
    fn eq(&self, other: &Self) -> bool {
        self.cells == other.cells
    }
}

impl Eq for TileMap {}

impl fmt::Debug for TileMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TileMap")
            .field("size", &self.size())
            .field("revision", &self.revision())
            .finish_non_exhaustive()
    }
}
