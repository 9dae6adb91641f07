//! How a search sees a world, and who travels through it.

pub(crate) mod built_in;
pub(crate) mod search_space;
pub(crate) mod step;
pub(crate) mod tiled_space;
