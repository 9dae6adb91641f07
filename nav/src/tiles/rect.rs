//! Rectangles of cells.

use glam::IVec2;

/// The cells from `min` to `max`, both included. It is empty if `max` is below `min`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    pub min: IVec2,
    pub max: IVec2,
}

impl Rect {
    /// Far enough from the ends of `i32` that growing it cannot overflow.
    pub const EMPTY: Self = Self {
        min: IVec2::splat(1 << 29),
        max: IVec2::splat(-(1 << 29)),
    };

    #[inline(always)]
    pub fn new(min: IVec2, max: IVec2) -> Self {
        Self { min, max }
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.max.x < self.min.x || self.max.y < self.min.y
    }

    pub fn area(self) -> usize {
        if self.is_empty() {
            0
        } else {
            (self.max - self.min + 1).element_product() as usize
        }
    }

    /// How many cells along each axis lie between it and `cell`.
    #[inline(always)]
    pub fn gap(self, cell: IVec2) -> IVec2 {
        (self.min - cell).max(cell - self.max).max(IVec2::ZERO)
    }

    #[inline(always)]
    pub fn of(cell: IVec2) -> Self {
        Self {
            min: cell,
            max: cell,
        }
    }

    #[inline(always)]
    pub fn contains(self, cell: IVec2) -> bool {
        (cell.x >= self.min.x)
            & (cell.x <= self.max.x)
            & (cell.y >= self.min.y)
            & (cell.y <= self.max.y)
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    #[inline(always)]
    pub fn intersection(self, other: Self) -> Self {
        Self {
            min: self.min.max(other.min),
            max: self.max.min(other.max),
        }
    }

    #[inline(always)]
    pub fn grown(self, cells: i32) -> Self {
        Self {
            min: self.min - cells,
            max: self.max + cells,
        }
    }

    /// Row by row.
    pub fn cells(self) -> impl Iterator<Item = IVec2> + Clone {
        (self.min.y..self.max.y + 1)
            .flat_map(move |y| (self.min.x..self.max.x + 1).map(move |x| IVec2::new(x, y)))
    }

    /// Its first and last row, and its first and last column.
    #[inline]
    pub fn sides(self) -> [Self; 4] {
        let Self { min, max } = self;
        [
            Self::new(min, max.with_y(min.y)),
            Self::new(min.with_y(max.y), max),
            Self::new(min, max.with_x(min.x)),
            Self::new(min.with_x(max.x), max),
        ]
    }

    /// The cells along its four sides. Those at the corners come twice.
    pub fn rim(self) -> impl Iterator<Item = IVec2> {
        self.sides().into_iter().flat_map(Self::cells)
    }

    /// The place of a cell in [`Self::cells`].
    #[inline(always)]
    pub fn place(self, cell: IVec2) -> usize {
        let offset = cell - self.min;
        (offset.y * (self.max.x - self.min.x + 1) + offset.x) as usize
    }
}
