//! Replaces the zigzag of a grid route by straight lines, and checks routes of either kind.

use glam::Vec3;

use super::found::Route;

/// Heights within this many metres of each other differ only by rounding.
const LEVEL: f32 = 1e-4;

/// A space as one traveller sees it.
pub(crate) trait Lines {
    type Node: Copy + Eq;

    fn is_open(&self, node: Self::Node) -> bool;
    /// Whether there is a step between two open nodes, of this kind.
    fn can_step(&self, from: Self::Node, to: Self::Node, teleport: bool) -> bool;
    /// How dear the ground at a node is, in any unit.
    fn cost(&self, node: Self::Node) -> f32;
    /// Where the traveller's centre is. The height is NaN if the node is gone.
    fn center(&self, node: Self::Node) -> Vec3;
    /// Walks straight from an open node to another, over no ground dearer than `max_cost`, and shows
    /// `visit` about one point a cell between them. The error is the share of the way that was free.
    fn walk(
        &self,
        ends: [Self::Node; 2],
        max_cost: f32,
        visit: impl FnMut(Vec3),
    ) -> Result<(), f32>;
}

/// Rewrites the points of a route, if it is open and not straight yet.
pub(crate) fn straighten<G: Lines>(grid: &G, route: &mut Route<G::Node>) {
    if !route.corners.is_empty() || !is_open(grid, route, None) {
        return;
    }
    let (nodes, mut corners, mut teleports) = (
        core::mem::take(&mut route.nodes),
        core::mem::take(&mut route.corners),
        core::mem::take(&mut route.teleports),
    );
    let mut first = 0;
    for last in teleports.iter().map(|it| it.node).chain([nodes.len() - 1]) {
        find_corners(grid, &nodes[..=last], first, &mut corners);
        first = last + 1;
    }

    route.points.clear();
    route.points.push(grid.center(nodes[0]));
    // No point before this one may be merged into a line.
    let (mut fixed, mut ahead) = (0, teleports.iter_mut().peekable());
    for pair in corners.windows(2) {
        let ends = [nodes[pair[0] as usize], nodes[pair[1] as usize]];
        let [start, end] = ends.map(|node| grid.center(node));
        if let Some(teleport) = ahead.next_if(|teleport| teleport.node == pair[0] as usize) {
            (teleport.point, fixed) = (route.points.len() - 1, route.points.len());
            route.points.push(end);
            continue;
        }
        if pair[1] > pair[0] + 1 {
            // A level line needs no points. They go in only once it has left its first height.
            let mut level = Some(start);
            let mut visit = |point: Vec3| match &mut level {
                Some(last) if (point.y - start.y).abs() <= LEVEL => *last = point,
                _ => {
                    if let Some(last) = level.take().filter(|&last| last != start) {
                        route.add_point_after(fixed, last);
                    }
                    route.add_point_after(fixed, point);
                }
            };
            let walked = grid.walk(ends, f32::INFINITY, &mut visit);
            debug_assert!(walked.is_ok());
            visit(end);
            if level.is_none() {
                continue;
            }
        }
        route.add_point_after(fixed, end);
    }
    (route.nodes, route.corners, route.teleports) = (nodes, corners, teleports);
}

/// Appends the corners of the walk from `nodes[first]` to the last node.
fn find_corners<G: Lines>(
    grid: &G,
    nodes: &[G::Node],
    first: usize,
    corners: &mut alloc::vec::Vec<u32>,
) {
    let joins = |from: usize, to: usize| {
        // A line may not cross ground dearer than the cheapest on the stretch that it replaces.
        let costs = nodes[from..=to].iter().map(|&node| grid.cost(node));
        let cheapest = costs.fold(
            f32::INFINITY,
            |least, cost| if cost < least { cost } else { least },
        );
        grid.walk([nodes[from], nodes[to]], cheapest, |_| {})
            .is_ok()
    };
    let (earlier, mut at) = (corners.len(), first);
    corners.push(first as u32);
    while at + 1 < nodes.len() {
        at = farthest(at, nodes.len() - 1, |to| joins(at, to));
        while let [.., before, _] = corners[earlier..]
            && joins(before as usize, at)
        {
            corners.pop();
        }
        corners.push(at as u32);
    }
}

/// Whether a route can still be walked, along its lines if it was straightened: all of it, or what
/// lies ahead of an `agent`.
pub(crate) fn is_open<G: Lines>(grid: &G, route: &Route<G::Node>, agent: Option<Vec3>) -> bool {
    let legs = if route.corners.is_empty() {
        route.nodes.len()
    } else {
        route.corners.len()
    };
    let place = |corner: usize| {
        route
            .corners
            .get(corner)
            .map_or(corner, |&place| place as usize)
    };
    let ends = |leg: usize| [leg, leg + 1].map(|corner| route.nodes[place(corner)]);
    let is_teleport = |leg| {
        route
            .teleports
            .binary_search_by_key(&place(leg), |it| it.node)
            .is_ok()
    };
    let Some(legs) = legs
        .checked_sub(1)
        .filter(|_| agent.is_none_or(Vec3::is_finite))
    else {
        return false;
    };

    // The leg that the agent is on, and the share of it that is left.
    let (mut first, mut left, mut least) = (0, 1.0, f32::INFINITY);
    for (leg, agent) in (0..legs).map_while(|leg| Some((leg, agent?))) {
        let [start, end] = ends(leg).map(|node| grid.center(node));
        let [start, end] = [start, end].map(|it| {
            if it.y.is_nan() {
                it.with_y(agent.y)
            } else {
                it
            }
        });
        let way = if is_teleport(leg) {
            Vec3::ZERO
        } else {
            end - start
        };
        let share = ((agent - start).dot(way) / (way.length_squared() + 1e-20)).clamp(0.0, 1.0);
        let distance = agent.distance_squared(start + way * share);
        if distance < least {
            (first, left, least) = (leg, 1.0 - share, distance);
        }
    }
    grid.is_open(route.nodes[place(legs)])
        && (first..legs).all(|leg| {
            let [from, to] = ends(leg);
            let is_line = place(leg + 1) > place(leg) + 1;
            if leg == first && left < 1.0 && is_line {
                let back = || grid.walk([to, from], f32::INFINITY, |_| {});
                return grid.is_open(to) && back().err().is_none_or(|free| free > left);
            }
            (leg == first && left == 0.0)
                || grid.is_open(from)
                    && match is_line {
                        true => grid.walk([from, to], f32::INFINITY, |_| {}).is_ok(),
                        false => grid.can_step(from, to, is_teleport(leg)),
                    }
        })
}

/// A far place in `from + 1..=last` that `joins` accepts, by doubling and then halving the stride.
/// The very next place needs no test.
fn farthest(from: usize, last: usize, joins: impl Fn(usize) -> bool) -> usize {
    let (mut good, mut bad) = (from + 1, last + 1);
    while good + 1 < bad {
        let trial = if bad > last {
            (2 * good - from).min(last)
        } else {
            good.midpoint(bad)
        };
        if joins(trial) {
            good = trial;
        } else {
            bad = trial;
        }
    }
    good
}
