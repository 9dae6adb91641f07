//! How a search sees a world, and who travels through it.

pub(crate) mod search_space;
