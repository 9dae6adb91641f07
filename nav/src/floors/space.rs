//! The floor grid as a search space.

use glam::{IVec2, Vec2, Vec3};

use super::floor_grid::FloorGrid;
use super::store::{Exits, FloorNode, Store};
use crate::engine::frontier::{Frontier, Limit, Stop};
use crate::engine::plan::Plan;
use crate::engine::queue::Narrow;
use crate::engine::records::Trail;
use crate::space::search_space::{BuiltIn, Sealed};
use crate::surface::straighten::{self, Walkable};
use crate::surface::targets::Targets;
use crate::tiles::direction::{self, OFFSETS, in_mask};
use crate::tiles::regions::Labelled;
use crate::tiles::stamps::{FAN_OUT, Stamps};
use crate::{Cost, FiniteSpace, Revision, Route, SearchSpace, Step, Tags};

/// The grid as one traveller sees it.
struct View<'a> {
    store: &'a Store,
    avoid: Tags,
}

impl View<'_> {
    /// The directions of a node's steps that do not lead onto an avoided floor, as bits.
    #[inline(always)]
    fn allowed(&self, cell: IVec2, exits: &Exits) -> u8 {
        if self.avoid == Tags::NONE {
            return exits.any;
        }
        let tags = |direction| {
            Some(
                self.store
                    .spot(exits.target(cell, direction)?)?
                    .standing
                    .tags,
            )
        };
        let allowed = in_mask(exits.any)
            .filter(|&direction| tags(direction).is_some_and(|tags| !tags.intersects(self.avoid)));
        allowed.fold(0, |mask, direction| mask | 1 << direction)
    }

    fn can_step(&self, from: FloorNode, to: FloorNode) -> bool {
        let (Some(spot), Some(direction)) = (
            self.store.open(from),
            direction::of_offset(to.cell.saturating_sub(from.cell).signum()),
        ) else {
            return false;
        };
        spot.exits.target(from.cell, direction) == Some(to)
            && self.allowed(from.cell, &spot.exits) >> direction & 1 == 1
    }
}

impl Walkable for View<'_> {
    type Node = FloorNode;

    fn cell(&self, node: FloorNode) -> IVec2 {
        node.cell
    }

    fn neighbour(&self, node: FloorNode, direction: usize) -> Option<FloorNode> {
        let exits = &self.store.spot(node)?.exits;
        exits
            .target(node.cell, direction)
            .filter(|_| (exits.two_way & self.allowed(node.cell, exits)) >> direction & 1 == 1)
    }

    fn cost(&self, node: FloorNode) -> f32 {
        self.store.spot(node).map_or(1.0, |spot| spot.standing.cost)
    }

    fn point(&self, node: FloorNode, offset: Vec2) -> Vec3 {
        let height = |node| {
            self.store
                .spot(node)
                .map_or(f32::NAN, |spot| spot.standing.y)
        };
        let beside = direction::of_offset(
            IVec2::from(offset.cmpgt(Vec2::ZERO)) - IVec2::from(offset.cmplt(Vec2::ZERO)),
        );
        let (y, next_y) = (
            height(node),
            beside
                .and_then(|direction| self.neighbour(node, direction))
                .map(height),
        );
        let at = self
            .store
            .layout
            .to_world(node.cell.as_vec2() + 0.5 + offset);
        Vec3::new(
            at.x,
            next_y.map_or(y, |next_y| y + (next_y - y) * offset.abs().element_sum()),
            at.y,
        )
    }
}

impl FloorGrid {
    /// Whether `route` can still be walked by whoever it was found for, along its straight lines if
    /// it was straightened. Heights and costs may have changed. An empty route is not open.
    ///
    /// A route's points keep their old heights. If the [`position`](Self::position) of its last node
    /// is no longer its last point, find it again, or a follower may never be near enough to arrive.
    pub fn is_route_open(&self, route: &Route<FloorNode>) -> bool {
        let view = View {
            store: &self.store,
            avoid: route.traveller.avoid,
        };
        route
            .nodes
            .first()
            .is_some_and(|&start| self.is_open(start))
            && straighten::is_open(&view, route, |from, to| view.can_step(from, to))
    }

    /// Replaces the route's points by as few lines as it readily finds. Each is straight as seen
    /// from above, and has points along it where the ground is not level.
    ///
    /// A line passes only between nodes that are joined to each other both ways, and crosses no
    /// floor dearer than the cheapest that it bypasses. The nodes and the cost remain those of the
    /// search. A route that is not open is left as it is.
    pub fn straighten(&self, route: &mut Route<FloorNode>) {
        if route.corners.is_empty() && self.is_route_open(route) {
            straighten::straighten(
                &View {
                    store: &self.store,
                    avoid: route.traveller.avoid,
                },
                route,
            );
        }
    }

    fn step(&self, to: FloorNode, cost: u32, entered: FloorNode) -> Step<FloorNode> {
        let tags = self
            .store
            .spot(entered)
            .map_or(Tags::NONE, |spot| spot.standing.tags);
        Step::new(to, Cost(u64::from(cost) << self.store.layout.shift)).with_tags(tags)
    }

    /// Visits the end and the cost of each step out of `node` that `directions` picks.
    fn exits(
        &self,
        node: FloorNode,
        directions: impl Fn(&Exits) -> u8,
        mut visit: impl FnMut(FloorNode, u32),
    ) {
        let Some(exits) = self.store.spot(node).map(|spot| &spot.exits) else {
            return;
        };
        for direction in in_mask(directions(exits)) {
            exits
                .target(node.cell, direction)
                .into_iter()
                .for_each(|to| visit(to, exits.costs[direction]));
        }
    }
}

impl SearchSpace for FloorGrid {
    type Node = FloorNode;

    #[inline]
    fn key(&self, node: FloorNode) -> Option<u64> {
        self.is_open(node).then(|| self.store.key(node).into())
    }

    #[inline]
    fn node(&self, key: u64) -> FloorNode {
        self.store.node(key as u32)
    }

    #[inline]
    fn position(&self, node: FloorNode) -> Vec3 {
        Self::position(self, node)
    }

    fn steps(&self, from: FloorNode, mut visit: impl FnMut(Step<FloorNode>)) {
        self.exits(
            from,
            |exits| exits.any,
            |to, cost| visit(self.step(to, cost, to)),
        );
    }

    fn estimate(&self, from: FloorNode, to: FloorNode) -> Cost {
        Cost(self.store.layout.octile((to.cell - from.cell).abs()))
    }

    #[inline]
    fn may_reach(&self, from: FloorNode, to: FloorNode) -> bool {
        let region = |node| self.key(node).map(|key| self.store.label(key as u32));
        region(from).is_some_and(|from| region(to) == Some(from))
    }

    #[inline]
    fn key_bound(&self) -> Option<u64> {
        Some(self.store.layout.cell_count().into())
    }

    fn revision(&self) -> Revision {
        Self::revision(self)
    }

    fn is_route_open(&self, route: &Route<FloorNode>) -> bool {
        Self::is_route_open(self, route)
    }

    #[inline]
    fn built_in(&self, _: Sealed) -> Option<&dyn BuiltIn<FloorNode>> {
        Some(self)
    }
}

impl FiniteSpace for FloorGrid {
    fn nodes(&self, visit: impl FnMut(FloorNode)) {
        self.store
            .layout
            .all()
            .cells()
            .flat_map(|cell| self.nodes_at(cell))
            .for_each(visit);
    }

    fn steps_into(&self, node: FloorNode, mut visit: impl FnMut(Step<FloorNode>)) {
        // A two-way step costs the same in both directions.
        self.exits(
            node,
            |exits| exits.two_way,
            |from, cost| visit(self.step(from, cost, node)),
        );
        self.store
            .drops_into(node, |from, cost| visit(self.step(from, cost, node)));
    }
}

impl BuiltIn<FloorNode> for FloorGrid {
    #[inline]
    fn stamps(&self) -> &Stamps {
        &self.store.stamps
    }

    fn nodes_in_block(&self, block: usize, visit: &mut dyn FnMut(FloorNode)) {
        let cells =
            (block * FAN_OUT..(block + 1) * FAN_OUT).map(|key| self.store.layout.cell(key as u32));
        cells.flat_map(|cell| self.nodes_at(cell)).for_each(visit);
    }

    fn sparse_nodes(&self) -> usize {
        self.store.upper_floors
    }

    fn nodes_near(&self, center: Vec3, radius: f32, visit: &mut dyn FnMut(FloorNode)) {
        self.store
            .layout
            .cells_near(center, radius)
            .cells()
            .flat_map(|cell| self.nodes_at(cell))
            .for_each(visit);
    }

    fn explore(&self, frontier: &mut Frontier, plan: &Plan<'_>, limit: Limit<'_>) -> Stop {
        let (store, layout) = (&self.store, &self.store.layout);
        let (view, targets) = (
            View {
                store,
                avoid: plan.traveller.avoid,
            },
            Targets::new(layout, plan),
        );
        frontier.run::<Narrow>(limit, |visit, successors| {
            let node = store.node(visit.key as u32);
            let Some(exits) = store.spot(node).map(|spot| &spot.exits) else {
                return;
            };
            let column = layout.key(node.cell);
            // A missing step has span 0, and so weighs a floor that exists.
            let key = |direction: usize| {
                let column = column.wrapping_add_signed(
                    layout.strides[direction] * i32::from(exits.spans[direction]),
                );
                u64::from(u32::from(exits.layers[direction]) * layout.cell_count() + column)
            };
            let cost = |direction: usize| u64::from(exits.costs[direction]) << layout.shift;
            // Weighing all eight without a branch is faster than guessing wrongly at each.
            let better = (0..8).fold(0, |better, direction| {
                better | u8::from(successors.improves(key(direction), cost(direction))) << direction
            });
            for direction in in_mask(better & view.allowed(node.cell, exits)) {
                let cell = node.cell + OFFSETS[direction] * i32::from(exits.spans[direction]);
                let own = targets.estimate(cell, |gap| layout.octile(gap));
                successors.accept(
                    key(direction),
                    cost(direction),
                    0,
                    plan.estimate(key(direction), own),
                );
            }
        })
    }

    fn write(&self, mut trail: Trail<'_>, _: &Plan<'_>, route: &mut Route<FloorNode>) {
        route.cell_size = Some(self.cell_size());
        while let Some(visit) = trail.next() {
            let node = self.node(visit.key);
            route.walk_to(node, self.position(node));
        }
    }
}
