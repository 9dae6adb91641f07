//! The name of a floor.

use core::cmp::Ordering;
use core::hash::{Hash, Hasher};

use glam::IVec2;

/// A floor of a [`FloorGrid`](crate::FloorGrid): a cell, and a place in that cell's column.
///
/// It stays good while its floor only sinks or rises. Once its column gains or loses a floor it is
/// closed, so that it never comes to mean another storey: ask the grid for the node again.
/// Nodes are ordered by row, then column, then layer, so they can key a `BTreeMap`.
///
/// ```
/// # use underfoot_nav::{Floor, FloorGrid, FloorSource};
/// # struct Storeys;
/// # impl FloorSource for Storeys {
/// #     fn floors(&self, _: f32, _: f32, visit: impl FnMut(Floor)) {
/// #         [4.0, 0.0].map(Floor::new).into_iter().for_each(visit);
/// #     }
/// # }
/// let grid = FloorGrid::builder([0.0, 0.0], [4.0, 4.0]).bake(&Storeys)?;
/// let [first, second] = [[5, 2], [2, 5]].map(|cell| grid.nodes_at(cell));
/// assert!(first.max().unwrap() < second.min().unwrap());
/// # Ok::<(), underfoot_nav::NavError>(())
/// ```
#[derive(Clone, Copy, Debug, Eq)]
pub struct FloorNode {
    pub(super) cell: IVec2,
    pub(super) layer: u8,
    /// How many floors its column had. It is not compared. A node stored in format 1 has 0, which
    /// matches any number.
    pub(super) floors: u8,
}

impl PartialEq for FloorNode {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        (self.cell, self.layer) == (other.cell, other.layer)
    }
}

impl Hash for FloorNode {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.cell, self.layer).hash(state);
    }
}

impl Ord for FloorNode {
    fn cmp(&self, other: &Self) -> Ordering {
        let key = |node: &Self| (node.cell.y, node.cell.x, node.layer);
        key(self).cmp(&key(other))
    }
}

impl PartialOrd for FloorNode {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl FloorNode {
    /// Its `[column, row]`.
    #[inline]
    pub fn cell(self) -> IVec2 {
        self.cell
    }

    /// How many floors that the walker could stand on lie below it in its column.
    #[inline]
    pub fn layer(self) -> u32 {
        self.layer.into()
    }
}
