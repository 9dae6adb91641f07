//! Makes a route of the nodes that a hierarchy gave.

use crate::space::built_in::{Sealed, step_between};
use crate::{Route, SearchSpace, Traveller};

/// Fills an empty route with the nodes of `keys`, by the cheapest step between each two. Returns false
/// if there is none somewhere. Other bodies are not looked at.
pub(crate) fn write_path<S: SearchSpace>(
    space: &S,
    traveller: &Traveller,
    keys: &[u64],
    route: &mut Route<S::Node>,
) -> bool {
    route.label(space, traveller);
    let (alone, fast, mut last) = (traveller.alone(), space.built_in(Sealed), None);
    keys.iter().all(|&key| {
        let node = space.node(key);
        let point = fast.map_or_else(|| space.position(node), |fast| fast.point(node, traveller));
        let Some(last) = last.replace(node) else {
            route.walk_to(node, point);
            return true;
        };
        if let Some(cost) = fast.and_then(|fast| fast.plain_walk([last, node], &alone)) {
            route.cost = route.cost + cost;
            route.walk_to(node, point);
            return true;
        }
        step_between(space, &alone, [last, node], |_| true)
            .inspect(|step| {
                route.cost = route.cost + step.cost;
                if step.teleport {
                    route.teleport_to(node, point, step.link)
                } else {
                    route.walk_to(node, point)
                }
            })
            .is_some()
    })
}
