//! Replaces the zigzag of a grid route by straight lines.
//!
//! A line is allowed if every square between four cell centres that it crosses can be walked along
//! all its sides and diagonals. That keeps it as far from walls as the cell centres themselves are,
//! so it passes no thin wall, and leaves room for a follower to cut corners.

use glam::{IVec2, Vec2, Vec3};

use crate::Route;
use crate::tiles::direction::{self, is_diagonal, turn};

/// A grid as one traveller sees it.
pub(crate) trait Walkable {
    type Node: Copy + Eq;

    fn cell(&self, node: Self::Node) -> IVec2;
    /// The neighbour in a direction, if the step there can be walked both ways.
    fn neighbour(&self, node: Self::Node, direction: usize) -> Option<Self::Node>;
    /// How many times dearer than plain ground a node is.
    fn cost(&self, node: Self::Node) -> f32;
    /// The point on the ground `offset` cells from a node's centre.
    fn point(&self, node: Self::Node, offset: Vec2) -> Vec3;
}

/// Rewrites the points of an open route.
pub(crate) fn straighten<G: Walkable>(grid: &G, route: &mut Route<G::Node>) {
    let (nodes, mut corners) = (
        core::mem::take(&mut route.nodes),
        core::mem::take(&mut route.corners),
    );
    let joins = |from: usize, to: usize| {
        // A line may not cross ground dearer than the cheapest on the stretch that it replaces.
        let costs = nodes[from..=to].iter().map(|&node| grid.cost(node));
        let cheapest = costs.fold(
            f32::INFINITY,
            |least, cost| if cost < least { cost } else { least },
        );
        walk_line(grid, nodes[from], nodes[to], cheapest, |_| {})
    };

    corners.clear();
    corners.push(0);
    let mut at = 0;
    while at + 1 < nodes.len() {
        at = farthest(at, nodes.len() - 1, |to| joins(at, to));
        while let [.., before, _] = corners[..]
            && joins(before as usize, at)
        {
            corners.pop();
        }
        corners.push(at as u32);
    }

    route.points.clear();
    route.add_point(grid.point(nodes[0], Vec2::ZERO));
    for pair in corners.windows(2) {
        let (from, to) = (nodes[pair[0] as usize], nodes[pair[1] as usize]);
        if pair[1] > pair[0] + 1 {
            let (start, end) = (grid.point(from, Vec2::ZERO), grid.point(to, Vec2::ZERO));
            let mut is_level = start.y == end.y;
            walk_line(grid, from, to, f32::INFINITY, |point| {
                is_level &= point.y == start.y
            });
            if !is_level {
                walk_line(grid, from, to, f32::INFINITY, |point| {
                    route.add_point(point)
                });
            }
        }
        route.add_point(grid.point(to, Vec2::ZERO));
    }
    (route.nodes, route.corners) = (nodes, corners);
}

/// Whether a route can still be walked: along its lines if it was straightened, and otherwise, as
/// between corners that are neighbours, wherever `can_step` says so.
pub(crate) fn is_open<G: Walkable>(
    grid: &G,
    route: &Route<G::Node>,
    can_step: impl Fn(G::Node, G::Node) -> bool,
) -> bool {
    if route.corners.is_empty() {
        return route
            .nodes
            .windows(2)
            .all(|pair| can_step(pair[0], pair[1]));
    }
    route.corners.windows(2).all(|pair| {
        let (from, to) = (route.nodes[pair[0] as usize], route.nodes[pair[1] as usize]);
        if pair[1] == pair[0] + 1 {
            can_step(from, to)
        } else {
            walk_line(grid, from, to, f32::INFINITY, |_| {})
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

/// Whether the line between two nodes can be walked without meeting ground dearer than `max_cost`.
/// `visit` sees where it crosses each column, or each row if it is steep, between its ends.
fn walk_line<G: Walkable>(
    grid: &G,
    from: G::Node,
    to: G::Node,
    max_cost: f32,
    mut visit: impl FnMut(Vec3),
) -> bool {
    let delta = grid.cell(to) - grid.cell(from);
    let (long, short) = (delta.abs().max_element(), delta.abs().min_element());
    let (x, y) = (IVec2::X * delta.x.signum(), IVec2::Y * delta.y.signum());
    let (major, minor) = if delta.x.abs() >= delta.y.abs() {
        (x, y)
    } else {
        (y, x)
    };
    let Some(along) = direction::of_offset(major) else {
        return from == to;
    };
    let slanted = direction::of_offset(major + minor).unwrap_or(along);
    let aside = direction::of_offset(minor).unwrap_or(along);

    let step = |node, direction| {
        grid.neighbour(node, direction)
            .filter(|&next| grid.cost(next) <= max_cost)
    };
    // The square whose near corner is `node`. Gives its corners along, aside and opposite.
    let square = |node| {
        let (ahead, beside, opposite) =
            (step(node, along)?, step(node, aside)?, step(node, slanted)?);
        let across = turn(aside, if turn(along, 2) == aside { 1 } else { 7 });
        (grid.neighbour(ahead, across) == Some(beside)).then_some([ahead, beside, opposite])
    };
    let mut walk = || {
        // The line passes `rest / long` of a cell to the side of `node`.
        let (mut node, mut rest) = (from, 0);
        for column in 1..=long {
            rest += short;
            node = if !is_diagonal(slanted) {
                step(node, along)?
            } else if rest < long {
                square(node)?[0]
            } else {
                let [_, beside, opposite] = square(node)?;
                rest -= long;
                if rest > 0 {
                    square(beside)?;
                }
                opposite
            };
            if column < long {
                visit(grid.point(node, minor.as_vec2() * (rest as f32 / long as f32)));
            }
        }
        Some(node)
    };
    walk() == Some(to)
}
