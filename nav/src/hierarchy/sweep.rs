//! Distances within a tile, by sweeps in raster order.
//!
//! A forward sweep settles every way that leads to earlier cells, and a backward sweep the others, so
//! open ground takes a few of each. Sixteen distances go at once, which the compiler turns into vector
//! instructions. A maze takes a sweep for each turn, and goes to Dijkstra's algorithm instead.

use alloc::vec::Vec;

use super::graph::{Graph, NO_EDGE};
use crate::engine::queue::{Entry, Narrow, Queue};

pub(super) const LANES: usize = 16;
/// The distance of a slot with no way.
pub(super) const FAR: u64 = u64::MAX;
/// In place of a direction: it has arrived, or has no way.
pub(super) const STAY: u8 = 8;
const MAX_SWEEPS: u32 = 24;

type Lanes = [u16; LANES];

/// Working memory.
#[derive(Clone)]
pub(super) struct Sweeper {
    pub lanes: Vec<Lanes>,
    /// Where each slot's incoming edges end, and each as its start and weight.
    ends: Vec<u32>,
    incoming: Vec<[u32; 2]>,
    queue: Queue<Narrow>,
}

impl Default for Sweeper {
    fn default() -> Self {
        Self {
            lanes: Vec::new(),
            ends: Vec::new(),
            incoming: Vec::new(),
            queue: Queue::with_capacity(0),
        }
    }
}

impl Sweeper {
    /// Fills each lane with the weight of the way to the nearest of its `goals`, each a slot and a
    /// lane. Returns false if that takes too many sweeps, or more than 16 bits.
    pub fn sweep_lanes(
        &mut self,
        graph: &Graph,
        goals: impl Iterator<Item = (u32, usize)>,
    ) -> bool {
        let heaviest = graph
            .weights
            .as_flattened()
            .iter()
            .map(|&weight| weight.wrapping_add(1))
            .max()
            .unwrap_or(0);
        self.lanes.clear();
        self.lanes.resize(graph.len(), [u16::MAX; LANES]);
        goals.for_each(|(slot, lane)| self.lanes[slot as usize][lane] = 0);
        let lower = |mut own: Lanes, next: Lanes, weight: u32| -> Lanes {
            for lane in 0..LANES {
                own[lane] -= own[lane].saturating_sub(next[lane].saturating_add(weight as u16));
            }
            own
        };
        heaviest < 1 << 14 && sweep(graph, &mut self.lanes, lower) && {
            let farthest = self
                .lanes
                .as_flattened()
                .iter()
                .map(|distance| distance.wrapping_add(1))
                .max();
            u32::from(farthest.unwrap_or(0)) + heaviest < u16::MAX.into()
        }
    }

    /// After that, the first direction of each lane's way from a slot. A tie goes to the lowest.
    #[inline]
    pub fn directions(&self, graph: &Graph, slot: usize) -> Lanes {
        let (own, mut found) = (self.lanes[slot], [u16::from(STAY); LANES]);
        for direction in (0..8).rev() {
            let (next, weight) = (
                &self.lanes[graph.targets[slot][direction] as usize],
                graph.weights[slot][direction] as u16,
            );
            for lane in 0..LANES {
                let leads_on =
                    (next[lane].saturating_add(weight) == own[lane]) & (own[lane] != u16::MAX);
                found[lane] = if leads_on {
                    direction as u16
                } else {
                    found[lane]
                };
            }
        }
        found
    }

    /// Lowers each slot's cost to that of its cheapest way to another slot plus that slot's.
    pub fn flood(&mut self, graph: &Graph, costs: &mut [u64]) {
        if !sweep(graph, costs, |own, next, weight| {
            own.min(through(graph, next, weight))
        }) {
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

/// Sweeps until nothing changes. Returns false if it gave up.
#[inline(always)]
fn sweep<T: Copy + PartialEq>(
    graph: &Graph,
    values: &mut [T],
    lower: impl Fn(T, T, u32) -> T,
) -> bool {
    (0..MAX_SWEEPS).any(|round| {
        let mut changed = false;
        // The neighbour that was just written comes last, so that the others need not wait for it.
        if round % 2 == 0 {
            for slot in 0..values.len() {
                changed |= settle(graph, values, slot, [5, 6, 7, 4], &lower);
            }
        } else {
            for slot in (0..values.len()).rev() {
                changed |= settle(graph, values, slot, [1, 2, 3, 0], &lower);
            }
        }
        // A sweep leaves its own directions settled, unless they lead to another storey.
        !changed
            && round > 0
            && (graph.slots.upper.is_empty()
                || !(0..values.len()).fold(false, |changed, slot| {
                    changed | settle(graph, values, slot, [0, 1, 2, 3, 4, 5, 6, 7], &lower)
                }))
    })
}

/// Lowers a slot's value by way of some of its edges. Returns whether that changed it.
#[inline(always)]
fn settle<T: Copy + PartialEq, const N: usize>(
    graph: &Graph,
    values: &mut [T],
    slot: usize,
    directions: [usize; N],
    lower: &impl Fn(T, T, u32) -> T,
) -> bool {
    let (targets, weights, old) = (&graph.targets[slot], &graph.weights[slot], values[slot]);
    let mut new = old;
    for direction in directions {
        new = lower(new, values[targets[direction] as usize], weights[direction]);
    }
    values[slot] = new;
    new != old
}
