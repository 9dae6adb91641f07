//! Why a builder, an edit or a load was refused.

use glam::UVec2;

/// Why a builder, an edit or a load was refused. Nothing was changed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GroundError {
    /// A number is outside its range.
    #[error("{field} is {value:?}, but must be {expected}")]
    #[non_exhaustive]
    OutOfRange {
        /// What the number stands for.
        field: &'static str,
        /// The number.
        value: f32,
        /// Its range, in words.
        expected: &'static str,
    },
    /// A number in one item of a list is outside its range.
    #[error("{list} {index}: {field} is {value:?}, but must be {expected}")]
    #[non_exhaustive]
    Item {
        /// What the list holds.
        list: &'static str,
        /// The item's place, from 0.
        index: usize,
        /// What the number stands for.
        field: &'static str,
        /// The number.
        value: f32,
        /// Its range, in words.
        expected: &'static str,
    },
    /// A height is not finite, or is too large.
    #[error("the height at column {}, row {} is {value:?}, but must be within ±1e9", at.x, at.y)]
    #[non_exhaustive]
    Height {
        /// The sample's column and row.
        at: UVec2,
        /// The height.
        value: f32,
    },
    /// A whole number is outside its range.
    #[error("{field} is {value}, but must be from {min} to {max}")]
    #[non_exhaustive]
    Count {
        /// What the number stands for.
        field: &'static str,
        /// The number.
        value: u64,
        /// The least allowed.
        min: u64,
        /// The most allowed.
        max: u64,
    },
    /// A list is not as long as its stated size.
    #[error("expected {expected} heights, but found {found}")]
    #[non_exhaustive]
    Length {
        /// The length that the size calls for.
        expected: usize,
        /// The list's length.
        found: usize,
    },
    /// The points of a hull lie in one plane.
    #[error("the points of a hull lie in one plane, so they enclose nothing")]
    FlatHull,
    /// A ribbon has no direction on the ground plane.
    #[error("the ribbon stands still, runs straight up or doubles back after point {point}")]
    #[non_exhaustive]
    RibbonDirection {
        /// The control point before the fault, from 0.
        point: usize,
    },
    /// Stored data is damaged, or is not a height field.
    #[error("not a stored height field: {reason}")]
    #[non_exhaustive]
    Damaged {
        /// What is wrong with it.
        reason: &'static str,
    },
    /// Stored data comes from a later release.
    #[error("the height field has format version {version}, which this release cannot read")]
    #[non_exhaustive]
    UnknownVersion {
        /// The data's version.
        version: u16,
    },
}

impl GroundError {
    /// Says which item of a list a bad value belongs to.
    pub(crate) fn in_item(self, list: &'static str, index: usize) -> Self {
        match self {
            Self::OutOfRange {
                field,
                value,
                expected,
            } => Self::Item {
                list,
                index,
                field,
                value,
                expected,
            },
            other => other,
        }
    }
}
