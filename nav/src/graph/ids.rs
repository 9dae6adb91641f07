//! Names of a graph's nodes and edges.

/// A node of a [`NavGraph`](crate::NavGraph). Nodes count from 0 in the order they were added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct NodeId(pub(super) u32);

/// An edge of a [`NavGraph`](crate::NavGraph). Edges count from 0 in the order they were added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct EdgeId(pub(super) u32);

macro_rules! index_conversions {
    ($($id:ty),*) => {$(
        impl $id {
            /// The one with this index.
            #[inline]
            pub const fn new(index: u32) -> Self {
                Self(index)
            }

            /// Its place in the order of adding, for the game's own arrays.
            #[inline]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl From<u32> for $id {
            #[inline]
            fn from(index: u32) -> Self {
                Self(index)
            }
        }
    )*};
}

index_conversions!(NodeId, EdgeId);
