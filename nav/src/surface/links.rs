//! The links of one grid, and the steps that they give.

use glam::{IVec2, Vec3Swizzles};

use super::ground::{Body, Ground};
use super::link::Link;
use crate::check::at_most;
use crate::cost::Cost;
use crate::error::NavError;
use crate::space::step::{LinkId, Step};
use crate::store::mix::{bits, mix_all};
use crate::store::slots::Slots;
use crate::tiles::layout::Layout;
use crate::tiles::lists::TileLists;
use crate::tiles::rect::Rect;

const MAX_LINKS: usize = 1 << 20;

#[derive(Clone)]
pub struct Links<N> {
    pub(crate) slots: Slots<Placed<N>>,
    /// For each tile, the links with an end that could be in it.
    near: TileLists,
    /// How many cells an end's node may be from its point.
    range: i32,
    count: usize,
    /// How many have a cost of their own, which may be less than a walk's.
    priced: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Placed<N> {
    pub link: Link,
    /// The cells of its two points.
    pub cells: [IVec2; 2],
    /// Its nodes for the narrowest body, unless it sleeps.
    pub nodes: Option<[N; 2]>,
}

/// Which steps of a node are asked for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Way {
    Out,
    In,
}

impl<N: Copy + Eq> Links<N> {
    pub(crate) fn new(range: i32) -> Self {
        Self {
            slots: Slots::default(),
            near: TileLists::default(),
            range,
            count: 0,
            priced: 0,
        }
    }

    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Refuses a link that cannot be added, and otherwise gives it asleep.
    pub(crate) fn place(&self, layout: &Layout, link: Link) -> Result<Placed<N>, NavError> {
        link.check()?;
        at_most("links", self.count + 1, MAX_LINKS)?;
        let cells = link.ends.map(|end| layout.cell_near(end.xz()));
        match (0..2).find(|&end| !layout.contains(cells[end])) {
            Some(end) => Err(NavError::OffGrid {
                what: "an end of the link",
                point: link.ends[end],
            }),
            None => Ok(Placed {
                link,
                cells,
                nodes: None,
            }),
        }
    }

    pub(crate) fn insert(&mut self, layout: &Layout, placed: Placed<N>) -> LinkId {
        let handle = self.slots.insert(placed);
        self.list(layout, handle.index, &placed);
        LinkId(handle)
    }

    /// Takes over links that are placed and asleep, with their ids.
    pub(crate) fn adopt(&mut self, layout: &Layout, slots: Slots<Placed<N>>) {
        debug_assert!(self.is_empty());
        slots
            .iter()
            .for_each(|(handle, placed)| self.list(layout, handle.index, placed));
        self.slots = slots;
    }

    pub(crate) fn remove(&mut self, layout: &Layout, id: LinkId) -> Option<Placed<N>> {
        let placed = self.slots.remove(id.0)?;
        self.tiles(layout, &placed)
            .for_each(|tile| self.near.remove(tile, id.0.index));
        self.count -= 1;
        self.priced -= usize::from(placed.link.cost.is_some());
        Some(placed)
    }

    /// The links with an end that could be in a tile.
    #[inline]
    pub(crate) fn in_tile(&self, tile: usize) -> impl Iterator<Item = (LinkId, &Placed<N>)> {
        let slots = self
            .near
            .of(tile)
            .iter()
            .filter_map(|&index| self.slots.at(index));
        slots.map(|(handle, placed)| (LinkId(handle), placed))
    }

    pub(crate) fn count_in_tile(&self, tile: usize) -> usize {
        self.near.of(tile).len()
    }

    /// One of those, as a copy, for a loop that edits the grid.
    pub(crate) fn nth_in_tile(&self, tile: usize, place: usize) -> (LinkId, Placed<N>) {
        let (handle, &placed) = self
            .slots
            .at(self.near.of(tile)[place])
            .expect("a listed link exists");
        (LinkId(handle), placed)
    }

    /// Whether a link could have an end in this cell.
    #[inline(always)]
    pub(crate) fn may_end_in(&self, layout: &Layout, cell: IVec2) -> bool {
        !self.is_empty()
            && self
                .in_tile(layout.tiling.index_of(cell))
                .any(|(_, placed)| self.is_near(placed, cell))
    }

    /// The tiles that could hold an end of a link, some perhaps twice.
    pub(crate) fn tiles(
        &self,
        layout: &Layout,
        placed: &Placed<N>,
    ) -> impl Iterator<Item = usize> + use<N> {
        let (tiling, range) = (layout.tiling, self.range);
        placed
            .cells
            .into_iter()
            .flat_map(move |cell| tiling.touched_by(Rect::of(cell).grown(range)))
    }

    fn list(&mut self, layout: &Layout, index: u32, placed: &Placed<N>) {
        self.tiles(layout, placed)
            .for_each(|tile| self.near.insert(tile, index));
        self.count += 1;
        self.priced += usize::from(placed.link.cost.is_some());
    }

    #[inline]
    fn is_near(&self, placed: &Placed<N>, cell: IVec2) -> bool {
        placed
            .cells
            .iter()
            .any(|&end| (end - cell).abs().max_element() <= self.range)
    }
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
pub(crate) fn priced<G: Ground>(grid: &G, body: &Body<'_>, mut visit: impl FnMut([IVec2; 2], u64)) {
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
