//! Exact 2D overlap, cone and ray queries with layers, rebuilt every tick.
//!
//! Hand a [`SpatialIndex`] every [`Collider`] once per fixed step, then ask it what is where. There
//! are no world bounds and no cell size. Queries take `&self` and allocate nothing, and their results
//! have the same bits and the same order on x86-64, ARM64 and WebAssembly.
//!
//! ```
//! use underfoot_spatial::{Circle, Collider, Filter, SpatialIndex};
//!
//! const WALL: u64 = 1;
//! const UNIT: u64 = 2;
//!
//! fn main() {
//!     let mut index = SpatialIndex::new();
//!     index.rebuild([
//!         Collider::circle("scout", [2.0, 1.0], 0.5).with_layer(UNIT),
//!         Collider::rect_centered("wall", [5.0, 0.0], [1.0, 4.0]).with_layer(WALL),
//!     ]);
//!
//!     let blast = Circle::new([0.0, 0.0], 6.0);
//!     assert_eq!(index.overlap(blast, Filter::one_way(UNIT)).count(), 1);
//!
//!     let shot = index.raycast([0.0, 0.0], [1.0, 0.0], 100.0, Filter::any());
//!     assert!(shot.is_some_and(|hit| hit.entity == "wall" && hit.distance == 4.5));
//! }
//! ```
//!
//! Lengths are in metres and angles in radians, from +X towards +Y. Touching counts. A query with a
//! NaN, an infinite position or a zero direction finds nothing; an infinite range or radius is allowed.
//! An index holds at most [`MAX_COLLIDERS`] colliders, of any finite size and place.
//!
//! Take `glam` from the re-export here, whose version may move. Arrays work wherever a vector does.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod collider;
mod error;
mod exact;
mod filter;
mod hit;
mod index;
mod query;
mod shape;
mod slots;
mod tree;

pub use glam;

pub use collider::Collider;
pub use error::SpatialError;
pub use filter::Filter;
pub use hit::{Hit, NearHit, Pair, RayHit, Slide};
pub use index::{MAX_COLLIDERS, SpatialIndex};
pub use shape::{Capsule, Circle, Cone, QueryShape, Rect, RotatedRect, Shape};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
