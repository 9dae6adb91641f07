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
mod samples;
mod sampling;
#[cfg(feature = "serde")]
mod save;
mod sheets;
mod slab_test;
mod solid;
mod sweeps;
#[cfg(test)]
mod tests;
mod trace;
mod viewshed;
mod walk;

pub use height_field::HeightField;
pub use rays::{FieldHit, RayOutcome};
pub use solid::MassProperties;
#[cfg(feature = "import")]
pub(crate) use {grid::sample_count, samples::HOLE};
