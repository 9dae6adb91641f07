//! A grid as one traveller sees it, a cell at a time.

use glam::{IVec2, Vec2, Vec3};

use super::nav_grid::NavGrid;
use super::rules::{DiagonalRule, Window};
use crate::cost::Cost;
use crate::engine::entry::Narrow;
use crate::engine::frontier::Successors;
use crate::engine::plan::Plan;
use crate::engine::records::{SOURCE, Via};
use crate::engine::targets::Targets;
use crate::route::lines::Lines;
use crate::route::squares::{self, Squares};
use crate::step::Step;
use crate::surface::ground::{Body, Ground};
use crate::surface::link_steps::{self, Way};
use crate::tags::Tags;
use crate::tiles::direction::{self, OFFSETS, in_mask, is_diagonal, turn};
use crate::tiles::rect::Rect;
use crate::tiles::tiling::AREA;
use crate::traveller::Traveller;

/// The way into a cell by a link. A jump goes on from there in every direction, as from a start.
pub(super) const BY_LINK: Via = SOURCE + 1;

#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub grid: &'a NavGrid,
    body: Body<'a>,
    /// Whether some cell has a tag that it avoids or weighs.
    minds_tags: bool,
    /// The side of its square, in cells.
    size: i32,
    /// The side of the square whose tags it avoids.
    tag_size: i32,
}

impl<'a> View<'a> {
    #[inline]
    pub fn new(grid: &'a NavGrid, traveller: &'a Traveller) -> Self {
        let minded = (traveller.avoid | traveller.weighted).bits();
        let tag_size = grid.side_for(traveller.radius);
        Self {
            grid,
            body: grid.body(traveller),
            minds_tags: minded != 0
                && (0..32).any(|bit| minded >> bit & 1 == 1 && grid.tagged_cells[bit] > 0),
            size: tag_size.max(traveller.size.min(1 << 16) as i32),
            tag_size,
        }
    }

    pub fn size(&self) -> i32 {
        self.size
    }

    /// Whether it takes every step of the grid as it is, as jump points need.
    #[inline]
    pub fn is_plain(&self) -> bool {
        !self.minds_tags && self.size == 1
    }

    /// Jumps cannot pay for their work where most cells are near a dearer one, or all fit in a tile.
    #[inline]
    pub fn jumps(&self) -> bool {
        let (dear, cells) = (self.grid.dear_cells, self.grid.cells.layout.cell_count());
        self.is_plain() && (dear == 0 || (cells as usize > AREA && dear < cells / 2))
    }

    #[inline]
    pub fn targets(&self, plan: &Plan<'_>) -> Targets {
        Targets::on(self.grid, &self.body, plan.areas)
    }

    /// Whether the traveller's square round any cell at all is open.
    pub fn has_room(&self, cell: IVec2) -> bool {
        let cells = &self.grid.cells;
        cells.layout.contains(cell) && {
            let Rect { min, max } = square(cell, self.size);
            cells.layout.contains(min)
                && cells.layout.contains(max)
                && (min.y..=max.y)
                    .all(|y| cells.bitmaps.is_row_open(min.with_y(y), self.size as usize))
        }
    }

    /// Visits the traveller's steps out of or into a cell where it has room.
    #[inline]
    pub fn steps(&self, cell: IVec2, way: Way, mut visit: impl FnMut(Step<IVec2>)) {
        let (traveller, window) = (self.body.traveller, self.window(cell));
        let (rule, costs) = (
            self.grid.diagonal_rule(),
            self.step_costs(self.grid.cells.layout.key(cell)),
        );
        let ends = |other| {
            if way == Way::Out {
                [cell, other]
            } else {
                [other, cell]
            }
        };
        let mut offer = |step: Step<IVec2>, ground| {
            let is_inside = || self.touched(ends(step.to)[0]).intersects(traveller.avoid);
            traveller
                .takes(step, ground, is_inside)
                .into_iter()
                .for_each(&mut visit);
        };
        for direction in in_mask(rule.moves(window)) {
            let step = Step::new(cell + OFFSETS[direction], Cost(costs[direction]));
            if self.grid.tags.is_blank() {
                offer(step, Tags::NONE);
            } else {
                let entered = ends(step.to)[1];
                let tags = self.touched(entered) | self.passed(cell, direction, window);
                offer(step.with_tags(tags), self.tags(entered));
            }
        }
        if self.grid.links.may_end_in(&self.grid.cells.layout, cell) {
            link_steps::steps(self.grid, &self.body, cell, way, |step| {
                offer(
                    step.with_tags(step.tags | self.touched(ends(step.to)[1])),
                    step.tags,
                );
            });
        }
    }

    /// The cost of the step in each direction, whether or not it is legal.
    #[inline(always)]
    pub fn step_costs(&self, key: u32) -> [u64; 8] {
        let layout = &self.grid.cells.layout;
        if self.grid.dear_cells == 0 {
            return core::array::from_fn(|direction| layout.step_cost(direction));
        }
        let (key, width) = (key as usize, layout.size.x as usize);
        let row = |index| self.grid.costs.around(index);
        let rows = [row(key.wrapping_sub(width)), row(key), row(key + width)];
        core::array::from_fn(|direction| {
            let offset = OFFSETS[direction] + 1;
            let sum = f64::from(rows[1][1]) + f64::from(rows[offset.y as usize][offset.x as usize]);
            // Counted in the layout's unit, so that landmarks hold the sums exactly. Adding 2⁵²
            // rounds to a whole number, which is then the low bits.
            let units =
                sum * ((layout.step_cost(direction) >> layout.shift) as i64 as f64 / 2.0) + 0.499;
            ((units + (1u64 << 52) as f64).to_bits() & ((1 << 52) - 1)) << layout.shift
        })
    }

    /// Offers every step out of a cell.
    #[inline(always)]
    pub fn expand(
        &self,
        key: u32,
        plan: &Plan<'_>,
        targets: &Targets,
        successors: &mut Successors<'_, Narrow>,
    ) {
        let layout = &self.grid.cells.layout;
        let cell = layout.cell(key);
        let estimate = |key, cell| {
            plan.estimate(
                key,
                targets.estimate(cell, |gap| self.grid.least_cost(&self.body, gap)),
            )
        };
        if self.minds_tags || self.grid.links.may_end_in(layout, cell) {
            return self.steps(cell, Way::Out, |step| {
                let walk = direction::of_offset(step.to - cell).filter(|_| !step.teleport);
                let next = layout.key(step.to).into();
                successors.offer(
                    next,
                    step.cost.0,
                    walk.map_or(BY_LINK, |it| it as Via),
                    || estimate(next, step.to),
                );
            });
        }
        let (moves, costs) = (
            self.grid.diagonal_rule().moves(self.window(cell)),
            self.step_costs(key),
        );
        // Weighing all eight without a branch is faster than guessing wrongly at each.
        let mut better = 0;
        for (direction, &cost) in costs.iter().enumerate() {
            let is_legal = i32::from(moves >> direction & 1);
            let next = key.wrapping_add_signed(layout.strides[direction] * is_legal);
            better |= u8::from(successors.improves(next.into(), cost)) << direction;
        }
        for direction in in_mask(better & moves) {
            let next = u64::from(key.wrapping_add_signed(layout.strides[direction]));
            successors.accept(
                next,
                costs[direction],
                direction as Via,
                estimate(next, cell + OFFSETS[direction]),
            );
        }
    }

    #[inline(always)]
    fn window(&self, cell: IVec2) -> Window {
        if self.size == 1 {
            self.grid.cells.bitmaps.window(cell)
        } else {
            self.wide_window(cell)
        }
    }

    #[inline(never)]
    fn wide_window(&self, cell: IVec2) -> Window {
        let cells = Rect::of(cell).grown(1).cells().enumerate();
        cells.fold(0, |window, (bit, cell)| {
            window | usize::from(self.has_room(cell)) << bit
        })
    }

    #[inline]
    fn tags(&self, cell: IVec2) -> Tags {
        self.grid
            .tags
            .get(self.grid.cells.layout.key(cell) as usize)
    }

    /// The tags under a body that has room at a cell.
    #[inline]
    fn touched(&self, cell: IVec2) -> Tags {
        if self.tag_size == 1 {
            return self.tags(cell);
        }
        square(cell, self.size)
            .cells()
            .fold(Tags::NONE, |tags, cell| tags | self.tags(cell))
    }

    /// The tags that a step brushes. An avoided cell stops a diagonal step as a blocked one would.
    fn passed(&self, cell: IVec2, direction: usize, window: Window) -> Tags {
        let rule = self.grid.diagonal_rule();
        if !is_diagonal(direction) || rule == DiagonalRule::Free {
            return Tags::NONE;
        }
        let (open, avoid) = (DiagonalRule::Never.moves(window), self.body.traveller.avoid);
        let side =
            |side: usize| (open >> side & 1 == 1).then(|| self.touched(cell + OFFSETS[side]));
        match [side(turn(direction, 1)), side(turn(direction, 7))] {
            [Some(a), Some(b)]
                if rule == DiagonalRule::OneSide
                    && !(a.intersects(avoid) && b.intersects(avoid)) =>
            {
                Tags::new(a.bits() & b.bits())
            }
            [a, b] => a.unwrap_or_default() | b.unwrap_or_default(),
        }
    }
}

fn square(cell: IVec2, size: i32) -> Rect {
    Rect::new(cell - (size - 1) / 2, cell + size / 2)
}

impl Lines for View<'_> {
    type Node = IVec2;

    fn is_open(&self, cell: IVec2) -> bool {
        self.has_room(cell)
    }

    fn can_step(&self, from: IVec2, to: IVec2, teleport: bool) -> bool {
        if !(self.minds_tags || teleport) {
            let moves = self.grid.diagonal_rule().moves(self.window(from));
            return direction::of_offset(to.saturating_sub(from))
                .is_some_and(|direction| moves >> direction & 1 == 1);
        }
        let mut can = false;
        self.steps(from, Way::Out, |step| {
            can |= step.to == to && step.teleport == teleport
        });
        can
    }

    fn cost(&self, cell: IVec2) -> f32 {
        let cost = self
            .grid
            .costs
            .get(self.grid.cells.layout.key(cell) as usize);
        if self.minds_tags {
            cost * self.body.traveller.weight(self.tags(cell))
        } else {
            cost
        }
    }

    #[inline]
    fn center(&self, cell: IVec2) -> Vec3 {
        self.point(cell, 0, 0.0)
    }

    fn walk(&self, ends: [IVec2; 2], max_cost: f32, visit: impl FnMut(Vec3)) -> Result<(), f32> {
        if !self.grid.cells.layout.contains(ends[1]) {
            return Err(0.0);
        }
        squares::walk(self, ends, max_cost, visit)
    }
}

impl Squares for View<'_> {
    fn cell(&self, node: IVec2) -> IVec2 {
        node
    }

    fn neighbour(&self, cell: IVec2, direction: usize) -> Option<IVec2> {
        // A straight line is held to the strictest rule that has diagonals at all.
        let is_legal = DiagonalRule::BothSides.moves(self.window(cell)) >> direction & 1 == 1;
        let is_avoided = |&next: &IVec2| {
            self.minds_tags && self.touched(next).intersects(self.body.traveller.avoid)
        };
        is_legal
            .then(|| cell + OFFSETS[direction])
            .filter(|next| !is_avoided(next))
    }

    #[inline]
    fn point(&self, cell: IVec2, aside: usize, share: f32) -> Vec3 {
        let to_middle = if self.size % 2 == 0 { 1.0 } else { 0.5 };
        let offset: Vec2 = OFFSETS[aside].as_vec2() * share;
        let point = self
            .grid
            .cells
            .layout
            .to_world(cell.as_vec2() + to_middle + offset);
        Vec3::new(point.x, self.grid.origin().y, point.y)
    }
}
