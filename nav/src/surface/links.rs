//! The links of one grid, listed by tile.

use glam::{IVec2, Vec3Swizzles};

use super::link::Link;
use crate::check::at_most;
use crate::error::NavError;
use crate::step::LinkId;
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
    pub(super) priced: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Placed<N> {
    pub link: Link,
    /// The cells of its two points.
    pub cells: [IVec2; 2],
    /// Its nodes for the narrowest body, unless it sleeps.
    pub nodes: Option<[N; 2]>,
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
    pub(super) fn is_near(&self, placed: &Placed<N>, cell: IVec2) -> bool {
        placed
            .cells
            .iter()
            .any(|&end| (end - cell).abs().max_element() <= self.range)
    }
}
