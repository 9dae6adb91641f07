//! The way to a goal from everywhere, for an army.

use alloc::vec::Vec;
use core::fmt;

use super::blocks::Gate;
use super::goals::Goals;
use super::path::PathWriter;
use super::portal_costs::{Onward, PortalCosts};
use super::route_hierarchy::RouteHierarchy;
use super::slots::{Address, corner};
use super::sweep::{self, FAR, STAY};
use crate::cost::Cost;
use crate::route::found::Route;
use crate::route::outcome::{Flow, FlowOutcome, RouteOutcome};
use crate::space::path::{step_between, write_path};
use crate::space::search_space::SearchSpace;
use crate::store::mix::mix_all;
use crate::tiles::direction::{OFFSETS, turn};

/// Every node's next step towards the cheapest of some goals, for the traveller of a
/// [`RouteHierarchy`]. It is some hundred times faster to build than a [`FlowField`](crate::FlowField),
/// and its ways are a few tenths of a per cent dearer.
///
/// A build finds only the cost from each portal. A tile is flooded when a node of it is first asked for,
/// which changes no answer. It follows edits: update the hierarchy, and go on asking.
///
/// ```
/// use underfoot_nav::glam::IVec2;
/// use underfoot_nav::*;
///
/// let grid = NavGrid::from_fn([200, 200], |x, y| x != 100 || y > 150)?;
/// let (hierarchy, mut field) = (RouteHierarchy::new(&grid)?, RouteField::new());
/// assert_eq!(field.build(&grid, &hierarchy, &[IVec2::new(190, 10)]), FlowOutcome::Done);
///
/// let mut soldier = IVec2::new(10, 10);
/// while let Some(next) = field.at(&grid, &hierarchy, soldier).and_then(|flow| flow.next) {
///     soldier = next;
/// }
/// assert_eq!(soldier, IVec2::new(190, 10));
/// # Ok::<(), NavError>(())
/// ```
#[derive(Clone, Default)]
pub struct RouteField {
    keys: Vec<u64>,
    goals: Goals,
    portals: PortalCosts,
    /// A hash of the hierarchy that `portals` is for.
    hierarchy: Option<u64>,
    /// Counts the builds.
    build: u64,
    /// For each tile, its place in `floods` if the flood there is its own.
    places: Vec<u32>,
    floods: Vec<Flood>,
    /// How many of those are in use.
    used: usize,
    path: Vec<u64>,
}

/// A tile is flooded twice. From its portals alone, everyone would file through those. So the second
/// flood starts from every node of its sides, at the least that the first floods of both tiles gave.
#[derive(Clone, Default)]
struct Flood {
    tile: usize,
    passes: [Pass; 2],
    /// After the first flood, the costs along each side.
    sides: [Vec<u64>; 4],
    costs: Vec<u64>,
    directions: Vec<u8>,
}

#[derive(Clone, Copy, Default)]
struct Pass {
    /// A hash of all that it was flooded from. After an edit most tiles still have the same.
    inputs: u64,
    /// The last build in which that was checked.
    build: u64,
}

impl RouteField {
    /// A field with no goal. Its memory follows the portals, and about 10 kB for each flooded tile.
    pub fn new() -> Self {
        Self::default()
    }

    /// Aims the field at `goals`. Those that are closed are passed over.
    pub fn build<S: SearchSpace>(
        &mut self,
        space: &S,
        hierarchy: &RouteHierarchy,
        goals: &[S::Node],
    ) -> FlowOutcome {
        self.build_with_budget(space, hierarchy, goals, u32::MAX)
    }

    /// The same, but it expands at most `budget` portals, or 1 if that is 0. Call it again to go on: it
    /// starts afresh only if the goals or the hierarchy have changed.
    pub fn build_with_budget<S: SearchSpace>(
        &mut self,
        space: &S,
        hierarchy: &RouteHierarchy,
        goals: &[S::Node],
        budget: u32,
    ) -> FlowOutcome {
        let keys = goals.iter().filter_map(|&goal| space.key(goal));
        if !keys.clone().eq(self.keys.iter().copied()) {
            self.keys.clear();
            self.keys.extend(keys);
            (self.hierarchy, self.used) = (None, 0);
        }
        self.advance(space, hierarchy, budget.max(1))
    }

    /// The way on from `node`, or `None` if it has none or the hierarchy is stale. It first finishes the
    /// build, or builds again if the hierarchy has changed. `remaining` is right to about 1%.
    pub fn at<S: SearchSpace>(
        &mut self,
        space: &S,
        hierarchy: &RouteHierarchy,
        node: impl Into<S::Node>,
    ) -> Option<Flow<S::Node>> {
        let (tiles, node) = (space.tiles()?, node.into());
        let address = Address::of(tiles, node)
            .filter(|_| self.advance(space, hierarchy, u32::MAX) == FlowOutcome::Done)?;
        // On a shared line the best of its tiles counts. That way the cost falls with every step.
        let ways = address.tiles(&hierarchy.tiling).filter_map(|tile| {
            let (slot, flood) = (
                hierarchy.slot_in(tile, address)?,
                self.second_flood(space, hierarchy, tile)?,
            );
            Some((
                *flood.costs.get(slot as usize)?,
                flood.directions[slot as usize],
                tile,
                slot,
            ))
        });
        let (cost, direction, tile, slot) = ways.min().filter(|way| way.0 != FAR)?;
        let (next, remaining) = match direction {
            _ if cost == 0 => (None, 0.0),
            STAY => (
                Some(self.best_jump(hierarchy, address)?),
                Cost(cost).to_f32(),
            ),
            _ => (
                Some(hierarchy.address(tile, hierarchy.tables[tile].next(slot, direction.into())?)),
                Cost(cost).to_f32(),
            ),
        };
        let next = next.map_or(Some(None), |next| next.node(tiles).map(Some))?;
        let traveller = hierarchy.traveller.alone();
        let step = next
            .filter(|_| direction == STAY)
            .and_then(|next| step_between(space, &traveller, [node, next], |_| true));
        Some(Flow {
            next,
            remaining,
            teleport: step.is_some_and(|step| step.teleport),
        })
    }

    /// Replaces `route` with one from `start` through the portals, about 1% dearer than the cheapest. It
    /// floods no tile but a goal's, so it takes microseconds. It builds as [`Self::at`] does.
    /// With a stale hierarchy, the outcome is [`RouteOutcome::InvalidEndpoint`].
    pub fn route<S: SearchSpace>(
        &mut self,
        space: &S,
        hierarchy: &RouteHierarchy,
        start: impl Into<S::Node>,
        route: &mut Route<S::Node>,
    ) -> RouteOutcome {
        route.clear();
        let start = Some(start.into()).filter(|&start| {
            space.key(start).is_some() && space.has_room_for(start, &hierarchy.traveller)
        });
        let start = start.filter(|_| self.advance(space, hierarchy, u32::MAX) == FlowOutcome::Done);
        let Some(start) = start.and_then(|start| Address::of(space.tiles()?, start)) else {
            return RouteOutcome::InvalidEndpoint;
        };
        if self.write_path(space, hierarchy, start).is_none()
            || !write_path(space, &hierarchy.traveller, &self.path, route)
        {
            route.clear();
            return RouteOutcome::Unreachable;
        }
        route.too_long().unwrap_or(RouteOutcome::Found)
    }

    /// How many portals the last build has expanded. Floods are not counted, so this is the same on
    /// every peer, whatever each has asked for.
    pub fn expanded(&self) -> u64 {
        self.portals.expanded
    }

    fn advance<S: SearchSpace>(
        &mut self,
        space: &S,
        hierarchy: &RouteHierarchy,
        budget: u32,
    ) -> FlowOutcome {
        let Some(tiles) = space.tiles().filter(|_| hierarchy.is_current(space)) else {
            return FlowOutcome::StaleHierarchy;
        };
        if self.hierarchy.replace(hierarchy.id) != Some(hierarchy.id) {
            self.build += 1;
            self.portals.clear(hierarchy);
            self.goals.clear();
            let nodes = self.keys.iter().map(|&key| space.node(key));
            let open = nodes.filter(|&goal| {
                space.key(goal).is_some() && space.has_room_for(goal, &hierarchy.traveller)
            });
            open.filter_map(|goal| Address::of(tiles, goal))
                .for_each(|goal| self.goals.add(hierarchy, goal));
            self.goals.slots.sort_unstable();
            self.goals.slots.dedup();
            for place in 0..self.goals.slots.len() {
                let tile = self.goals.slots[place].0 as usize;
                self.portals.seed(hierarchy, tile, |gate| {
                    self.goals.exact_cost(space, hierarchy, gate)
                });
            }
        }
        if self.goals.slots.is_empty() {
            FlowOutcome::InvalidEndpoint
        } else if self.portals.run(hierarchy, budget) {
            FlowOutcome::Done
        } else {
            FlowOutcome::OutOfBudget
        }
    }

    /// The landing of the best jump from a node.
    fn best_jump(&self, hierarchy: &RouteHierarchy, from: Address) -> Option<Address> {
        let (tile, slot) = hierarchy.locate(from)?;
        let jumps = hierarchy.tables[tile]
            .jumps
            .iter()
            .filter(|jump| jump.from == slot)
            .filter_map(|jump| {
                let to = jump.to.moved(corner(&hierarchy.tiling, tile));
                let (tile, slot) = hierarchy.locate(to)?;
                let portals = hierarchy.tables[tile]
                    .portals
                    .iter()
                    .zip(self.portals.of_tile(tile));
                Some((
                    portals
                        .filter(|(portal, _)| portal.slot == slot)
                        .map(|(_, cost)| cost.saturating_add(jump.cost))
                        .min()?,
                    to,
                ))
            });
        jumps.min_by_key(|jump| jump.0).map(|jump| jump.1)
    }

    /// Reads a tile's steps, with the costs of its goals and portals.
    fn load<S: SearchSpace>(&mut self, space: &S, hierarchy: &RouteHierarchy, tile: usize) {
        self.goals.load(space, hierarchy, tile);
        for (portal, cost) in hierarchy.tables[tile]
            .portals
            .iter()
            .zip(self.portals.of_tile(tile))
        {
            self.goals
                .costs
                .get_mut(portal.slot as usize)
                .into_iter()
                .for_each(|own| *own = cost.min(*own));
        }
    }

    /// The place of a tile's flood, with its first pass made.
    fn first_flood<S: SearchSpace>(
        &mut self,
        space: &S,
        hierarchy: &RouteHierarchy,
        tile: usize,
    ) -> Option<usize> {
        self.places
            .resize(self.places.len().max(hierarchy.tables.len()), 0);
        if self.floods[..self.used]
            .get(self.places[tile] as usize)
            .is_none_or(|flood| flood.tile != tile)
        {
            Some(()).filter(|()| !hierarchy.tables[tile].is_empty())?;
            self.floods
                .resize_with(self.floods.len().max(self.used + 1), Flood::default);
            (self.floods[self.used].tile, self.floods[self.used].passes) =
                (tile, Default::default());
            (self.places[tile], self.used) = (self.used as u32, self.used + 1);
        }
        let place = self.places[tile] as usize;
        if self.floods[place].passes[0].build != self.build {
            let (goals, costs) = (
                self.goals.in_tile(tile).iter().map(|goal| goal.1.into()),
                self.portals.of_tile(tile),
            );
            let inputs = mix_all(costs.chain(goals).chain([hierarchy.tables[tile].hash]));
            if self.floods[place].passes[0].inputs != inputs {
                self.load(space, hierarchy, tile);
                let Goals {
                    graph,
                    sweeper,
                    costs,
                    ..
                } = &mut self.goals;
                sweeper.flood(graph, costs);
                for (side, along) in self.floods[place].sides.iter_mut().enumerate() {
                    along.clear();
                    along.extend(
                        graph
                            .slots
                            .on_side(2 * side)
                            .map_while(|slot| costs.get(slot as usize)),
                    );
                }
            }
            self.floods[place].passes[0] = Pass {
                inputs,
                build: self.build,
            };
        }
        Some(place)
    }

    fn second_flood<S: SearchSpace>(
        &mut self,
        space: &S,
        hierarchy: &RouteHierarchy,
        tile: usize,
    ) -> Option<&Flood> {
        let (place, tiling) = (self.first_flood(space, hierarchy, tile)?, &hierarchy.tiling);
        if self.floods[place].passes[1].build != self.build {
            let beyond = [0, 2, 4, 6].map(|direction| {
                let beyond = Some(tiling.tile(tile) + OFFSETS[direction])
                    .filter(|&beyond| tiling.all().contains(beyond))?;
                self.first_flood(space, hierarchy, tiling.index(beyond))
            });
            let inputs = mix_all(
                beyond
                    .into_iter()
                    .chain([Some(place)])
                    .map(|it| it.map_or(0, |it| self.floods[it].passes[0].inputs)),
            );
            if self.floods[place].passes[1].inputs != inputs {
                self.load(space, hierarchy, tile);
                let Goals {
                    graph,
                    sweeper,
                    costs,
                    ..
                } = &mut self.goals;
                for (direction, beyond) in [0, 2, 4, 6]
                    .into_iter()
                    .zip(beyond)
                    .filter_map(|(direction, beyond)| Some((direction, beyond?)))
                {
                    for (slot, &cost) in graph
                        .slots
                        .on_side(direction)
                        .zip(&self.floods[beyond].sides[turn(direction, 4) / 2])
                    {
                        costs
                            .get_mut(slot as usize)
                            .into_iter()
                            .for_each(|own| *own = cost.min(*own));
                    }
                }
                sweeper.flood(graph, costs);
                let flood = &mut self.floods[place];
                flood.costs.clone_from(costs);
                flood.directions.clear();
                flood
                    .directions
                    .extend((0..costs.len()).map(|slot| sweep::direction(graph, costs, slot)));
            }
            self.floods[place].passes[1] = Pass {
                inputs,
                build: self.build,
            };
        }
        Some(&self.floods[place])
    }

    /// The cost of the best way out of a slot, and its first portal if it has one.
    fn set_off<S: SearchSpace>(
        &mut self,
        space: &S,
        hierarchy: &RouteHierarchy,
        tile: usize,
        slot: u32,
    ) -> Option<(u64, Option<usize>)> {
        let table = &hierarchy.tables[tile];
        let through = |(portal, cost): (usize, u64)| {
            Some((
                table.walk(slot, portal, |_| {})?.saturating_add(cost),
                Some(portal),
            ))
        };
        let best = self
            .portals
            .of_tile(tile)
            .enumerate()
            .filter_map(through)
            .min();
        let direct = if self.goals.in_tile(tile).is_empty() {
            FAR
        } else {
            self.goals.flooded_cost(space, hierarchy, tile, slot)
        };
        best.filter(|best| best.0 < direct)
            .or((direct != FAR).then_some((direct, None)))
    }

    fn write_path<S: SearchSpace>(
        &mut self,
        space: &S,
        hierarchy: &RouteHierarchy,
        start: Address,
    ) -> Option<()> {
        // On a shared line the best of its tiles counts.
        let ways = start.tiles(&hierarchy.tiling).filter_map(|tile| {
            let slot = hierarchy.slot_in(tile, start)?;
            Some((self.set_off(space, hierarchy, tile, slot)?, tile, slot))
        });
        let ((_, first), mut tile, mut slot) = ways.min()?;
        let mut writer = PathWriter::new(space, hierarchy, &mut self.path);
        writer.push(tile, slot);
        let mut onward = first.map_or(Some(Onward::Goal), |portal| {
            self.portals.onward(Gate { tile, portal })
        })?;
        // It heads for a portal only to leave the tile there.
        if let (Onward::Cross(_), Some(portal)) = (&onward, first) {
            onward = Onward::Walk(portal);
        }
        loop {
            let gate = match onward {
                Onward::Goal => break,
                Onward::Walk(portal) => {
                    hierarchy.tables[tile].walk(slot, portal, |slot| writer.push(tile, slot))?;
                    Gate { tile, portal }
                }
                Onward::Cross(gate) => gate,
            };
            (tile, slot) = (
                gate.tile,
                hierarchy.tables[gate.tile].portals[gate.portal].slot,
            );
            writer.push(tile, slot);
            onward = self.portals.onward(gate)?;
        }
        self.goals
            .follow(space, hierarchy, tile, slot, |slot| writer.push(tile, slot));
        writer.finish()
    }
}

impl fmt::Debug for RouteField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RouteField")
            .field("goals", &self.keys.len())
            .field("expanded", &self.expanded())
            .finish_non_exhaustive()
    }
}
