//! How a map is held: chunks of 32 x 32 cells, shared until they are written to.
//!
//! Equal chunks are one allocation, so a flat world costs only its tables, and a clone of a map
//! copies no cell. Reading never has to ask whether a chunk is shared.

mod cells;
mod layout;
mod plane;
mod shelves;
mod word;

pub(crate) use cells::{Cells, Patch};
pub(crate) use layout::Layout;
#[cfg(feature = "serde")]
pub(crate) use layout::SIDE;
#[cfg(feature = "serde")]
pub(crate) use plane::{Page, Plane};
pub(crate) use word::Word;
