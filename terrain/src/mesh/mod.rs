//! What a renderer needs.

pub(crate) mod chunk;
