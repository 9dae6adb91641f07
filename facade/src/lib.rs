//! The ground of a game world: routes, floors, craters, queries and tile maps, with the same bits on
//! every machine.
//!
//! This crate re-exports five that do not depend on each other, and joins them.
//!
//! ```
//! use underfoot::ground::Pad;
//! use underfoot::prelude::*;
//!
//! let (min, max) = ([-10.0, -10.0], [10.0, 10.0]);
//! let mut terrain = Terrain::builder(min, max).layout(TerrainLayout::new("dirt")).build()?;
//! let deck = BoxSurface::new([Pad::new([-2.0, -10.0], [2.0, 10.0], 4.0)])?;
//! let plan = FloorGrid::builder(min, max);
//! let mut floors = plan.bake(&(terrain.as_ground(), &deck).as_floors())?;
//! assert_eq!(floors.nodes_at([20, 20]).count(), 2); // On the deck, and under it.
//!
//! let mut watch = TerrainWatch::new(&terrain);
//! terrain.strike(Blow::explosive(5.0, 0.0, 5e6))?;
//! let ground = (terrain.as_ground(), &deck);
//! watch.catch_up(&terrain, &ground.as_floors(), &mut floors)?;
//! assert!(floors == plan.bake(&ground.as_floors())?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use | Features |
//! |---|---|---|
//! | Bake routes from any ground | [`AsFloors::as_floors`] | `ground`, `nav` |
//! | Stand on craters and heaps | [`AsGround::as_ground`] | `terrain`, `ground` |
//! | Keep floors up with a terrain | [`TerrainWatch`] | `terrain`, `nav` |
//! | Dig real elevation data | [`IntoTerrainBase::into_base`] | `ground`, `terrain` |
//! | Route on a tile map | [`AsTileSpace::as_space`] | `tilemap-z`, `nav` |
//! | Block a grid with colliders | [`ColliderObstacles`] | `spatial`, `nav` |
//!
//! The adapters copy nothing and add no limits to those of the five crates. Take `glam` from the
//! re-export, whose version may move.
//!
//! # Features
//!
//! - `nav`, `crowd`, `ground`, `terrain`, `spatial`, `tilemap-z` (default): one for each crate.
//! - `std` (default): without it everything is `no_std` with `alloc`.
//! - `serde` (default): saves.
//! - `import`: height files, level meshes and tile maps.
//! - `parallel`: bakes, hierarchies, batches of routes and crowds on rayon's threads, with the same results.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

#[cfg(all(feature = "ground", feature = "terrain"))]
mod base;
#[cfg(all(feature = "ground", feature = "nav"))]
mod floors;
#[cfg(all(feature = "spatial", feature = "nav"))]
mod obstacles;
pub mod prelude;
#[cfg(all(feature = "terrain", feature = "ground"))]
mod terrain_ground;
#[cfg(all(feature = "tilemap-z", feature = "nav"))]
mod tiles;
#[cfg(all(feature = "terrain", feature = "nav"))]
mod watch;

pub use glam;
#[cfg(feature = "crowd")]
pub use underfoot_crowd as crowd;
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

#[cfg(all(feature = "ground", feature = "terrain"))]
pub use base::{FieldBase, IntoTerrainBase};
#[cfg(all(feature = "ground", feature = "nav"))]
pub use floors::{AsFloors, GroundFloors, RuledFloors};
#[cfg(all(feature = "spatial", feature = "nav"))]
pub use obstacles::ColliderObstacles;
#[cfg(all(feature = "terrain", feature = "ground"))]
pub use terrain_ground::{AsGround, TerrainGround};
#[cfg(all(feature = "tilemap-z", feature = "nav"))]
pub use tiles::{AsTileSpace, TileSpace, TileSpaceError};
#[cfg(all(feature = "terrain", feature = "nav"))]
pub use watch::TerrainWatch;
#[cfg(all(feature = "terrain", feature = "nav", feature = "serde"))]
pub use watch::TerrainWatchError;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
