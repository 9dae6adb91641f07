//! Placing a mover without walking.

use glam::IVec2;

use super::filter::StepFilter;
use super::footprint::large_body_fits;
use super::mover::Mover;
use super::site::{Site, land_carries};
use crate::cell::TilePosition;
use crate::map::TileMap;
use crate::store::{Chunk, Word};

/// # Standing
impl TileMap {
    /// Whether `mover` fits at `position`: its feet are exactly on a floor that carries it, nothing
    /// solid and no impassable land overlaps its body, and the place is not taken.
    ///
    /// It is true wherever a [step](Self::step) ends, except that a mover of several cells can be in
    /// its own way here.
    pub fn can_stand<F: StepFilter>(&self, position: TilePosition, mover: &Mover<F>) -> bool {
        self.fits(&Site::read(self, mover, position.cell()), mover, position)
    }

    /// The heights at which `mover` [can stand](Self::can_stand) in `cell`, lowest first, each once.
    ///
    /// To spawn someone, take the first that is in the range you want. It allocates nothing.
    pub fn standing_heights<'a, F: StepFilter>(
        &'a self,
        cell: impl Into<IVec2>,
        mover: &'a Mover<F>,
    ) -> impl Iterator<Item = i16> {
        let cell = cell.into();
        let site = Site::read(self, mover, cell);
        let mut last = i32::MIN;
        core::iter::from_fn(move || {
            loop {
                last = site
                    .floors()
                    .map(|floor| floor.z)
                    .filter(|&z| z > last)
                    .min()?;
                if self.fits(&site, mover, TilePosition::new(cell, last as i16)) {
                    return Some(last as i16);
                }
            }
        })
    }

    /// False only if `mover` can stand nowhere in the chunk of 32 x 32 cells that holds `cell`, as on
    /// the open sea. It is far quicker than asking each cell.
    #[doc(hidden)] // For the facade's `TileSpace`.
    pub fn may_stand_in_chunk<F>(&self, cell: impl Into<IVec2>, mover: &Mover<F>) -> bool {
        let (cell, cells) = (cell.into(), self.cells());
        let has_land = |chunk| {
            let flags = cells.words.pages[chunk]
                .values()
                .iter()
                .map(|&word| Word(word).flags());
            flags.fold(false, |any, flags| {
                any | land_carries(flags, mover.swimming())
            })
        };
        self.contains(cell)
            && (cells.statics.holds_any(Chunk::of(cell)) || has_land(Chunk::of(cell)))
    }

    #[inline]
    fn fits<F: StepFilter>(
        &self,
        site: &Site<'_, F>,
        mover: &Mover<F>,
        position: TilePosition,
    ) -> bool {
        let feet = i32::from(position.z());
        let head = feet + i32::from(mover.body_height());
        let land_is_solid = site.land_floor().is_none();
        site.floors()
            .any(|floor| floor.z == feet && !(land_is_solid && site.buries(floor, head)))
            && site.is_clear(feet, head)
            && if mover.covers_one_cell() {
                !mover.filter().is_taken(position)
            } else {
                large_body_fits(self, mover, position)
            }
    }
}
