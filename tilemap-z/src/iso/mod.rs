//! The isometric view: projection, picking, culling and draw order.

mod depth;
mod pick;
mod projection;
mod visible;

pub use depth::DepthKey;
pub use pick::Picked;
pub use projection::{IsoProjection, ScreenY, Z_SCALE};
