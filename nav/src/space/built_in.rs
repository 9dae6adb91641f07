//! The fast paths of this crate's own spaces.

use glam::{IVec2, Vec3};

use super::sheet::Sheet;
use crate::engine::frontier::{Frontier, Limit, Stop};
use crate::engine::plan::Plan;
use crate::engine::records::{Trail, Visit};
use crate::route::found::Route;
use crate::tiles::rect::Rect;
use crate::tiles::stamps::Stamps;
use crate::traveller::Traveller;

/// Other crates cannot name this, so they can neither call nor override a method that takes it.
pub struct Sealed;

/// A space whose keys are all below 2³², and which drives the engine its own way.
pub trait BuiltIn<N> {
    fn stamps(&self) -> &Stamps;

    /// The open nodes of one block of the stamps.
    fn nodes_in_block(&self, block: usize, visit: &mut dyn FnMut(N));

    /// How many nodes have a key at or above the bound.
    fn sparse_nodes(&self) -> usize {
        0
    }

    /// For a space without tiles: at least the open nodes within `radius` of `center`.
    fn nodes_near(&self, _center: Vec3, _radius: f32, _visit: &mut dyn FnMut(N)) {}

    /// A hash of all that steers [`Self::explore`] and is not read from the tiles that it visits.
    fn strategy(&self, _traveller: &Traveller) -> u64 {
        0
    }

    /// Whether the traveller crosses all of it by jump points, which a hierarchy does not beat.
    fn is_uniform(&self, _traveller: &Traveller) -> bool {
        false
    }

    fn explore(&self, frontier: &mut Frontier, plan: &Plan<'_>, limit: Limit<'_>) -> Stop;

    /// Writes out a route that `explore` found, with the nodes that it skipped.
    fn write(&self, trail: Trail<'_>, plan: &Plan<'_>, route: &mut Route<N>);

    /// Visits the keys of the nodes that `explore` skipped between one of its route and the next.
    fn skipped(&self, _from: u64, _to: Visit, _visit: &mut dyn FnMut(u64)) {}

    /// Fills in a blank sheet for the tile at `corner`. Returns false if it has no quick way to.
    fn read_sheet(
        &self,
        _corner: IVec2,
        _traveller: &Traveller,
        _sheet: &mut Sheet<'_, N>,
    ) -> bool {
        false
    }

    /// The key of the first node of a cell on the grid, where that is quickly told.
    fn first_key(&self, _cell: IVec2) -> Option<u64> {
        None
    }

    /// The first of `keys` is the end of `route`, and the traveller is known to have a step from each
    /// to the next. Appends as many as are plain walks, and returns their number.
    fn write_walks(&self, _keys: &[u64], _traveller: &Traveller, _route: &mut Route<N>) -> usize {
        0
    }

    /// A hash of all that decides a traveller's steps out of some cells, if that is quickly told.
    fn contents(&self, _cells: Rect, _traveller: &Traveller) -> Option<u64> {
        None
    }

    /// Visits the tiles near both ends of each link that is near a tile.
    fn linked_tiles(&self, _tile: usize, _visit: &mut dyn FnMut(usize)) {}

    /// Where the traveller's centre is at a node.
    fn point(&self, node: N, traveller: &Traveller) -> Vec3;
}
