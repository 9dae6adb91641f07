//! What can be seen and hit.

pub(crate) mod bounds;
pub(crate) mod fan;
pub(crate) mod quarter;
pub(crate) mod ray;
pub(crate) mod shot;
pub(crate) mod strip;
pub(crate) mod trace;
pub(crate) mod view_grid;
pub(crate) mod viewshed;
