//! Grids of floors, baked from the game's geometry.
//!
//! A tile holds two layers of data:
//!
//! 1. What the source said (`bake`): each column's floors, which neighbours a walker with no width
//!    reaches from each, and the walls near each as segments. It does not depend on any radius.
//! 2. What follows from that and from the obstacles (`derive`): each floor's clearance, the steps of
//!    the baked walker, components and the stamp.
//!
//! So a wider body is served from the same walls (`view`), and an obstacle is lifted without the source.

mod bake;
pub(crate) mod builder;
pub(crate) mod closed_reason;
mod contents;
mod derive;
mod edit;
mod explain;
mod finish;
pub(crate) mod floor_grid;
mod glide;
mod ground;
pub(crate) mod node;
mod runs;
pub(crate) mod source;
mod space;
mod store;
mod streaming;
mod tile;
mod view;
pub(crate) mod walker;
mod walls;
#[cfg(feature = "serde")]
mod wire;
