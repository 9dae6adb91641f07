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
        let lower = |own: Lanes, next: Lanes, weight: u32| -> Lanes {
            core::array::from_fn(|lane| {
                own[lane] - own[lane].saturating_sub(next[lane].saturating_add(weight as u16))
            })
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
        let own = self.lanes[slot];
        let found = (0..8)
            .rev()
            .fold([STAY.into(); LANES], |found: Lanes, direction| {
                let (next, weight) = (
                    self.lanes[graph.targets[slot][direction] as usize],
                    graph.weights[slot][direction] as u16,
                );
                core::array::from_fn(|lane| {
                    if next[lane].saturating_add(weight) == own[lane] {
                        direction as u16
                    } else {
                        found[lane]
                    }
                })
            });
        core::array::from_fn(|lane| {
            if own[lane] == u16::MAX {
                STAY.into()
            } else {
                found[lane]
            }
        })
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
    let (targets, weights) = (
        &graph.targets[..values.len()],
        &graph.weights[..values.len()],
    );
    // The neighbour that was just written comes last, so that the others need not wait for it.
    let mut settle = |slot: usize, directions: [usize; 4]| {
        let old = values[slot];
        let new = directions.into_iter().fold(old, |own, it| {
            lower(own, values[targets[slot][it] as usize], weights[slot][it])
        });
        values[slot] = new;
        new != old
    };
    (0..MAX_SWEEPS).any(|round| {
        let changed = match round % 2 {
            0 => {
                (0..targets.len()).fold(false, |changed, slot| changed | settle(slot, [5, 6, 7, 4]))
            }
            _ => (0..targets.len())
                .rev()
                .fold(false, |changed, slot| changed | settle(slot, [1, 2, 3, 0])),
        };
        // A sweep leaves its own directions settled, unless they lead to another storey.
        !changed
            && round > 0
            && (graph.slots.upper.is_empty()
                || !(0..targets.len()).fold(false, |changed, slot| {
                    changed | settle(slot, [0, 1, 2, 3]) | settle(slot, [4, 5, 6, 7])
                }))
    })
}
