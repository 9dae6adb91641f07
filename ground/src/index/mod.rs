//! Finds the parts of a surface near a column, a segment or a ray.

mod grid;
mod lists;
mod parts;
mod table;
#[cfg(test)]
mod tests;
mod tree;

pub(crate) use parts::{Floor, PartIndex};
