//! The eight directions.

use glam::IVec2;

/// One of the eight ways to step, numbered 0 to 7 as in Ultima Online. Odd numbers are diagonal.
///
/// East is +x (down and right on the screen) and south is +y (down and left).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum TileDirection {
    /// `[0, -1]`
    North,
    /// `[1, -1]`
    NorthEast,
    /// `[1, 0]`
    East,
    /// `[1, 1]`
    SouthEast,
    /// `[0, 1]`
    South,
    /// `[-1, 1]`
    SouthWest,
    /// `[-1, 0]`
    West,
    /// `[-1, -1]`
    NorthWest,
}

impl TileDirection {
    /// All eight, by number.
    pub const ALL: [Self; 8] = [
        Self::North,
        Self::NorthEast,
        Self::East,
        Self::SouthEast,
        Self::South,
        Self::SouthWest,
        Self::West,
        Self::NorthWest,
    ];

    /// The direction whose [`offset`](Self::offset) this is, if any.
    pub fn from_offset(offset: impl Into<IVec2>) -> Option<Self> {
        let offset = offset.into();
        Self::ALL
            .into_iter()
            .find(|direction| direction.offset() == offset)
    }

    /// What one step adds to a cell.
    #[inline]
    pub const fn offset(self) -> IVec2 {
        const OFFSETS: [[i32; 2]; 8] = [
            [0, -1],
            [1, -1],
            [1, 0],
            [1, 1],
            [0, 1],
            [-1, 1],
            [-1, 0],
            [-1, -1],
        ];
        IVec2::from_array(OFFSETS[self as usize])
    }

    /// Whether a step changes both x and y.
    #[inline]
    pub const fn is_diagonal(self) -> bool {
        self as u8 % 2 == 1
    }

    /// The direction after so many eighths of a turn clockwise; 4 gives the opposite one.
    #[inline]
    #[must_use]
    pub const fn turned(self, eighths: i32) -> Self {
        Self::ALL[((self as i32).wrapping_add(eighths) & 7) as usize]
    }
}
