//! Walking: who moves, where they can stand, and where one step takes them.

#![allow(
    clippy::disallowed_methods,
    reason = "`Hash` is derived for callers' tables; no result depends on it"
)]

mod filter;
mod mover;
mod site;
mod stand;
mod step;

pub use filter::{IgnoreDoors, StepFilter};
pub use mover::{DiagonalRule, LandRule, Mover, Swimming};
pub use step::{StepRefusal, TileStep};
