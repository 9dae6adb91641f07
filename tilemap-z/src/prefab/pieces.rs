//! What a prefab is made of.

use alloc::vec::Vec;

use glam::IVec2;

use super::placement::PrefabPlacement;
use crate::cell::{Static, TerrainZ};
use crate::error::{TileMapError, check_range};
use crate::store::Layout;

/// What a [`Prefab`] must rest on in order to [fit](crate::TileMap::check_placement).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum PrefabGround {
    /// Walkable land or a floor, as for a house.
    #[default]
    Land,
    /// Wet land that is not walkable, or a wet static, as for a boat.
    Water,
    /// Nothing, as for a bridge.
    Nothing,
}

/// A house or a boat: statics with offsets, which are placed, moved, turned and removed as one.
///
/// A map does not remember its prefabs. They are named by value, like statics, so the same call
/// works on every peer and after any save. Keep what changes on its own, such as a door, out of it.
///
/// ```
/// use underfoot_tilemap_z::*;
///
/// let wall = Static::new(7, TerrainZ::ZERO, 20, StaticFlags::IMPASSABLE);
/// let fence = Prefab::new((0..5).map(|x| ([x, 0], wall)))?;
/// let mut map = TileMap::new([64, 64])?;
///
/// let here = PrefabPlacement::new(TilePosition::new([10, 10], 0));
/// map.check_placement(&fence, here)?;
/// map.place_prefab(&fence, here)?;
/// assert!(map.check_placement(&fence, here.turned(1)).is_err());
///
/// map.move_prefab(&fence, here, here.turned(1))?;
/// assert_eq!(map.statics_at([10, 14]), [wall]);
/// map.remove_prefab(&fence, here.turned(1))?;
/// assert_eq!(map, TileMap::new([64, 64])?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "WirePrefab", into = "WirePrefab"))]
pub struct Prefab {
    /// Never empty. By y and then x.
    pieces: Vec<(IVec2, Static)>,
    ground: PrefabGround,
    max_gap: u8,
}

impl Prefab {
    /// Statics, each with its offset in cells from the origin. Their bases count from the origin's
    /// height. It needs [land](PrefabGround::Land), with a gap of at most 2 Z.
    ///
    /// # Errors
    /// If there is no piece, or an offset is beyond 32,767 cells.
    pub fn new<C: Into<IVec2>>(
        pieces: impl IntoIterator<Item = (C, Static)>,
    ) -> Result<Self, TileMapError> {
        let mut pieces = Vec::from_iter(pieces.into_iter().map(|(at, item)| (at.into(), item)));
        if pieces.is_empty() {
            return Err(TileMapError::EmptyPrefab);
        }
        let most = Layout::MAX_SIDE as i32 - 1;
        for cells in pieces.iter().flat_map(|(offset, _)| offset.to_array()) {
            check_range("a piece's offset", cells, -most, most)?;
        }
        pieces.sort_by_key(|(offset, _)| (offset.y, offset.x));
        Ok(Self {
            pieces,
            ground: PrefabGround::Land,
            max_gap: 2,
        })
    }

    /// Sets what it must rest on.
    #[must_use]
    pub fn with_ground(self, ground: PrefabGround) -> Self {
        Self { ground, ..self }
    }

    /// Sets how far below its origin the ground may be and still carry it, in Z.
    #[must_use]
    pub fn with_max_gap(self, max_gap: u8) -> Self {
        Self { max_gap, ..self }
    }

    /// Gives every piece the same [number of the caller's](Static::with_user), such as the house's.
    #[must_use]
    pub fn with_user(mut self, user: u32) -> Self {
        for (_, item) in &mut self.pieces {
            *item = item.with_user(user);
        }
        self
    }

    /// Its statics with their offsets, by y and then x, and in each cell in the order given.
    pub fn pieces(&self) -> impl ExactSizeIterator<Item = (IVec2, &Static)> {
        self.pieces.iter().map(|(offset, item)| (*offset, item))
    }

    /// What it must rest on.
    pub fn ground(&self) -> PrefabGround {
        self.ground
    }

    /// How far below its origin the ground may be, in Z.
    pub fn max_gap(&self) -> u8 {
        self.max_gap
    }

    /// The pieces of each offset.
    pub(super) fn stacks(&self) -> impl Iterator<Item = (IVec2, &[(IVec2, Static)])> {
        let stacks = self.pieces.chunk_by(|a, b| a.0 == b.0);
        stacks.map(|stack| (stack[0].0, stack))
    }

    /// The pieces that a placement puts in a cell.
    pub(super) fn stack_in(&self, at: PrefabPlacement, cell: IVec2) -> &[(IVec2, Static)] {
        let back = PrefabPlacement::new(Default::default()).turned(-i32::from(at.quarter_turns()));
        let offset = back.cell(cell.saturating_sub(at.origin().cell()));
        let count_before = |x| {
            self.pieces
                .partition_point(|(it, _)| (it.y, it.x) < (offset.y, x))
        };
        &self.pieces[count_before(offset.x)..count_before(offset.x.saturating_add(1))]
    }
}

/// A piece as a placement puts it on the map.
pub(super) fn raised(piece: Static, at: PrefabPlacement) -> Result<Static, TileMapError> {
    TerrainZ::new(i32::from(piece.z()) + i32::from(at.origin().z())).map(|z| piece.with_z(z))
}

#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
struct WirePrefab {
    pieces: Vec<([i32; 2], Static)>,
    ground: PrefabGround,
    max_gap: u8,
}

#[cfg(feature = "serde")]
impl From<Prefab> for WirePrefab {
    fn from(prefab: Prefab) -> Self {
        Self {
            pieces: prefab
                .pieces()
                .map(|(at, &item)| (at.into(), item))
                .collect(),
            ground: prefab.ground,
            max_gap: prefab.max_gap,
        }
    }
}

#[cfg(feature = "serde")]
impl TryFrom<WirePrefab> for Prefab {
    type Error = TileMapError;

    fn try_from(wire: WirePrefab) -> Result<Self, TileMapError> {
        Ok(Self::new(wire.pieces)?
            .with_ground(wire.ground)
            .with_max_gap(wire.max_gap))
    }
}
