//! The simulation. It uses only the facade's public API, and knows nothing of pictures.

mod agent;
mod battle;
mod guns;
mod muster;
mod planner;
mod sentry;
#[cfg(test)]
mod tests;
mod world;

pub use agent::{Agent, Band, State};
pub use battle::Battle;
pub use sentry::Sentry;
pub use world::{FIRE_REACH, World};
