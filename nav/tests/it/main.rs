//! The crate as its users see it.

mod allocation;
mod cases;
mod editable;
mod edits;
mod floors;
mod follow;
mod formats;
mod hierarchy;
mod hostile;
mod limits;
mod links;
mod pictures;
#[cfg(feature = "serde")]
mod saves;
mod search;
mod slices;
mod straighten;
mod support;
mod tiled_saves;
