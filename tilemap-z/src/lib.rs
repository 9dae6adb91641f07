//! A tile map with authoritative height, storeys, line of sight and isometric picking.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

pub use glam;
