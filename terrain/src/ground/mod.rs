//! The height field: its vertices, the chunks that hold them, and the triangles between them.

mod ray;
mod store;
mod surface;
mod vertex;

pub use ray::RayHit;
pub(crate) use store::{Edit, Ground};
pub use surface::TerrainSample;
pub(crate) use surface::{Spot, triangles};
pub(crate) use vertex::{Layer, Node};
#[cfg(feature = "serde")]
pub(crate) use vertex::{MAX_LOOSE, Wear};
