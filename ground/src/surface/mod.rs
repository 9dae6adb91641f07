//! The trait that every kind of floor shares.

mod forward;
mod ground_surface;
mod hit;
mod march;

pub use ground_surface::{GroundSurface, SAMPLE_REACH};
pub use hit::SurfaceHit;
pub(crate) use march::march;
