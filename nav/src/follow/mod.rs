//! Walks an agent along a route.

pub(crate) mod nav_path;
mod polyline;
pub(crate) mod steering;
#[cfg(feature = "serde")]
mod wire;
