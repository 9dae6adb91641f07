//! What `NavGrid` and `FloorGrid` share as ground that a body walks on: obstacles, links and
//! walking queries.

pub(crate) mod drawing;
pub(crate) mod ground;
pub(crate) mod link;
pub(crate) mod link_steps;
pub(crate) mod links;
pub(crate) mod obstacle;
mod places;
pub(crate) mod segment;
pub(crate) mod trace;
pub(crate) mod walk;
#[cfg(feature = "serde")]
pub(crate) mod wire;
