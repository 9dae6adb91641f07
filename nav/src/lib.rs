//! Finds the cheapest route, the same one on every machine, without allocating, and walks an agent
//! along it.
//!
//! ```
//! use underfoot_nav::glam::Vec3;
//! use underfoot_nav::{NavGrid, NavPath, NavSearch, Route, RouteOutcome, RouteQuery};
//!
//! fn main() -> Result<(), Box<dyn std::error::Error>> {
//!     // A wall down the middle, with a gap in row 12.
//!     let mut grid = NavGrid::from_fn([16, 16], |x, y| x != 8 || y == 12)?;
//!     let (mut search, mut route) = (NavSearch::new(&grid), Route::new());
//!     let query = RouteQuery::new([0, 0], [15, 0]);
//!     assert_eq!(search.find(&grid, query, &mut route), RouteOutcome::Found);
//!
//!     let (mut path, mut agent) = (NavPath::new(), Vec3::new(0.5, 0.0, 0.5));
//!     path.set(&route);
//!     loop {
//!         let steer = path.steer(agent);
//!         if steer.is_done() {
//!             break;
//!         }
//!         agent += (steer.target - agent).clamp_length_max(0.1);
//!     }
//!
//!     grid.set_open([8, 12], false)?;
//!     assert!(!grid.is_route_open(&route));
//!     assert_eq!(search.find(&grid, query, &mut route), RouteOutcome::Unreachable);
//!     Ok(())
//! }
//! ```
//!
//! | For | Use |
//! |---|---|
//! | Waypoints, roads, teleports | [`NavGraph`], or [`Dimacs`] files |
//! | A flat grid with costs and obstacles | [`NavGrid`] |
//! | Hills, bridges and storeys | [`FloorGrid`], baked from a [`FloorSource`] |
//! | A world of your own | [`SearchSpace`] |
//! | One route, or many | [`NavSearch`], [`NavBatch`] |
//! | Long routes | [`RouteHierarchy`], or [`Landmarks`] for exact ones in a space that hardly changes |
//! | Many with one goal | [`RouteField`], or [`FlowField`] for exact costs |
//! | Wide bodies, and ground to avoid | [`Traveller`] |
//! | Doors and ladders | [`Obstacle`], [`Link`] |
//! | Following a route | [`NavPath`] |
//! | Sliding along walls, and other questions about walking | [`Walk`] |
//! | Agents that avoid each other | The crate `underfoot-crowd` |
//!
//! Lengths are in metres and Y is up. Take `glam` from this crate's re-export, whose version may move.
//!
//! # Features
//!
//! | Feature | Gives |
//! |---|---|
//! | `std` (default) | Without it the crate is `no_std` with `alloc` |
//! | `serde` (default) | `Serialize`, `Deserialize`, `save` and `from_bytes` |
//! | `parallel` | Bakes, hierarchies, landmarks and batches on rayon's threads, with the same results |

#![no_std]
#![forbid(unsafe_code)]
#![expect(
    unnameable_types,
    reason = "that is what seals the fast paths of `SearchSpace`"
)]
#![expect(
    missing_debug_implementations,
    reason = "only the sealed types lack it"
)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod check;
mod cost;
mod engine;
mod error;
mod floors;
mod follow;
mod formats;
mod graph;
mod grid;
mod hierarchy;
mod landmarks;
mod route;
#[cfg(feature = "serde")]
mod save;
mod search;
mod space;
mod sqrt;
mod step;
mod store;
mod surface;
mod tags;
mod tiles;
mod traveller;
#[cfg(test)]
mod validate;

pub use glam;

pub use cost::Cost;
pub use error::NavError;
pub use floors::builder::FloorGridBuilder;
pub use floors::closed_reason::ClosedReason;
pub use floors::floor_grid::FloorGrid;
pub use floors::node::FloorNode;
pub use floors::source::{Floor, FloorSource, Geometry};
pub use floors::walker::Walker;
pub use follow::nav_path::NavPath;
pub use follow::steering::{Steer, SteerStatus, Steering};
pub use formats::dimacs::Dimacs;
pub use formats::moving_ai::Scenario;
pub use graph::builder::{EdgeBuilder, NavGraphBuilder};
pub use graph::ids::{EdgeId, NodeId};
pub use graph::nav_graph::NavGraph;
pub use grid::nav_grid::NavGrid;
pub use grid::rules::DiagonalRule;
pub use hierarchy::field::RouteField;
pub use hierarchy::route_hierarchy::RouteHierarchy;
pub use landmarks::prepared::Landmarks;
pub use route::found::{Route, Teleport};
pub use route::outcome::{Flow, FlowOutcome, RouteOutcome};
pub use search::batch::NavBatch;
pub use search::flow::{FlowField, FlowQuery};
pub use search::nav_search::NavSearch;
pub use search::query::RouteQuery;
pub use space::search_space::{FiniteSpace, Revision, SearchSpace};
pub use space::tiled_space::{CellGrid, TiledSpace};
pub use step::{LinkId, Step};
pub use store::threads::Progress;
pub use surface::drawing::DebugShape;
pub use surface::link::Link;
pub use surface::obstacle::{Obstacle, ObstacleId};
pub use surface::walk::{NearestWall, Walk, WalkEnd, WalkGrid};
pub use tags::Tags;
pub use tiles::tiling::TILE_SIDE;
pub use traveller::Traveller;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
