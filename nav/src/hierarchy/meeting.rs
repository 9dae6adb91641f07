//! A way between two slots of one tile, from its table alone.
//!
//! The ways from a slot to the portals fan out through the whole tile, and through every door. So the
//! start's fan crosses the goals' somewhere, and the cheapest crossing gives a fair route. That spares
//! reading the tile's steps, which in a space of the user's own costs more than all the rest of a search.

use alloc::vec::Vec;

use super::sweep::FAR;
use super::table::Table;

#[derive(Clone, Default)]
pub(super) struct Meeting {
    marks: Vec<Mark>,
    /// The slots of the way after the start.
    pub way: Vec<u32>,
}

/// The best way that is known from a slot to a goal.
#[derive(Clone, Copy)]
struct Mark {
    cost: u64,
    next: u32,
    /// The last lane that was followed through here.
    lane: u32,
}

const UNMARKED: Mark = Mark {
    cost: FAR,
    next: 0,
    lane: u32::MAX,
};

impl Meeting {
    /// Fills the way and returns about what it costs, or `None` if the fans do not cross.
    pub fn find(
        &mut self,
        table: &Table,
        start: u32,
        goals: impl Iterator<Item = u32> + Clone,
    ) -> Option<u64> {
        let is_joined = |slot: u32| table.component(slot) == table.component(start);
        let portals = table.portals.iter().filter(|portal| is_joined(portal.slot));
        let (lanes, goals) = (
            portals.map(|portal| portal.lane),
            goals.filter(|&goal| is_joined(goal)),
        );
        let marks = &mut self.marks;
        marks.clear();
        marks.resize(table.slots.len(), UNMARKED);
        goals.clone().for_each(|goal| marks[goal as usize].cost = 0);
        for lane in lanes.clone() {
            for goal in goals.clone() {
                let (mut last, mut cost) = (goal, 0);
                for (slot, price) in table.steps(table.ways_back(), lane, goal) {
                    let mark = &mut marks[slot as usize];
                    if cost + price < mark.cost {
                        (mark.cost, mark.next) = (cost + price, last);
                    } else if mark.lane == lane || mark.cost == 0 {
                        break;
                    }
                    (mark.lane, last, cost) = (lane, slot, mark.cost);
                }
            }
        }

        // The total, and the lane and number of steps to the crossing.
        let mut best = (marks[start as usize].cost, 0, 0);
        for lane in lanes {
            let mut cost = 0;
            for ((slot, price), count) in table.steps(&table.directions, lane, start).zip(1..) {
                cost += price;
                if cost >= best.0 {
                    break;
                }
                best = best.min((cost.saturating_add(marks[slot as usize].cost), lane, count));
            }
        }
        let (total, lane, count) = Some(best).filter(|best| best.0 != FAR)?;
        self.way.clear();
        self.way.extend(
            table
                .steps(&table.directions, lane, start)
                .take(count)
                .map(|step| step.0),
        );
        let mut mark = marks[*self.way.last().unwrap_or(&start) as usize];
        while mark.cost > 0 {
            self.way.push(mark.next);
            mark = marks[mark.next as usize];
        }
        Some(total)
    }
}
