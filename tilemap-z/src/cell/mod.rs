//! The small values that describe a cell and a place in it.

mod corners;
mod direction;
mod flags;
mod height;
mod land;
mod position;
mod statics;

pub use corners::{LandCorners, LandShape};
pub use direction::TileDirection;
pub use flags::{LandFlags, StaticFlags};
pub use height::TerrainZ;
pub use land::Land;
pub use position::TilePosition;
pub use statics::Static;
