//! The goals of a search or a field, and the ways to them within their tiles.

use alloc::vec::Vec;

use super::blocks::Gate;
use super::graph::Graph;
use super::route_hierarchy::RouteHierarchy;
use super::slots::Address;
use super::sweep::{self, FAR, STAY, Sweeper};
use crate::space::search_space::SearchSpace;

/// A tile with more goals than this is flooded, rather than walked from each.
const MAX_WALKED_GOALS: usize = 16;

/// The goals of a search, by tile.
#[derive(Clone, Default)]
pub(super) struct Goals {
    /// A tile and a slot, for each tile that holds a goal. Sorted.
    pub slots: Vec<(u32, u32)>,
    pub graph: Graph,
    pub sweeper: Sweeper,
    /// The tile that `graph` is of, if `costs` are from each of its slots to a goal.
    flooded: Option<usize>,
    pub costs: Vec<u64>,
}

impl Goals {
    pub fn clear(&mut self) {
        self.slots.clear();
        self.flooded = None;
    }

    /// Sort the slots afterwards.
    pub fn add(&mut self, hierarchy: &RouteHierarchy, goal: Address) {
        let slots = goal
            .tiles(&hierarchy.tiling)
            .filter_map(|tile| Some((tile as u32, hierarchy.slot_in(tile, goal)?)));
        self.slots.extend(slots);
    }

    /// False is certain.
    #[inline]
    pub fn may_be_in(&self, tile: usize) -> bool {
        let ends = self.slots.first().zip(self.slots.last());
        ends.is_some_and(|(first, last)| (first.0..=last.0).contains(&(tile as u32)))
    }

    pub fn in_tile(&self, tile: usize) -> &[(u32, u32)] {
        let rest = &self.slots[self.slots.partition_point(|goal| (goal.0 as usize) < tile)..];
        &rest[..rest.partition_point(|goal| goal.0 as usize == tile)]
    }

    /// Reads a tile's steps, and sets `costs` to zero at its goals.
    pub fn load<S: SearchSpace>(&mut self, space: &S, hierarchy: &RouteHierarchy, tile: usize) {
        space
            .tiles()
            .inspect(|&tiles| _ = self.graph.extract(space, tiles, &hierarchy.traveller, tile));
        self.graph.weigh();
        let mut costs = core::mem::take(&mut self.costs);
        costs.clear();
        costs.resize(self.graph.len(), FAR);
        self.in_tile(tile).iter().for_each(|goal| {
            costs
                .get_mut(goal.1 as usize)
                .into_iter()
                .for_each(|cost| *cost = 0)
        });
        (self.costs, self.flooded) = (costs, None);
    }

    /// The cost from a slot to the nearest goal within its tile.
    pub fn flooded_cost<S: SearchSpace>(
        &mut self,
        space: &S,
        hierarchy: &RouteHierarchy,
        tile: usize,
        slot: u32,
    ) -> u64 {
        if self.flooded != Some(tile) {
            self.load(space, hierarchy, tile);
            self.sweeper.flood(&self.graph, &mut self.costs);
            self.flooded = Some(tile);
        }
        self.costs.get(slot as usize).copied().unwrap_or(FAR)
    }

    /// Whether the tables tell the way from a tile's portals to its goals, as the way back.
    pub fn can_walk(&self, hierarchy: &RouteHierarchy, tile: usize) -> bool {
        !hierarchy.tables[tile].ways_back().is_empty()
            && self.in_tile(tile).len() <= MAX_WALKED_GOALS
    }

    /// About what it costs from a portal to the nearest goal in its tile, and that goal.
    pub fn walked(
        &self,
        hierarchy: &RouteHierarchy,
        Gate { tile, portal }: Gate,
    ) -> Option<(u64, u32)> {
        let table = Some(&hierarchy.tables[tile]).filter(|_| self.can_walk(hierarchy, tile))?;
        self.in_tile(tile)
            .iter()
            .filter_map(|&(_, slot)| {
                Some((
                    table.walk_by(table.ways_back(), slot, portal, |_| {})?,
                    slot,
                ))
            })
            .min()
    }

    /// Whether a slot is in one component with a goal.
    pub fn is_joined(&self, hierarchy: &RouteHierarchy, tile: usize, slot: u32) -> bool {
        let table = &hierarchy.tables[tile];
        self.in_tile(tile)
            .iter()
            .any(|goal| table.component(goal.1) == table.component(slot))
    }

    /// False if the tables show that no way within the tile leads from a slot to a goal: each goal is
    /// in another component, or has a way to a portal that the slot has none to.
    pub fn may_be_reached(&self, hierarchy: &RouteHierarchy, tile: usize, slot: u32) -> bool {
        let table = &hierarchy.tables[tile];
        let leads = |slot, portal| table.walk(slot, portal, |_| {}).is_some();
        self.in_tile(tile).iter().any(|&(_, goal)| {
            table.component(goal) == table.component(slot)
                && (table.is_two_way
                    || (0..table.portals.len())
                        .all(|portal| leads(slot, portal) || !leads(goal, portal)))
        })
    }

    /// The cost from a portal to the nearest goal in its tile, as a flood gives it.
    pub fn exact_cost<S: SearchSpace>(
        &mut self,
        space: &S,
        hierarchy: &RouteHierarchy,
        gate: Gate,
    ) -> u64 {
        self.flooded_cost(
            space,
            hierarchy,
            gate.tile,
            hierarchy.tables[gate.tile].portals[gate.portal].slot,
        )
    }

    /// Shows `visit` each slot after `slot` on the flooded way to a goal.
    pub fn follow<S: SearchSpace>(
        &mut self,
        space: &S,
        hierarchy: &RouteHierarchy,
        tile: usize,
        mut slot: u32,
        mut visit: impl FnMut(u32),
    ) {
        while self.flooded_cost(space, hierarchy, tile, slot) != FAR
            && let direction @ ..STAY = sweep::direction(&self.graph, &self.costs, slot as usize)
        {
            slot = self.graph.targets[slot as usize][usize::from(direction)];
            visit(slot);
        }
    }
}
