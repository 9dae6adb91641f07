//! Distances within a tile, by sweeps in raster order.
//!
//! A forward sweep settles every way that leads to earlier cells, and a backward sweep the others, so
//! open ground takes a few of each. Up to 32 distances go at once, which the compiler turns into vector
//! instructions, and a row is skipped if nothing that it reads has changed. A maze takes a sweep for each
//! turn, and goes to Dijkstra's algorithm instead.

use alloc::vec::Vec;

use super::graph::{Graph, NO_EDGE};
use crate::engine::entry::{Entry, Narrow};
use crate::engine::queue::Queue;
use crate::space::sheet::SPAN;

/// The most distances that go at once.
pub(super) const LANES: usize = 32;
/// The distance of a slot with no way.
pub(super) const FAR: u64 = u64::MAX;
/// In place of a direction: it has arrived, or has no way.
pub(super) const STAY: u8 = 8;
const MAX_SWEEPS: u32 = 24;

/// A lane holds its distance plus this, since more processors have a signed minimum.
const ZERO: i16 = i16::MIN;

/// Working memory.
#[derive(Clone, Default)]
pub(super) struct Sweeper {
    /// For each slot, `width` lanes.
    lanes: Vec<i16>,
    width: usize,
    /// The graph's weights. A missing edge leads nowhere, so any weight above 0 does for it.
    weights: Vec<[i16; 8]>,
    /// Where each slot's incoming edges end, and each as its start and weight.
    ends: Vec<u32>,
    incoming: Vec<[u32; 2]>,
    queue: Queue<Narrow>,
}

impl Sweeper {
    /// Finds for each lane the weight of the way to the nearest of its `goals`, each a slot and a lane,
    /// and writes the lanes' `directions` as a table keeps them. Returns false if that takes too many
    /// sweeps, or more than 16 bits.
    pub fn sweep_lanes(
        &mut self,
        graph: &Graph,
        goals: impl Iterator<Item = (u32, usize)>,
        directions: &mut [u8],
    ) -> bool {
        self.width = (directions.len() / graph.len().div_ceil(2)).next_multiple_of(8);
        self.lanes.clear();
        self.lanes.resize(graph.len() * self.width, i16::MAX);
        goals.for_each(|(slot, lane)| self.lanes[slot as usize * self.width + lane] = ZERO);
        match self.width {
            8 => self.sweep_all::<8>(graph, directions),
            16 => self.sweep_all::<16>(graph, directions),
            24 => self.sweep_all::<24>(graph, directions),
            _ => self.sweep_all::<LANES>(graph, directions),
        }
    }

    /// After that, the weight of a lane's way from a slot.
    #[inline]
    pub fn distance(&self, slot: usize, lane: usize) -> Option<u32> {
        let value = self.lanes[slot * self.width + lane];
        (value != i16::MAX).then(|| value.abs_diff(ZERO).into())
    }

    #[inline(never)]
    fn sweep_all<const N: usize>(&mut self, graph: &Graph, directions: &mut [u8]) -> bool {
        self.weights.resize(graph.len(), [0; 8]);
        // At least the heaviest, and less than twice that.
        let mut heaviest = 0;
        for (short, &weight) in self
            .weights
            .as_flattened_mut()
            .iter_mut()
            .zip(graph.weights.as_flattened())
        {
            *short = weight as i16 & i16::MAX;
            heaviest |= weight.wrapping_add(1);
        }
        let lanes = self.lanes.as_chunks_mut::<N>().0;
        let lower = |own: [i16; N], next: [i16; N], weight: i16| {
            let mut lowest = own;
            for lane in 0..N {
                lowest[lane] = own[lane].min(next[lane].saturating_add(weight));
            }
            lowest
        };
        // Comparing the arrays would take them out of their registers.
        let differ =
            |a: [i16; N], b: [i16; N]| (0..N).fold(false, |any, lane| any | (a[lane] != b[lane]));
        if heaviest >= 1 << 14 || !sweep(graph, &self.weights, lanes, lower, differ) {
            return false;
        }
        // "No way" wraps round to the least.
        let farthest = lanes
            .as_flattened()
            .iter()
            .map(|value| value.wrapping_add(1))
            .max();
        if i32::from(farthest.unwrap_or(ZERO)) + heaviest as i32 >= i16::MAX.into() {
            return false;
        }
        write_directions(graph, &self.weights, lanes, directions);
        true
    }

    /// Lowers each slot's cost to that of its cheapest way to another slot plus that slot's.
    pub fn flood(&mut self, graph: &Graph, costs: &mut [u64]) {
        let lower = |own: u64, next, weight| own.min(through(graph, next, weight));
        if !sweep(graph, &graph.weights, costs, lower, |a, b| a != b) {
            self.list_incoming(graph);
            self.dijkstra(graph, costs);
        }
    }

    pub fn list_incoming(&mut self, graph: &Graph) {
        let edges = || {
            (0..graph.len()).flat_map(|slot| {
                graph
                    .edges(slot)
                    .map(move |edge| (slot, edge.0, edge.1 as usize))
            })
        };
        self.ends.clear();
        self.ends.resize(graph.len() + 1, 0);
        edges().for_each(|(_, _, to)| self.ends[to + 1] += 1);
        (1..self.ends.len()).for_each(|slot| self.ends[slot] += self.ends[slot - 1]);
        self.incoming
            .resize(self.ends[graph.len()] as usize, [0; 2]);
        for (from, direction, to) in edges() {
            self.incoming[self.ends[to] as usize] = [from as u32, graph.weights[from][direction]];
            self.ends[to] += 1;
        }
    }

    /// As [`Self::flood`], after [`Self::list_incoming`].
    pub fn dijkstra(&mut self, graph: &Graph, costs: &mut [u64]) {
        self.queue.clear();
        for (slot, &cost) in costs.iter().enumerate().filter(|entry| *entry.1 != FAR) {
            self.queue.push(Narrow::new(cost, 0, slot as u64));
        }
        while let Some(entry) = self.queue.pop() {
            let (slot, cost) = (entry.key() as usize, (entry >> 64) as u64);
            let start = slot.checked_sub(1).map_or(0, |before| self.ends[before]);
            let end = if cost == costs[slot] {
                self.ends[slot]
            } else {
                start
            };
            for &[from, weight] in &self.incoming[start as usize..end as usize] {
                if through(graph, cost, weight) < costs[from as usize] {
                    costs[from as usize] = through(graph, cost, weight);
                    self.queue
                        .push(Narrow::new(costs[from as usize], 0, from.into()));
                }
            }
        }
    }
}

/// After a flood, the first direction of a slot's way. A tie goes to the lowest.
#[inline]
pub(super) fn direction(graph: &Graph, costs: &[u64], slot: usize) -> u8 {
    let leads_on = |&direction: &usize| {
        through(
            graph,
            costs[graph.targets[slot][direction] as usize],
            graph.weights[slot][direction],
        ) == costs[slot]
    };
    (0..8)
        .find(leads_on)
        .filter(|_| costs[slot] != FAR)
        .map_or(STAY, |direction| direction as u8)
}

#[inline(always)]
fn through(graph: &Graph, cost: u64, weight: u32) -> u64 {
    cost.saturating_add(if weight == NO_EDGE {
        FAR
    } else {
        u64::from(weight) << graph.shift
    })
}

/// The first direction of each lane's way from each slot. A tie goes to the lowest.
#[inline(always)]
fn write_directions<const N: usize>(
    graph: &Graph,
    weights: &[[i16; 8]],
    lanes: &[[i16; N]],
    directions: &mut [u8],
) {
    let width = lanes.len().div_ceil(2);
    for first in (0..width).step_by(8) {
        // Eight bytes of each lane, which are then written at once.
        let mut words = [[0u16; N]; 4];
        for place in 0..16 {
            let slot = (2 * first + place).min(lanes.len() - 1);
            let (own, targets, weights) = (lanes[slot], &graph.targets[slot], &weights[slot]);
            // How far the direction is below `STAY`.
            let mut found = [0i16; N];
            for direction in 0..8 {
                let next = lanes[targets[direction] as usize];
                for lane in 0..N {
                    let leads_on = next[lane].saturating_add(weights[direction]) == own[lane];
                    found[lane] = found[lane].max(-i16::from(leads_on) & (8 - direction as i16));
                }
            }
            let word = &mut words[place / 4];
            for lane in 0..N {
                let found = found[lane] & -i16::from(own[lane] != i16::MAX);
                word[lane] = word[lane] >> 4 | (u16::from(STAY) - found as u16) << 12;
            }
        }
        for (lane, directions) in (0..N).zip(directions.chunks_exact_mut(width)) {
            let word = (0..4).fold(0, |word, i| word | u64::from(words[i][lane]) << (16 * i));
            match &mut directions[first..] {
                rest @ [_, _, _, _, _, _, _, _, ..] => {
                    rest[..8].copy_from_slice(&word.to_le_bytes())
                }
                rest => rest.copy_from_slice(&word.to_le_bytes()[..rest.len()]),
            }
        }
    }
}

/// Sweeps until nothing changes. Returns false if it gave up.
#[inline(always)]
fn sweep<T: Copy, W: Copy>(
    graph: &Graph,
    weights: &[[W; 8]],
    values: &mut [T],
    lower: impl Fn(T, T, W) -> T,
    differ: impl Fn(T, T) -> bool,
) -> bool {
    let (count, span) = (values.len(), SPAN as usize);
    let (targets, weights) = (&graph.targets[..count], &weights[..count]);
    let all = (1u64 << count.div_ceil(span).min(span + 1)) - 1;
    // The rows that a forward and a backward sweep must still look at.
    let mut stale = [all; 2];
    for round in 0..MAX_SWEEPS as usize {
        let mut ahead = all;
        while stale[round % 2] & ahead != 0 {
            let rows = stale[round % 2] & ahead;
            let row = if round % 2 == 0 {
                rows.trailing_zeros()
            } else {
                rows.ilog2()
            } as usize;
            let slots = row * span..if row < span { (row + 1) * span } else { count };
            let mut changed = false;
            // The neighbour that was just written comes last, so that the others need not wait for it.
            if round % 2 == 0 {
                for slot in slots {
                    let [old, new] = settle(targets, weights, values, slot, [5, 6, 7, 4], &lower);
                    changed |= differ(old, new);
                }
                ahead = all & !1 << row;
            } else {
                for slot in slots.rev() {
                    let [old, new] = settle(targets, weights, values, slot, [1, 2, 3, 0], &lower);
                    changed |= differ(old, new);
                }
                ahead = (1 << row) - 1;
            }
            stale[round % 2] &= !(1 << row);
            if changed {
                stale[1 - round % 2] |= 1 << row;
                stale[0] |= 2 << row & all | graph.irregular_rows;
                stale[1] |= 1 << row >> 1 | graph.irregular_rows;
            }
        }
        if stale == [0; 2] {
            return true;
        }
    }
    false
}

/// Lowers a slot's value by way of some of its edges. Returns the old value and the new.
#[inline(always)]
fn settle<T: Copy, W: Copy>(
    targets: &[[u32; 8]],
    weights: &[[W; 8]],
    values: &mut [T],
    slot: usize,
    directions: [usize; 4],
    lower: &impl Fn(T, T, W) -> T,
) -> [T; 2] {
    let (targets, weights, old) = (&targets[slot], &weights[slot], values[slot]);
    let mut new = old;
    for direction in directions {
        new = lower(new, values[targets[direction] as usize], weights[direction]);
    }
    values[slot] = new;
    [old, new]
}
