//! How a map is held: chunks of 32 x 32 cells, shared until they are written to.
//!
//! Equal chunks are one allocation, so a flat world costs only its tables, and a clone of a map
//! copies no cell. Reading never has to ask whether a chunk is shared.

mod cells;
mod layout;
mod mix;
mod page;
mod plane;
mod shelf;
mod shelves;
mod sums;
mod table;
mod word;

#[cfg(feature = "serde")]
pub(crate) use cells::PatchMeaning;
pub(crate) use cells::{Cells, Patch};
pub(crate) use layout::{Chunk, Layout, SIDE};
#[cfg(any(feature = "serde", feature = "import"))]
pub(crate) use page::Page;
#[cfg(feature = "serde")]
pub(crate) use plane::Plane;
#[cfg(feature = "import")]
pub(crate) use plane::Pool;
pub(crate) use sums::HashSums;
pub(crate) use word::Word;
