//! Jump-point search on a uniform grid.
//!
//! Of all equally short routes it follows only those that sweep first (diagonally, or with four
//! neighbours along a column) and then run straight. A scan along a row or column finds its next
//! stop with a bit search. The cells at which a sweep turns into a scan are never queued (Harabor
//! and Grastien, 2014), so one successor lies a sweep and then a scan from its parent.

use glam::IVec2;

use super::cells::{Bitmaps, Cells};
use super::rules::Diagonals;
use crate::engine::frontier::{Frontier, Limit, Stop, Successors};
use crate::engine::plan::Plan;
use crate::engine::queue::Narrow;
use crate::engine::records::Via;
use crate::lattice::direction::{OFFSETS, turn};
use crate::lattice::layout::Layout;
use crate::lattice::targets::Targets;

/// A sweep pauses in the queue after this many cells, so that one that leads away from the goal
/// costs little (Sturtevant and Rabin, 2016).
const SWEEP_LIMIT: i32 = 12;

/// `FOUR` tells whether cells have four neighbours, which changes the directions that sweep.
struct Jumper<'a, const FOUR: bool> {
    layout: &'a Layout,
    bitmaps: &'a Bitmaps,
    rule: Diagonals,
    plan: &'a Plan<'a>,
    targets: Targets,
}

pub(super) fn explore(
    cells: &Cells,
    frontier: &mut Frontier,
    plan: &Plan<'_>,
    limit: Limit<'_>,
) -> Stop {
    match cells.diagonals {
        Diagonals::Never => Jumper::<true>::new(cells, plan).explore(frontier, limit),
        _ => Jumper::<false>::new(cells, plan).explore(frontier, limit),
    }
}

/// The sweep and then the scan that lead from a node to its successor, as a step and a count each.
pub(super) fn legs(rule: Diagonals, from: IVec2, to: IVec2) -> [(IVec2, i32); 2] {
    let delta = to - from;
    let sweep = match rule {
        Diagonals::Never => IVec2::new(0, delta.y),
        _ => delta.signum() * delta.abs().min_element(),
    };
    [sweep, delta - sweep].map(|leg| (leg.signum(), leg.abs().max_element()))
}

impl<'a, const FOUR: bool> Jumper<'a, FOUR> {
    const SHAPE: Diagonals = if FOUR {
        Diagonals::Never
    } else {
        Diagonals::BothSides
    };

    fn new(cells: &'a Cells, plan: &'a Plan<'a>) -> Self {
        let targets = Targets::new(&cells.layout, plan);
        Self {
            layout: &cells.layout,
            bitmaps: &cells.bitmaps,
            rule: cells.diagonals,
            plan,
            targets,
        }
    }

    fn explore(&self, frontier: &mut Frontier, limit: Limit<'_>) -> Stop {
        let onward = self.rule.onward();
        frontier.run::<Narrow>(limit, |visit, successors| {
            let cell = self.layout.cell(visit.key as u32);
            let directions = onward[usize::from(visit.via).min(8)][self.bitmaps.window(cell)];
            self.follow::<0>(directions, cell, successors);
            self.follow::<1>(directions, cell, successors);
            self.follow::<2>(directions, cell, successors);
            self.follow::<3>(directions, cell, successors);
            self.follow::<4>(directions, cell, successors);
            self.follow::<5>(directions, cell, successors);
            self.follow::<6>(directions, cell, successors);
            self.follow::<7>(directions, cell, successors);
        })
    }

    #[inline(always)]
    fn follow<const DIRECTION: usize>(
        &self,
        directions: u8,
        mut cell: IVec2,
        successors: &mut Successors<'_, Narrow>,
    ) {
        if directions >> DIRECTION & 1 == 0 || (FOUR && DIRECTION % 2 == 1) {
            return;
        }
        let Some(side) = Self::SHAPE.sweep_turn(DIRECTION) else {
            return self.scan(cell, DIRECTION, 0, successors);
        };
        let onward = &self.rule.onward()[DIRECTION];
        let mut cost = 0;
        for swept in 1.. {
            cell += OFFSETS[DIRECTION];
            cost += self.layout.step_cost(DIRECTION);
            let directions = onward[self.bitmaps.window(cell)];
            if directions & !Self::SHAPE.natural(DIRECTION) != 0
                || swept == SWEEP_LIMIT
                || self.targets.bounds.contains(cell)
            {
                return self.offer(cell, cost, DIRECTION, successors);
            }
            self.scan(cell, turn(DIRECTION, side), cost, successors);
            self.scan(cell, turn(DIRECTION, 8 - side), cost, successors);
            if directions >> DIRECTION & 1 == 0 {
                return;
            }
        }
    }

    /// Offers the next jump point in a straight direction. Each cell among the goals is one.
    #[inline(always)]
    fn scan(
        &self,
        cell: IVec2,
        direction: usize,
        cost: u64,
        successors: &mut Successors<'_, Narrow>,
    ) {
        let mut distance = self.bitmaps.scan(cell, direction);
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
        let stop = cell + step * distance;
        if self.bitmaps.is_open(stop) {
            self.offer(
                stop,
                cost + distance as u64 * self.layout.steps[0],
                direction,
                successors,
            );
        }
    }

    #[inline(never)]
    fn offer(
        &self,
        cell: IVec2,
        cost: u64,
        direction: usize,
        successors: &mut Successors<'_, Narrow>,
    ) {
        let key = u64::from(self.layout.key(cell));
        successors.offer(key, cost, direction as Via, || {
            let distance = |gap: IVec2| {
                if FOUR {
                    gap.element_sum() as u64 * self.layout.steps[0]
                } else {
                    self.layout.octile(gap)
                }
            };
            self.plan
                .estimate(key, self.targets.estimate(cell, distance))
        });
    }
}
