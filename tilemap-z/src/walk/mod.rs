//! Walking: who moves, where they can stand, and where one step takes them.

mod filter;
mod mover;
mod site;
mod stand;
mod step;

pub use filter::{IgnoreDoors, StepFilter};
pub use mover::{DiagonalRule, LandRule, Mover, Swimming};
pub use step::{StepRefusal, TileStep};
