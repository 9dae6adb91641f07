//! Long routes on ground that changes.
//!
//! Here a tile also holds the first column and row of the next ones, so it has 33 x 33 cells, and every
//! step to a neighbouring cell lies within some tile. A *portal* is a node on such a shared line, or an
//! end of a *jump*: a step that no tile holds, such as a link.
//!
//! - `graph` copies one tile's steps out of a space, and `sweep` finds distances over them.
//! - `table` keeps the costs between a tile's portals, and from each node the way to each.
//! - `route_hierarchy` holds the tables and `repair` keeps them current, by the stamps in `seen`.
//! - `portals` searches forwards over portals for `trip`, and `portal_costs` backwards for `field`.
//! - `path` turns the slots that those give into keys.

mod blocks;
pub(crate) mod field;
mod goals;
mod graph;
mod meeting;
mod path;
mod portal_costs;
mod portals;
mod repair;
pub(crate) mod route_hierarchy;
mod seen;
mod slots;
mod sweep;
mod table;
pub(crate) mod trip;
#[cfg(feature = "serde")]
mod wire;
mod work;
