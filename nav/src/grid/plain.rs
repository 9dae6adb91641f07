//! A grid as one traveller sees it, a cell at a time.

use glam::{IVec2, Vec2, Vec3};

use super::nav_grid::NavGrid;
use super::rules::{DiagonalRule, Window};
use crate::Tags;
use crate::engine::frontier::{Frontier, Limit, Stop};
use crate::engine::plan::{Plan, Traveller};
use crate::engine::queue::Narrow;
use crate::engine::records::Via;
use crate::surface::straighten::Walkable;
use crate::surface::targets::Targets;
use crate::tiles::direction::{OFFSETS, in_mask};
use crate::tiles::rect::Rect;

#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    grid: &'a NavGrid,
    /// Only those avoided tags that some cell has.
    avoid: Tags,
    size: i32,
}

impl<'a> View<'a> {
    #[inline]
    pub fn new(grid: &'a NavGrid, traveller: Traveller) -> Self {
        let in_use = || {
            (0..32).fold(0, |bits, bit| {
                bits | u32::from(grid.tagged_cells[bit] > 0) << bit
            })
        };
        let avoid = if traveller.avoid == Tags::NONE {
            0
        } else {
            traveller.avoid.bits() & in_use()
        };
        Self {
            grid,
            avoid: Tags::new(avoid),
            size: traveller.size.min(1 << 16) as i32,
        }
    }

    /// Whether every open cell is like every other, as jump points need.
    pub fn is_uniform(&self) -> bool {
        self.grid.dear_cells == 0 && self.avoid == Tags::NONE && self.size == 1
    }

    /// Whether the traveller's square round any cell at all is open.
    pub fn has_room(&self, cell: IVec2) -> bool {
        let cells = &self.grid.cells;
        if !cells.layout.contains(cell) {
            return false;
        }
        let (min, max) = (cell - (self.size - 1) / 2, cell + self.size / 2);
        cells.layout.contains(min)
            && cells.layout.contains(max)
            && (min.y..=max.y).all(|y| {
                cells
                    .bitmaps
                    .is_row_open(IVec2::new(min.x, y), self.size as usize)
            })
    }

    /// The moves out of a cell on the grid under `rule`, as bits.
    #[inline(always)]
    pub fn moves(&self, cell: IVec2, rule: DiagonalRule) -> u8 {
        let window = if self.size == 1 {
            self.grid.cells.bitmaps.window(cell)
        } else {
            self.wide_window(cell)
        };
        let moves = rule.moves(window);
        if self.avoid == Tags::NONE {
            moves
        } else {
            self.without_avoided(cell, moves)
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

    /// The cost of crossing `gap` cells of plain ground.
    #[inline(always)]
    pub fn distance(&self, gap: IVec2) -> u64 {
        let layout = &self.grid.cells.layout;
        match self.grid.cells.diagonals {
            DiagonalRule::Never => gap.element_sum() as u64 * layout.steps[0],
            _ => layout.octile(gap),
        }
    }

    pub fn explore(&self, frontier: &mut Frontier, plan: &Plan<'_>, limit: Limit<'_>) -> Stop {
        let layout = &self.grid.cells.layout;
        let targets = Targets::new(layout, plan);
        frontier.run::<Narrow>(limit, |visit, successors| {
            let (key, cell) = (visit.key as u32, layout.cell(visit.key as u32));
            let (moves, costs) = (
                self.moves(cell, self.grid.diagonal_rule()),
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
                let own = targets.estimate(cell + OFFSETS[direction], |gap| self.distance(gap));
                successors.accept(
                    next,
                    costs[direction],
                    direction as Via,
                    plan.estimate(next, own),
                );
            }
        })
    }

    #[inline(never)]
    fn wide_window(&self, cell: IVec2) -> Window {
        let cells = Rect::of(cell).grown(1).cells().enumerate();
        cells.fold(0, |window, (bit, cell)| {
            window | usize::from(self.has_room(cell)) << bit
        })
    }

    #[inline(never)]
    fn without_avoided(&self, cell: IVec2, moves: u8) -> u8 {
        let tags = |direction| {
            self.grid
                .tags
                .get(self.grid.cells.layout.key(cell + OFFSETS[direction]) as usize)
        };
        in_mask(moves)
            .filter(|&direction| !tags(direction).intersects(self.avoid))
            .fold(0, |moves, direction| moves | 1 << direction)
    }
}

impl Walkable for View<'_> {
    type Node = IVec2;

    fn cell(&self, node: IVec2) -> IVec2 {
        node
    }

    fn neighbour(&self, node: IVec2, direction: usize) -> Option<IVec2> {
        // A straight line is held to the strictest rule that has diagonals at all.
        (self.moves(node, DiagonalRule::BothSides) >> direction & 1 == 1)
            .then(|| node + OFFSETS[direction])
    }

    fn cost(&self, node: IVec2) -> f32 {
        self.grid
            .costs
            .get(self.grid.cells.layout.key(node) as usize)
    }

    #[inline]
    fn point(&self, node: IVec2, offset: Vec2) -> Vec3 {
        let to_middle = if self.size % 2 == 0 { 1.0 } else { 0.5 };
        let point = self
            .grid
            .cells
            .layout
            .to_world(node.as_vec2() + to_middle + offset);
        Vec3::new(point.x, self.grid.origin().y, point.y)
    }
}
