//! Convex solids, and their tops as floors.

mod clip;
mod faces;
mod hull;
mod set;
mod solid;
mod surface;

pub use set::{ColliderSet, SolidId};
pub use solid::{Solid, SolidShape};
pub use surface::ColliderSurface;
