//! Exact 2D overlap, cone and ray queries with layers, rebuilt every tick.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

pub use glam;
