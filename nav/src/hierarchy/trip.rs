//! One route over portals: from the start to those of its tile, between portals, and on to a goal.

use alloc::vec::Vec;

use glam::IVec2;

use super::blocks::Gate;
use super::goals::Goals;
use super::meeting::Meeting;
use super::path::PathWriter;
use super::portals::{ORIGIN, Parent, Portals};
use super::route_hierarchy::RouteHierarchy;
use super::slots::Address;
use super::sweep::FAR;
use crate::engine::plan::MAX_AREAS;
use crate::engine::targets::Targets;
use crate::space::built_in::Sealed;
use crate::space::search_space::SearchSpace;
use crate::store::mix::mix_all;
use crate::tiles::rect::Rect;

/// Estimates are raised by their own value over this, as in weighted A*. Real ground is dearer than the
/// cheapest, so it costs a route little, and saves most of the portals.
const INFLATION: u64 = 32;

/// The state of a search with a hierarchy, which can stop and go on.
#[derive(Clone, Default)]
pub(crate) struct PortalTrip {
    portals: Portals,
    goals: Goals,
    areas: Vec<Rect>,
    /// A tile and a slot, for each tile that holds the start.
    starts: Vec<(usize, u32)>,
    /// For each block that has goals, where the costs from its portals to those start.
    finishes: Vec<Option<usize>>,
    finish_costs: Vec<u64>,
    /// The cheapest way to a goal so far. Without a gate it stays in the tile of the first start.
    best: Option<(u64, Option<(Gate, u32)>)>,
    /// The slots of that way after the start, unless a flood tells them.
    way: Vec<u32>,
    meeting: Meeting,
    /// The closed state with the lowest estimate, and that.
    nearest: Option<(u32, f32)>,
    chain: Vec<(Gate, Parent)>,
    stack: Vec<u32>,
    /// The keys of the route.
    pub path: Vec<u64>,
}

impl PortalTrip {
    /// Forgets the last search.
    pub fn clear(&mut self, hierarchy: &RouteHierarchy) {
        self.portals.clear(hierarchy);
        self.goals.clear();
        self.areas.clear();
        self.finishes.clear();
        self.finish_costs.clear();
        (self.best, self.nearest) = (None, None);
    }

    /// Goals of one `group` share an estimate.
    pub fn add_goal<S: SearchSpace>(
        &mut self,
        space: &S,
        hierarchy: &RouteHierarchy,
        group: usize,
        goal: S::Node,
    ) {
        if let Some(goal) = space.tiles().and_then(|tiles| Address::of(tiles, goal)) {
            self.goals.add(hierarchy, goal);
            self.areas
                .resize(self.areas.len().max(group % MAX_AREAS + 1), Rect::EMPTY);
            self.areas[group % MAX_AREAS] =
                self.areas[group % MAX_AREAS].union(Rect::of(goal.cell));
        }
    }

    /// Once it has its goals.
    pub fn begin<S: SearchSpace>(
        &mut self,
        space: &S,
        hierarchy: &RouteHierarchy,
        start: S::Node,
    ) -> Option<()> {
        self.goals.slots.sort_unstable();
        self.goals.slots.dedup();
        // On a shared line it sets off in each of its tiles. Otherwise it would go along the line to a
        // portal and back, and an agent that plans at every step would do so for ever.
        let start = Address::of(space.tiles()?, start)?;
        let starts = start
            .tiles(&hierarchy.tiling)
            .filter_map(|tile| Some((tile, hierarchy.slot_in(tile, start)?)));
        self.starts.clear();
        self.starts.extend(starts);
        self.way.clear();
        let targets = self.targets(hierarchy);
        for place in 0..self.starts.len() {
            let (tile, slot) = self.starts[place];
            let table = &hierarchy.tables[tile];
            let block = self
                .portals
                .block(hierarchy, tile, &estimator(hierarchy, &targets));
            for portal in 0..table.portals.len() {
                if let Some(cost) = table.walk(slot, portal, |_| {}) {
                    self.portals.seed(block, portal, cost);
                }
            }
            let cost = self.cost_within(space, hierarchy, tile, slot);
            if cost < self.best.map_or(FAR, |best| best.0) {
                self.best = Some((cost, None));
                self.starts.swap(0, place);
                self.way.clone_from(&self.meeting.way);
            }
        }
        (!self.starts.is_empty()).then_some(())
    }

    /// About what it costs from a slot to a goal without leaving the tile.
    fn cost_within<S: SearchSpace>(
        &mut self,
        space: &S,
        hierarchy: &RouteHierarchy,
        tile: usize,
        slot: u32,
    ) -> u64 {
        self.meeting.way.clear();
        let goals = self.goals.in_tile(tile).iter().map(|goal| goal.1);
        if self.goals.is_joined(hierarchy, tile, slot)
            && space.built_in(Sealed).is_none()
            && self.goals.can_walk(hierarchy, tile)
            && let Some(cost) = self.meeting.find(&hierarchy.tables[tile], slot, goals)
        {
            cost
        } else if self.goals.may_be_reached(hierarchy, tile, slot) {
            self.goals.flooded_cost(space, hierarchy, tile, slot)
        } else {
            FAR
        }
    }

    /// Expands portals until the best route is known, and then returns whether there is one, or until
    /// `expanded` reaches `pause_at`.
    pub fn run<S: SearchSpace>(
        &mut self,
        space: &S,
        hierarchy: &RouteHierarchy,
        expanded: &mut u64,
        pause_at: u64,
    ) -> Option<bool> {
        let targets = self.targets(hierarchy);
        let (
            estimate,
            Self {
                portals,
                goals,
                finishes,
                finish_costs,
                best,
                nearest,
                ..
            },
        ) = (estimator(hierarchy, &targets), self);
        loop {
            let limit = best.map_or(FAR, |best| best.0);
            if *expanded >= pause_at && portals.lowest() < limit {
                return None;
            }
            let entered = |gate: Gate, block: usize, cost: u64, state| {
                let portals = &hierarchy.tables[gate.tile].portals;
                if goals.may_be_in(gate.tile)
                    && goals.is_joined(hierarchy, gate.tile, portals[gate.portal].slot)
                {
                    let walked = goals.walked(hierarchy, gate).map(|walked| walked.0);
                    let total = cost.saturating_add(walked.unwrap_or_else(|| {
                        finishes.resize(finishes.len().max(block + 1), None);
                        let slot = portals[gate.portal].slot;
                        if finishes[block].is_none()
                            && !goals.may_be_reached(hierarchy, gate.tile, slot)
                        {
                            return FAR;
                        }
                        let first = *finishes[block].get_or_insert_with(|| {
                            let gates = (0..portals.len()).map(|portal| Gate { portal, ..gate });
                            finish_costs
                                .extend(gates.map(|gate| goals.exact_cost(space, hierarchy, gate)));
                            finish_costs.len() - portals.len()
                        });
                        finish_costs[first + gate.portal]
                    }));
                    if total < best.map_or(FAR, |best| best.0) {
                        *best = Some((total, Some((gate, state))));
                    }
                }
            };
            let Some(closed) = portals.expand(hierarchy, limit, &estimate, entered) else {
                return Some(best.is_some());
            };
            *expanded += 1;
            if nearest.is_none_or(|other| closed.1 < other.1) {
                *nearest = Some(closed);
            }
        }
    }

    /// Fills the path with the best route, or while there is none, with that to the nearest portal.
    /// It fails only if the tables are not those of the space.
    pub fn write<S: SearchSpace>(&mut self, space: &S, hierarchy: &RouteHierarchy) -> Option<()> {
        let finish = self.best.and_then(|best| best.1);
        let mut state = if self.best.is_some() {
            finish.map(|finish| finish.1)
        } else {
            self.nearest.map(|nearest| nearest.0)
        }
        .unwrap_or(ORIGIN);
        self.chain.clear();
        while state != ORIGIN {
            self.chain
                .push((self.portals.blocks.gate(state), self.portals.parent(state)));
            state = self.portals.parent(state).state;
        }
        let (mut writer, (tile, start)) = (
            PathWriter::new(space, hierarchy, &mut self.path),
            *self.starts.first()?,
        );
        writer.push(tile, start);
        for &(Gate { tile, portal }, parent) in self.chain.iter().rev() {
            let table = &hierarchy.tables[tile];
            let from = if parent.state == ORIGIN {
                self.starts.iter().find(|start| start.0 == tile)?.1
            } else {
                table.portals[parent.entry as usize].slot
            };
            writer.push(tile, from);
            table.walk(from, portal, |slot| writer.push(tile, slot))?;
        }
        match finish {
            Some((gate @ Gate { tile, portal }, _))
                if self.goals.walked(hierarchy, gate).is_some() =>
            {
                let ((_, goal), table) =
                    (self.goals.walked(hierarchy, gate)?, &hierarchy.tables[tile]);
                self.stack.clear();
                self.stack.push(goal);
                table.walk_by(table.ways_back(), goal, portal, |slot| {
                    self.stack.push(slot)
                })?;
                self.stack
                    .iter()
                    .rev()
                    .for_each(|&slot| writer.push(tile, slot));
            }
            Some((Gate { tile, portal }, _)) => {
                let slot = hierarchy.tables[tile].portals[portal].slot;
                writer.push(tile, slot);
                self.goals
                    .follow(space, hierarchy, tile, slot, |slot| writer.push(tile, slot));
            }
            None if !self.way.is_empty() => {
                self.way.iter().for_each(|&slot| writer.push(tile, slot))
            }
            None if self.best.is_some() => {
                self.goals.follow(space, hierarchy, tile, start, |slot| {
                    writer.push(tile, slot)
                })
            }
            None => {}
        }
        writer.finish()
    }

    /// After a search that found no route: of all the nodes that it could have reached, the one with
    /// the least `gap`. `least_gap` bounds that from below for a rectangle of cells.
    pub fn nearest_node<S: SearchSpace>(
        &mut self,
        space: &S,
        hierarchy: &RouteHierarchy,
        gap: impl Fn(S::Node) -> f32,
        least_gap: impl Fn(Rect) -> f32,
    ) -> Option<S::Node> {
        let (tiles, mut best) = (space.tiles()?, None::<(f32, S::Node)>);
        let order = &mut self.finish_costs;
        order.clear();
        order.extend(
            cells_of(&self.portals, hierarchy)
                .zip(0..)
                .map(|(cells, block)| u64::from(least_gap(cells).to_bits()) << 32 | block),
        );
        order.sort_unstable();
        for &entry in order.iter() {
            if best.is_some_and(|best| best.0 <= f32::from_bits((entry >> 32) as u32)) {
                break;
            }
            let block = self.portals.blocks[entry as u32 as usize];
            self.goals.load(space, hierarchy, block.tile);
            let (graph, unseen) = (&self.goals.graph, &mut self.goals.costs);
            unseen.fill(FAR);
            let portals = hierarchy.tables[block.tile]
                .portals
                .iter()
                .zip(block.states());
            self.stack.clear();
            self.stack.extend(
                portals
                    .filter(|&(_, state)| self.portals.is_reached(state))
                    .map(|(portal, _)| portal.slot),
            );
            let starts = self.starts.iter().filter(|start| start.0 == block.tile);
            self.stack.extend(starts.map(|start| start.1));
            while let Some(slot) = self.stack.pop() {
                if core::mem::take(unseen.get_mut(slot as usize)?) == FAR {
                    self.stack
                        .extend(graph.edges(slot as usize).map(|edge| edge.1));
                    let node = hierarchy.address(block.tile, slot).node(tiles)?;
                    best = best
                        .filter(|best| best.0 <= gap(node))
                        .or(Some((gap(node), node)));
                }
            }
        }
        Some(best?.1)
    }

    /// The cells of each tile that it has been in.
    pub fn cells_read(&self, hierarchy: &RouteHierarchy) -> impl Iterator<Item = Rect> {
        cells_of(&self.portals, hierarchy)
    }

    fn targets(&self, hierarchy: &RouteHierarchy) -> Targets {
        let mut targets = Targets::new(self.areas.iter().copied().filter(|area| !area.is_empty()));
        hierarchy.shortcuts.iter().for_each(|&(cells, cost)| {
            targets.allow_for(cells, cost, |gap| hierarchy.least_cost(gap))
        });
        targets
    }
}

fn cells_of(portals: &Portals, hierarchy: &RouteHierarchy) -> impl Iterator<Item = Rect> {
    portals
        .blocks
        .tiles()
        .map(|tile| hierarchy.tiling.cells(tile).grown(1))
}

fn estimator(hierarchy: &RouteHierarchy, targets: &Targets) -> impl Fn(IVec2) -> u64 {
    move |cell| {
        let least = targets.estimate(cell, |gap| hierarchy.least_cost(gap));
        least + least / INFLATION
    }
}

impl RouteHierarchy {
    /// A hash of all that steers a search and is not read from the tiles that it visits.
    pub(crate) fn strategy(&self) -> u64 {
        let shortcuts = self.shortcuts.iter().flat_map(|&([from, to], cost)| {
            [from.x as u64, from.y as u64, to.x as u64, to.y as u64, cost]
        });
        mix_all(shortcuts.chain(self.least_costs))
    }
}
