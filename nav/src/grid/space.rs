//! The grid as a search space.

use glam::{IVec2, UVec2, Vec3, Vec3Swizzles};

use super::jump;
use super::nav_grid::NavGrid;
use super::view::{BY_LINK, View};
use crate::cost::Cost;
use crate::engine::entry::Narrow;
use crate::engine::frontier::{Frontier, Limit, Stop};
use crate::engine::plan::{Area, Plan};
use crate::engine::records::{Trail, Visit};
use crate::engine::targets::Targets;
use crate::route::found::Route;
use crate::route::lines::{self, Lines};
use crate::space::built_in::{BuiltIn, Sealed};
use crate::space::path::link_between;
use crate::space::search_space::{FiniteSpace, Revision, SearchSpace};
use crate::space::tiled_space::{CellGrid, TiledSpace};
use crate::step::Step;
use crate::surface::ground::Ground;
use crate::surface::link_steps::{Way, shortcuts_hash};
use crate::tiles::stamps::{Stamps, cells_of_block};
use crate::traveller::Traveller;

impl NavGrid {
    /// Whether `route` can still be walked by whoever it was found for, along its straight lines if
    /// it was straightened. Costs may have changed. An empty route is not open.
    pub fn is_route_open(&self, route: &Route<IVec2>) -> bool {
        lines::is_open(&View::new(self, &route.traveller), route, None)
    }

    /// The same for what lies ahead of an agent that is at `position` on the route.
    pub fn is_route_open_from(&self, route: &Route<IVec2>, position: impl Into<Vec3>) -> bool {
        lines::is_open(
            &View::new(self, &route.traveller),
            route,
            Some(position.into()),
        )
    }

    /// Replaces the route's points by as few straight lines as it readily finds.
    ///
    /// A line stays half a cell from every blocked or avoided cell, and crosses no ground dearer
    /// than the cheapest that it bypasses. The nodes and the cost remain those of the search.
    /// A route that is not open is left as it is.
    pub fn straighten(&self, route: &mut Route<IVec2>) {
        let traveller = route.traveller;
        lines::straighten(&View::new(self, &traveller), route);
    }

    #[inline]
    fn steps_by(
        &self,
        cell: IVec2,
        traveller: &Traveller,
        way: Way,
        visit: impl FnMut(Step<IVec2>),
    ) {
        if self.has_room_for(cell, traveller) {
            View::new(self, traveller).steps(cell, way, visit);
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

    fn steps(&self, from: IVec2, visit: impl FnMut(Step<IVec2>)) {
        self.steps_by(from, &Traveller::new(), Way::Out, visit);
    }

    #[inline]
    fn steps_for(&self, from: IVec2, traveller: &Traveller, visit: impl FnMut(Step<IVec2>)) {
        self.steps_by(from, traveller, Way::Out, visit);
    }

    #[inline]
    fn has_room_for(&self, cell: IVec2, traveller: &Traveller) -> bool {
        self.is_open(cell)
            && (!self.body(traveller).is_wide || View::new(self, traveller).has_room(cell))
    }

    #[inline]
    fn tiles(&self) -> Option<&dyn TiledSpace<IVec2>> {
        Some(self)
    }

    fn estimate(&self, from: IVec2, to: IVec2) -> Cost {
        let on_grid = |cell: IVec2| cell.clamp(IVec2::ZERO, self.cells.layout.all().max);
        let (traveller, goal) = (Traveller::new(), self.position(on_grid(to)));
        let body = self.body(&traveller);
        let targets = Targets::on(self, &body, &[Area::point(goal)]);
        Cost(targets.estimate(on_grid(from), |gap| self.least_cost(&body, gap)))
    }

    #[inline]
    fn may_reach(&self, from: IVec2, to: IVec2) -> bool {
        let region = |cell| {
            self.is_open(cell)
                .then(|| self.regions.region(self.part(cell)))
        };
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

    fn is_route_open_from(&self, route: &Route<IVec2>, position: impl Into<Vec3>) -> bool {
        Self::is_route_open_from(self, route, position)
    }

    fn straighten(&self, route: &mut Route<IVec2>) {
        Self::straighten(self, route);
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

    fn steps_into(&self, cell: IVec2, visit: impl FnMut(Step<IVec2>)) {
        self.steps_by(cell, &Traveller::new(), Way::In, visit);
    }

    #[inline]
    fn steps_into_for(&self, cell: IVec2, traveller: &Traveller, visit: impl FnMut(Step<IVec2>)) {
        self.steps_by(cell, traveller, Way::In, visit);
    }
}

impl TiledSpace<IVec2> for NavGrid {
    fn cells(&self) -> CellGrid {
        CellGrid::new(self.size(), self.origin().xz(), self.cell_size())
    }

    fn cell_of(&self, cell: IVec2) -> IVec2 {
        cell
    }

    fn nodes_in_cell(&self, cell: IVec2, visit: &mut dyn FnMut(IVec2)) {
        if self.is_open(cell) {
            visit(cell);
        }
    }

    fn tile_stamp(&self, tile: UVec2) -> u64 {
        self.square_stamp(0, tile)
    }

    fn square_stamp(&self, level: u32, square: UVec2) -> u64 {
        self.stamps.square(&self.cells.layout.tiling, level, square)
    }

    fn reach(&self, traveller: &Traveller) -> u32 {
        View::new(self, traveller).size() as u32 / 2 + 1
    }
}

impl BuiltIn<IVec2> for NavGrid {
    #[inline]
    fn stamps(&self) -> &Stamps {
        &self.stamps
    }

    fn nodes_in_block(&self, block: usize, visit: &mut dyn FnMut(IVec2)) {
        let cells = cells_of_block(&self.cells.layout.tiling, block).cells();
        cells.filter(|&cell| self.is_open(cell)).for_each(visit);
    }

    fn strategy(&self, traveller: &Traveller) -> u64 {
        shortcuts_hash(self, &self.body(traveller)) ^ u64::from(View::new(self, traveller).jumps())
    }

    fn is_uniform(&self, traveller: &Traveller) -> bool {
        View::new(self, traveller).is_plain() && self.dear_cells == 0 && self.links.is_empty()
    }

    fn explore(&self, frontier: &mut Frontier, plan: &Plan<'_>, limit: Limit<'_>) -> Stop {
        let view = View::new(self, plan.traveller);
        if view.jumps() && !plan.areas.is_empty() {
            return jump::explore(view, frontier, plan, limit);
        }
        let targets = view.targets(plan);
        frontier.run::<Narrow>(limit, |visit, successors| {
            view.expand(visit.key as u32, plan, &targets, successors)
        })
    }

    fn skipped(&self, from: u64, to: Visit, visit: &mut dyn FnMut(u64)) {
        let (mut at, end) = (self.node(from), self.node(to.key));
        let legs = jump::legs(self.diagonal_rule(), at, end)
            .into_iter()
            .filter(|_| to.via != BY_LINK);
        for step in legs.flat_map(|(step, count)| core::iter::repeat_n(step, count as usize)) {
            at += step;
            if at != end {
                visit(self.cells.layout.key(at).into());
            }
        }
    }

    fn linked_tiles(&self, tile: usize, visit: &mut dyn FnMut(usize)) {
        self.links
            .in_tile(tile)
            .flat_map(|(_, placed)| self.links.tiles(&self.cells.layout, placed))
            .for_each(visit);
    }

    fn point(&self, cell: IVec2, traveller: &Traveller) -> Vec3 {
        View::new(self, traveller).center(cell)
    }

    fn write(&self, mut trail: Trail<'_>, plan: &Plan<'_>, route: &mut Route<IVec2>) {
        let view = View::new(self, plan.traveller);
        let Some(mut at) = trail.next().map(|start| self.node(start.key)) else {
            return;
        };
        route.walk_to(at, view.center(at));
        let mut heading = IVec2::ZERO;
        while let Some(visit) = trail.next() {
            if visit.via == BY_LINK {
                let link = link_between(self, plan.traveller, [at, self.node(visit.key)]);
                (at, heading) = (self.node(visit.key), IVec2::ZERO);
                route.teleport_to(at, view.center(at), link);
            }
            for (step, count) in jump::legs(self.diagonal_rule(), at, self.node(visit.key)) {
                let from = at;
                at += step * count;
                if count > 0 && route.extend((1..count + 1).map(|done| from + step * done)) {
                    if core::mem::replace(&mut heading, step) == step {
                        route.points.pop();
                    }
                    route.points.push(view.center(at));
                }
            }
        }
    }
}
