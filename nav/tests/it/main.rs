//! The crate as its users see it.

mod allocation;
mod cases;
mod edits;
mod floors;
mod follow;
mod formats;
mod hostile;
mod limits;
mod pictures;
#[cfg(feature = "serde")]
mod saves;
mod search;
mod straighten;
mod support;
