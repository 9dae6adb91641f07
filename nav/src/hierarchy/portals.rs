//! Best-first search over portals alone.
//!
//! A state is a portal that was reached *through* some tile. Going on from it means entering the tile on
//! its other side, so each portal is expanded in only one tile. A tile's states lie together, and only
//! its best one is in the queue.

use alloc::vec::Vec;
use core::hint::select_unpredictable;

use glam::IVec2;

use super::route_hierarchy::RouteHierarchy;
use super::slots::corner;
use super::sweep::FAR;
use super::table::NO_WAY;
use crate::engine::queue::{Entry, Narrow, Queue};
use crate::tiles::direction::OFFSETS;

/// In place of a state: it was reached from the search's origin.
pub(super) const ORIGIN: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Heading {
    Forwards,
    Backwards,
}

/// A portal of a tile.
#[derive(Clone, Copy)]
pub(super) struct Gate {
    pub tile: usize,
    pub portal: usize,
}

/// The states of one tile.
#[derive(Clone, Copy)]
pub(super) struct Block {
    pub tile: usize,
    pub first: usize,
    count: usize,
    /// Its entry in the queue has this total.
    queued: u64,
}

/// How a state was reached: through which portal of its tile, and from which state before that.
#[derive(Clone, Copy)]
#[repr(align(8))]
pub(super) struct Parent {
    pub entry: u32,
    pub state: u32,
}

#[derive(Clone)]
pub(super) struct Portals {
    /// For each tile, its place in `blocks` if the block there is its own.
    places: Vec<u32>,
    pub blocks: Vec<Block>,
    pub costs: Vec<u64>,
    pub estimates: Vec<u64>,
    /// A state's cost plus its estimate while it is open, and otherwise `FAR`.
    totals: Vec<u64>,
    pub parents: Vec<Parent>,
    queue: Queue<Narrow>,
}

impl Default for Portals {
    fn default() -> Self {
        let (places, blocks, parents, queue) =
            (Vec::new(), Vec::new(), Vec::new(), Queue::with_capacity(0));
        Self {
            places,
            blocks,
            costs: Vec::new(),
            estimates: Vec::new(),
            totals: Vec::new(),
            parents,
            queue,
        }
    }
}

impl Portals {
    pub fn clear(&mut self, hierarchy: &RouteHierarchy) {
        self.places
            .resize(self.places.len().max(hierarchy.tables.len()), 0);
        self.blocks.clear();
        [&mut self.costs, &mut self.estimates, &mut self.totals]
            .into_iter()
            .for_each(Vec::clear);
        self.parents.clear();
        self.queue.clear();
        self.queue.reserve_buckets(4096);
        self.queue.use_buckets(hierarchy.least_costs[0] / 16);
    }

    /// The number of a tile's block, if the search has been there.
    #[inline]
    pub fn find(&self, tile: usize) -> Option<usize> {
        Some(*self.places.get(tile)? as usize).filter(|&place| {
            self.blocks
                .get(place)
                .is_some_and(|block| block.tile == tile)
        })
    }

    /// The same, made if need be.
    #[inline]
    pub fn block(
        &mut self,
        hierarchy: &RouteHierarchy,
        tile: usize,
        estimate: &impl Fn(IVec2) -> u64,
    ) -> usize {
        self.find(tile).unwrap_or_else(|| {
            let (table, corner, first) = (
                &hierarchy.tables[tile],
                corner(&hierarchy.tiling, tile),
                self.costs.len(),
            );
            let count = table.portals.len();
            self.estimates.extend(
                table
                    .portals
                    .iter()
                    .map(|portal| estimate(table.slots.address(portal.slot).cell + corner)),
            );
            self.costs.resize(first + count, FAR);
            self.totals.resize(first + count, FAR);
            self.parents.resize(
                first + count,
                Parent {
                    entry: 0,
                    state: ORIGIN,
                },
            );
            self.places[tile] = self.blocks.len() as u32;
            self.blocks.push(Block {
                tile,
                first,
                count,
                queued: FAR,
            });
            self.blocks.len() - 1
        })
    }

    /// The portal of a state.
    pub fn gate(&self, state: u32) -> Gate {
        let block = self.blocks[self
            .blocks
            .partition_point(|block| block.first <= state as usize)
            - 1];
        Gate {
            tile: block.tile,
            portal: state as usize - block.first,
        }
    }

    /// Reaches a portal from the origin.
    pub fn seed(&mut self, block: usize, portal: usize, cost: u64) {
        let state = self.blocks[block].first + portal;
        if cost < self.costs[state] {
            (self.costs[state], self.totals[state]) = (cost, cost + self.estimates[state]);
            self.enqueue(block, self.totals[state]);
        }
    }

    /// The lowest total of an open state, or a little less.
    #[inline]
    pub fn lowest(&mut self) -> u64 {
        self.queue.peek().map_or(FAR, |entry| (entry >> 64) as u64)
    }

    /// Closes the best open state and goes on from it, if its total is below `limit`. `entered` sees
    /// each portal through which that enters a tile, the tile's block, the cost so far and the state.
    #[inline]
    pub fn expand(
        &mut self,
        hierarchy: &RouteHierarchy,
        heading: Heading,
        limit: u64,
        estimate: &impl Fn(IVec2) -> u64,
        mut entered: impl FnMut(Gate, usize, u64, u32),
    ) -> Option<u32> {
        let (state, Gate { tile, portal }) = self.pop(limit)?;
        let (table, cost, tiling) = (
            &hierarchy.tables[tile],
            self.costs[state as usize],
            &hierarchy.tiling,
        );
        let mut enter = |gate: Gate, cost: u64| {
            let block = self.block(hierarchy, gate.tile, estimate);
            if self.enter(
                hierarchy,
                heading,
                block,
                Parent {
                    entry: gate.portal as u32,
                    state,
                },
                cost,
            ) {
                entered(gate, block, cost, state);
            }
        };
        let side = table
            .sides
            .iter()
            .map(|&end| usize::from(portal >= end as usize))
            .sum::<usize>();
        if side < 4 {
            let way = OFFSETS[2 * side];
            let beyond = tile.wrapping_add_signed((way.y * tiling.size.x + way.x) as isize);
            // A space that breaks the rules of its stamps can leave two tables out of step.
            if let Some(portal) = hierarchy.tables[beyond]
                .side((side + 2) % 4)
                .nth(portal - table.side(side).start)
            {
                enter(
                    Gate {
                        tile: beyond,
                        portal,
                    },
                    cost,
                );
            }
        } else if let Some(jump) = table.jumps.get(portal - table.sides[3] as usize) {
            let landing = hierarchy
                .locate(jump.to.moved(corner(tiling, tile)))
                .filter(|_| heading == Heading::Forwards);
            if let Some((tile, slot)) = landing {
                let (table, first) = (
                    &hierarchy.tables[tile],
                    hierarchy.tables[tile].first_landing(),
                );
                if let Ok(place) =
                    table.portals[first..].binary_search_by_key(&slot, |portal| portal.slot)
                {
                    enter(
                        Gate {
                            tile,
                            portal: first + place,
                        },
                        (cost + jump.cost).min(1 << 62),
                    );
                }
            }
        } else if heading == Heading::Backwards {
            for arrival in hierarchy
                .arrivals_in(tile)
                .filter(|arrival| arrival.slot == table.portals[portal].slot)
            {
                let (source, jump) = (
                    &hierarchy.tables[arrival.source as usize],
                    arrival.jump as usize,
                );
                let gate = Gate {
                    tile: arrival.source as usize,
                    portal: source.sides[3] as usize + jump,
                };
                enter(gate, (cost + source.jumps[jump].cost).min(1 << 62));
            }
        }
        Some(state)
    }

    /// Offers each portal of a tile the way from the one that it is entered by. False if that was
    /// reached as cheaply before.
    #[inline]
    fn enter(
        &mut self,
        hierarchy: &RouteHierarchy,
        heading: Heading,
        block: usize,
        parent: Parent,
        cost: u64,
    ) -> bool {
        let (
            Block {
                tile, first, count, ..
            },
            entry,
        ) = (self.blocks[block], parent.entry as usize);
        let (table, states) = (&hierarchy.tables[tile], first..first + count);
        let (costs, totals) = (
            &mut self.costs[states.clone()],
            &mut self.totals[states.clone()],
        );
        let (estimates, parents) = (&self.estimates[states.clone()], &mut self.parents[states]);
        if cost >= costs[entry] {
            return false;
        }
        // There is no need to go back out through it.
        (costs[entry], totals[entry], parents[entry]) = (cost, FAR, parent);
        let (start, stride) = if heading == Heading::Forwards {
            (entry * count, 1)
        } else {
            (entry, count)
        };
        let mut lowest = FAR;
        for portal in 0..count {
            let weight = table.matrix[start + portal * stride];
            let new = select_unpredictable(
                weight == NO_WAY,
                FAR,
                (cost + (u64::from(weight) << table.shift)).min(1 << 62),
            );
            let (is_better, total) = (new < costs[portal], new.wrapping_add(estimates[portal]));
            costs[portal] = select_unpredictable(is_better, new, costs[portal]);
            totals[portal] = select_unpredictable(is_better, total, totals[portal]);
            parents[portal] = select_unpredictable(is_better, parent, parents[portal]);
            lowest = lowest.min(select_unpredictable(is_better, total, FAR));
        }
        self.enqueue(block, lowest);
        true
    }

    #[inline]
    fn enqueue(&mut self, block: usize, total: u64) {
        if total < self.blocks[block].queued {
            self.blocks[block].queued = total;
            self.queue.push(u128::from(total) << 64 | block as u128);
        }
    }

    /// Of equal totals, the block that was made first goes first, and then the lowest portal.
    #[inline]
    fn pop(&mut self, limit: u64) -> Option<(u32, Gate)> {
        while self.lowest() < limit {
            let entry = self.queue.pop()?;
            let (place, total) = (entry.key() as usize, (entry >> 64) as u64);
            let Block {
                tile,
                first,
                count,
                queued,
            } = self.blocks[place];
            if total != queued {
                continue;
            }
            let totals = &mut self.totals[first..first + count];
            // Its best state may have closed meanwhile.
            let (mut portal, mut next) = (count, FAR);
            for (place, &other) in totals.iter().enumerate() {
                let is_first = (other == total) & (portal == count);
                portal = select_unpredictable(is_first, place, portal);
                next = next.min(select_unpredictable(is_first, FAR, other));
            }
            let portal = totals
                .get_mut(portal)
                .map(|total| *total = FAR)
                .map(|()| portal);
            self.blocks[place].queued = FAR;
            self.enqueue(place, next);
            if let Some(portal) = portal {
                return Some(((first + portal) as u32, Gate { tile, portal }));
            }
        }
        None
    }
}
