//! The trait that every kind of floor shares.

mod forward;
mod geometry;
mod ground_surface;
mod hit;
mod march;
mod part;

pub(crate) use geometry::Batch;
pub use geometry::Geometry;
pub(crate) use ground_surface::walk_down;
pub use ground_surface::{GroundSurface, SAMPLE_REACH};
pub use hit::SurfaceHit;
pub(crate) use march::march;
pub use part::Part;
