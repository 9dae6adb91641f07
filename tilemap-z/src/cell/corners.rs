//! The shape of a cell's land.

use super::height::TerrainZ;

/// How stored heights become a surface.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LandShape {
    /// Each cell is level at its own height, with cliffs between cells.
    #[default]
    FlatTopped,
    /// As in Ultima Online, a cell's height is that of its top corner and the land is stretched
    /// between corners. So one height shapes four cells.
    Stretched,
}

/// The heights of a cell's four corners, named for where they are on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LandCorners {
    /// The corner towards -x and -y; stretched, the height stored for `[x, y]`.
    pub top: TerrainZ,
    /// Stretched, the height stored for `[x + 1, y]`.
    pub right: TerrainZ,
    /// Stretched, the height stored for `[x, y + 1]`.
    pub left: TerrainZ,
    /// Stretched, the height stored for `[x + 1, y + 1]`.
    pub bottom: TerrainZ,
}

impl LandCorners {
    /// The lowest corner.
    #[inline]
    pub fn low(self) -> TerrainZ {
        self.top.min(self.right).min(self.left.min(self.bottom))
    }

    /// The highest corner.
    #[inline]
    pub fn high(self) -> TerrainZ {
        self.top.max(self.right).max(self.left.max(self.bottom))
    }

    /// Where a walker stands: the middle of the flatter diagonal, rounded down. On a tie it is the
    /// diagonal from top to bottom.
    #[inline]
    pub fn stand(self) -> TerrainZ {
        let sum = if self.folds_left_to_right() {
            self.left.get() + self.right.get()
        } else {
            self.top.get() + self.bottom.get()
        };
        TerrainZ::from_stored(sum >> 1)
    }

    /// Whether the diagonal from left to right is the flatter one.
    #[inline]
    pub(crate) fn folds_left_to_right(self) -> bool {
        self.top.get().abs_diff(self.bottom.get()) > self.left.get().abs_diff(self.right.get())
    }

    /// The corners in `shape`, given the stored height at each offset from the cell.
    #[inline]
    pub(crate) fn gather(shape: LandShape, z_at: impl Fn([i32; 2]) -> TerrainZ) -> Self {
        let top = z_at([0, 0]);
        let (right, left, bottom) = match shape {
            LandShape::FlatTopped => (top, top, top),
            LandShape::Stretched => (z_at([1, 0]), z_at([0, 1]), z_at([1, 1])),
        };
        Self {
            top,
            right,
            left,
            bottom,
        }
    }
}
