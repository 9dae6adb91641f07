//! A 16-wide tree of boxes, which narrows a query down to a few candidates.
//!
//! A rebuild sorts the boxes along a Z curve that adapts to any layout (`sort`), and cuts the curve
//! into whole cells, level by level (`build`). Siblings so overlap only as far as their shapes stick
//! out of their cells.
//!
//! The tree never decides an answer that is in doubt. It works in `f32`, four lanes at a time, on
//! boxes whose sides are rounded to nearest, and every test allows for that and for its own rounding.
//! Only operations that IEEE 754 defines exactly are used, so each CPU walks it in the same order.

mod build;
mod culler;
mod item;
mod nearest_first;
mod node;
mod sort;
#[cfg(test)]
mod validate;
mod walk;

pub(crate) use build::Builder;
pub(crate) use culler::Culler;
pub(crate) use item::Item;
pub(crate) use nearest_first::{PointGauge, RayGauge};
pub(crate) use node::Tree;
pub(crate) use walk::{Candidate, Walk};
