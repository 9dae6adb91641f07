//! Best-first search over portals alone.
//!
//! A state is a portal that was reached *through* some tile. Going on from it means entering the tile on
//! its other side, so each portal is expanded in only one tile. Only a tile's best state is in the queue.
//!
//! Costs are `f32` here, so that four go at once. They only choose among routes, their rounding is far
//! below that of the tables, and it is the same on every machine.

#![expect(
    clippy::disallowed_types,
    reason = "only sums across lanes round differently between CPUs, and here there are none"
)]

use alloc::vec::Vec;
use core::hint::select_unpredictable;

use glam::{IVec2, Vec4};

use super::blocks::{Blocks, Gate, MOST};
use super::route_hierarchy::RouteHierarchy;
use super::slots::corner;
use super::table::{NO_WAY, Table};
use crate::engine::entry::{Entry, Narrow};
use crate::engine::queue::Queue;

/// In place of a state: it was reached from the search's origin.
pub(super) const ORIGIN: u32 = u32::MAX;
const LANES: Vec4 = Vec4::new(0.0, 1.0, 2.0, 3.0);

/// How a state was reached: through which portal of its tile, and from which state before that.
#[derive(Clone, Copy)]
pub(super) struct Parent {
    pub entry: u32,
    pub state: u32,
}

/// Four states. A tile's last is filled up with some that cost nothing, and so never open.
#[derive(Clone, Copy)]
struct Quad {
    costs: Vec4,
    /// Infinite once a state is closed, so that it never opens again. The estimates are a little high,
    /// and going on again from each slightly better way would take several times the work.
    estimates: Vec4,
    /// A state's cost plus its estimate while it is open, and otherwise infinite.
    totals: Vec4,
    /// As bits, each one's place among the parents.
    parents: Vec4,
}

#[derive(Clone, Default)]
pub(super) struct Portals {
    pub blocks: Blocks,
    /// For each block, the total that it is in the queue with.
    queued: Vec<f32>,
    quads: Vec<Quad>,
    /// The origin, and then one for each time that a tile was entered.
    parents: Vec<Parent>,
    queue: Queue<Narrow>,
}

impl Portals {
    pub fn clear(&mut self, hierarchy: &RouteHierarchy) {
        self.blocks.clear(hierarchy);
        self.queued.clear();
        self.quads.clear();
        self.parents.clear();
        self.parents.push(Parent {
            entry: 0,
            state: ORIGIN,
        });
        self.queue.clear();
        self.queue.reserve_buckets(4096);
        self.queue.use_buckets(hierarchy.least_costs[0] / 16);
    }

    /// The number of a tile's block, which is made if need be.
    #[inline(always)]
    pub fn block(
        &mut self,
        hierarchy: &RouteHierarchy,
        tile: usize,
        estimate: &impl Fn(IVec2) -> u64,
    ) -> usize {
        match self.blocks.find(tile) {
            Some(block) => block,
            None => self.add_block(hierarchy, tile, estimate),
        }
    }

    fn add_block(
        &mut self,
        hierarchy: &RouteHierarchy,
        tile: usize,
        estimate: &impl Fn(IVec2) -> u64,
    ) -> usize {
        let (table, corner) = (&*hierarchy.tables[tile], corner(&hierarchy.tiling, tile));
        let block = self.blocks.add(hierarchy, tile, 4 * self.quads.len());
        self.quads.extend(table.portals.chunks(4).map(|portals| {
            let is_real = LANES.cmplt(Vec4::splat(portals.len() as i32 as f32));
            let estimate = |lane: usize| {
                let slot = portals[lane.min(portals.len() - 1)].slot;
                estimate(table.slots.address(slot).cell + corner) as i64 as f32
            };
            Quad {
                costs: Vec4::select(is_real, Vec4::INFINITY, Vec4::ZERO),
                estimates: Vec4::new(estimate(0), estimate(1), estimate(2), estimate(3)),
                totals: Vec4::INFINITY,
                parents: Vec4::ZERO,
            }
        }));
        self.queued.push(f32::INFINITY);
        block
    }

    #[inline]
    pub fn is_reached(&self, state: usize) -> bool {
        self.cost(state) < f32::INFINITY
    }

    pub fn parent(&self, state: u32) -> Parent {
        self.parents[self.quads[state as usize / 4].parents[state as usize % 4].to_bits() as usize]
    }

    #[inline(always)]
    fn cost(&self, state: usize) -> f32 {
        self.quads[state / 4].costs.as_ref()[state % 4]
    }

    /// Reaches a portal from the origin.
    pub fn seed(&mut self, block: usize, portal: usize, cost: u64) {
        let quad = &mut self.quads[(self.blocks[block].first + portal) / 4];
        let total = cost as f32 + quad.estimates[portal % 4];
        (quad.costs[portal % 4], quad.totals[portal % 4]) = (cost as f32, total);
        self.enqueue(block, total);
    }

    /// The lowest total of an open state, or a little less.
    #[inline]
    pub fn lowest(&mut self) -> u64 {
        self.queue.peek().map_or(u64::MAX, Entry::total)
    }

    /// Closes the best open state and goes on from it, if its total is below `limit`. `entered` sees
    /// each portal through which that enters a tile, the tile's block, the cost so far and the state.
    /// Returns the state and its estimate.
    #[inline(always)]
    pub fn expand(
        &mut self,
        hierarchy: &RouteHierarchy,
        limit: u64,
        estimate: &impl Fn(IVec2) -> u64,
        entered: impl FnOnce(Gate, usize, u64, u32),
    ) -> Option<(u32, f32)> {
        let (block, portal, remaining) = self.pop(limit)?;
        let own = &self.blocks[block];
        let (tile, state, side) = (own.tile, own.first + portal, own.side_of(portal));
        let way_in = if side < 4 {
            let along = state - own.side(side).start;
            let block = self.block(hierarchy, own.beyond(hierarchy, side), estimate);
            let beyond = &self.blocks[block];
            // A space that breaks the rules of its stamps can leave two tables out of step.
            let twin = beyond.side((side + 2) % 4).nth(along);
            twin.map(|twin| (block, twin - beyond.first, 0.0))
        } else {
            landing(hierarchy, Gate { tile, portal }).map(|(gate, price)| {
                (
                    self.block(hierarchy, gate.tile, estimate),
                    gate.portal,
                    price as f32,
                )
            })
        };
        if let Some((block, portal, price)) = way_in {
            let (tile, cost) = (self.blocks[block].tile, self.cost(state) + price);
            if cost < self.cost(self.blocks[block].first + portal) {
                let parent = Parent {
                    entry: portal as u32,
                    state: state as u32,
                };
                self.enter(&hierarchy.tables[tile], block, parent, cost);
                entered(Gate { tile, portal }, block, whole(cost), parent.state);
            }
        }
        Some((state as u32, remaining))
    }

    /// Offers each portal of a tile the way from the one that it is entered by.
    #[inline(always)]
    fn enter(&mut self, table: &Table, block: usize, parent: Parent, cost: f32) {
        let (states, entry) = (self.blocks[block].states(), parent.entry as usize);
        let quads = &mut self.quads[states.start / 4..states.end.div_ceil(4)];
        let row = &table.matrix[entry * states.len()..];
        let [cost, unit, mark] = [
            cost,
            (1i64 << table.shift) as f32,
            f32::from_bits(self.parents.len() as u32),
        ]
        .map(Vec4::splat);
        self.parents.push(parent);

        // There is no need to go back out through it.
        let (quad, is_entry) = (
            &mut quads[entry / 4],
            LANES.cmpeq(Vec4::splat((entry % 4) as f32)),
        );
        quad.costs = Vec4::select(is_entry, cost, quad.costs);
        quad.totals = Vec4::select(is_entry, Vec4::INFINITY, quad.totals);
        quad.estimates = Vec4::select(is_entry, Vec4::INFINITY, quad.estimates);
        quad.parents = Vec4::select(is_entry, mark, quad.parents);

        let mut lowest = Vec4::INFINITY;
        for (place, quad) in quads.iter_mut().enumerate() {
            let way = cost + weights(&row[4 * place..]) * unit;
            let is_better = way.cmplt(quad.costs);
            let total = Vec4::select(is_better, way + quad.estimates, Vec4::INFINITY);
            (quad.costs, quad.totals) = (quad.costs.min(way), quad.totals.min(total));
            quad.parents = Vec4::select(is_better, mark, quad.parents);
            lowest = lowest.min(total);
        }
        self.enqueue(block, lowest.min_element());
    }

    #[inline(always)]
    fn enqueue(&mut self, block: usize, total: f32) {
        if total < self.queued[block] {
            self.queued[block] = total;
            let low = u64::from(total.to_bits()) << 32 | block as u64;
            self.queue
                .push(u128::from(whole(total)) << 64 | u128::from(low));
        }
    }

    /// A block, a portal and its estimate. Of equal totals, the block that was made first goes first, and then the
    /// lowest portal.
    #[inline(always)]
    fn pop(&mut self, limit: u64) -> Option<(usize, usize, f32)> {
        loop {
            let entry = self.queue.pop()?;
            if entry.total() >= limit {
                self.queue.push(entry);
                return None;
            }
            let (block, total) = (entry.key() as usize, f32::from_bits((entry >> 32) as u32));
            if total != self.queued[block] {
                continue;
            }
            let states = self.blocks[block].states();
            let quads = &mut self.quads[states.start / 4..states.end.div_ceil(4)];
            // Its best state may have closed meanwhile, and then there is no such portal.
            let mut portal = usize::MAX;
            for (place, quad) in quads.iter().enumerate().rev() {
                let equal = quad.totals.cmpeq(Vec4::splat(total)).bitmask();
                portal = select_unpredictable(
                    equal == 0,
                    portal,
                    4 * place + equal.trailing_zeros() as usize,
                );
            }
            let best = quads.get_mut(portal / 4).map(|quad| {
                let estimate = quad.estimates.as_ref()[portal % 4];
                let is_best = LANES.cmpeq(Vec4::splat((portal % 4) as f32));
                quad.totals = Vec4::select(is_best, Vec4::INFINITY, quad.totals);
                quad.estimates = Vec4::select(is_best, Vec4::INFINITY, quad.estimates);
                (block, portal, estimate)
            });
            let next = quads
                .iter()
                .fold(Vec4::INFINITY, |next, quad| next.min(quad.totals));
            self.queued[block] = f32::INFINITY;
            self.enqueue(block, next.min_element());
            if best.is_some() {
                return best;
            }
        }
    }
}

/// Where the jump from a portal lands, if it has one, and what it costs.
fn landing(hierarchy: &RouteHierarchy, Gate { tile, portal }: Gate) -> Option<(Gate, u64)> {
    let table = &hierarchy.tables[tile];
    let jump = table.jumps.get(portal - table.sides[3] as usize)?;
    let (tile, slot) = hierarchy.locate(jump.to.moved(corner(&hierarchy.tiling, tile)))?;
    let portal = hierarchy.tables[tile].landing(slot)?;
    Some((Gate { tile, portal }, jump.cost))
}

/// The first four of a matrix from some place on. They are infinite for no way, and past its end.
#[inline(always)]
fn weights(rest: &[u32]) -> Vec4 {
    #[cold]
    fn last(rest: &[u32]) -> [u32; 4] {
        core::array::from_fn(|lane| rest.get(lane).copied().unwrap_or(NO_WAY))
    }
    let four = rest.first_chunk().copied().unwrap_or_else(|| last(rest));
    // Signed numbers convert in one instruction. Those that wrap are rare, but for "no way".
    let signed = Vec4::from_array(four.map(|weight| weight as i32 as f32));
    let wrapped = Vec4::select(
        signed.cmplt(Vec4::ZERO),
        Vec4::splat(NO_WAY as f32),
        Vec4::ZERO,
    );
    Vec4::select(
        signed.cmpeq(Vec4::NEG_ONE),
        Vec4::INFINITY,
        signed + wrapped,
    )
}

#[inline(always)]
fn whole(cost: f32) -> u64 {
    (cost as i64 as u64).min(MOST)
}
