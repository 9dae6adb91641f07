//! The geometry that decides every answer, in `f64`.
//!
//! Sums and products of a few `f32` values neither overflow nor vanish in `f64`, and those of round
//! numbers are exact. Comparisons are therefore made on squares, before any root is taken, so that
//! shapes which touch on paper touch here.

mod area;
mod contact;
mod ray;
mod sector;
mod solid;

pub(crate) use area::Area;
pub(crate) use contact::Contact;
pub(crate) use ray::{Impact, Ray};
pub(crate) use sector::Sector;
pub(crate) use solid::{Solid, narrow};
