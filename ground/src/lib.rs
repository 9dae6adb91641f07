//! Every kind of game floor behind one trait, and a height field with fast watertight rays.
//!
//! [`GroundSurface`] answers "what do I stand on here?". Y is up, lengths are metres, and a column
//! is `(x, z)`. Queries never fail, panic or allocate, and give the same bits on every machine.
//!
//! ```
//! use underfoot_ground::{BoxSurface, GroundSurface, HeightField, Pad};
//!
//! fn main() -> Result<(), Box<dyn std::error::Error>> {
//!     let hill = HeightField::from_fn([65, 33], [1.0, 1.0], |column, _row| column as f32 / 8.0)?;
//!     let deck = BoxSurface::new([Pad::new([10.0, 0.0], [20.0, 8.0], 6.0)])?;
//!     let world = (&hill, &deck);
//!
//!     // Someone on the hillside stays under the deck, and someone on the deck stays on it.
//!     assert_eq!(world.sample(16.0, 5.0, 2.0).map(|hit| hit.y), Some(2.0));
//!     assert_eq!(world.sample(16.0, 5.0, 6.0).map(|hit| hit.y), Some(6.0));
//!     assert!(hill.line_of_sight([0.0, 2.0, 5.0], [60.0, 9.0, 5.0]));
//!     Ok(())
//! }
//! ```
//!
//! | Surface | For |
//! |---|---|
//! | [`HeightField`] | Landscapes: a grid of heights with rays, meshes, analysis and edits |
//! | [`BoxSurface`] | Level pads and platforms |
//! | [`ColliderSurface`] | The tops of the boxes and hulls in a [`ColliderSet`] |
//! | [`HeightSurface`] | Functions of (x, z) |
//! | [`RibbonSurface`] | Banked roads along a spline |
//! | [`MeshSurface`] | A level exported as triangles |
//! | [`CompositeSurface`], tuples | Any of them as one |
//!
//! # Limits
//!
//! Larger input is refused with a [`GroundError`]: coordinates and heights within ±10⁹ m; 16,385²
//! samples, with at most 65,537 on a side; 16,777,216 pads, solids or triangles; 256 points in a
//! hull; 16,384² cells in a view; 65,536 points in a ribbon.
//!
//! # Features
//!
//! - `std` (default): without it the crate is `no_std` with `alloc`.
//! - `serde` (default): stores a [`HeightField`].
//! - `import`: reads PNG, RAW, ESRI ASCII, SRTM and GeoTIFF height files through `HeightFile`, and
//!   OBJ and glTF levels through `MeshFile`.
//!
//! Take vector types from the [`glam`] re-export, whose version may move.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(feature = "import")]
extern crate std;

mod bounds;
mod cast;
mod check;
mod colliders;
mod composite;
mod error;
mod field;
mod functions;
#[cfg(feature = "import")]
mod import;
mod index;
mod mesh;
mod order;
mod pads;
mod paged;
mod ray;
mod ribbon;
mod surface;
mod triangles;
mod view_grid;

pub use glam;

pub use bounds::{Bounds, Region};
pub use cast::{LaunchAngles, ShotHit, SphereHit, Trajectory, launch_angles};
pub use colliders::{ColliderSet, ColliderSurface, Solid, SolidId, SolidShape};
pub use composite::CompositeSurface;
pub use error::GroundError;
pub use field::{FieldHit, HeightField, MassProperties, RayOutcome};
pub use functions::HeightSurface;
#[cfg(feature = "import")]
pub use import::{
    ByteOrder, HeightEncoding, HeightFile, HeightFileError, HeightFileOptions, MapPlacement,
    MapUnit, MeshFile, MeshFileError, MeshFileOptions, UpAxis,
};
pub use mesh::{GroundMesh, GroundVertex};
pub use pads::{BoxSurface, Pad};
pub use ray::RayHit;
pub use ribbon::{RibbonBuilder, RibbonPoint, RibbonSurface};
pub use surface::{Geometry, GroundSurface, Part, SAMPLE_REACH, SurfaceHit};
pub use triangles::MeshSurface;
pub use view_grid::ViewGrid;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
