//! What an edit does, and the rectangles that it is reported as.

use alloc::vec::Vec;

use glam::IVec2;

use crate::cell::Static;
use crate::store::{Patch, SIDE};

/// A rectangle of cells in which land or statics were edited.
///
/// On stretched land, a new height also reshapes the column and the row just before `min`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Change {
    /// The cell with the least x and y.
    pub min: IVec2,
    /// The cell with the greatest x and y, inclusive.
    pub max: IVec2,
}

/// One of the writes that every edit is made of. A delta replays them.
#[derive(Clone, Copy)]
pub(crate) enum Write {
    Land { area: Change, patch: Patch },
    AddStatic { cell: IVec2, item: Static },
    RemoveStatic { cell: IVec2, index: u32 },
}

/// A few rectangles that cover many. Those less than a chunk apart become one.
#[derive(Default)]
pub(crate) struct Cover(Vec<Change>);

impl Change {
    #[inline]
    pub(crate) fn of_cell(cell: IVec2) -> Self {
        Self {
            min: cell,
            max: cell,
        }
    }

    #[inline]
    pub(crate) fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    /// The steps from one to the other, or at most 0 if they overlap.
    fn gap(self, other: Self) -> i32 {
        (self.min - other.max)
            .max(other.min - self.max)
            .max_element()
    }
}

impl Write {
    #[inline]
    pub fn area(self) -> Change {
        match self {
            Self::Land { area, .. } => area,
            Self::AddStatic { cell, .. } | Self::RemoveStatic { cell, .. } => Change::of_cell(cell),
        }
    }
}

impl Cover {
    /// Past this many, a new rectangle joins the nearest.
    const MOST: usize = 64;

    pub fn add(&mut self, mut area: Change) {
        while let Some((gap, nearest)) = self.0.iter().map(|it| it.gap(area)).zip(0..).min()
            && (gap < SIDE as i32 || self.0.len() == Self::MOST)
        {
            area = area.union(self.0.remove(nearest));
        }
        self.0.push(area);
    }

    pub fn into_changes(self) -> Vec<Change> {
        self.0
    }
}
