//! Taking a step.

use glam::IVec2;

use super::filter::StepFilter;
use super::mover::{DiagonalRule, Mover};
use super::site::{Footing, Site};
use crate::cell::{LandCorners, LandShape, TileDirection, TilePosition};
use crate::map::TileMap;
use crate::store::Word;

/// Why a step was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum StepRefusal {
    /// The step starts or ends off the map.
    #[error("the step is off the map")]
    OffMap,
    /// Nothing in the cell carries this mover.
    #[error("there is nothing to stand on")]
    NoFloor,
    /// The cell's nearest floor is above the climb limit, and no other is within reach.
    #[error("the step is too high")]
    TooHigh,
    /// The cell's nearest floor is below the drop limit, and no other is within reach.
    #[error("the drop is too deep")]
    TooDeep,
    /// A floor is within reach, but a static or the land leaves no room for the body.
    #[error("there is no room for the body")]
    NoRoom,
    /// The mover's [`StepFilter`] says that another body is there.
    #[error("the place is taken")]
    Taken,
    /// The cell is open, but the mover's [`DiagonalRule`] forbids cutting the corner.
    #[error("the corner cannot be cut")]
    Corner,
}

/// A step that a mover can take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct TileStep {
    /// Which way it goes.
    pub direction: TileDirection,
    /// Where it ends.
    pub to: TilePosition,
    /// What it costs, which is [`Mover::least_cost`] between its ends.
    pub cost: u32,
}

/// # Walking
impl TileMap {
    /// Takes one step, over land, statics, stairs and storeys, and gives the new position.
    ///
    /// Of the floors in the next cell that are within the mover's limits and have room for its
    /// body, it takes the one nearest its present height, and the lower of two equally near.
    ///
    /// # Errors
    /// The reason why the step cannot be taken.
    pub fn step<F: StepFilter>(
        &self,
        from: TilePosition,
        direction: TileDirection,
        mover: &Mover<F>,
    ) -> Result<TilePosition, StepRefusal> {
        if !(self.contains(from.cell()) && self.contains(from.cell() + direction.offset())) {
            return Err(StepRefusal::OffMap);
        }
        let footing = Site::read(self, mover, from.cell()).footing(from.z().into());
        let enter = |direction: TileDirection| {
            let cell = from.cell() + direction.offset();
            let site = Site::read(self, mover, cell);
            let z = site
                .landing(footing)
                .ok_or_else(|| refusal(&site, footing))?;
            free_place(mover, cell, z).ok_or(StepRefusal::Taken)
        };
        let to = enter(direction)?;
        let mut open = 0;
        for side in [direction.turned(-1), direction.turned(1)] {
            if corners_passed(mover, open) & bit(direction) == 0 && enter(side).is_ok() {
                open |= bit(side);
            }
        }
        if corners_passed(mover, open) & bit(direction) == 0 {
            return Err(StepRefusal::Corner);
        }
        Ok(to)
    }

    /// Every step that [`Self::step`] allows from a position, in the order of [`TileDirection::ALL`].
    ///
    /// For a route search: it reads each cell once, and allocates nothing. Steps can be one-way.
    #[inline]
    pub fn steps<F: StepFilter>(
        &self,
        from: TilePosition,
        mover: &Mover<F>,
    ) -> impl Iterator<Item = TileStep> {
        // A copy for each shape, so that flat tops pay nothing for corners.
        let (open, heights) = match mover.land_rule().shape() {
            _ if !self.contains(from.cell()) => (0, [0; 8]),
            LandShape::FlatTopped => self.landings_around(from, mover, LandShape::FlatTopped),
            LandShape::Stretched => self.landings_around(from, mover, LandShape::Stretched),
        };
        let mut allowed = open & corners_passed(mover, open);
        core::iter::from_fn(move || {
            let direction = *TileDirection::ALL.get(allowed.trailing_zeros() as usize)?;
            allowed &= allowed - 1;
            let to = TilePosition::new(
                from.cell() + direction.offset(),
                heights[direction as usize],
            );
            Some(TileStep {
                direction,
                to,
                cost: mover.least_cost(from, to),
            })
        })
    }

    /// A bit for each direction whose cell can be entered, and the height at which it is.
    #[inline(always)]
    fn landings_around<F: StepFilter>(
        &self,
        from: TilePosition,
        mover: &Mover<F>,
        shape: LandShape,
    ) -> (u8, [i16; 8]) {
        // Nine cells, and the row and column that hold their far corners.
        let words = self.cells().words.window::<4>(from.cell() - 1);
        let footing = self
            .site_in(&words, from, IVec2::ZERO, mover, shape)
            .footing(from.z().into());
        let (mut open, mut heights) = (0, [0; 8]);
        // A cell off the map reads as impassable and empty, so it needs no test of its own.
        for direction in TileDirection::ALL {
            let offset = direction.offset();
            let landing = self
                .site_in(&words, from, offset, mover, shape)
                .landing(footing);
            if let Some(to) = landing.and_then(|z| free_place(mover, from.cell() + offset, z)) {
                open |= bit(direction);
                heights[direction as usize] = to.z();
            }
        }
        (open, heights)
    }

    #[inline(always)]
    fn site_in<'a, F: StepFilter>(
        &'a self,
        words: &[[u16; 4]; 4],
        from: TilePosition,
        offset: IVec2,
        mover: &'a Mover<F>,
        shape: LandShape,
    ) -> Site<'a, F> {
        let word = |[x, y]: [i32; 2]| {
            Word(words[(offset.y + 1 + y) as usize][(offset.x + 1 + x) as usize])
        };
        let corners = LandCorners::gather(shape, |corner| word(corner).z());
        Site::new(
            self,
            mover,
            from.cell() + offset,
            word([0, 0]).flags(),
            corners,
        )
    }
}

#[inline]
fn free_place<F: StepFilter>(mover: &Mover<F>, cell: IVec2, z: i32) -> Option<TilePosition> {
    Some(TilePosition::new(cell, z as i16)).filter(|&place| !mover.filter().is_taken(place))
}

#[inline]
fn bit(direction: TileDirection) -> u8 {
    1 << direction as u8
}

/// The directions that the mover's diagonal rule allows, given those whose cells can be entered.
#[inline]
fn corners_passed<F>(mover: &Mover<F>, open: u8) -> u8 {
    const STRAIGHT: u8 = 0b0101_0101;
    let (left, right) = (open.rotate_left(1), open.rotate_right(1));
    match mover.diagonal_rule() {
        DiagonalRule::BothSides => STRAIGHT | left & right,
        DiagonalRule::OneSide => STRAIGHT | left | right,
        DiagonalRule::Free => u8::MAX,
    }
}

/// Why there is no landing in `site`.
fn refusal<F: StepFilter>(site: &Site<'_, F>, footing: Footing) -> StepRefusal {
    if site.floors().any(|floor| footing.reaches(floor)) {
        return StepRefusal::NoRoom;
    }
    match site
        .floors()
        .min_by_key(|floor| (floor.z.abs_diff(footing.z), floor.z))
    {
        None => StepRefusal::NoFloor,
        Some(floor) if floor.entry > footing.highest => StepRefusal::TooHigh,
        Some(_) => StepRefusal::TooDeep,
    }
}
