//! Taking a step.

use glam::IVec2;

use super::filter::StepFilter;
use super::footprint::{Body, large_body_landings};
use super::mover::{DiagonalRule, Mover};
use super::refusal::StepRefusal;
use super::site::Site;
use crate::cell::{LandCorners, LandShape, TileDirection, TilePosition};
use crate::map::TileMap;
use crate::store::Word;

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
        if !mover.covers_one_cell() {
            let body = Body::at(self, mover, from)?;
            return step_past_corners(mover, direction, |direction| body.enter(direction));
        }
        let footing = Site::read(self, mover, from.cell()).footing(from.z().into());
        step_past_corners(mover, direction, |direction| {
            let to = Site::read(self, mover, from.cell() + direction.offset()).enter(footing)?;
            free_place(mover, to.cell(), to.z().into()).ok_or(StepRefusal::Taken)
        })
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
            _ if !mover.covers_one_cell() => self.large_body_landings_around(from, mover),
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

    #[inline(never)]
    fn large_body_landings_around<F: StepFilter>(
        &self,
        from: TilePosition,
        mover: &Mover<F>,
    ) -> (u8, [i16; 8]) {
        let landings = large_body_landings(self, mover, from);
        let open = TileDirection::ALL
            .into_iter()
            .filter(|&direction| landings[direction as usize].is_some());
        (
            open.map(bit).sum(),
            landings.map(|to| to.map_or(0, TilePosition::z)),
        )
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

/// Takes a step with `enter`, and asks it about as many sides as the diagonal rule needs.
#[inline]
fn step_past_corners<F>(
    mover: &Mover<F>,
    direction: TileDirection,
    enter: impl Fn(TileDirection) -> Result<TilePosition, StepRefusal>,
) -> Result<TilePosition, StepRefusal> {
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
