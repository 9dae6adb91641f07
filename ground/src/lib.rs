//! Every kind of game floor behind one trait, and a height field with fast watertight rays.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

pub use glam;
