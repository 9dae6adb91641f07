//! Why a build, an edit or a load was refused.

use alloc::string::String;

use glam::{IVec2, UVec2};

/// Why a build, an edit or a load was refused. Whatever was refused has changed nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum NavError {
    /// A number is outside its range.
    #[error("{field} is {value}, but must be {expected}")]
    #[non_exhaustive]
    OutOfRange {
        /// The setting or argument.
        field: &'static str,
        /// What it was.
        value: f32,
        /// What it may be.
        expected: &'static str,
    },
    /// A grid would have no cells, or too many.
    #[error(
        "a grid of {} x {} cells is not possible: each side must be 1 to 32768, with at most 67108864 cells in all",
        size.x, size.y
    )]
    #[non_exhaustive]
    GridSize {
        /// The columns and rows asked for.
        size: UVec2,
    },
    /// A cell is not on the grid.
    #[error("cell {cell} is outside the grid of {} x {} cells", size.x, size.y)]
    #[non_exhaustive]
    UnknownCell {
        /// The cell asked for.
        cell: IVec2,
        /// The grid's columns and rows.
        size: UVec2,
    },
    /// A tile is not on the grid.
    #[error("tile {tile} is outside the grid of {} x {} tiles", size.x, size.y)]
    #[non_exhaustive]
    UnknownTile {
        /// The tile asked for.
        tile: IVec2,
        /// The grid's columns and rows of tiles.
        size: UVec2,
    },
    /// A point is not over the grid.
    #[error("{what} is at {point}, which is outside the grid")]
    #[non_exhaustive]
    OffGrid {
        /// What was put there.
        what: &'static str,
        /// Where, in metres.
        point: glam::Vec3,
    },
    /// A hierarchy was asked of a space without tiles.
    #[error("the space has no tiles: its `SearchSpace::tiles` must answer `Some`")]
    NotTiled,
    /// Something that was made for one grid was given another.
    #[error("the grid has another size, origin or cell size than the one that this was made for")]
    OtherGrid,
    /// A graph has no nodes.
    #[error("the graph has no nodes")]
    EmptyGraph,
    /// There are more of something than can be held.
    #[error("{count} {what} are more than the limit of {limit}")]
    #[non_exhaustive]
    TooMany {
        /// What was counted.
        what: &'static str,
        /// How many there are.
        count: u64,
        /// How many there may be.
        limit: u64,
    },
    /// A node id is not of this graph.
    #[error("node {node} is unknown: the graph has {count} nodes")]
    #[non_exhaustive]
    UnknownNode {
        /// The node's index.
        node: u32,
        /// How many nodes there are.
        count: u32,
    },
    /// An edge id is not of this graph.
    #[error("edge {edge} is unknown: the graph has {count} edges")]
    #[non_exhaustive]
    UnknownEdge {
        /// The edge's index.
        edge: u32,
        /// How many edges there are.
        count: u32,
    },
    /// A node's position is not finite, or too far out.
    #[error("node {node} is at {position}, but each coordinate must be finite and within 1e10")]
    #[non_exhaustive]
    NodePosition {
        /// The node's index.
        node: u32,
        /// Where it was put.
        position: glam::Vec3,
    },
    /// An edge's cost is negative, not finite or too large.
    #[error("the edge from node {from} to node {to} costs {cost}, but a cost must be 0 to 1e11")]
    #[non_exhaustive]
    EdgeCost {
        /// The index of the node where the edge starts.
        from: u32,
        /// The index of the node where it ends.
        to: u32,
        /// The cost given.
        cost: f32,
    },
    /// An edge costs less than its length, which would make the straight-line estimate too high.
    #[error(
        "the edge from node {from} to node {to} costs {cost}, less than its length of {length}; only a teleport may"
    )]
    #[non_exhaustive]
    CheapEdge {
        /// The index of the node where the edge starts.
        from: u32,
        /// The index of the node where it ends.
        to: u32,
        /// The cost given.
        cost: f32,
        /// The distance between the nodes, in metres.
        length: f32,
    },
    /// A floor source gave a floor that makes no sense.
    #[error("a floor at ({x}, {z}) has {field} {value}, which must be {expected}")]
    #[non_exhaustive]
    Floor {
        /// The column's X, in metres.
        x: f32,
        /// The column's Z, in metres.
        z: f32,
        /// The part of the floor that is wrong.
        field: &'static str,
        /// What it was.
        value: f32,
        /// What it may be.
        expected: &'static str,
    },
    /// A text file cannot be read.
    #[error("{file} line {line}: {reason}")]
    #[non_exhaustive]
    Line {
        /// The kind of file, by its usual ending.
        file: &'static str,
        /// The line, counted from 1.
        line: usize,
        /// What is wrong there.
        reason: String,
    },
    /// Saved data is damaged, or of another kind.
    #[error("cannot load the save: {reason}")]
    #[non_exhaustive]
    Damaged {
        /// What is wrong with it.
        reason: &'static str,
    },
    /// Saved data comes from a later release.
    #[error(
        "cannot load the save: its format version is {version}, which this release does not know"
    )]
    #[non_exhaustive]
    UnknownVersion {
        /// The version in the data.
        version: u16,
    },
}
