//! How a search moves through a graph: arc by arc, or from junction to junction.
//!
//! Hopping can change which of two equal routes wins, as jump points do on a grid. So it is used
//! only where it pays: with landmarks, or on a graph that has many nodes to pass over.

use core::ops::Range;

use super::dead_ends::Span;
use super::ids::NodeId;
use super::nav_graph::{Passage, State};
use crate::engine::entry::Narrow;
use crate::engine::frontier::{Frontier, Limit, Stop};
use crate::engine::plan::{Area, Plan};
use crate::engine::records::{TELEPORT, Trail, Via};
use crate::route::found::{Route, Teleport};

/// How many nodes that are no junction make a graph worth hopping through.
const WORTH_HOPPING: usize = 1000;

pub(super) struct Explorer<'a> {
    state: &'a State,
    plan: &'a Plan<'a>,
    /// The rank of the only goal.
    rank: Option<u32>,
    after_teleport: u64,
    /// Where a run passes a goal that is no junction: its number, and the place of that arc.
    goal_places: [(u32, u32); 2],
}

impl<'a> Explorer<'a> {
    pub fn new(state: &'a State, plan: &'a Plan<'a>) -> Self {
        let (topology, goal) = (&state.topology, plan.only_goal.map(|key| key as u32));
        let mut goal_places = [(u32::MAX, 0); 2];
        if let Some(goal) = goal.filter(|&goal| topology.runs.range(goal).is_empty()) {
            for (place, arc) in goal_places.iter_mut().zip(topology.incoming.of(goal)) {
                *place = topology.runs.of_arc[arc.id as usize];
            }
        }
        let rank = goal.map(|goal| topology.ranks[goal as usize]);
        Self {
            state,
            plan,
            rank,
            after_teleport: goal.map_or(0, |goal| topology.teleport_bound(goal)),
            goal_places,
        }
    }

    pub fn explore(&self, frontier: &mut Frontier, limit: Limit<'_>) -> Stop {
        let (topology, passages) = (&*self.state.topology, &self.state.passages);
        if self.hops() {
            return frontier.run::<Narrow>(limit, |visit, successors| {
                self.hops_from(
                    visit.key as u32,
                    #[inline(always)]
                    |to, passage, _| {
                        successors.offer(
                            to.into(),
                            passage.cost.0,
                            Via::from(passage.teleport),
                            || self.estimate(to),
                        )
                    },
                );
            });
        }
        frontier.run::<Narrow>(limit, |visit, successors| {
            let arcs = topology.outgoing.range(visit.key as u32);
            let spans = &topology.spans[arcs.clone()];
            for ((number, arc), &span) in arcs.clone().zip(&topology.outgoing.all[arcs]).zip(spans)
            {
                let passage = passages.arcs.at(number);
                if self.takes(passage, span) {
                    successors.offer(
                        arc.node.into(),
                        passage.cost.0,
                        Via::from(passage.teleport),
                        || self.estimate(arc.node),
                    );
                }
            }
        })
    }

    pub fn write(&self, mut trail: Trail<'_>, route: &mut Route<NodeId>) {
        let topology = &*self.state.topology;
        let Some(mut at) = trail.next() else { return };
        let add = |route: &mut Route<NodeId>, nodes: &[u32]| {
            if route.extend(nodes.iter().map(|&node| NodeId(node))) {
                route
                    .points
                    .extend(nodes.iter().map(|&node| topology.positions[node as usize]));
            }
        };
        add(route, &[at.key as u32]);
        while let Some(next) = trail.next() {
            let (node, teleport) = (next.key as u32, next.via == TELEPORT);
            if let Some(last) = route.nodes.len().checked_sub(1).filter(|_| teleport) {
                route.teleports.push(Teleport {
                    node: last,
                    point: last,
                    link: None,
                });
            }
            // The search took the first of the cheapest hops between the two.
            let mut taken: Option<(Passage, Range<usize>)> = None;
            if self.hops() {
                self.hops_from(at.key as u32, |to, passage, places| {
                    if to == node
                        && taken
                            .as_ref()
                            .is_none_or(|taken| passage.cost < taken.0.cost)
                    {
                        taken = Some((*passage, places));
                    }
                });
            }
            add(
                route,
                taken.map_or(&[node], |(_, places)| &topology.runs.nodes[places]),
            );
            at = next;
        }
    }

    fn hops(&self) -> bool {
        self.rank.is_some()
            && !self.plan.traveller.changes_costs()
            && (self.plan.guide.is_some() || self.state.topology.runs.bends >= WORTH_HOPPING)
    }

    #[inline(always)]
    fn takes(&self, passage: &Passage, span: Span) -> bool {
        passage.admits(self.plan.traveller.avoid) & self.rank.is_none_or(|rank| span.holds(rank))
    }

    /// Visits each hop out of `node` with its end, its passage and its places in the runs. A hop ends
    /// at the next junction or at the goal.
    #[inline(always)]
    fn hops_from(&self, node: u32, mut visit: impl FnMut(u32, &Passage, Range<usize>)) {
        let (topology, passages) = (&*self.state.topology, &self.state.passages);
        let runs = topology.runs.range(node);
        if runs.is_empty() {
            // Only a start lies inside a run.
            for arc in topology.outgoing.range(node) {
                let (run, place) = topology.runs.of_arc[arc];
                self.part_of_run(run, place as usize, &mut visit);
            }
        }
        for (number, run) in (runs.start as u32..).zip(&topology.runs.all[runs]) {
            let passage = passages.runs.at(number as usize);
            if number == self.goal_places[0].0 || number == self.goal_places[1].0 {
                self.part_of_run(number, run.places().start, &mut visit);
            } else if self.takes(passage, run.span) {
                visit(run.to, passage, run.places());
            }
        }
    }

    #[cold]
    fn part_of_run(
        &self,
        run: u32,
        start: usize,
        visit: &mut dyn FnMut(u32, &Passage, Range<usize>),
    ) {
        let runs = &self.state.topology.runs;
        let goal = self
            .goal_places
            .iter()
            .find(|&&(number, place)| number == run && place as usize >= start);
        let end = goal.map_or(runs.all[run as usize].places().end, |&(_, place)| {
            place as usize + 1
        });
        let passage = self.state.passage_along(start..end);
        if passage.admits(self.plan.traveller.avoid) {
            visit(runs.nodes[end - 1], &passage, start..end);
        }
    }

    #[inline(always)]
    pub fn estimate(&self, node: u32) -> u64 {
        let topology = &*self.state.topology;
        let own = match self.plan.areas {
            _ if topology.is_one_point => 0,
            [area] if self.rank.is_some() => topology.estimate(node, area.min, self.after_teleport),
            areas => {
                let nearest =
                    |area: &Area| topology.positions[node as usize].clamp(area.min, area.max);
                areas
                    .iter()
                    .map(|area| topology.estimate(node, nearest(area), 0))
                    .min()
                    .unwrap_or(0)
            }
        };
        self.plan.estimate(node.into(), own)
    }
}
