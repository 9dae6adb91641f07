//! Makes a route of the nodes that a hierarchy gave.

use super::found::Route;
use crate::space::built_in::{Sealed, step_between};
use crate::space::search_space::SearchSpace;
use crate::traveller::Traveller;

/// Fills an empty route with the nodes of `keys`, by the cheapest step between each two. Returns false
/// if there is none somewhere. Other bodies are not looked at.
pub(crate) fn write_path<S: SearchSpace>(
    space: &S,
    traveller: &Traveller,
    keys: &[u64],
    route: &mut Route<S::Node>,
) -> bool {
    route.label(space, traveller);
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
