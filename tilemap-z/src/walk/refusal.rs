//! Why a step was refused.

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
    /// The mover's [`StepFilter`](crate::StepFilter) says that another body is there.
    #[error("the place is taken")]
    Taken,
    /// The cell is open, but the mover's [`DiagonalRule`](crate::DiagonalRule) forbids cutting the corner.
    #[error("the corner cannot be cut")]
    Corner,
    /// A body of several cells would straddle a ledge or two storeys.
    #[error("the ground is too uneven for the body")]
    Uneven,
}
