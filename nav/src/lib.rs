//! Deterministic, allocation-free pathfinding on graphs, grids and floors that change.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

pub use glam;
