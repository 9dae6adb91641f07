//! Why a constructor or an edit was refused.

use glam::{IVec2, UVec2};

/// Why a constructor or an edit was refused. Nothing has changed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum TileMapError {
    /// A number is outside its valid range.
    #[error("{field} is {value}, outside the valid range {min} to {max}")]
    #[non_exhaustive]
    OutOfRange {
        /// What the number is.
        field: &'static str,
        /// The number given.
        value: i64,
        /// The least valid number.
        min: i64,
        /// The greatest valid number.
        max: i64,
    },
    /// A cell is not on the map.
    #[error("cell {cell} is outside the map of {} x {} cells", size.x, size.y)]
    #[non_exhaustive]
    OffMap {
        /// The cell given.
        cell: IVec2,
        /// The map's columns and rows.
        size: UVec2,
    },
    /// A rectangle's `min` is beyond its `max`.
    #[error("the rectangle's min {min} is beyond its max {max}")]
    #[non_exhaustive]
    InvertedRectangle {
        /// The first corner given.
        min: IVec2,
        /// The second corner given.
        max: IVec2,
    },
    /// A projection's pixels per Z are negative, too many or not a number.
    #[error("z scale is {value}, outside the valid range 0 to {max}")]
    #[non_exhaustive]
    ZScale {
        /// The scale given.
        value: f32,
        /// The greatest valid scale.
        max: f32,
    },
    /// A size for one of Ultima Online's maps is not made of whole blocks.
    #[error("the size is {} x {}, but each side must be a multiple of 8", size.x, size.y)]
    #[non_exhaustive]
    NotWholeBlocks {
        /// The size given.
        size: UVec2,
    },
    /// A batch swapped its draft for a map of another size.
    #[error("a batch cannot change the map's size")]
    Resized,
    /// A prefab was given no pieces.
    #[error("a prefab needs at least one piece")]
    EmptyPrefab,
    /// A prefab is not where it was said to be, or has lost a piece.
    #[error("the prefab's piece {id} is not at {cell}")]
    #[non_exhaustive]
    MissingPiece {
        /// Where the piece should be.
        cell: IVec2,
        /// Its tile id.
        id: u32,
    },
}

/// Refuses a `value` outside `min..=max`.
pub(crate) fn check_range<T: Into<i64>>(
    field: &'static str,
    value: T,
    min: T,
    max: T,
) -> Result<(), TileMapError> {
    let (value, min, max) = (value.into(), min.into(), max.into());
    if (min..=max).contains(&value) {
        Ok(())
    } else {
        Err(TileMapError::OutOfRange {
            field,
            value,
            min,
            max,
        })
    }
}
