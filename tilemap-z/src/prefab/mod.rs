//! Houses and boats: statics that are placed, moved and removed as one.

mod edit;
mod fit;
mod pieces;
mod placement;

pub use fit::Misfit;
pub use pieces::{Prefab, PrefabGround};
pub use placement::PrefabPlacement;
