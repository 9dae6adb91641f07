//! Finds the parts of a surface near a column, a segment or a ray.

mod grid;
mod parts;
mod roster;
mod tree;

pub(crate) use parts::{Floor, PartIndex};
