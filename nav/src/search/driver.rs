//! Runs the engine on a space: by its fast path if it is built in, otherwise step by step.

use crate::cost::Cost;
use crate::engine::entry::{Narrow, Wide};
use crate::engine::frontier::{Frontier, Limit, Stop};
use crate::engine::plan::Plan;
use crate::engine::records::Via;
use crate::route::found::Route;
use crate::space::built_in::Sealed;
use crate::space::path::{label, write_trail};
use crate::space::search_space::{SearchSpace, dense_keys};

pub(super) fn frontier_for<S: SearchSpace>(space: &S) -> Frontier {
    match space.built_in(Sealed) {
        Some(fast) => Frontier::new::<Narrow>(dense_keys(space), fast.sparse_nodes()),
        None => Frontier::new::<Wide>(dense_keys(space), 0),
    }
}

pub(super) fn add_source<S: SearchSpace>(space: &S, frontier: &mut Frontier, key: u64) {
    match space.built_in(Sealed) {
        Some(_) => frontier.add_source::<Narrow>(key),
        None => frontier.add_source::<Wide>(key),
    }
}

/// `estimate` serves a space that is not built in.
pub(super) fn explore<S: SearchSpace>(
    space: &S,
    frontier: &mut Frontier,
    plan: &Plan<'_>,
    limit: Limit<'_>,
    estimate: impl Fn(S::Node) -> Cost,
) -> Stop {
    if let Some(fast) = space.built_in(Sealed) {
        return fast.explore(frontier, plan, limit);
    }
    frontier.run::<Wide>(limit, |visit, successors| {
        space.steps_for(space.node(visit.key), plan.traveller, |step| {
            if let Some(key) = space.key(step.to) {
                successors.offer(key, step.cost.0, Via::from(step.teleport), || {
                    plan.estimate(key, estimate(step.to).0)
                });
            }
        });
    })
}

/// Fills an empty route with the way to `end`. It turns the parent links round: see `Records::trail`.
pub(super) fn write<S: SearchSpace>(
    space: &S,
    frontier: &mut Frontier,
    plan: &Plan<'_>,
    end: u64,
    route: &mut Route<S::Node>,
) {
    let slot = frontier.records.slot(end);
    route.cost = Cost(frontier.records.visit(slot, end).cost);
    label(space, plan.traveller, route);
    let trail = frontier.records.trail(end);
    match space.built_in(Sealed) {
        Some(fast) => fast.write(trail, plan, route),
        None => write_trail(space, plan.traveller, trail, route),
    }
}
