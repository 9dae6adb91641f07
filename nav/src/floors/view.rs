//! The floors as one traveller sees them.

use glam::{IVec2, Vec2, Vec3};

use super::floor_grid::FloorGrid;
use super::node::FloorNode;
use super::store::FloorRef;
use super::tile::{DROPPED_ON, DROPS, Kind, SAMPLED};
use crate::cost::Cost;
use crate::route::lines::Lines;
use crate::route::squares::{self, Squares};
use crate::step::Step;
use crate::surface::ground::{Body, HALF_DIAGONAL};
use crate::surface::link_steps::{self, Way};
use crate::surface::segment::Wall;
use crate::surface::trace::{Spot, trace};
use crate::tags::Tags;
use crate::tiles::direction::{self, OFFSETS, in_mask, is_diagonal, turn};
use crate::tiles::rect::Rect;
use crate::traveller::Traveller;

#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub grid: &'a FloorGrid,
    pub body: Body<'a>,
}

impl<'a> View<'a> {
    #[inline(always)]
    pub fn new(grid: &'a FloorGrid, traveller: &'a Traveller) -> Self {
        Self {
            grid,
            body: grid.body(traveller),
        }
    }

    #[inline(always)]
    pub fn of(grid: &'a FloorGrid, body: &Body<'a>) -> Self {
        Self { grid, body: *body }
    }

    /// Whether the body fits at a floor's centre.
    #[inline(always)]
    pub fn fits(&self, floor: FloorRef<'_>) -> bool {
        floor.is_open() && (!self.body.is_wide || self.free(floor).is_some())
    }

    /// Visits the traveller's steps out of or into a floor.
    #[inline]
    pub fn steps(&self, floor: FloorRef<'_>, way: Way, mut visit: impl FnMut(Step<FloorNode>)) {
        let (store, traveller) = (&self.grid.store, self.body.traveller);
        let Some(walks) = self.walks(floor) else {
            return;
        };
        let has_tags = self.grid.tagged_tiles > 0;
        let mut offer = |other: FloorRef<'_>, step: Step<FloorNode>| {
            if !has_tags && !step.teleport {
                return visit(step);
            }
            let [left, entered] = if way == Way::Out {
                [floor, other]
            } else {
                [other, floor]
            };
            let ground = if step.teleport {
                step.tags
            } else {
                entered.kind().tags
            };
            let is_inside = || self.touched(left).intersects(traveller.avoid);
            let step = step.with_tags(step.tags | self.touched(entered));
            traveller
                .takes(step, ground, is_inside)
                .into_iter()
                .for_each(&mut visit);
        };
        for direction in in_mask(walks) {
            if let Some(next) = store.reached(floor, direction) {
                let mut step = Step::new(
                    next.node,
                    self.cost_of(store.units_between(floor, next, direction)),
                );
                if has_tags && is_diagonal(direction) {
                    let sides = [1, 7]
                        .into_iter()
                        .filter_map(|side| store.joined(floor, turn(direction, side)));
                    step.tags = sides.fold(Tags::NONE, |tags, side| tags | side.kind().tags);
                }
                offer(next, step);
            }
        }
        for direction in [0, 2, 4, 6] {
            if way == Way::In {
                self.drops_onto(floor, floor, direction, &mut |from, cost| {
                    offer(from, Step::new(from.node, cost))
                });
            } else if floor.has(DROPS)
                && let Some((to, cost)) = self.drop_from(floor, direction)
            {
                offer(to, Step::new(to.node, cost));
            }
        }
        if self.grid.links.may_end_in(&store.layout, floor.node.cell) {
            link_steps::steps(self.grid, &self.body, floor.node, way, |step| {
                store
                    .floor(step.to)
                    .into_iter()
                    .for_each(|other| offer(other, step));
            });
        }
    }

    /// A one-way step off a ledge. The foot of a ledge is too near it for a body, so the step carries
    /// straight on to the first floor where the body fits.
    pub fn drop_from(&self, from: FloorRef<'_>, direction: usize) -> Option<(FloorRef<'a>, Cost)> {
        let (grid, store) = (self.grid, &self.grid.store);
        if from.record().joins >> direction & 1 == 1 {
            return None;
        }
        let mut at = store.reached(from, direction)?;
        let mut units = store.units_between(from, at, direction);
        for _ in 1..store.drop_span(self.body.metres) {
            if self.fits(at) {
                break;
            }
            let next = store.reached(at, direction)?;
            (units, at) = (
                units.saturating_add(store.units_between(at, next, direction)),
                next,
            );
        }
        let (way, gap) = (
            (at.node.cell - from.node.cell).as_vec2(),
            self.body.least_gap(),
        );
        let (reach, mut is_clear) = (way.length() + gap, self.fits(at));
        if is_clear {
            let mut check = |wall: Wall| is_clear &= !wall.is_within(gap, Vec2::ZERO, way);
            grid.find_walls(from, reach, &mut check);
            grid.obstacle_walls(from.node.cell, at.y(), reach, &mut check);
        }
        is_clear.then(|| (at, self.cost_of(units)))
    }

    /// The tags of the floors whose centres lie under the body, and of its own.
    #[inline]
    pub fn touched(&self, floor: FloorRef<'_>) -> Tags {
        let mut tags = floor.kind().tags;
        if self.body.least_gap() > 1.0 {
            self.tagged_near(floor, self.body.least_gap(), Tags::new(u32::MAX), |other| {
                tags = tags | other.kind().tags
            });
        }
        tags
    }

    /// Visits the floors of the same storey within `reach` cells that have any of these tags.
    pub fn tagged_near(
        &self,
        floor: FloorRef<'_>,
        reach: f32,
        tags: Tags,
        mut visit: impl FnMut(FloorRef<'_>),
    ) {
        let (store, own) = (&self.grid.store, floor.node.cell);
        let near = Rect::of(own).grown(reach as i32);
        for tile in store
            .layout
            .tiling
            .touched_by(near)
            .filter(|&tile| store.tiles[tile].tags.intersects(tags))
        {
            let cells = store.layout.tiling.cells(tile).intersection(near).cells();
            let within =
                cells.filter(|&cell| ((cell - own).length_squared() as f32) < reach * reach);
            for other in within
                .flat_map(|cell| store.column(cell))
                .filter(|it| it.kind().tags.intersects(tags))
            {
                if store
                    .walk_to(floor, other.node.cell)
                    .is_some_and(|found| found.node == other.node)
                {
                    visit(other);
                }
            }
        }
    }

    /// If the body fits: the directions of its two-way steps, as bits.
    #[inline(always)]
    pub fn walks(&self, floor: FloorRef<'_>) -> Option<u8> {
        let steps = self.half_walks(floor)?;
        if !self.body.is_wide {
            return Some(steps);
        }
        Some(in_mask(steps).fold(0, |walks, direction| {
            let free = self
                .grid
                .store
                .reached(floor, direction)
                .and_then(|next| self.free(next));
            walks | (free.unwrap_or(0) >> turn(direction, 4) & 1) << direction
        }))
    }

    /// The same, but a wide body may find no room on the second half of a step.
    #[inline(always)]
    pub fn half_walks(&self, floor: FloorRef<'_>) -> Option<u8> {
        let steps = floor.is_open().then(|| floor.record().steps)?;
        Some(if self.body.is_wide {
            steps & self.free(floor)?
        } else {
            steps
        })
    }

    /// For a wide body, what [`Record::free`](super::tile::Record) is for the baked walker. The
    /// clearance settles it, except in a narrow band along the walls.
    #[inline]
    fn free(&self, floor: FloorRef<'_>) -> Option<u8> {
        let (least, gap) = (self.grid.least_clearance(floor), self.body.least_gap());
        if least >= gap + HALF_DIAGONAL {
            Some(u8::MAX)
        } else if least + self.grid.store.max_clearance / 250.0 < gap {
            None
        } else {
            self.grid.room(floor, gap, gap + HALF_DIAGONAL).free
        }
    }

    /// Visits the drops in a direction that pass over `over` and land on `landing`.
    fn drops_onto(
        &self,
        landing: FloorRef<'_>,
        over: FloorRef<'_>,
        direction: usize,
        visit: &mut dyn FnMut(FloorRef<'_>, Cost),
    ) {
        let (store, back) = (&self.grid.store, turn(direction, 4));
        let is_ruled_out =
            !over.has(DROPPED_ON) && !self.body.is_wide && over.record().steps >> back & 1 == 1;
        if is_ruled_out
            || (landing.node.cell - over.node.cell).abs().max_element()
                >= store.drop_span(self.body.metres)
        {
            return;
        }
        let before = store.column(over.node.cell + OFFSETS[back]);
        for from in before.filter(|from| from.reached_layer(direction) == Some(over.node.layer)) {
            if !self.fits(from) {
                self.drops_onto(landing, from, direction, visit);
            } else if let Some((_, cost)) = self
                .drop_from(from, direction)
                .filter(|it| it.0.node == landing.node)
            {
                visit(from, cost);
            }
        }
    }

    #[inline(always)]
    fn cost_of(&self, units: u32) -> Cost {
        Cost(u64::from(units) << self.grid.store.layout.shift)
    }
}

impl Lines for View<'_> {
    type Node = FloorNode;

    fn is_open(&self, node: FloorNode) -> bool {
        self.grid.open(node).is_some_and(|floor| self.fits(floor))
    }

    fn can_step(&self, from: FloorNode, to: FloorNode, teleport: bool) -> bool {
        let (store, mut can) = (&self.grid.store, false);
        let Some(floor) = store.floor(from).filter(|_| store.floor(to).is_some()) else {
            return false;
        };
        if let Some(direction) = direction::of_offset(to.cell - from.cell)
            && !(teleport || self.body.is_wide || self.body.traveller.avoid != Tags::NONE)
            && floor.record().steps >> direction & 1 == 1
        {
            return floor.reached_layer(direction) == Some(to.layer);
        }
        self.steps(floor, Way::Out, |step| {
            can |= step.to == to && step.teleport == teleport
        });
        can
    }

    #[inline]
    fn cost(&self, node: FloorNode) -> f32 {
        let kind = self
            .grid
            .store
            .floor(node)
            .map_or(Kind::PLAIN, |floor| floor.kind());
        kind.cost * self.body.traveller.weight(kind.tags)
    }

    #[inline]
    fn center(&self, node: FloorNode) -> Vec3 {
        self.grid.position(node)
    }

    fn walk(
        &self,
        [from, to]: [FloorNode; 2],
        max_cost: f32,
        mut visit: impl FnMut(Vec3),
    ) -> Result<(), f32> {
        let mut is_unsure = false;
        let (mut spot, way) = (Spot::center(from), to.cell.as_vec2() - from.cell.as_vec2());
        let contact = trace(
            self.grid,
            &self.body,
            self.body.least_gap(),
            &mut spot,
            way,
            |spot| {
                is_unsure |= self
                    .grid
                    .store
                    .floor(spot.node)
                    .is_some_and(|floor| floor.has(SAMPLED | DROPS));
                if max_cost == f32::INFINITY && spot.node != from && spot.node != to {
                    visit(spot.point(self.grid, &self.body));
                }
                max_cost == f32::INFINITY || self.cost(spot.node) <= max_cost
            },
        );
        match contact {
            Some(contact) => Err(contact.share),
            None if spot.node != to || self.grid.store.floor(to).is_none() => Err(0.999),
            // A ledge is no wall, and walls that were only sampled may be a little off. There a line
            // also keeps between the centres of cells.
            None if is_unsure => squares::walk(self, [from, to], f32::INFINITY, |_| {}),
            None => Ok(()),
        }
    }
}

impl Squares for View<'_> {
    fn cell(&self, node: FloorNode) -> IVec2 {
        node.cell
    }

    fn neighbour(&self, node: FloorNode, direction: usize) -> Option<FloorNode> {
        let floor = self
            .grid
            .store
            .floor(node)
            .filter(|floor| floor.record().steps >> direction & 1 == 1)?;
        Some(self.grid.store.reached(floor, direction)?.node)
    }

    fn point(&self, node: FloorNode, aside: usize, share: f32) -> Vec3 {
        Spot {
            node,
            offset: OFFSETS[aside].as_vec2() * share,
        }
        .point(self.grid, &self.body)
    }
}
