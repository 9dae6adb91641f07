//! The ground of a game world: routes, floors, craters, queries and tile maps, the same bits everywhere.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

pub use glam;
#[cfg(feature = "ground")]
pub use underfoot_ground as ground;
#[cfg(feature = "nav")]
pub use underfoot_nav as nav;
#[cfg(feature = "spatial")]
pub use underfoot_spatial as spatial;
#[cfg(feature = "terrain")]
pub use underfoot_terrain as terrain;
#[cfg(feature = "tilemap-z")]
pub use underfoot_tilemap_z as tilemap_z;
