//! The text format, in three parts, read as people really save them.

mod elevation;
mod fields;
mod ground;
mod lines;
mod number;
mod parts;
mod statics;
mod table;

pub use parts::{TextFormat, TextParts};
