//! The ground of a game world: routes, floors, craters, queries and tile maps, with the same bits on
//! every machine.
//!
//! This crate re-exports six that can also be used alone, and joins them. Here a squad marches, a
//! shell lands in its way, and it goes round the crater:
//!
//! ```
//! use underfoot::crowd::{Agent, AgentStatus};
//! use underfoot::prelude::*;
//!
//! fn main() -> Result<(), Box<dyn std::error::Error>> {
//!     let (min, max) = ([-12.0, -12.0], [12.0, 12.0]);
//!     let mut terrain = Terrain::builder(min, max).layout(TerrainLayout::new("dirt")).build()?;
//!     let plan = FloorGrid::builder(min, max).walker(Walker::default().with_max_slope(0.4));
//!     let mut floors = plan.bake(&terrain.as_ground().as_floors())?;
//!     let (mut watch, mut crowd) = (TerrainWatch::new(&terrain), Crowd::new(&floors)?);
//!     for z in [-1.0, 0.0, 1.0] {
//!         let soldier = crowd.add(&floors, Agent::new([-10.0, 0.0, z]))?;
//!         crowd.send(&[soldier], [10.0, 0.0, 0.0])?;
//!     }
//!
//!     for tick in 0..450 {
//!         if tick == 10 {
//!             terrain.strike(Blow::explosive(0.0, 0.0, 2e7))?;
//!         }
//!         terrain.update(1.0 / 30.0)?;
//!         watch.catch_up(&terrain, &terrain.as_ground().as_floors(), &mut floors)?;
//!         crowd.step(&floors, 1.0 / 30.0)?;
//!     }
//!     assert!(crowd.agents().all(|(_, it)| it.status == AgentStatus::Arrived));
//!     Ok(())
//! }
//! ```
//!
//! The repository's `docs` folder has a tutorial and recipes.
//!
//! | To | Use | Features |
//! |---|---|---|
//! | Move agents | [`crowd::Crowd`] | `crowd` |
//! | Bake floors from any ground | [`AsFloors::as_floors`] | `ground`, `nav` |
//! | Stand on craters and heaps | [`AsGround::as_ground`] | `terrain`, `ground` |
//! | Keep floors up with a terrain | [`TerrainWatch`] | `terrain`, `nav` |
//! | Dig real elevation data | [`IntoTerrainBase::into_base`] | `ground`, `terrain` |
//! | Route on a tile map | [`AsTileSpace::as_space`] | `tilemap-z`, `nav` |
//! | Block a grid with colliders | [`ColliderObstacles`] | `spatial`, `nav` |
//!
//! The adapters copy nothing and add no limits to those of the crates. Take `glam` from the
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
pub use watch::wire::TerrainWatchError;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
