//! Other people's file formats.

pub(crate) mod dimacs;
pub(crate) mod moving_ai;
mod text;
