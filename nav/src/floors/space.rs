//! The floor grid as a search space.

use glam::{IVec2, UVec2, Vec3};

use super::floor_grid::FloorGrid;
use super::node::FloorNode;
use super::store::FloorRef;
use super::tile::{DROPS, SHIFTED};
use super::view::View;
use crate::cost::Cost;
use crate::engine::entry::Narrow;
use crate::engine::frontier::{Frontier, Limit, Stop, Successors};
use crate::engine::plan::{Area, Plan};
use crate::engine::records::{Trail, Via};
use crate::engine::targets::Targets;
use crate::route::found::Route;
use crate::route::lines;
use crate::space::built_in::{BuiltIn, Sealed};
use crate::space::path::write_trail;
use crate::space::search_space::{FiniteSpace, Revision, SearchSpace};
use crate::space::sheet::Sheet;
use crate::space::tiled_space::{CellGrid, TiledSpace};
use crate::step::Step;
use crate::surface::link_steps::{Way, shortcuts_hash};
use crate::tags::Tags;
use crate::tiles::direction::{OFFSETS, in_mask};
use crate::tiles::rect::Rect;
use crate::tiles::stamps::{Stamps, cells_of_block};
use crate::tiles::tiling::{SIDE, place_in_tile};
use crate::traveller::Traveller;

impl FloorGrid {
    /// Whether `route` can still be walked by whoever it was found for, along its straight lines if
    /// it was straightened. Heights and costs may have changed, which a [`NavPath`](crate::NavPath)
    /// allows for. An empty route is not open.
    pub fn is_route_open(&self, route: &Route<FloorNode>) -> bool {
        lines::is_open(&View::new(self, &route.traveller), route, None)
    }

    /// The same for what lies ahead of an agent that is at `position` on the route.
    pub fn is_route_open_from(&self, route: &Route<FloorNode>, position: impl Into<Vec3>) -> bool {
        lines::is_open(
            &View::new(self, &route.traveller),
            route,
            Some(position.into()),
        )
    }

    /// Replaces the route's points by as few lines as it readily finds. Each is straight as seen
    /// from above, and has points along it where the ground is not level.
    ///
    /// A line keeps the body's radius from every wall, takes no drop, and crosses no floor dearer
    /// than the cheapest that it bypasses. The nodes and the cost remain those of the search. A
    /// route that is not open is left as it is.
    pub fn straighten(&self, route: &mut Route<FloorNode>) {
        let traveller = route.traveller;
        lines::straighten(&View::new(self, &traveller), route);
    }

    #[inline]
    fn steps_by(
        &self,
        node: FloorNode,
        traveller: &Traveller,
        way: Way,
        visit: impl FnMut(Step<FloorNode>),
    ) {
        if let Some(floor) = self.store.floor(node) {
            View::new(self, traveller).steps(floor, way, visit);
        }
    }

    #[inline(always)]
    fn minds_tags(&self, traveller: &Traveller) -> bool {
        self.tagged_tiles > 0 && (traveller.avoid | traveller.weighted) != Tags::NONE
    }

    /// Whether a floor's steps are all walks on its own layer, at the cost that they have for anyone.
    #[inline(always)]
    pub(super) fn is_plain(&self, floor: FloorRef<'_>, traveller: &Traveller) -> bool {
        !(floor.has(DROPS | SHIFTED)
            || self.minds_tags(traveller)
            || self.links.may_end_in(&self.store.layout, floor.node.cell))
    }

    /// The cost of a plain floor's walk in a direction that it has one in.
    #[inline(always)]
    fn plain_cost(&self, floor: FloorRef<'_>, direction: usize) -> u64 {
        let (store, cell) = (&self.store, floor.node.cell + OFFSETS[direction]);
        let is_inside = (cell ^ floor.node.cell).as_uvec2().max_element() < SIDE as u32;
        let tile = if is_inside {
            floor.tile
        } else {
            &store.tiles[store.layout.tiling.index_of(cell)]
        };
        let index = tile.column(place_in_tile(cell)).start + usize::from(floor.node.layer);
        let units = store.step_units(
            direction,
            tile.heights[index] - floor.y(),
            [floor.kind().cost, tile.kind(index).cost],
        );
        u64::from(units) << store.layout.shift
    }

    /// Offers the `steps` of a floor that has only walks, all on its own layer.
    #[inline(always)]
    fn expand_plain(
        &self,
        floor: FloorRef<'_>,
        steps: u8,
        key: u32,
        successors: &mut Successors<'_, Narrow>,
        estimate: impl Fn(u64, IVec2) -> u64,
    ) {
        let layout = &self.store.layout;
        // No step is cheaper than on level ground. Weighing all eight at that price, without a branch,
        // leaves few whose heights must be read.
        let mut better = 0;
        for direction in 0..8 {
            let next = key
                .wrapping_add_signed(layout.strides[direction] * i32::from(steps >> direction & 1));
            better |= u8::from(successors.improves(next.into(), layout.step_cost(direction)))
                << direction;
        }
        for direction in in_mask(better & steps) {
            let next = u64::from(key.wrapping_add_signed(layout.strides[direction]));
            successors.offer(next, self.plain_cost(floor, direction), 0, || {
                estimate(next, floor.node.cell + OFFSETS[direction])
            });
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
        self.node_of(key as u32)
    }

    #[inline]
    fn position(&self, node: FloorNode) -> Vec3 {
        Self::position(self, node)
    }

    fn steps(&self, from: FloorNode, visit: impl FnMut(Step<FloorNode>)) {
        self.steps_by(from, &Traveller::new(), Way::Out, visit);
    }

    #[inline]
    fn steps_for(
        &self,
        from: FloorNode,
        traveller: &Traveller,
        visit: impl FnMut(Step<FloorNode>),
    ) {
        self.steps_by(from, traveller, Way::Out, visit);
    }

    #[inline]
    fn has_room_for(&self, node: FloorNode, traveller: &Traveller) -> bool {
        self.store
            .floor(node)
            .is_some_and(|floor| View::new(self, traveller).fits(floor))
    }

    #[inline]
    fn max_radius(&self) -> f32 {
        Self::max_radius(self)
    }

    #[inline]
    fn tiles(&self) -> Option<&dyn TiledSpace<FloorNode>> {
        Some(self)
    }

    fn estimate(&self, from: FloorNode, to: FloorNode) -> Cost {
        let (traveller, layout, goal) = (Traveller::new(), &self.store.layout, self.position(to));
        let targets = Targets::on(self, &self.body(&traveller), &[Area::point(goal)]);
        Cost(if layout.contains(to.cell) {
            targets.estimate(from.cell, |gap| layout.octile(gap))
        } else {
            0
        })
    }

    #[inline]
    fn may_reach(&self, from: FloorNode, to: FloorNode) -> bool {
        let region = |node| {
            self.open(node)
                .map(|floor| self.regions.region(self.part(floor)))
        };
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

    fn is_route_open_from(&self, route: &Route<FloorNode>, position: impl Into<Vec3>) -> bool {
        Self::is_route_open_from(self, route, position)
    }

    fn straighten(&self, route: &mut Route<FloorNode>) {
        Self::straighten(self, route);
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

    fn steps_into(&self, node: FloorNode, visit: impl FnMut(Step<FloorNode>)) {
        self.steps_by(node, &Traveller::new(), Way::In, visit);
    }

    #[inline]
    fn steps_into_for(
        &self,
        node: FloorNode,
        traveller: &Traveller,
        visit: impl FnMut(Step<FloorNode>),
    ) {
        self.steps_by(node, traveller, Way::In, visit);
    }
}

impl TiledSpace<FloorNode> for FloorGrid {
    fn cells(&self) -> CellGrid {
        CellGrid::new(self.size(), self.origin(), self.cell_size())
    }

    fn cell_of(&self, node: FloorNode) -> IVec2 {
        node.cell
    }

    /// Those of hidden islands are among them, since no stamp changes when those come to show.
    fn nodes_in_cell(&self, cell: IVec2, visit: &mut dyn FnMut(FloorNode)) {
        self.store
            .column(cell)
            .filter(FloorRef::is_open)
            .for_each(|floor| visit(floor.node));
    }

    fn tile_stamp(&self, tile: UVec2) -> u64 {
        self.square_stamp(0, tile)
    }

    fn square_stamp(&self, level: u32, square: UVec2) -> u64 {
        self.stamps.square(&self.store.layout.tiling, level, square)
    }

    fn is_tile_empty(&self, tile: UVec2) -> bool {
        self.tile_number(tile.as_ivec2())
            .is_ok_and(|tile| self.store.tiles[tile].records.is_empty())
    }

    fn reach(&self, traveller: &Traveller) -> u32 {
        // A stamp covers the baked walker's steps. Any other drops as far as it is wide, and looks
        // round where it lands.
        let body = self.body(traveller);
        if body.is_wide || traveller.avoid != Tags::NONE {
            3 * self.store.drop_span(body.metres) as u32
        } else {
            1
        }
    }
}

impl BuiltIn<FloorNode> for FloorGrid {
    #[inline]
    fn stamps(&self) -> &Stamps {
        &self.stamps
    }

    fn nodes_in_block(&self, block: usize, visit: &mut dyn FnMut(FloorNode)) {
        cells_of_block(&self.store.layout.tiling, block)
            .cells()
            .for_each(|cell| self.nodes_in_cell(cell, visit));
    }

    fn sparse_nodes(&self) -> usize {
        self.upper_floors
    }

    fn strategy(&self, traveller: &Traveller) -> u64 {
        shortcuts_hash(self, &self.body(traveller))
    }

    fn explore(&self, frontier: &mut Frontier, plan: &Plan<'_>, limit: Limit<'_>) -> Stop {
        let (store, layout, view) = (
            &self.store,
            &self.store.layout,
            View::new(self, plan.traveller),
        );
        let targets = Targets::on(self, &view.body, plan.areas);
        let estimate =
            |key, cell| plan.estimate(key, targets.estimate(cell, |gap| layout.octile(gap)));
        frontier.expect_steps_of(layout.steps[0]);
        frontier.run::<Narrow>(limit, |visit, successors| {
            let node = store.loose_node(visit.key as u32);
            let Some(floor) = store.at(node.cell, node.layer) else {
                return;
            };
            if !self.is_plain(floor, plan.traveller) {
                return view.steps(floor, Way::Out, |step| {
                    let key = store.key(step.to).into();
                    successors.offer(key, step.cost.0, Via::from(step.teleport), || {
                        estimate(key, step.to.cell)
                    });
                });
            }
            self.expand_plain(
                floor,
                view.walks(floor).unwrap_or(0),
                visit.key as u32,
                successors,
                estimate,
            );
        })
    }

    fn write(&self, trail: Trail<'_>, plan: &Plan<'_>, route: &mut Route<FloorNode>) {
        write_trail(self, plan.traveller, trail, route);
    }

    fn read_sheet(
        &self,
        corner: IVec2,
        traveller: &Traveller,
        sheet: &mut Sheet<'_, FloorNode>,
    ) -> bool {
        self.fill_sheet(corner, traveller, sheet);
        true
    }

    #[inline(always)]
    fn first_key(&self, cell: IVec2) -> Option<u64> {
        let floor = self.store.at(cell, 0)?;
        self.shows(floor).then(|| self.store.key(floor.node).into())
    }

    fn write_walks(
        &self,
        keys: &[u64],
        traveller: &Traveller,
        route: &mut Route<FloorNode>,
    ) -> usize {
        self.append_walks(keys, traveller, route)
    }

    fn contents(&self, cells: Rect, traveller: &Traveller) -> Option<u64> {
        self.hash_around(cells, traveller)
    }

    fn linked_tiles(&self, tile: usize, visit: &mut dyn FnMut(usize)) {
        self.links
            .in_tile(tile)
            .flat_map(|(_, placed)| self.links.tiles(&self.store.layout, placed))
            .for_each(visit);
    }

    fn point(&self, node: FloorNode, _: &Traveller) -> Vec3 {
        self.position(node)
    }
}
