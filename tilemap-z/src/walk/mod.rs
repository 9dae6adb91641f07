//! Walking: who moves, where they can stand, and where one step takes them.

mod clearing;
mod filter;
mod footprint;
mod mover;
mod refusal;
mod site;
mod stand;
mod step;
#[cfg(feature = "serde")]
mod wire;

pub use filter::{IgnoreDoors, StepFilter};
pub use mover::{DiagonalRule, LandRule, Mover, Swimming};
pub use refusal::StepRefusal;
pub use step::TileStep;
