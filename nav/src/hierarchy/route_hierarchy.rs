//! The hierarchy, and what can be read from it.

use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt;

use glam::{IVec2, UVec2};

use super::seen::Seen;
use super::slots::{Address, corner};
use super::table::Table;
use super::work::Work;
use crate::check::{CELL_SIZE, COORDINATE};
use crate::error::NavError;
use crate::space::search_space::SearchSpace;
use crate::space::tiled_space::{CellGrid, TOP_LEVEL};
use crate::store::mix::mix_all;
use crate::store::paged::Paged;
use crate::store::scratch::Scratch;
use crate::store::threads::Progress;
use crate::tiles::tile_regions::{Part, TileRegions};
use crate::tiles::tiling::Tiling;
use crate::traveller::Traveller;

/// Makes long routes in a [tiled space](crate::TiledSpace) some hundred times faster to find, for about
/// 1% more cost, and is repaired tile by tile when the space changes.
///
/// It is a pure function of the space and of one [`Traveller`], so after any edits, rollbacks and loads
/// [`update`](Self::update) makes it equal a new one. It is never wrong about whether there is a route.
/// It takes about 12 bytes a cell, less where tiles are alike, and clones share their memory.
///
/// ```
/// use underfoot_nav::*;
///
/// let mut grid = NavGrid::new([300, 300])?;
/// grid.set_cost([150, 150], 5.0)?;
/// let mut hierarchy = RouteHierarchy::new(&grid)?;
/// grid.stamp(Obstacle::rect([100.0, 0.0], [101.0, 290.0]))?;
/// hierarchy.update(&grid)?;
///
/// let (mut search, mut route) = (NavSearch::new(&grid), Route::new());
/// let query = RouteQuery::new([0, 0], [299, 0]).with_hierarchy(&hierarchy);
/// assert_eq!(search.find(&grid, query, &mut route), RouteOutcome::Found);
/// assert!(search.used_hierarchy());
/// # Ok::<(), NavError>(())
/// ```
#[derive(Clone)]
pub struct RouteHierarchy {
    pub(super) traveller: Traveller,
    pub(super) cells: CellGrid,
    pub(super) tiling: Tiling,
    pub(super) tables: Vec<Arc<Table>>,
    pub(super) seen: Seen,
    /// For each tile, a hash of what its table was last found right for, or 0. It only saves work.
    pub(super) contents: Paged<u64, 256>,
    /// Every jump, sorted.
    pub(super) arrivals: Arc<Vec<Arrival>>,
    /// The least of the tables' least costs.
    pub(super) least_steps: [u64; 2],
    /// The least cost of crossing a cell along an axis, and what a diagonal adds to that.
    pub(super) least_costs: [u64; 2],
    /// The cells and the cost of each jump that is cheaper than any walk.
    pub(super) shortcuts: Arc<Vec<([IVec2; 2], u64)>>,
    /// A hash of the traveller and of the space that it is right for.
    pub(super) id: u64,
    pub(super) regions: TileRegions,
    pub(super) work: Scratch<Work>,
}

/// A jump, as the tile that it lands in knows it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Arrival {
    pub tile: u32,
    pub slot: u32,
    pub source: u32,
    /// Its place among the jumps of its source.
    pub jump: u32,
}

impl RouteHierarchy {
    /// A hierarchy for the narrowest body, which avoids nothing. With the `parallel` feature it is built
    /// on all cores.
    ///
    /// # Errors
    /// If the space has no [tiles](SearchSpace::tiles), or its [`CellGrid`] is out of range.
    pub fn new<S: SearchSpace + Sync>(space: &S) -> Result<Self, NavError> {
        Self::new_with_progress(space, Traveller::new(), |_| {})
    }

    /// A hierarchy for any traveller. `progress` is called after each tile, from any thread.
    ///
    /// # Errors
    /// As [`Self::new`], or if the space does not serve the traveller's radius.
    pub fn new_with_progress<S: SearchSpace + Sync>(
        space: &S,
        traveller: Traveller,
        progress: impl Fn(Progress) + Sync,
    ) -> Result<Self, NavError> {
        let mut hierarchy = Self::empty(checked_cells(space, &traveller)?, traveller)?;
        hierarchy.build(space, progress);
        Ok(hierarchy)
    }

    /// A hierarchy for another traveller, which shares the tiles that are the same to both. That also
    /// saves most of the time that those would take.
    ///
    /// # Errors
    /// As [`Self::new_with_progress`].
    pub fn for_traveller<S: SearchSpace + Sync>(
        &self,
        space: &S,
        traveller: Traveller,
    ) -> Result<Self, NavError> {
        let mut hierarchy = Self::empty(checked_cells(space, &traveller)?, traveller)?;
        if hierarchy.cells == self.cells {
            (hierarchy.tables, hierarchy.arrivals) =
                (self.tables.clone(), Arc::clone(&self.arrivals));
        }
        hierarchy.build(space, |_| {});
        Ok(hierarchy)
    }

    /// Catches up with any edits, rollback or load. It finds the changed tiles itself, and the work
    /// follows their number. Returns how many tiles it made again.
    ///
    /// # Errors
    /// If the space has other cells than the one that it was made for, or does not serve its traveller.
    pub fn update<S: SearchSpace>(&mut self, space: &S) -> Result<usize, NavError> {
        if checked_cells(space, &self.traveller)? != self.cells {
            return Err(NavError::OtherGrid);
        }
        Ok(space.tiles().map_or(0, |tiles| self.repair(space, tiles)))
    }

    /// Whether it is right for the space as that is now. A search goes without one that is not.
    #[inline]
    pub fn is_current<S: SearchSpace>(&self, space: &S) -> bool {
        space.tiles().is_some_and(|tiles| {
            tiles.cells() == self.cells
                && tiles.square_stamp(TOP_LEVEL, UVec2::ZERO) == self.seen.whole()
        })
    }

    /// Whom it is for.
    #[inline]
    pub fn traveller(&self) -> Traveller {
        self.traveller
    }

    /// Whether two open nodes are in one region for its traveller, which takes no search.
    ///
    /// False is certain. True is certain too, unless the hierarchy is stale, or only one-way steps
    /// join the two: drops, links, or the step out of an avoided cell.
    pub fn are_connected<S: SearchSpace>(
        &self,
        space: &S,
        from: impl Into<S::Node>,
        to: impl Into<S::Node>,
    ) -> bool {
        let [from, to] = [from.into(), to.into()]
            .map(|node| self.is_current(space).then(|| self.region(space, node)));
        from == to && from != Some(None)
    }

    /// Calls `visit` with the node of each portal, for drawing. One on the line between two tiles comes
    /// once. It visits none if it is not current.
    pub fn portals<S: SearchSpace>(&self, space: &S, mut visit: impl FnMut(S::Node)) {
        let Some(tiles) = space.tiles().filter(|_| self.is_current(space)) else {
            return;
        };
        for (tile, table) in self.tables.iter().enumerate() {
            let own = &table.portals[table.sides[1] as usize..];
            own.iter()
                .filter_map(|portal| self.address(tile, portal.slot).node(tiles))
                .for_each(&mut visit);
        }
    }

    /// For a space that it is current for.
    #[inline]
    pub(crate) fn region<S: SearchSpace>(&self, space: &S, node: S::Node) -> Option<u32> {
        let (tile, slot) = self.locate(Address::of(space.tiles()?, node)?)?;
        Some(
            self.regions
                .region(Part::new(tile, self.tables[tile].component(slot))),
        )
    }

    /// Whether any node of a tile is in a region.
    pub(crate) fn has_region_in(&self, tile: usize, region: u32) -> bool {
        let table = &self.tables[tile];

        !table.is_empty()
            && (0..table.component_count)
                .any(|component| self.regions.region(Part::new(tile, component)) == region)
    }

    /// The tile whose own cells hold a node, and its slot there.
    #[inline]
    pub(super) fn locate(&self, address: Address) -> Option<(usize, u32)> {
        let tile = self
            .tiling
            .all_cells()
            .contains(address.cell)
            .then(|| self.tiling.index_of(address.cell))?;
        Some((tile, self.slot_in(tile, address)?))
    }

    #[inline]
    pub(super) fn slot_in(&self, tile: usize, address: Address) -> Option<u32> {
        let table = &self.tables[tile];
        table
            .slots
            .slot(address.moved(-corner(&self.tiling, tile)))
            .filter(|&slot| !table.is_empty() && table.holds(slot))
    }

    #[inline]
    pub(super) fn address(&self, tile: usize, slot: u32) -> Address {
        self.tables[tile]
            .slots
            .address(slot)
            .moved(corner(&self.tiling, tile))
    }

    /// The jumps that land in a tile.
    #[inline]
    pub(super) fn arrivals_in(&self, tile: usize) -> impl Iterator<Item = &Arrival> {
        let first = self
            .arrivals
            .partition_point(|arrival| (arrival.tile as usize) < tile);
        self.arrivals[first..]
            .iter()
            .take_while(move |arrival| arrival.tile as usize == tile)
    }

    /// No walk across `gap` cells costs less.
    #[inline(always)]
    pub(super) fn least_cost(&self, gap: IVec2) -> u64 {
        gap.max_element() as u64 * self.least_costs[0]
            + gap.min_element() as u64 * self.least_costs[1]
    }

    pub(super) fn update_id(&mut self) {
        let size = self.cells.size().to_array().map(u64::from);
        self.id = mix_all(
            size.into_iter()
                .chain([self.seen.whole(), self.traveller.hash()]),
        );
    }

    pub(super) fn empty(cells: CellGrid, traveller: Traveller) -> Result<Self, NavError> {
        let size = cells.size();
        if size.min_element() == 0 || size.max_element() > 1 << 15 {
            return Err(NavError::GridSize { size });
        }
        CELL_SIZE.check("the cell size", cells.cell_size())?;
        COORDINATE.check_all("a coordinate of the origin", &cells.origin().to_array())?;
        let tiling = cells.tiling();
        Ok(Self {
            traveller,
            cells,
            tiling,
            tables: vec![Arc::default(); tiling.count()],
            seen: Seen::default(),
            contents: Paged::new(0),
            arrivals: Arc::default(),
            least_steps: [0; 2],
            least_costs: [0; 2],
            shortcuts: Arc::default(),
            id: 0,
            regions: TileRegions::new(tiling.count()),
            work: Scratch::default(),
        })
    }
}

fn checked_cells<S: SearchSpace>(space: &S, traveller: &Traveller) -> Result<CellGrid, NavError> {
    traveller.check(space.max_radius())?;
    space
        .tiles()
        .map(|tiles| tiles.cells())
        .ok_or(NavError::NotTiled)
}

impl PartialEq for RouteHierarchy {
    fn eq(&self, other: &Self) -> bool {
        (self.traveller, self.cells, &self.seen, &self.tables)
            == (other.traveller, other.cells, &other.seen, &other.tables)
    }
}

impl fmt::Debug for RouteHierarchy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RouteHierarchy")
            .field("cells", &self.cells)
            .field("traveller", &self.traveller)
            .finish_non_exhaustive()
    }
}
