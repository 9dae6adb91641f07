//! What is kept of one tile. It says nothing of where the tile lies, so equal tiles share one.

use alloc::vec;
use alloc::vec::Vec;

use super::graph::{Graph, Jump, NO_STEP};
use super::slots::{INSIDE, TileSlots, all_beside, beside};
use super::sweep::{self, FAR, LANES, STAY, Sweeper};
use crate::space::sheet::{PLACES, SPAN};
use crate::tiles::direction::{OFFSETS, is_diagonal, turn};
use crate::tiles::tile_regions::{NO_COMPONENT, number, unite};

/// A run along a side gets a portal for about this many cells.
const PORTAL_SPACING: usize = 8;
/// In the matrix: no way.
pub(super) const NO_WAY: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Portal {
    pub slot: u32,
    /// Portals of different components share the lanes.
    pub lane: u32,
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Table {
    /// Of the graph and the landings that it was made from.
    pub hash: u64,
    pub slots: TileSlots,
    /// Those of each side in turn, then one for each jump, then the landings of jumps in rising order.
    pub portals: Vec<Portal>,
    /// Where the portals of each side end.
    pub sides: [u32; 4],
    pub jumps: Vec<Jump>,
    /// From each portal to each, a row at a time. A cost is a weight times `2^shift`.
    pub matrix: Vec<u32>,
    pub shift: u32,
    /// For each lane and slot, in four bits: the first direction of the way to that lane's portal. Each
    /// lane starts on a whole byte.
    pub directions: Vec<u8>,
    /// The same over the edges that have their reverse, if some have none and the space is the user's
    /// own. Reading such a space's tile for a flood would cost more than the rest of a search.
    pub two_way_directions: Vec<u8>,
    /// Each edge that does not lead to the node of the same rank in the next cell: its slot times
    /// eight plus its direction, and its end. Sorted.
    pub odd_edges: Vec<[u32; 2]>,
    /// About what a cell's width costs at each slot, from the least of `price_range` to the most.
    /// Empty if those are equal.
    pub prices: Vec<u8>,
    pub price_range: [u64; 2],
    /// Each slot's part of the tile that is joined in either direction. Empty if all slots are nodes of one.
    pub components: Vec<u16>,
    pub component_count: u16,
    /// Whether every edge has its reverse.
    pub is_two_way: bool,
    /// The least cost of crossing a cell along an axis, and diagonally.
    pub least_costs: [u64; 2],
}

/// The working memory of [`Table::new`].
#[derive(Default)]
pub(super) struct TableScratch {
    pub graph: Graph,
    sweeper: Sweeper,
    costs: Vec<u64>,
}

impl Table {
    /// From a graph that was just extracted. `cell_cost` is what a cell's width costs on plain ground.
    pub fn new(work: &mut TableScratch, hash: u64, landings: &[u32], cell_cost: u64) -> Self {
        work.graph.weigh();
        let (graph, mut slots, mut sides) = (&work.graph, Vec::new(), [0; 4]);
        for (side, end) in sides.iter_mut().enumerate() {
            if graph.has_neighbour[side] {
                choose_portals(graph, 2 * side, cell_cost, &mut slots);
            }
            *end = slots.len() as u32;
        }
        slots.extend(
            graph
                .jumps
                .iter()
                .map(|jump| jump.from)
                .chain(landings.iter().copied()),
        );
        let mut table = Self {
            hash,
            slots: graph.slots.clone(),
            sides,
            jumps: graph.jumps.clone(),
            shift: graph.shift,
            ..Self::default()
        };
        table.describe(graph);
        table.label(graph);

        // Portals at one slot share a lane too.
        let mut used = vec![0; table.component_count.into()];
        for (place, &slot) in slots.iter().enumerate() {
            let used = &mut used[usize::from(table.component(slot))];
            let lane = slots[..place]
                .iter()
                .position(|&other| other == slot)
                .map_or(*used, |same| table.portals[same].lane);
            *used = u32::max(*used, lane + 1);
            table.portals.push(Portal { slot, lane });
        }
        table.portals.shrink_to_fit();
        (table.matrix, table.directions) = table.find_ways(work);
        table
    }

    /// Right after [`Self::new`]. It spoils the graph in `work`.
    pub fn add_two_way_directions(&mut self, work: &mut TableScratch) {
        if !self.is_two_way {
            work.graph.cut_one_way_edges();
            self.two_way_directions = self.find_ways(work).1;
        }
    }

    /// The directions of ways that can also be walked backwards. Empty if it has none.
    #[inline]
    pub fn ways_back(&self) -> &[u8] {
        if self.is_two_way {
            &self.directions
        } else {
            &self.two_way_directions
        }
    }

    pub fn is_empty(&self) -> bool {
        self.component_count == 0
    }

    #[inline]
    pub fn component(&self, slot: u32) -> u16 {
        self.components.get(slot as usize).copied().unwrap_or(0)
    }

    /// Whether a slot is a node.
    pub fn holds(&self, slot: u32) -> bool {
        self.component(slot) != NO_COMPONENT
    }

    /// The numbers of the portals on a side.
    #[cfg(feature = "serde")]
    pub fn side(&self, side: usize) -> core::ops::Range<usize> {
        side.checked_sub(1)
            .map_or(0, |before| self.sides[before] as usize)..self.sides[side] as usize
    }

    /// The number of the first portal that is a landing.
    #[inline]
    pub fn first_landing(&self) -> usize {
        self.sides[3] as usize + self.jumps.len()
    }

    /// The number of the landing at a slot.
    pub fn landing(&self, slot: u32) -> Option<usize> {
        let first = self.first_landing();
        let place = self.portals[first..].binary_search_by_key(&slot, |portal| portal.slot);
        Some(first + place.ok()?)
    }

    /// The end of an edge.
    #[inline]
    pub fn next(&self, slot: u32, direction: usize) -> Option<u32> {
        match self
            .odd_edges
            .binary_search_by_key(&(slot * 8 + direction as u32), |edge| edge[0])
        {
            Ok(place) => Some(self.odd_edges[place][1]),
            Err(_) if slot < PLACES => {
                Some(beside(slot as usize, direction) as u32).filter(|&next| next < PLACES)
            }
            Err(_) => self
                .slots
                .slot(self.slots.address(slot).moved(OFFSETS[direction])),
        }
    }

    /// Follows the way from a slot to a portal, and shows `visit` each further slot. Returns about
    /// what that costs, or `None` if there is no way.
    #[inline]
    pub fn walk(&self, slot: u32, portal: usize, visit: impl FnMut(u32)) -> Option<u64> {
        self.walk_by(&self.directions, slot, portal, visit)
    }

    #[inline]
    pub fn walk_by(
        &self,
        directions: &[u8],
        mut slot: u32,
        portal: usize,
        mut visit: impl FnMut(u32),
    ) -> Option<u64> {
        let (Portal { slot: end, lane }, count) = (self.portals[portal], self.slots.len());
        // The steps and their prices, straight and diagonal.
        let (mut steps, mut prices) = ([0u64; 2], [0u64; 2]);
        for _ in (0..count).take(if self.component(slot) == self.component(end) {
            count
        } else {
            0
        }) {
            if slot == end {
                let [least, most] = self.price_range;
                let [straight, diagonal] = [0, 1].map(|kind| {
                    (steps[kind] * least + prices[kind] * ((most - least) / 255)).min(1 << 55)
                });
                return Some(straight + diagonal * 181 / 128);
            }
            let direction = self.direction(directions, lane, slot)?;
            steps[direction % 2] += 1;
            prices[direction % 2] +=
                u64::from(self.prices.get(slot as usize).copied().unwrap_or(0));
            slot = (direction < STAY.into()).then(|| self.next(slot, direction))??;
            visit(slot);
        }
        None
    }

    /// Each further slot of a lane's way, and about what the step to it costs, which is at least 1.
    #[inline]
    pub fn steps(
        &self,
        directions: &[u8],
        lane: u32,
        mut slot: u32,
    ) -> impl Iterator<Item = (u32, u64)> {
        let ([least, most], count) = (self.price_range, self.slots.len());
        (0..count).map_while(move |_| {
            let direction = self.direction(directions, lane, slot)?;
            let price = u64::from(self.prices.get(slot as usize).copied().unwrap_or(0));
            let price = (least + price * ((most - least) / 255)).clamp(1, 1 << 34);
            slot = (direction < STAY.into()).then(|| self.next(slot, direction))??;
            Some((
                slot,
                if is_diagonal(direction) {
                    price * 181 / 128
                } else {
                    price
                },
            ))
        })
    }

    #[inline(always)]
    fn direction(&self, directions: &[u8], lane: u32, slot: u32) -> Option<usize> {
        let pair =
            directions.get(lane as usize * self.slots.len().div_ceil(2) + slot as usize / 2)?;
        Some(usize::from(pair >> (slot % 2 * 4) & 15))
    }

    /// Notes the odd edges, the prices and the least costs.
    fn describe(&mut self, graph: &Graph) {
        let (mut prices, mut odd_edges) = (Vec::with_capacity(graph.len()), Vec::new());
        let (mut is_two_way, mut least_costs) = (true, [NO_STEP; 2]);
        for (slot, (targets, costs)) in graph.targets.iter().zip(&graph.costs).enumerate() {
            let (mut sum, mut length) = (0, 0);
            // Most nodes have all the usual edges, and no cost near the limit.
            let is_full = INSIDE.get(slot) == Some(&u8::MAX)
                && *targets == all_beside(slot)
                && costs.iter().fold(0, |all, cost| all | cost) < 1 << 40;
            if is_full {
                let around = &graph.targets[beside(slot, 5)..=beside(slot, 1)];
                for direction in 0..8 {
                    let back = around[beside(SPAN as usize + 1, direction)][turn(direction, 4)];
                    is_two_way &= back == slot as u32;
                    least_costs[direction % 2] = least_costs[direction % 2].min(costs[direction]);
                }
                let sum = costs.iter().sum::<u64>() as i64;
                prices.push(Some(sum as f32 * 128.0 / (4.0 * (128.0 + 181.0))));
                continue;
            }
            for direction in 0..8 {
                let (to, mut cost) = (targets[direction], costs[direction]);
                if to as usize == slot {
                    continue;
                }
                let is_usual =
                    (slot as u32).max(to) < PLACES && to as usize == beside(slot, direction);
                if !is_usual && self.next(slot as u32, direction) != Some(to) {
                    odd_edges.push([(slot * 8 + direction) as u32, to]);
                    cost /= (self.slots.address(to).cell - self.slots.address(slot as u32).cell)
                        .abs()
                        .max_element() as u64;
                }
                is_two_way &= graph.targets[to as usize][turn(direction, 4)] as usize == slot;
                least_costs[direction % 2] = least_costs[direction % 2].min(cost);
                (sum, length) = (
                    sum + cost.min(1 << 40) as i64,
                    length + if is_diagonal(direction) { 181 } else { 128 },
                );
            }
            prices.push((length > 0).then(|| sum as f32 * 128.0 / length as f32));
        }
        (self.is_two_way, self.least_costs) = (is_two_way, least_costs);
        // The bits of positive floats sort as the floats do.
        let bits = prices.iter().flatten().map(|price| price.to_bits());
        let [least, most] = [bits.clone().min(), bits.max()]
            .map(|bits| bits.map(|bits| f32::from_bits(bits) as u64));
        let (least, most) = (least.unwrap_or(u64::MAX), most.unwrap_or(0));
        self.price_range = if least < most - most / 100 {
            [least, most]
        } else {
            [most; 2]
        };
        if self.price_range[0] < most {
            let scale = 255.0 / (most - least) as f32;
            self.prices = prices
                .iter()
                .map(|price| ((price.unwrap_or(0.0) - least as f32) * scale + 0.5) as u8)
                .collect();
        }
        self.odd_edges = odd_edges;
        self.odd_edges.shrink_to_fit();
    }

    fn label(&mut self, graph: &Graph) {
        let mut leaders: Vec<u32> = (0..graph.len() as u32).collect();
        for (slot, targets) in (0..).zip(&graph.targets) {
            for &to in &targets[if self.is_two_way { 4 } else { 0 }..] {
                if leaders[to as usize] != leaders[slot as usize] {
                    unite(&mut leaders, [slot, to]);
                }
            }
        }
        self.component_count = number(&mut leaders, |slot| graph.exists[slot]);
        if self.component_count > 1 || graph.exists.contains(&false) {
            self.components = leaders
                .into_iter()
                .map(|component| component as u16)
                .collect();
        }
    }

    /// The matrix and the directions.
    fn find_ways(
        &self,
        TableScratch {
            graph,
            sweeper,
            costs,
        }: &mut TableScratch,
    ) -> (Vec<u32>, Vec<u8>) {
        let lanes = self
            .portals
            .iter()
            .map(|portal| portal.lane as usize + 1)
            .max()
            .unwrap_or(0);
        let (count, portals) = (graph.len(), &self.portals);
        let (mut matrix, mut directions) = (
            vec![NO_WAY; portals.len() * portals.len()],
            vec![0; lanes * count.div_ceil(2)],
        );
        let width = count.div_ceil(2);
        let mut fill_column = |lane: usize, weight_from: &dyn Fn(usize) -> u32| {
            for (to, end) in portals
                .iter()
                .enumerate()
                .filter(|(_, end)| end.lane as usize == lane)
            {
                for (from, start) in portals
                    .iter()
                    .enumerate()
                    .filter(|(_, start)| self.component(start.slot) == self.component(end.slot))
                {
                    matrix[from * portals.len() + to] = weight_from(start.slot as usize).max(1);
                }
            }
        };
        let mut is_easy = true;
        for first in (0..lanes).step_by(LANES) {
            let group = first..lanes.min(first + LANES);
            let goals = portals
                .iter()
                .filter(|it| group.contains(&(it.lane as usize)));
            let goals = goals.map(|it| (it.slot, it.lane as usize - first));
            let own = &mut directions[group.start * width..group.end * width];
            is_easy = is_easy && sweeper.sweep_lanes(graph, goals, own);
            if is_easy {
                group.for_each(|lane| {
                    fill_column(lane, &|slot| {
                        sweeper.distance(slot, lane - first).unwrap_or(NO_WAY)
                    })
                });
                continue;
            }
            sweeper.list_incoming(graph);
            for lane in group {
                costs.clear();
                costs.resize(count, FAR);
                portals
                    .iter()
                    .filter(|it| it.lane as usize == lane)
                    .for_each(|it| costs[it.slot as usize] = 0);
                sweeper.dijkstra(graph, costs);
                for slot in 0..count {
                    directions[lane * width + slot / 2] |=
                        sweep::direction(graph, costs, slot) << (slot % 2 * 4);
                }
                fill_column(lane, &|slot| {
                    if costs[slot] == FAR {
                        NO_WAY
                    } else {
                        (costs[slot] >> graph.shift).min(u64::from(NO_WAY - 1)) as u32
                    }
                });
            }
        }
        (matrix, directions)
    }
}

/// Appends the portals of a side. They depend only on the steps out of its own nodes, so the tile
/// beyond it chooses the same.
///
/// Every run that is joined both ways along the line gets at least one, which is why no route is lost.
/// In each piece of a run it is the node that is cheapest to cross at, so portals sit on roads.
fn choose_portals(graph: &Graph, direction: usize, cell_cost: u64, portals: &mut Vec<u32>) {
    let along = if direction.is_multiple_of(4) { 2 } else { 0 };
    let joined = |slot: u32, way: usize| {
        let next = graph.targets[slot as usize][way];
        (next != slot && graph.targets[next as usize][turn(way, 4)] == slot).then_some(next)
    };
    let has_steps = |&slot: &u32| graph.costs[slot as usize] != [NO_STEP; 8];
    for start in graph
        .slots
        .on_side(direction)
        .filter(has_steps)
        .filter(|&slot| joined(slot, turn(along, 4)).is_none())
    {
        let mut run = core::iter::successors(Some(start), |&slot| joined(slot, along));
        let length = run.clone().count();
        let pieces = ((length + PORTAL_SPACING / 2) / PORTAL_SPACING).max(1);
        for piece in 0..pieces {
            let width = (piece + 1) * length / pieces - piece * length / pieces;
            let score = |(place, slot): (usize, u32)| {
                let crossings =
                    [direction, turn(direction, 4)].map(|way| graph.costs[slot as usize][way]);
                let crossings =
                    crossings.map(|cost| if cost == NO_STEP { 4 * cell_cost } else { cost });
                (
                    crossings[0]
                        + crossings[1]
                        + (2 * place + 1).abs_diff(width) as u64 * cell_cost / 32,
                    place,
                    slot,
                )
            };
            portals.extend(
                run.by_ref()
                    .take(width)
                    .enumerate()
                    .map(score)
                    .min()
                    .map(|best| best.2),
            );
        }
    }
}
