//! What `NavGrid` and `FloorGrid` have in common: square cells with eight neighbours.

pub(crate) mod direction;
pub(crate) mod layout;
pub(crate) mod rect;
pub(crate) mod straighten;
pub(crate) mod targets;
