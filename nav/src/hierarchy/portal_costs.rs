//! The cost from every portal to the nearest goal.
//!
//! It goes a tile at a time: the one with the cheapest new cost relaxes all its portals, and then those
//! of its neighbours. A tile may so come up a few times, which is still far less work than a queue of
//! portals, and ends with the same costs. Those are exact sums, since floods must find each again as a way.

use alloc::vec::Vec;
use core::hint::select_unpredictable;
use core::ops::Range;

use super::blocks::{Blocks, Gate, MOST};
use super::route_hierarchy::RouteHierarchy;
use super::sweep::FAR;
use super::table::{NO_WAY, Table};
use crate::engine::entry::{Entry, Narrow};
use crate::engine::queue::Queue;

/// In place of a source: the way leads to a goal in the same tile.
const GOAL: u32 = u32::MAX;
/// Marks a source that is the number of a portal of the same tile. Any other is a state.
const WALK: u32 = 1 << 31;

/// How the best way from a portal goes on.
pub(super) enum Onward {
    /// To a goal in its tile.
    Goal,
    /// Through its tile, to this portal.
    Walk(usize),
    /// In one jump, or as the same node of the next tile.
    Cross(Gate),
}

#[derive(Clone, Default)]
pub(super) struct PortalCosts {
    blocks: Blocks,
    /// For each block, the cost that it is in the queue with.
    queued: Vec<u64>,
    states: Vec<State>,
    queue: Queue<Narrow>,
    /// The block that the budget ran out in.
    current: Option<usize>,
    pub expanded: u64,
}

#[derive(Clone, Copy)]
struct State {
    cost: u64,
    source: u32,
    /// Whether the cost came from outside, and has yet to be offered to the tile's other portals.
    is_pending: bool,
}

impl PortalCosts {
    pub fn clear(&mut self, hierarchy: &RouteHierarchy) {
        self.blocks.clear(hierarchy);
        self.queued.clear();
        self.states.clear();
        self.queue.clear();
        (self.current, self.expanded) = (None, 0);
    }

    /// Gives each portal of a tile its cost to a goal there, unless that has been done.
    pub fn seed(
        &mut self,
        hierarchy: &RouteHierarchy,
        tile: usize,
        mut cost: impl FnMut(Gate) -> u64,
    ) {
        if self.blocks.find(tile).is_none() {
            let block = self.block(hierarchy, tile);
            for (portal, state) in self.states[self.blocks[block].states()]
                .iter_mut()
                .enumerate()
            {
                state.cost = cost(Gate { tile, portal });
            }
            self.enqueue(block, 0);
        }
    }

    /// Expands at most `budget` portals. Returns whether all costs are known.
    pub fn run(&mut self, hierarchy: &RouteHierarchy, budget: u32) -> bool {
        let pause_at = self.expanded + u64::from(budget);
        while let Some(block) = self.current.take().or_else(|| self.pop()) {
            let table = &*hierarchy.tables[self.blocks[block].tile];
            let states = &mut self.states[self.blocks[block].states()];
            for portal in 0..states.len() {
                if !states[portal].is_pending {
                    continue;
                }
                if self.expanded == pause_at {
                    self.current = Some(block);
                    return false;
                }
                self.expanded += 1;
                expand(table, states, portal);
            }
            self.relax_neighbours(hierarchy, block);
            if table.first_landing() < table.portals.len() {
                self.relax_jumps(hierarchy, block);
            }
        }
        true
    }

    /// The cost from each portal of a tile. There are none if the search did not get there.
    pub fn of_tile(&self, tile: usize) -> impl Iterator<Item = u64> {
        let states = self
            .blocks
            .find(tile)
            .map(|block| self.blocks[block].states());
        self.states[states.unwrap_or(0..0)]
            .iter()
            .map(|state| state.cost)
    }

    pub fn onward(&self, Gate { tile, portal }: Gate) -> Option<Onward> {
        let first = self.blocks[self.blocks.find(tile)?].first;
        Some(match self.states[first + portal].source {
            GOAL => Onward::Goal,
            source @ WALK.. => Onward::Walk((source - WALK) as usize),
            state => Onward::Cross(self.blocks.gate(state)),
        })
    }

    fn relax_neighbours(&mut self, hierarchy: &RouteHierarchy, block: usize) {
        let own = self.blocks[block];
        for side in 0..4 {
            let states = own.side(side);
            if self.states[states.clone()]
                .iter()
                .all(|state| state.cost == FAR)
            {
                continue;
            }
            let beyond = self.block(hierarchy, own.beyond(hierarchy, side));
            self.relax(states, beyond, self.blocks[beyond].side((side + 2) % 4), 0);
        }
    }

    fn relax_jumps(&mut self, hierarchy: &RouteHierarchy, block: usize) {
        let own = self.blocks[block];
        for arrival in hierarchy.arrivals_in(own.tile) {
            let landing = hierarchy.tables[own.tile].landing(arrival.slot);
            let state = landing.map(|portal| own.first + portal);
            if let Some(state) = state.filter(|&state| self.states[state].cost != FAR) {
                let (tile, jump) = (arrival.source as usize, arrival.jump as usize);
                let (table, block) = (&hierarchy.tables[tile], self.block(hierarchy, tile));
                let start = self.blocks[block].first + table.sides[3] as usize + jump;
                self.relax(
                    state..state + 1,
                    block,
                    start..start + 1,
                    table.jumps[jump].cost,
                );
            }
        }
    }

    /// Offers each of a block's `targets` the way over one of the `sources`, which costs `price` more.
    #[inline(always)]
    fn relax(&mut self, sources: Range<usize>, block: usize, targets: Range<usize>, price: u64) {
        let mut lowest = FAR;
        for (source, target) in sources.zip(targets) {
            let cost = self.states[source].cost;
            let cost = if price == 0 {
                cost
            } else {
                (cost + price).min(MOST)
            };
            let is_better = self.states[target].offer(cost, source as u32, true);
            lowest = lowest.min(select_unpredictable(is_better, cost, FAR));
        }
        self.enqueue(block, lowest);
    }

    #[inline(always)]
    fn block(&mut self, hierarchy: &RouteHierarchy, tile: usize) -> usize {
        self.blocks.find(tile).unwrap_or_else(|| {
            let block = self.blocks.add(hierarchy, tile, self.states.len());
            let unreached = State {
                cost: FAR,
                source: GOAL,
                is_pending: false,
            };
            self.states
                .resize(self.blocks[block].states().end, unreached);
            self.queued.push(FAR);
            block
        })
    }

    #[inline]
    fn enqueue(&mut self, block: usize, cost: u64) {
        if cost < self.queued[block] {
            self.queued[block] = cost;
            self.queue.push(Narrow::new(cost, 0, block as u64));
        }
    }

    #[inline]
    fn pop(&mut self) -> Option<usize> {
        loop {
            let entry = self.queue.pop()?;
            let block = entry.key() as usize;
            if self.queued[block] == entry.total() {
                self.queued[block] = FAR;
                return Some(block);
            }
        }
    }
}

impl State {
    /// Returns whether that way is better.
    #[inline(always)]
    fn offer(&mut self, cost: u64, source: u32, is_pending: bool) -> bool {
        let is_better = cost < self.cost;
        self.cost = select_unpredictable(is_better, cost, self.cost);
        self.source = select_unpredictable(is_better, source, self.source);
        self.is_pending = if is_pending {
            self.is_pending | is_better
        } else {
            self.is_pending & !is_better
        };
        is_better
    }
}

/// Offers each portal of a tile the way through it to `portal`.
#[inline]
fn expand(table: &Table, states: &mut [State], portal: usize) {
    let (cost, unit, count) = (states[portal].cost, 1u64 << table.shift, states.len());
    states[portal].is_pending = false;
    for (row, state) in states.iter_mut().enumerate() {
        let weight = table.matrix[row * count + portal];
        let way = cost
            .wrapping_add(u64::from(weight).wrapping_mul(unit))
            .min(MOST);
        let way = select_unpredictable(weight == NO_WAY, FAR, way);
        state.offer(way, WALK | portal as u32, false);
    }
}
