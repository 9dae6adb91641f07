//! The steps that a grid's links give a body, and how they lower its estimates.

use glam::{IVec2, Vec3Swizzles};

use super::ground::{Body, Ground};
use super::link::Link;
use super::links::Placed;
use crate::cost::Cost;
use crate::engine::plan::Area;
use crate::engine::targets::Targets;
use crate::step::Step;
use crate::store::mix::{bits, mix_all};

/// Which steps of a node are asked for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Way {
    Out,
    In,
}

/// Where a link starts and ends for a body, unless it sleeps or the body is too wide for it.
pub(crate) fn find_nodes<G: Ground>(
    grid: &G,
    body: &Body<'_>,
    link: &Link,
) -> Option<[G::Node; 2]> {
    let fits = body.metres <= link.max_radius;
    let end = |end: usize| fits.then(|| grid.link_end(body, link.ends[end]))?;
    Some([end(0)?, end(1)?]).filter(|nodes| nodes[0] != nodes[1])
}

#[inline]
fn nodes<G: Ground>(grid: &G, body: &Body<'_>, placed: &Placed<G::Node>) -> Option<[G::Node; 2]> {
    if body.is_wide {
        find_nodes(grid, body, &placed.link)
    } else {
        placed.nodes
    }
}

/// Visits each link out of or into a node as a step to its other end. Its tags are the link's own.
#[cold]
pub(crate) fn steps<G: Ground>(
    grid: &G,
    body: &Body<'_>,
    node: G::Node,
    way: Way,
    mut visit: impl FnMut(Step<G::Node>),
) {
    let (links, cell) = (grid.links(body), G::cell(node, body));
    for (id, placed) in links.in_tile(grid.layout(body).tiling.index_of(cell)) {
        if links.is_near(placed, cell)
            && let Some(ends) = nodes(grid, body, placed)
            && let Some(here) = ends.iter().position(|&end| end == node)
            && (!placed.link.is_one_way || (here == 0) == (way == Way::Out))
        {
            let step = Step::new(ends[1 - here], cost(grid, body, &placed.link, ends));
            visit(Step {
                link: Some(id),
                ..step.with_tags(placed.link.tags).teleporting()
            });
        }
    }
}

/// Visits the cells of the entrance and the exit, and the cost, of each way through a priced link.
#[inline]
fn priced<G: Ground>(grid: &G, body: &Body<'_>, mut visit: impl FnMut([IVec2; 2], u64)) {
    let links = grid.links(body);
    if links.priced == 0 {
        return;
    }
    for (_, placed) in links.slots.iter() {
        if let Some(cost) = placed.link.cost
            && let Some(ends) = nodes(grid, body, placed)
        {
            let ([start, end], cost) = (ends.map(|node| G::cell(node, body)), Cost::ceil(cost).0);
            visit([start, end], cost);
            if !placed.link.is_one_way {
                visit([end, start], cost);
            }
        }
    }
}

impl Targets {
    /// For the goals in these areas of a grid, with its links.
    #[inline]
    pub fn on<G: Ground>(grid: &G, body: &Body<'_>, areas: &[Area]) -> Self {
        let layout = grid.layout(body);
        let mut targets = Self::new(
            areas
                .iter()
                .map(|area| layout.cells_in(area.min.xz(), area.max.xz())),
        );
        priced(grid, body, |cells, cost| {
            targets.allow_for(cells, cost, |gap| grid.least_cost(body, gap))
        });
        targets
    }
}

/// A hash of the links that lower estimates.
pub(crate) fn shortcuts_hash<G: Ground>(grid: &G, body: &Body<'_>) -> u64 {
    let mut hash = 0u64;
    priced(grid, body, |[from, to], cost| {
        if cost < grid.least_cost(body, (to - from).abs()) {
            let cells = [from.x, from.y, to.x, to.y].map(|index| index as u64);
            hash = hash.wrapping_add(mix_all(cells.into_iter().chain([cost])));
        }
    });
    hash
}

/// What a link adds to the stamp of each tile near its ends.
pub(crate) fn term<G: Ground>(grid: &G, placed: &Placed<G::Node>) -> u64 {
    let points = placed
        .nodes
        .iter()
        .flatten()
        .flat_map(|&node| grid.position(node).to_array());
    mix_all(points.map(bits).chain([placed.link.hash()]))
}

/// Without a cost of its own, a link is never cheaper than the estimate of a walk.
fn cost<G: Ground>(grid: &G, body: &Body<'_>, link: &Link, [start, end]: [G::Node; 2]) -> Cost {
    link.cost.map(Cost::ceil).unwrap_or_else(|| {
        let walk = grid.least_cost(body, (G::cell(end, body) - G::cell(start, body)).abs());
        Cost::ceil(grid.position(start).distance(grid.position(end))).max(Cost(walk))
    })
}
