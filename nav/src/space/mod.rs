//! How a search sees a world.

pub(crate) mod built_in;
pub(crate) mod path;
pub(crate) mod search_space;
pub(crate) mod sheet;
pub(crate) mod tiled_space;
