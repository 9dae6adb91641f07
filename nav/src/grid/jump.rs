//! Jump-point search.
//!
//! Of all equally short routes it follows only those that sweep first (diagonally, or with four
//! neighbours along a column) and then run straight. A scan along a row or column finds its next
//! stop with a bit search. The cells at which a sweep turns into a scan are never queued (Harabor
//! and Grastien, 2014), so one successor lies a sweep and then a scan from its parent.
//!
//! A move is left out only where the 3 x 3 cells round its start hold another way that costs no more.
//! So it stays exact among dearer cells and links, if every jump ends at the rough cells round those,
//! and they try all their steps.

use glam::IVec2;

use super::cells::{Bits, Cells, Place};
use super::rules::{DiagonalRule, Onward};
use super::view::View;
use crate::engine::entry::Narrow;
use crate::engine::frontier::{Frontier, Limit, Stop};
use crate::engine::plan::Plan;
use crate::engine::records::Via;
use crate::engine::targets::Targets;
use crate::tiles::direction::{self, OFFSETS, turn};
use crate::tiles::layout::Layout;
use crate::tiles::rect::Rect;

/// A sweep pauses in the queue after this many cells, so that one that leads away from the goal
/// costs little (Sturtevant and Rabin, 2016).
const SWEEP_LIMIT: usize = 15;
/// Room for four sweeps with two scans a cell, and four scans.
const MAX_JUMPS: usize = (8 * SWEEP_LIMIT + 4).next_power_of_two();

/// A successor. No two of one node are the same cell.
#[derive(Clone, Copy, Default)]
struct Jump {
    cell: IVec2,
    cost: u64,
    arrival: Via,
}

struct Found {
    jumps: [Jump; MAX_JUMPS],
    count: usize,
}

/// `FOUR` tells whether cells have four neighbours, which changes the directions that sweep. Without
/// `CAREFUL`, no cell is rough and nobody asks what was read.
struct Jumper<'a, const FOUR: bool, const CAREFUL: bool> {
    view: View<'a>,
    layout: Layout,
    bits: Bits<'a>,
    onward: &'static Onward,
    plan: &'a Plan<'a>,
    targets: Targets,
}

pub(super) fn explore(
    view: View<'_>,
    frontier: &mut Frontier,
    plan: &Plan<'_>,
    limit: Limit<'_>,
) -> Stop {
    let (cells, targets) = (&view.grid.cells, view.targets(plan));
    let start = cells.layout.cell(plan.start as u32);
    if let Some(goal) = plan.only_goal.filter(|_| !targets.has_shortcuts())
        && let Some(cost) = direct_cost(cells, plan, start, cells.layout.cell(goal as u32))
    {
        return frontier.run::<Narrow>(limit, |_, successors| successors.accept(goal, cost, 0, 0));
    }
    let is_careful =
        view.grid.dear_cells > 0 || !view.grid.links.is_empty() || plan.reads.is_some();
    match (cells.diagonals, is_careful) {
        (DiagonalRule::Never, _) => {
            Jumper::<true, true>::new(view, plan, targets).explore(frontier, limit)
        }
        (_, true) => Jumper::<false, true>::new(view, plan, targets).explore(frontier, limit),
        (_, false) => Jumper::<false, false>::new(view, plan, targets).explore(frontier, limit),
    }
}

/// The cost of one sweep and one scan to `goal`, if nothing is in their way. No route is cheaper,
/// and most short ones are like that.
fn direct_cost(cells: &Cells, plan: &Plan<'_>, mut cell: IVec2, goal: IVec2) -> Option<u64> {
    let (mut cost, bits) = (0, cells.bitmaps.bits());
    for (step, count) in legs(cells.diagonals, cell, goal) {
        let Some(direction) = direction::of_offset(step) else {
            continue;
        };
        for _ in 0..count {
            plan.reads.inspect(|reads| reads(Rect::of(cell)));
            if cells.moves(cell) >> direction & 1 == 0 || bits.is_rough(bits.place(cell)) {
                return None;
            }
            cell += step;
        }
        cost += count as u64 * cells.layout.step_cost(direction);
    }
    Some(cost)
}

/// The sweep and then the scan that lead from a node to its successor, as a step and a count each.
pub(super) fn legs(rule: DiagonalRule, from: IVec2, to: IVec2) -> [(IVec2, i32); 2] {
    let delta = to - from;
    let sweep = match rule {
        DiagonalRule::Never => IVec2::new(0, delta.y),
        _ => delta.signum() * delta.abs().min_element(),
    };
    [sweep, delta - sweep].map(|leg| (leg.signum(), leg.abs().max_element()))
}

impl<'a, const FOUR: bool, const CAREFUL: bool> Jumper<'a, FOUR, CAREFUL> {
    const SHAPE: DiagonalRule = if FOUR {
        DiagonalRule::Never
    } else {
        DiagonalRule::BothSides
    };

    fn new(view: View<'a>, plan: &'a Plan<'a>, targets: Targets) -> Self {
        let cells = &view.grid.cells;
        Self {
            view,
            layout: cells.layout,
            bits: cells.bitmaps.bits(),
            onward: cells.diagonals.onward(),
            plan,
            targets,
        }
    }

    fn explore(&self, frontier: &mut Frontier, limit: Limit<'_>) -> Stop {
        let mut found = Found {
            jumps: [Jump::default(); MAX_JUMPS],
            count: 0,
        };
        let mut estimates = [0; MAX_JUMPS];
        frontier.run::<Narrow>(limit, |visit, successors| {
            let cell = self.layout.cell(visit.key as u32);
            let place = self.bits.place(cell);
            if CAREFUL && self.bits.is_rough(place) {
                return self
                    .view
                    .expand(visit.key as u32, self.plan, &self.targets, successors);
            }
            let directions = self.onward[usize::from(visit.via).min(8)][self.bits.window(place)];
            found.count = 0;
            self.follow::<0>(directions, cell, place, &mut found);
            self.follow::<1>(directions, cell, place, &mut found);
            self.follow::<2>(directions, cell, place, &mut found);
            self.follow::<3>(directions, cell, place, &mut found);
            self.follow::<4>(directions, cell, place, &mut found);
            self.follow::<5>(directions, cell, place, &mut found);
            self.follow::<6>(directions, cell, place, &mut found);
            self.follow::<7>(directions, cell, place, &mut found);

            // In separate passes without branches, the cache misses of all the jumps overlap.
            for index in 0..core::mem::take(&mut found.count) {
                let jump = found.jumps[index % MAX_JUMPS];
                found.push_if(
                    successors.improves(self.layout.key(jump.cell).into(), jump.cost),
                    jump,
                );
            }
            let jumps = &found.jumps[..found.count];
            for (estimate, jump) in estimates.iter_mut().zip(jumps) {
                let own = self.targets.estimate(jump.cell, |gap| self.distance(gap));
                *estimate = self.plan.estimate(self.layout.key(jump.cell).into(), own);
            }
            for (&estimate, jump) in estimates.iter().zip(jumps) {
                successors.accept(
                    self.layout.key(jump.cell).into(),
                    jump.cost,
                    jump.arrival,
                    estimate,
                );
            }
        })
    }

    #[inline(always)]
    fn follow<const DIRECTION: usize>(
        &self,
        directions: u8,
        mut cell: IVec2,
        mut place: Place,
        found: &mut Found,
    ) {
        if directions >> DIRECTION & 1 == 0 || (FOUR && DIRECTION % 2 == 1) {
            return;
        }
        let Some(side) = Self::SHAPE.sweep_turn(DIRECTION) else {
            return self.scan(cell, place, DIRECTION, 0, found);
        };
        let onward = &self.onward[DIRECTION];
        let mut cost = 0;
        for swept in 1.. {
            cell += OFFSETS[DIRECTION];
            place = self.bits.moved(place, OFFSETS[DIRECTION]);
            cost += self.layout.step_cost(DIRECTION);
            self.note_read(cell, cell);
            let directions = onward[self.bits.window(place)];
            if directions & !Self::SHAPE.natural(DIRECTION) != 0
                || (CAREFUL && self.bits.is_rough(place))
                || swept == SWEEP_LIMIT
                || self.targets.bounds.contains(cell)
            {
                return found.push_if(
                    true,
                    Jump {
                        cell,
                        cost,
                        arrival: DIRECTION as Via,
                    },
                );
            }
            self.scan(cell, place, turn(DIRECTION, side), cost, found);
            self.scan(cell, place, turn(DIRECTION, 8 - side), cost, found);
            if directions >> DIRECTION & 1 == 0 {
                return;
            }
        }
    }

    /// Finds the next jump point in a straight direction. Each cell among the goals is one.
    #[inline(always)]
    fn scan(&self, cell: IVec2, place: Place, direction: usize, cost: u64, found: &mut Found) {
        let mut distance = self.bits.scan(place, direction);
        let (goals, step) = (self.targets.bounds, OFFSETS[direction]);
        let (along, across) = if step.y == 0 { (0, 1) } else { (1, 0) };
        if (cell[across] - goals.min[across]) as u32
            <= (goals.max[across] - goals.min[across]) as u32
        {
            let (low, high) = (
                goals.min[along] - cell[along],
                goals.max[along] - cell[along],
            );
            let (near, far) = if step[along] > 0 {
                (low, high)
            } else {
                (-high, -low)
            };
            if far > 0 {
                distance = distance.min(near.max(1));
            }
        }
        self.note_read(cell, cell + step * distance);
        let (cell, cost) = (
            cell + step * distance,
            cost + distance as u64 * self.layout.steps[0],
        );
        found.push_if(
            self.bits.is_open(self.bits.moved(place, step * distance)),
            Jump {
                cell,
                cost,
                arrival: direction as Via,
            },
        );
    }

    #[inline(always)]
    fn note_read(&self, from: IVec2, to: IVec2) {
        if CAREFUL && let Some(reads) = self.plan.reads {
            reads(Rect::new(from.min(to), from.max(to)));
        }
    }

    #[inline(always)]
    fn distance(&self, gap: IVec2) -> u64 {
        if FOUR {
            gap.element_sum() as u64 * self.layout.steps[0]
        } else {
            self.layout.octile(gap)
        }
    }
}

impl Found {
    #[inline(always)]
    fn push_if(&mut self, keep: bool, jump: Jump) {
        self.jumps[self.count % MAX_JUMPS] = jump;
        self.count += usize::from(keep);
    }
}
