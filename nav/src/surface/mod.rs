//! What `NavGrid` and `FloorGrid` share as ground that a body walks on.

pub(crate) mod obstacle;
pub(crate) mod straighten;
pub(crate) mod targets;
