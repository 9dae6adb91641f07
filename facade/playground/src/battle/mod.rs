//! An army crosses shelled ground. The demo, the page and a replay all run this.

mod command;
mod guns;
mod import;
mod land;
pub mod looks;
mod muster;
mod script;
mod timeline;
mod works;
mod world;

pub use command::{Command, Replay};
pub use guns::Burst;
pub use import::fit_land;
pub use land::Valley;
pub use muster::TANK_RADIUS;
pub use script::Script;
pub use timeline::Timeline;
pub use works::{Bridge, Works};
pub use world::{Battle, Census, Setup, TICKS_A_SECOND, TickTimes};
