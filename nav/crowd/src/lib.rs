//! Takes orders and moves agents: it routes them, keeps them apart and on the floor, and re-plans
//! when the ground changes. Every machine computes the same bits.
//!
//! ```
//! use underfoot_crowd::{Agent, AgentStatus, Crowd};
//! use underfoot_nav::{NavGrid, Obstacle};
//!
//! fn main() -> Result<(), Box<dyn std::error::Error>> {
//!     let mut grid = NavGrid::new([40, 20])?;
//!     let mut crowd = Crowd::new(&grid)?;
//!     let scout = crowd.add(&grid, Agent::new([2.0, 0.0, 10.0]).with_speed(4.0))?;
//!     crowd.send(&[scout], [38.0, 0.0, 10.0])?;
//!
//!     for tick in 0..450 {
//!         if tick == 30 {
//!             grid.stamp(Obstacle::circle([20.0, 10.0], 5.0))?; // The crowd notices by itself.
//!         }
//!         crowd.step(&grid, 1.0 / 30.0)?;
//!     }
//!     assert_eq!(crowd.agent(scout).map(|it| it.status), Some(AgentStatus::Arrived));
//!     Ok(())
//! }
//! ```
//!
//! A [`Crowd`] runs on a [`FloorGrid`](underfoot_nav::FloorGrid) or a
//! [`NavGrid`](underfoot_nav::NavGrid). The grids come from `underfoot-nav`, so depend on both crates.
//! Lengths are in metres, Y is up, and an agent's position is its feet.
//! It holds up to 1,048,576 agents of up to 64 kinds; see [`Crowd::add`].
//!
//! # Features
//!
//! | Feature | Gives |
//! |---|---|
//! | `std` (default) | Without it the crate is `no_std` with `alloc` |
//! | `serde` (default) | `save` and `from_bytes`, and `Serialize` and `Deserialize` for handles |
//! | `parallel` | Steps on rayon's threads, with the same results |

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod agent;
mod body;
mod crowd;
mod error;
mod ground;
mod group;
mod kinds;
mod lanes;
mod links;
mod math;
mod motion;
mod neighbours;
mod orders;
mod planning;
mod pool;
mod rescue;
mod state;
mod status;
mod step;
mod tiles;
mod wire;

pub use glam;

pub use agent::{Agent, AgentId};
pub use crowd::Crowd;
pub use error::CrowdError;
pub use status::{AgentState, AgentStatus, LinkCrossing, StatusChange};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
