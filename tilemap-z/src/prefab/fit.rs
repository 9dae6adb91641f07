//! Whether a prefab fits.

use core::ops::RangeInclusive;

use glam::IVec2;

use super::pieces::{Prefab, PrefabGround, raised};
use super::placement::PrefabPlacement;
use crate::cell::{LandFlags, Static, StaticFlags};
use crate::map::TileMap;

/// Why a [`Prefab`] does not fit, in the first of its cells where it does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum Misfit {
    /// A piece would be off the map, or its base outside the range of heights.
    #[error("the piece at {cell} is off the map, too high or too low")]
    #[non_exhaustive]
    OutOfBounds {
        /// The piece's cell.
        cell: IVec2,
    },
    /// The land is above the top of a solid piece.
    #[error("the piece at {cell} is under the land")]
    #[non_exhaustive]
    Buried {
        /// The piece's cell.
        cell: IVec2,
    },
    /// The ground is of the wrong kind, or too far below.
    #[error("nothing carries the piece at {cell}")]
    #[non_exhaustive]
    Unsupported {
        /// The piece's cell.
        cell: IVec2,
    },
    /// A solid static is in the way.
    #[error("static {} is in the way at {cell}", item.id())]
    #[non_exhaustive]
    Obstructed {
        /// Their cell.
        cell: IVec2,
        /// The static.
        item: Static,
    },
}

/// # Whether a prefab fits
impl TileMap {
    /// Checks a place for a prefab, without allocating. Only solid pieces and statics count: those
    /// that are surfaces or impassable. Bodies are the caller's to check.
    ///
    /// - In each cell no static lies between its lowest piece and its highest, so no tree stands in a
    ///   room. They may touch, but two floors without height cannot share a level.
    /// - No piece is wholly under the land's stored height, unless the land is void.
    /// - A cell with a piece based at or below the origin needs the prefab's
    ///   [ground](Prefab::with_ground), between the lowest top of a piece and the
    ///   [gap](Prefab::with_max_gap) below the origin. Higher pieces may overhang anything.
    ///
    /// # Errors
    /// The reason why it does not fit.
    pub fn check_placement(
        &self,
        prefab: &Prefab,
        at: impl Into<PrefabPlacement>,
    ) -> Result<(), Misfit> {
        self.check_fit(prefab, at.into(), |_, _| false)
    }

    /// Like [`Self::check_placement`], for a prefab that is at `from` and so not in its own way.
    ///
    /// # Errors
    /// The reason why it does not fit at `to`.
    pub fn check_move(
        &self,
        prefab: &Prefab,
        from: impl Into<PrefabPlacement>,
        to: impl Into<PrefabPlacement>,
    ) -> Result<(), Misfit> {
        let from = from.into();
        self.check_fit(prefab, to.into(), |cell, item| {
            let mut own = prefab.stack_in(from, cell).iter();
            own.any(|&(_, piece)| raised(piece, from) == Ok(item))
        })
    }

    fn check_fit(
        &self,
        prefab: &Prefab,
        at: PrefabPlacement,
        is_own: impl Fn(IVec2, Static) -> bool,
    ) -> Result<(), Misfit> {
        let ground = prefab.ground();
        let lowest = at.origin().z().saturating_sub(prefab.max_gap().into());
        for (offset, stack) in prefab.stacks() {
            let cell = at.cell(offset);
            let (mut base, mut lowest_top, mut top) = (i16::MAX, i16::MAX, i16::MIN);
            for &(_, piece) in stack {
                let placed = raised(piece, at).ok().filter(|_| self.contains(cell));
                let placed = placed.ok_or(Misfit::OutOfBounds { cell })?;
                if placed.is_solid() {
                    base = base.min(placed.z().get());
                    (lowest_top, top) = (lowest_top.min(placed.crest()), top.max(placed.crest()));
                }
            }
            if base > top {
                continue;
            }
            let land = self.cells().word(cell);
            if land.z().get() > lowest_top && !land.flags().contains(LandFlags::VOID) {
                return Err(Misfit::Buried { cell });
            }
            let others = self
                .statics_at(cell)
                .iter()
                .copied()
                .filter(|&item| !is_own(cell, item));
            let floats_in = |item| ground == PrefabGround::Water && carries(ground, item);
            let mut obstacles = others
                .clone()
                .filter(|&item| item.is_solid() && !floats_in(item));
            if let Some(item) = obstacles.find(|&item| overlaps(item, base, top)) {
                return Err(Misfit::Obstructed { cell, item });
            }
            let heights = lowest.min(base)..=lowest_top;
            if base <= at.origin().z() && !self.supports(ground, cell, heights, others) {
                return Err(Misfit::Unsupported { cell });
            }
        }
        Ok(())
    }

    fn supports(
        &self,
        ground: PrefabGround,
        cell: IVec2,
        heights: RangeInclusive<i16>,
        mut statics: impl Iterator<Item = Static>,
    ) -> bool {
        let land = self.cells().word(cell);
        let land_carries = match ground {
            PrefabGround::Land => land.flags().is_walkable(),
            PrefabGround::Water => land.flags() == LandFlags::WET,
            PrefabGround::Nothing => return true,
        };
        land_carries && heights.contains(&land.z().get())
            || statics.any(|item| carries(ground, item) && heights.contains(&item.top()))
    }
}

fn carries(ground: PrefabGround, item: Static) -> bool {
    let has = |flag| item.flags().contains(flag);
    match ground {
        PrefabGround::Water => has(StaticFlags::WET),
        _ => has(StaticFlags::SURFACE) && !has(StaticFlags::IMPASSABLE),
    }
}

fn overlaps(item: Static, base: i16, top: i16) -> bool {
    let (low, high) = (item.z().get(), item.crest());
    low < top && base < high || (low, high) == (base, top)
}
