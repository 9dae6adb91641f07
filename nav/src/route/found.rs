//! The result of a search.

use alloc::vec::Vec;

use glam::Vec3;

use super::outcome::RouteOutcome;
use crate::cost::Cost;
use crate::step::LinkId;
use crate::traveller::Traveller;

/// The most nodes for which [`Route::with_limit`] sets memory aside at once.
const MAX_RESERVED: usize = 1 << 16;

/// A route through a space whose nodes are `N`. Reuse one and searches stop allocating.
///
/// After any outcome but found or partial it is empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Route<N> {
    pub(crate) nodes: Vec<N>,
    pub(crate) points: Vec<Vec3>,
    pub(crate) teleports: Vec<Teleport>,
    /// Once straightened: the places in `nodes` between which the walk is a straight line.
    pub(crate) corners: Vec<u32>,
    pub(crate) cost: Cost,
    pub(crate) traveller: Traveller,
    /// The side of a cell in metres, if the route is on a grid.
    pub(crate) cell_size: Option<f32>,
    pub(crate) limit: Option<usize>,
    /// Nodes that did not fit under the limit.
    pub(crate) excess: usize,
}

/// A step of a [`Route`] that is not walked. It leads to the next node and the next point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Teleport {
    /// The place of its entrance in [`Route::nodes`].
    pub node: usize,
    /// The place of its entrance in [`Route::points`].
    pub point: usize,
    /// The link of a grid that it takes.
    pub link: Option<LinkId>,
}

impl<N> Default for Route<N> {
    fn default() -> Self {
        Self::new()
    }
}

impl<N> Route<N> {
    /// An empty route that grows as needed.
    pub const fn new() -> Self {
        Self {
            nodes: Vec::new(),
            points: Vec::new(),
            teleports: Vec::new(),
            corners: Vec::new(),
            cost: Cost::ZERO,
            traveller: Traveller::new(),
            cell_size: None,
            limit: None,
            excess: 0,
        }
    }

    /// An empty route that holds at most `nodes` nodes; a longer one is reported as too long.
    /// Memory for up to 65,536 nodes is set aside now.
    pub fn with_limit(nodes: usize) -> Self {
        let reserved = nodes.min(MAX_RESERVED);
        let (points, limit) = (Vec::with_capacity(reserved), Some(nodes));
        Self {
            nodes: Vec::with_capacity(reserved),
            points,
            limit,
            ..Self::new()
        }
    }

    /// Every node from the start to the end, both included.
    pub fn nodes(&self) -> &[N] {
        &self.nodes
    }

    /// The points to walk, in metres. Some that lie on a straight line are left out.
    pub fn points(&self) -> &[Vec3] {
        &self.points
    }

    /// The steps that are teleports, in order.
    pub fn teleports(&self) -> &[Teleport] {
        &self.teleports
    }

    /// The sum of the steps' costs, in metres of plain walking.
    pub fn cost(&self) -> f32 {
        self.cost.to_f32()
    }

    /// The same without rounding, for comparing routes.
    pub fn exact_cost(&self) -> Cost {
        self.cost
    }

    /// Whom it was found for.
    pub fn traveller(&self) -> Traveller {
        self.traveller
    }

    /// Whether it has no nodes.
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    /// Empties it, and keeps its memory and its limit.
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.points.clear();
        self.teleports.clear();
        self.corners.clear();
        (self.cost, self.traveller, self.cell_size, self.excess) =
            (Cost::ZERO, Traveller::new(), None, 0);
    }

    /// If it has outgrown its limit, empties it and says so.
    #[inline]
    pub(crate) fn too_long(&mut self) -> Option<RouteOutcome> {
        let needed = (self.excess > 0).then_some(self.nodes.len() + self.excess)?;
        self.clear();
        Some(RouteOutcome::TooLong { needed })
    }

    /// Appends nodes if they fit, and otherwise only counts them. Returns whether they fitted.
    #[inline]
    pub(crate) fn extend(&mut self, nodes: impl ExactSizeIterator<Item = N>) -> bool {
        let fits = self
            .limit
            .is_none_or(|limit| self.nodes.len() + self.excess + nodes.len() <= limit);
        if fits {
            self.nodes.extend(nodes);
        } else {
            self.excess += nodes.len();
        }
        fits
    }

    /// Appends a node that is reached on foot.
    #[inline]
    pub(crate) fn walk_to(&mut self, node: N, point: Vec3) {
        if self.extend([node].into_iter()) {
            self.add_point(point);
        }
    }

    /// Appends a node that is reached by a teleport from the last.
    pub(crate) fn teleport_to(&mut self, node: N, point: Vec3, link: Option<LinkId>) {
        if self.extend([node].into_iter()) {
            self.teleports.push(Teleport {
                node: self.nodes.len() - 2,
                point: self.points.len() - 1,
                link,
            });
            self.points.push(point);
        }
    }

    /// Appends a point, in place of the last if that lies on the way to it.
    #[inline]
    pub(crate) fn add_point(&mut self, point: Vec3) {
        self.add_point_after(
            self.teleports
                .last()
                .map_or(0, |teleport| teleport.point + 1),
            point,
        );
    }

    /// The same, but the points up to the place `fixed` stay.
    #[inline]
    pub(crate) fn add_point_after(&mut self, fixed: usize, point: Vec3) {
        if let [.., before, last] = &mut self.points[fixed..] {
            let (behind, ahead) = (*last - *before, point - *last);
            let along = behind.dot(ahead);
            if along > 0.0 && behind.cross(ahead).length_squared() <= 1e-8 * along * along {
                *last = point;
                return;
            }
        }
        self.points.push(point);
    }
}
