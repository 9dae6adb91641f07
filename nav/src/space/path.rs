//! Makes a route of the nodes that a search or a hierarchy gave.

use super::built_in::Sealed;
use super::search_space::SearchSpace;
use crate::engine::records::{TELEPORT, Trail};
use crate::route::found::Route;
use crate::step::{LinkId, Step};
use crate::traveller::Traveller;

/// Tells an empty route whom and what kind of space it is for.
#[inline]
pub(crate) fn label<S: SearchSpace>(space: &S, traveller: &Traveller, route: &mut Route<S::Node>) {
    route.traveller = *traveller;
    route.cell_size = space.tiles().map(|tiles| tiles.cells().cell_size());
}

/// Fills an empty route with a trail that skips no node.
pub(crate) fn write_trail<S: SearchSpace>(
    space: &S,
    traveller: &Traveller,
    mut trail: Trail<'_>,
    route: &mut Route<S::Node>,
) {
    let mut last = None;
    while let Some(visit) = trail.next() {
        let node = space.node(visit.key);
        match last.replace(node).filter(|_| visit.via == TELEPORT) {
            Some(last) => route.teleport_to(
                node,
                space.position(node),
                link_between(space, traveller, [last, node]),
            ),
            None => route.walk_to(node, space.position(node)),
        }
    }
}

/// Fills an empty route with the nodes of `keys`, by the cheapest step between each two. Returns false
/// if there is none somewhere. Other bodies are not looked at.
pub(crate) fn write_path<S: SearchSpace>(
    space: &S,
    traveller: &Traveller,
    keys: &[u64],
    route: &mut Route<S::Node>,
) -> bool {
    label(space, traveller, route);
    let (alone, fast) = (traveller.alone(), space.built_in(Sealed));
    let point =
        |node| fast.map_or_else(|| space.position(node), |fast| fast.point(node, traveller));
    let Some(&first) = keys.first() else {
        return true;
    };
    route.walk_to(space.node(first), point(space.node(first)));
    let mut rest = keys;
    loop {
        rest = &rest[fast.map_or(0, |fast| fast.write_walks(rest, &alone, route))..];
        let Some(&ends) = rest.first_chunk::<2>() else {
            return true;
        };
        let Some(step) = step_between(space, &alone, ends.map(|key| space.node(key)), |_| true)
        else {
            return false;
        };
        route.cost = route.cost + step.cost;
        let node = space.node(ends[1]);
        if step.teleport {
            route.teleport_to(node, point(node), step.link);
        } else {
            route.walk_to(node, point(node));
        }
        rest = &rest[1..];
    }
}

/// The first of the traveller's cheapest steps between two nodes that `accepts` takes.
pub(crate) fn step_between<S: SearchSpace>(
    space: &S,
    traveller: &Traveller,
    [from, to]: [S::Node; 2],
    accepts: impl Fn(&Step<S::Node>) -> bool,
) -> Option<Step<S::Node>> {
    let mut best: Option<Step<S::Node>> = None;
    space.steps_for(from, traveller, |step| {
        if step.to == to && accepts(&step) && best.is_none_or(|best| step.cost < best.cost) {
            best = Some(step);
        }
    });
    best
}

/// The link by which a search teleported between two nodes.
pub(crate) fn link_between<S: SearchSpace>(
    space: &S,
    traveller: &Traveller,
    ends: [S::Node; 2],
) -> Option<LinkId> {
    step_between(space, traveller, ends, |step| step.teleport)?.link
}
