//! What a game can do to the ground.

mod bars;
mod blow;
mod bowl;
mod earthwork;
mod flame;
mod impact;
mod marking;
mod plan;
mod portions;
mod spoil;
mod strike;

pub use blow::{Blow, Crater};
pub use earthwork::Earthwork;
pub(crate) use flame::scorch;
pub use flame::{Burn, Flame};
pub use impact::{Impact, ImpactOutcome, Shot};
