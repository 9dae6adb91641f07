//! What a renderer needs.

pub(crate) mod chunk;
pub(crate) mod detail;
pub(crate) mod vertex;
