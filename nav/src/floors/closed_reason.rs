//! Why there is no node at a point.

/// Why a cell of a [`FloorGrid`](crate::FloorGrid) has no node on some storey.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ClosedReason {
    /// The point is off the grid, or the source has nothing to stand on near its height.
    NoFloor,
    /// Its tile is not loaded.
    NotLoaded,
    /// The ground is steeper than the walker can stand on.
    Slope,
    /// There is less room above the ground than the walker's height.
    Headroom,
    /// The ground at the cell's centre is inside a wall or another solid.
    Wall,
    /// A wall, a ledge or an obstacle is nearer to the cell's centre than the body's radius.
    Clearance,
    /// An obstacle is stamped on the cell's centre.
    Obstacle,
    /// Its region is smaller than the least area that was asked for.
    Island,
}
