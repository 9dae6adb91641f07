//! A regular grid of heights.

mod analysis;
mod cell;
mod edit;
mod erosion;
mod flat;
mod grid;
mod height_field;
mod measures;
mod meshing;
mod probe;
mod pyramid;
mod rays;
mod resolution;
mod sampling;
#[cfg(feature = "serde")]
mod save;
mod sheets;
mod sieve;
mod solid;
mod trace;
mod walk;

#[cfg(feature = "import")]
pub(crate) use grid::{HOLE, sample_count};
pub use height_field::HeightField;
pub use rays::{FieldHit, RayOutcome};
pub use solid::MassProperties;
