//! What every tiled space shares: cells, tiles, stamps and regions.

pub(crate) mod direction;
pub(crate) mod layout;
pub(crate) mod lists;
pub(crate) mod rect;
pub(crate) mod regions;
pub(crate) mod stamps;
pub(crate) mod tile_regions;
pub(crate) mod tiling;
