//! Walking for a body that covers several cells.
//!
//! Each covered cell holds a part of the body, at its own height. The body stands if any two parts
//! side by side could each step to the other's place, so it never straddles a wall or a ledge. It
//! moves if every part can take the step, and the body stands where they land.

use glam::IVec2;

use super::clearing::Clearing;
use super::filter::StepFilter;
use super::mover::Mover;
use super::refusal::StepRefusal;
use super::site::Site;
use crate::cell::{TileDirection, TilePosition};
use crate::map::TileMap;

const MOST: usize = Mover::MAX_FOOTPRINT as usize;

/// A body that stands on the map.
pub(super) struct Body<'a, F> {
    map: &'a TileMap,
    mover: &'a Mover<F>,
    /// The covered cell with the least x and y.
    min: IVec2,
    size: IVec2,
    /// The height of each part, row by row.
    heights: [[i16; MOST]; MOST],
}

impl<'a, F: StepFilter> Body<'a, F> {
    /// The body at `position`, if it can stand there with no other bodies about.
    pub fn at(
        map: &'a TileMap,
        mover: &'a Mover<F>,
        position: TilePosition,
    ) -> Result<Self, StepRefusal> {
        let (min, size) = bounds(mover, position.cell());
        if !(map.contains(min) && map.contains(min + size - 1)) {
            return Err(StepRefusal::OffMap);
        }
        let mut body = Self {
            map,
            mover,
            min,
            size,
            heights: [[position.z(); MOST]; MOST],
        };
        // Neighbours agree both ways, so the order in which the parts are found does not matter.
        let mut corner = position;
        while corner.cell() != min {
            let offset = if corner.cell().x > min.x {
                IVec2::NEG_X
            } else {
                IVec2::NEG_Y
            };
            corner = body.beside(corner, offset)?;
        }
        body.heights[0][0] = corner.z();
        for part in parts(size).skip(1) {
            let offset = if part.x > 0 { IVec2::X } else { IVec2::Y };
            let place = body.beside(body.place(part - offset), offset)?;
            body.heights[part.y as usize][part.x as usize] = place.z();
        }
        body.check_joined(
            parts(size).filter(|part| part.min_element() > 0),
            IVec2::NEG_Y,
        )?;
        Ok(body)
    }

    /// Where a step ends, whatever the diagonal rule says. Other bodies count only in the cells that
    /// it newly covers, so it is never in its own way.
    pub fn enter(&self, direction: TileDirection) -> Result<TilePosition, StepRefusal> {
        let offset = direction.offset();
        let mut moved = Self {
            min: self.min + offset,
            ..*self
        };
        if !(self.map.contains(moved.min) && self.map.contains(moved.min + self.size - 1)) {
            return Err(StepRefusal::OffMap);
        }
        let is_new = |part: &IVec2| {
            let before = part + offset;
            before.min_element() < 0 || before.cmpge(self.size).any()
        };
        // Where the parts that stay within the old footprint keep its heights, only the leading
        // edges need checking.
        let mut keeps_heights = true;
        for part in parts(self.size) {
            let place = self.landing(self.place(part), offset)?;
            keeps_heights &= is_new(&part) || place == self.place(part + offset);
            moved.heights[part.y as usize][part.x as usize] = place.z();
        }
        for side in [IVec2::NEG_X, IVec2::NEG_Y] {
            let pairs = parts(self.size).filter(|part| (part + side).min_element() >= 0);
            let unchecked =
                pairs.filter(|part| !keeps_heights || is_new(part) || is_new(&(part + side)));
            moved.check_joined(unchecked, side)?;
        }
        let mut newly_covered = parts(self.size)
            .filter(is_new)
            .map(|part| moved.place(part));
        if newly_covered.any(|place| self.mover.filter().is_taken(place)) {
            return Err(StepRefusal::Taken);
        }
        Ok(moved.place(anchor(self.size)))
    }

    fn place(&self, part: IVec2) -> TilePosition {
        TilePosition::new(
            self.min + part,
            self.heights[part.y as usize][part.x as usize],
        )
    }

    fn landing(&self, from: TilePosition, offset: IVec2) -> Result<TilePosition, StepRefusal> {
        let footing = Site::read(self.map, self.mover, from.cell()).footing(from.z().into());
        Site::read(self.map, self.mover, from.cell() + offset).enter(footing)
    }

    /// The place one step away from which a step leads back.
    fn beside(&self, from: TilePosition, offset: IVec2) -> Result<TilePosition, StepRefusal> {
        let to = self.landing(from, offset)?;
        if self.landing(to, -offset) == Ok(from) {
            Ok(to)
        } else {
            Err(StepRefusal::Uneven)
        }
    }

    /// Checks that each of `parts` is joined to its neighbour on one `side`.
    fn check_joined(
        &self,
        mut parts: impl Iterator<Item = IVec2>,
        side: IVec2,
    ) -> Result<(), StepRefusal> {
        let is_joined = |part| self.beside(self.place(part), side) == Ok(self.place(part + side));
        parts
            .all(is_joined)
            .then_some(())
            .ok_or(StepRefusal::Uneven)
    }
}

/// Whether a body stands at `position`, which is on the map, with no other in the way of any part.
pub(super) fn large_body_fits<F: StepFilter>(
    map: &TileMap,
    mover: &Mover<F>,
    position: TilePosition,
) -> bool {
    let ((min, size), mut clearing) = (bounds(mover, position.cell()), Clearing::EMPTY);
    let is_free = |place| !mover.filter().is_taken(place);
    if clearing.read(map, mover, min, size) && clearing.place(position.cell()) == Some(position) {
        return parts(size).all(|part| clearing.place(min + part).is_some_and(is_free));
    }
    Body::at(map, mover, position)
        .is_ok_and(|body| parts(size).all(|part| is_free(body.place(part))))
}

/// Where a step in each direction from a place on the map ends, whatever the diagonal rule says.
pub(super) fn large_body_landings<F: StepFilter>(
    map: &TileMap,
    mover: &Mover<F>,
    from: TilePosition,
) -> [Option<TilePosition>; 8] {
    let ((min, size), mut clearing) = (bounds(mover, from.cell()), Clearing::EMPTY);
    if !(clearing.read(map, mover, min - 1, size + 2) && clearing.place(from.cell()) == Some(from))
    {
        let body = Body::at(map, mover, from);
        return TileDirection::ALL.map(|direction| body.as_ref().ok()?.enter(direction).ok());
    }
    let stands = parts(size).all(|part| clearing.place(min + part).is_some());
    TileDirection::ALL.map(|direction| {
        let offset = direction.offset();
        let is_open = |part| {
            clearing
                .place(min + offset + part)
                .is_some_and(|place| !mover.filter().is_taken(place))
        };
        let leading = |axis: usize| if offset[axis] > 0 { size[axis] - 1 } else { 0 };
        let is_clear = stands
            && (offset.x == 0 || (0..size.y).all(|y| is_open(IVec2::new(leading(0), y))))
            && (offset.y == 0 || (0..size.x).all(|x| is_open(IVec2::new(x, leading(1)))));
        clearing.place(from.cell() + offset).filter(|_| is_clear)
    })
}

/// The least cell and the size of the footprint of a mover in `cell`.
fn bounds<F>(mover: &Mover<F>, cell: IVec2) -> (IVec2, IVec2) {
    let size = mover.footprint().as_ivec2();
    (cell.saturating_sub(anchor(size)), size)
}

/// The part whose place is the body's position.
fn anchor(size: IVec2) -> IVec2 {
    (size - 1) / 2
}

fn parts(size: IVec2) -> impl Iterator<Item = IVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| IVec2::new(x, y)))
}
