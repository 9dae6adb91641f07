//! The height field: its vertices, the chunks that hold them, and the triangles between them.

pub(crate) mod base;
pub(crate) mod chunk;
pub(crate) mod grid;
pub(crate) mod moved;
#[cfg(feature = "serde")]
pub(crate) mod planes;
pub(crate) mod portions;
pub(crate) mod sheets;
pub(crate) mod stamp;
pub(crate) mod store;
pub(crate) mod strata;
pub(crate) mod surface;
mod validate;
pub(crate) mod vertex;
#[cfg(feature = "serde")]
pub(crate) mod wire;
