//! The grid as a search space.

use glam::{IVec2, Vec2, Vec3};

use super::jump;
use super::nav_grid::NavGrid;
use super::plain::View;
use crate::engine::frontier::{Frontier, Limit, Stop};
use crate::engine::plan::{Plan, Traveller};
use crate::engine::records::Trail;
use crate::space::search_space::{BuiltIn, Sealed};
use crate::surface::straighten::{self, Walkable};
use crate::tiles::direction::{self, OFFSETS, in_mask};
use crate::tiles::regions::Labelled;
use crate::tiles::stamps::{FAN_OUT, Stamps};
use crate::{Cost, FiniteSpace, Revision, Route, SearchSpace, Step};

impl NavGrid {
    /// Whether `route` can still be walked by whoever it was found for, along its straight lines if
    /// it was straightened. Costs may have changed. An empty route is not open.
    pub fn is_route_open(&self, route: &Route<IVec2>) -> bool {
        let view = View::new(self, route.traveller);
        let can_step = |from: IVec2, to: IVec2| {
            direction::of_offset(to - from).is_some_and(|direction| {
                view.moves(from, self.diagonal_rule()) >> direction & 1 == 1
            })
        };
        route
            .nodes
            .first()
            .is_some_and(|&start| view.has_room(start))
            && route
                .nodes
                .iter()
                .all(|&cell| self.cells.layout.contains(cell))
            && straighten::is_open(&view, route, can_step)
    }

    /// Replaces the route's points by as few straight lines as it readily finds.
    ///
    /// A line stays half a cell from every blocked or avoided cell, and crosses no ground dearer
    /// than the cheapest that it bypasses. The nodes and the cost remain those of the search.
    /// A route that is not open is left as it is.
    pub fn straighten(&self, route: &mut Route<IVec2>) {
        if route.corners.is_empty() && self.is_route_open(route) {
            straighten::straighten(&View::new(self, route.traveller), route);
        }
    }

    /// Visits each neighbour of an open cell with the cost between them.
    fn links(&self, cell: IVec2, mut visit: impl FnMut(IVec2, Cost)) {
        if self.is_open(cell) {
            let costs = View::new(self, Traveller::ANYONE).step_costs(self.cells.layout.key(cell));
            in_mask(self.cells.moves(cell))
                .for_each(|direction| visit(cell + OFFSETS[direction], Cost(costs[direction])));
        }
    }
}

impl SearchSpace for NavGrid {
    type Node = IVec2;

    #[inline]
    fn key(&self, cell: IVec2) -> Option<u64> {
        self.is_open(cell)
            .then(|| self.cells.layout.key(cell).into())
    }

    #[inline]
    fn node(&self, key: u64) -> IVec2 {
        self.cells.layout.cell(key as u32)
    }

    #[inline]
    fn position(&self, cell: IVec2) -> Vec3 {
        Self::position(self, cell)
    }

    fn steps(&self, from: IVec2, mut visit: impl FnMut(Step<IVec2>)) {
        self.links(from, |to, cost| {
            visit(Step::new(to, cost).with_tags(self.tags.get(self.cells.layout.key(to) as usize)))
        });
    }

    fn estimate(&self, from: IVec2, to: IVec2) -> Cost {
        let on_grid = |cell: IVec2| cell.clamp(IVec2::ZERO, self.cells.layout.all().max);
        Cost(View::new(self, Traveller::ANYONE).distance((on_grid(to) - on_grid(from)).abs()))
    }

    #[inline]
    fn may_reach(&self, from: IVec2, to: IVec2) -> bool {
        let region = |cell| self.key(cell).map(|key| self.cells.label(key as u32));
        region(from).is_some_and(|from| region(to) == Some(from))
    }

    #[inline]
    fn key_bound(&self) -> Option<u64> {
        Some(self.cells.layout.cell_count().into())
    }

    fn revision(&self) -> Revision {
        Self::revision(self)
    }

    fn is_route_open(&self, route: &Route<IVec2>) -> bool {
        Self::is_route_open(self, route)
    }

    #[inline]
    fn built_in(&self, _: Sealed) -> Option<&dyn BuiltIn<IVec2>> {
        Some(self)
    }
}

impl FiniteSpace for NavGrid {
    fn nodes(&self, visit: impl FnMut(IVec2)) {
        self.cells
            .layout
            .all()
            .cells()
            .filter(|&cell| self.is_open(cell))
            .for_each(visit);
    }

    fn steps_into(&self, cell: IVec2, mut visit: impl FnMut(Step<IVec2>)) {
        let tags = self.tags(cell).unwrap_or_default();
        self.links(cell, |from, cost| {
            visit(Step::new(from, cost).with_tags(tags))
        });
    }
}

impl BuiltIn<IVec2> for NavGrid {
    #[inline]
    fn stamps(&self) -> &Stamps {
        &self.stamps
    }

    fn nodes_in_block(&self, block: usize, visit: &mut dyn FnMut(IVec2)) {
        let cells = (block * FAN_OUT..(block + 1) * FAN_OUT).map(|key| self.node(key as u64));
        cells.filter(|&cell| self.is_open(cell)).for_each(visit);
    }

    fn nodes_near(&self, center: Vec3, radius: f32, visit: &mut dyn FnMut(IVec2)) {
        self.cells
            .layout
            .cells_near(center, radius)
            .cells()
            .filter(|&cell| self.is_open(cell))
            .for_each(visit);
    }

    fn has_room(&self, cell: IVec2, traveller: Traveller) -> bool {
        View::new(self, traveller).has_room(cell)
    }

    fn explore(&self, frontier: &mut Frontier, plan: &Plan<'_>, limit: Limit<'_>) -> Stop {
        let view = View::new(self, plan.traveller);
        if view.is_uniform() && !plan.areas.is_empty() {
            jump::explore(&self.cells, frontier, plan, limit)
        } else {
            view.explore(frontier, plan, limit)
        }
    }

    fn write(&self, mut trail: Trail<'_>, plan: &Plan<'_>, route: &mut Route<IVec2>) {
        let view = View::new(self, plan.traveller);
        let Some(mut at) = trail.next().map(|start| self.node(start.key)) else {
            return;
        };
        route.cell_size = Some(self.cell_size());
        route.walk_to(at, view.point(at, Vec2::ZERO));
        let mut heading = IVec2::ZERO;
        while let Some(visit) = trail.next() {
            for (step, count) in jump::legs(self.diagonal_rule(), at, self.node(visit.key)) {
                let from = at;
                at += step * count;
                if count > 0 && route.extend((1..count + 1).map(|done| from + step * done)) {
                    if core::mem::replace(&mut heading, step) == step {
                        route.points.pop();
                    }
                    route.points.push(view.point(at, Vec2::ZERO));
                }
            }
        }
    }
}
