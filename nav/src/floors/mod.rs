//! Grids of floors, baked from the game's geometry.
//!
//! A bake has four passes, and each reads only the one before it, within a few cells:
//!
//! 1. `survey`: the floors of each column on which the walker can stand.
//! 2. `crossing`: which neighbours a walker with no width could reach, and how far off walls are.
//! 3. `clearance`: which floors are too near a wall for the walker's radius.
//! 4. `linking`: the steps between the rest.
//!
//! All four are kept, so a re-bake redoes each only round what the one before it changed.

mod bake;
pub(crate) mod builder;
mod clearance;
mod crossing;
pub(crate) mod floor_grid;
mod linking;
pub(crate) mod source;
mod space;
pub(crate) mod store;
mod survey;
pub(crate) mod walker;
#[cfg(feature = "serde")]
mod wire;
