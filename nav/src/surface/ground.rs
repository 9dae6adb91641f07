//! What walking queries and links ask of a grid.

use glam::{IVec2, Vec2, Vec3};

use super::links::Links;
use super::segment::Wall;
use crate::space::built_in::Sealed;
use crate::space::search_space::FiniteSpace;
use crate::tiles::layout::Layout;
use crate::traveller::Traveller;

/// A body may overlap a wall by this many cells, which is more than walls are rounded by. So one
/// that exactly fits a passage passes.
pub(crate) const OVERLAP: f32 = 1.0 / 1024.0;
/// From a cell's centre to its corner, in cells, rounded up.
pub(crate) const HALF_DIAGONAL: f32 = 0.7072;

/// A traveller on one grid.
#[derive(Clone, Copy)]
pub struct Body<'a> {
    pub(crate) traveller: &'a Traveller,
    pub(crate) metres: f32,
    /// Its radius in cells. A point still has a little, so that it cannot pass through a wall.
    pub(crate) radius: f32,
    /// Whether it is wider than the narrowest, whose steps the grid keeps.
    pub(crate) is_wide: bool,
}

impl<'a> Body<'a> {
    #[inline(always)]
    pub(crate) fn new(
        traveller: &'a Traveller,
        metres: f32,
        cell_size: f32,
        is_wide: bool,
    ) -> Self {
        let radius = (metres / cell_size).clamp(2.0 * OVERLAP, f32::MAX);
        Self {
            traveller,
            metres,
            radius,
            is_wide,
        }
    }

    /// How near to a wall it may be, in cells.
    #[inline(always)]
    pub(crate) fn least_gap(&self) -> f32 {
        self.radius - OVERLAP
    }
}

/// A grid with walls. Other crates can make neither a [`Body`] nor a [`Sealed`], so they cannot call these.
///
/// Offsets and lengths are in cells, from the centre of the node's cell.
pub trait Ground: FiniteSpace + Sized {
    fn body_for<'a>(&self, traveller: &'a Traveller, _: Sealed) -> Body<'a>;
    fn layout(&self, body: &Body<'_>) -> &Layout;
    fn links(&self, body: &Body<'_>) -> &Links<Self::Node>;
    fn cell(node: Self::Node, body: &Body<'_>) -> IVec2;

    /// The cost of crossing `gap` cells of plain ground.
    fn least_cost(&self, body: &Body<'_>, gap: IVec2) -> u64;

    /// The open node that a link with an end at `point` leads to.
    fn link_end(&self, body: &Body<'_>, point: Vec3) -> Option<Self::Node>;

    /// The ground of `cell` that feet at height `y` stand on, whether or not the body fits there.
    fn ground_in(&self, body: &Body<'_>, cell: IVec2, y: f32) -> Option<Self::Node>;

    /// The node nearest to `point`, if the grid has any, for a partial route to head for.
    fn goal_near(&self, body: &Body<'_>, point: Vec3) -> Option<Self::Node>;

    /// The ground that the body's centre comes to when it leaves its cell in a straight direction.
    fn across(&self, body: &Body<'_>, node: Self::Node, direction: usize) -> Option<Self::Node>;

    /// The open node on which the body lands if it drops from there instead.
    fn landing(
        &self,
        _body: &Body<'_>,
        _node: Self::Node,
        _offset: Vec2,
        _direction: usize,
    ) -> Option<Self::Node> {
        None
    }

    /// Visits at least the walls within `reach`.
    fn walls(&self, body: &Body<'_>, node: Self::Node, reach: f32, visit: impl FnMut(Wall));

    /// Whether a point lies inside an obstacle, whose walls are only its outline.
    fn is_covered(&self, _body: &Body<'_>, _node: Self::Node, _offset: Vec2) -> bool {
        false
    }

    /// Where a straight walk ends and the dearest ground on it, if the grid can tell at little cost
    /// that nothing is in its way.
    fn glide(
        &self,
        _traveller: &Traveller,
        _from: Vec3,
        _to: Vec2,
        _: Sealed,
    ) -> Option<(Vec3, f32)> {
        None
    }

    /// How many times dearer than plain ground a node is to the body.
    fn weight(&self, body: &Body<'_>, node: Self::Node) -> f32;

    /// The height of the ground, in metres.
    fn height(&self, body: &Body<'_>, node: Self::Node, offset: Vec2) -> f32;
}
