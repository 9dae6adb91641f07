//! Deterministic ground of strata that can be shot, dug, blown up and burnt.
//!
//! A [`Terrain`] is a height field in which every column is a stack of materials. It draws nothing,
//! and hands a renderer meshes of the chunks that changed, at any level of detail.
//!
//! - Memory follows what was touched, not the size of the world.
//! - Soft ground is conserved exactly: what is dug is heaped, in the air or gone over the edge.
//! - The same calls give the same bits on every machine and at any frame rate.
//! - A clone is cheap enough to keep one a frame, and a save made in mid-explosion goes on bit for bit.
//!
//! ```
//! use underfoot_terrain::{Blow, Terrain, TerrainLayout};
//!
//! fn main() -> Result<(), Box<dyn std::error::Error>> {
//!     let mut terrain = Terrain::builder([-5000.0, -5000.0], [5000.0, 5000.0])
//!         .layout(TerrainLayout::new("lawn").with_rect([-50.0, 4.0], [50.0, 8.0], "road"))
//!         .build()?;
//!     let (before, seen) = (terrain.clone(), terrain.revision());
//!
//!     let crater = terrain.strike(Blow::explosive(0.0, 0.0, 5e6))?;
//!     assert!(crater.radius > 1.0);
//!     while !terrain.is_at_rest() {
//!         terrain.step();
//!     }
//!     assert!(terrain.height_at(0.0, 0.0).is_some_and(|y| y < -0.4));
//!     assert!(terrain.changes_since(seen).any(|change| change.heights_moved));
//!
//!     terrain.restore(&before);
//!     assert_eq!(terrain.state_hash(), before.state_hash());
//!     Ok(())
//! }
//! ```
//!
//! Units are metres, radians, seconds and joules. Y is up, and a column is (x, z). Take `glam` from
//! the re-export, whose version may move.
//!
//! # Limits
//!
//! A terrain is at most 40 km on a side, with cells from 1 cm to 16 m. No bowl is wider than 8 m in
//! radius. A catalogue holds 256 materials and 256 profiles, and a layout 65,536 zones. A
//! [`Grading`] has up to 1,024 points and reaches up to 16 million vertices.
//!
//! # Features
//!
//! - `std` (default): without it the crate needs only `alloc`. Results are the same.
//! - `serde` (default): saves, deltas, and serde for catalogues, layouts, snapshots and commands.
//!
//! The figures of the default [`Catalogue`] are those of the MIT-licensed game-terrain package by
//! Anderson Fernandes.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod accessors;
mod blast;
mod budgets;
mod builder;
mod catalogue;
mod changes;
mod check;
mod debris;
mod earthwork;
mod error;
mod field;
mod fire;
mod hash;
mod layout;
mod ledger;
mod marks;
mod math;
mod mesh;
mod query;
#[cfg(feature = "serde")]
mod save;
mod setup;
mod sight;
mod sliding;
mod sparse;
mod state;
mod terrain;
mod time;

pub use blast::blow::{Blow, Crater};
pub use blast::impact::{Impact, ImpactOutcome, Shot};
pub use budgets::Budgets;
pub use builder::TerrainBuilder;
pub use catalogue::{
    BlowKind, Catalogue, Debris, MaterialIndex, Profile, ProfileIndex, Reinforcement, Resistance,
    Stratum, SurfacePattern, TerrainMaterial,
};
pub use changes::journal::{Change, Revision};
pub use debris::pieces::Piece;
pub use earthwork::grade::CutAndFill;
pub use earthwork::grading::{GradePlane, Grading};
pub use earthwork::volume::Earthwork;
pub use error::TerrainError;
pub use field::base::TerrainBase;
pub use field::sheets::TerrainGeometry;
pub use field::surface::TerrainSample;
pub use fire::flame::{Burn, Flame};
pub use glam;
pub use layout::{TerrainLayout, Zone, ZoneShape};
pub use ledger::{Ledger, Volumes};
pub use marks::list::FineMark;
pub use mesh::chunk::{ChunkMesh, TerrainChunk};
pub use mesh::detail::ChunkSquare;
pub use mesh::vertex::TerrainVertex;
pub use query::{TerrainColumn, TerrainStats};
#[cfg(feature = "serde")]
pub use save::{TerrainLoadError, TerrainSnapshot};
pub use sight::ray::RayHit;
pub use sight::shot::{LaunchAngles, ShotHit, Trajectory, launch_angles};
pub use sight::view_grid::ViewGrid;
pub use terrain::Terrain;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
