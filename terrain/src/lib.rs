//! Deterministic ground of strata that can be shot, dug, blown up and burnt.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

pub use glam;
