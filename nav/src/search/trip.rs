//! A query in its space, and at which nodes it may end.

use core::cell::Cell;

use glam::{Vec3, Vec3Swizzles};

use super::query::RouteQuery;
use crate::hierarchy::route_hierarchy::RouteHierarchy;
use crate::space::built_in::Sealed;
use crate::space::search_space::SearchSpace;
use crate::sqrt::sqrt;
use crate::store::mix::{bits, mix_all};

pub(super) struct Trip<'a, S: SearchSpace> {
    pub space: &'a S,
    pub query: &'a RouteQuery<'a, S::Node>,
    /// The query's, if it is right for the space and the traveller.
    pub hierarchy: Option<&'a RouteHierarchy>,
    /// The start's region in that.
    region: Option<u32>,
}

impl<'a, S: SearchSpace> Trip<'a, S> {
    #[inline]
    pub fn new(space: &'a S, query: &'a RouteQuery<'a, S::Node>) -> Self {
        let hierarchy = query
            .hierarchy
            .filter(|it| it.traveller() == query.traveller && it.is_current(space));
        let region = hierarchy.and_then(|it| it.region(space, query.start));
        Self {
            space,
            query,
            hierarchy,
            region,
        }
    }

    /// The key of a node that is open and has room for the traveller.
    #[inline]
    pub fn key(&self, node: S::Node) -> Option<u64> {
        self.space
            .key(node)
            .filter(|_| self.space.has_room_for(node, &self.query.traveller))
    }

    /// Whether the space can list the nodes near a point.
    pub fn can_list(&self) -> bool {
        self.space.built_in(Sealed).is_some() || self.space.tiles().is_some()
    }

    /// Visits the goals that may be reachable, or with `reach_squared` all such nodes that near to one:
    /// the goal's number, and the node and its key.
    #[inline]
    pub fn goals(&self, reach_squared: Option<f32>, mut visit: impl FnMut(usize, S::Node, u64)) {
        for (number, &goal) in self.query.goals().iter().enumerate() {
            let mut offer = |node| {
                self.reachable_key(node)
                    .into_iter()
                    .for_each(|key| visit(number, node, key))
            };
            match reach_squared {
                Some(reach_squared) => {
                    self.nodes_within(self.space.position(goal), reach_squared, |node, _| {
                        offer(node);
                        reach_squared
                    })
                }
                None => offer(goal),
            }
        }
    }

    /// The squared distance from a node to the nearest goal. Infinite if no goal is anywhere.
    pub fn gap_squared(&self, node: S::Node) -> f32 {
        let position = self.space.position(node);
        let gaps = self
            .query
            .goals()
            .iter()
            .map(|&goal| position.distance_squared(self.space.position(goal)));
        gaps.fold(
            f32::INFINITY,
            |least, gap| if gap < least { gap } else { least },
        )
    }

    /// The least squared distance from a goal to a node that may be reachable.
    pub fn least_gap_squared(&self) -> f32 {
        let mut least = self.gap_squared(self.query.start);
        // The circles widen from small, so that the work follows the answer, not the start's distance.
        let mut reach_squared = least / 65_536.0;
        while reach_squared > 0.0 && reach_squared < 4.0 * least {
            for &goal in self.query.goals() {
                let limit = if reach_squared < least {
                    reach_squared
                } else {
                    least
                };
                self.nodes_within(self.space.position(goal), limit, |node, gap| {
                    if gap < least && self.reachable_key(node).is_some() {
                        least = gap;
                    }
                    least
                });
            }
            reach_squared *= 4.0;
        }
        least
    }

    /// A hash of what is asked, but for the budget.
    pub fn hash(&self) -> u64 {
        let (space, query) = (self.space, self.query);
        let needs_position = query.partial || query.radius.is_some();
        let of_node = |&node: &S::Node| {
            let position = if needs_position {
                mix_all(space.position(node).to_array().map(bits))
            } else {
                0
            };
            self.key(node).unwrap_or(u64::MAX) ^ position
        };
        let settings = [
            query.radius.map_or(u64::MAX, bits),
            u64::from(query.partial) << 1 | u64::from(self.hierarchy.is_some()),
            query.traveller.hash(),
            query.landmarks.map_or(0, |landmarks| landmarks.id()),
            of_node(&query.start),
        ];
        mix_all(
            settings
                .into_iter()
                .chain(query.goals().iter().map(of_node)),
        )
    }

    #[inline]
    fn reachable_key(&self, node: S::Node) -> Option<u64> {
        let is_in_region =
            |hierarchy: &RouteHierarchy| hierarchy.region(self.space, node) == self.region;
        self.key(node).filter(|_| {
            self.space.may_reach(self.query.start, node) && self.hierarchy.is_none_or(is_in_region)
        })
    }

    /// Visits the nodes near a point, but for those of tiles that the start's region does not reach.
    /// `visit` gets each one's squared distance, and returns that beyond which it wants no more.
    fn nodes_within(
        &self,
        center: Vec3,
        reach_squared: f32,
        mut visit: impl FnMut(S::Node, f32) -> f32,
    ) {
        let (radius, wanted) = (sqrt(reach_squared) * 1.000_01, Cell::new(reach_squared));
        let mut offer = |node| {
            let gap = self.space.position(node).distance_squared(center);
            if gap <= reach_squared {
                wanted.set(visit(node, gap));
            }
        };
        match (self.space.tiles(), self.space.built_in(Sealed)) {
            _ if !center.is_finite() => {}
            (Some(tiles), _) => {
                let (grid, center) = (tiles.cells(), center.xz());
                let (tiling, near) = (grid.tiling(), grid.cells_near(center, radius));
                for tile in tiling.touched_by(near) {
                    let cells = tiling.cells(tile).intersection(near);
                    let [min, max] = [cells.min - 1, cells.max + 2]
                        .map(|corner| grid.origin() + corner.as_vec2() * grid.cell_size());
                    let is_reached = |(hierarchy, region): (&RouteHierarchy, u32)| {
                        hierarchy.has_region_in(tile, region)
                    };
                    if center.distance_squared(center.clamp(min, max)) <= wanted.get()
                        && self.hierarchy.zip(self.region).is_none_or(is_reached)
                    {
                        cells
                            .cells()
                            .for_each(|cell| tiles.nodes_in_cell(cell, &mut offer));
                    }
                }
            }
            (None, Some(fast)) => fast.nodes_near(center, radius, &mut offer),
            (None, None) => {}
        }
    }
}
