//! What a map's coordinates mean on the ground.

pub(super) mod epsg;
pub(super) mod placement;
pub(super) mod prj;
pub(super) mod system;
pub(super) mod units;
mod wkt;
