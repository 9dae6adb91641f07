//! The grid, how it is made, and what can be read from it.

use alloc::vec::Vec;
use core::fmt;

use glam::{IVec2, UVec2, Vec3, Vec3Swizzles};

use super::cells::Cells;
use super::rules::DiagonalRule;
use crate::error::NavError;
use crate::space::search_space::Revision;
use crate::store::mix::{bits, mix};
use crate::store::paged::Paged;
use crate::store::scratch::Scratch;
use crate::store::slots::Slots;
use crate::surface::links::Links;
use crate::surface::obstacle::Obstacle;
use crate::surface::walk::walk_grid;
use crate::tags::Tags;
use crate::tiles::layout::Layout;
use crate::tiles::rect::Rect;
use crate::tiles::stamps::Stamps;
use crate::tiles::tile_regions::{Components, TileRegions};
use crate::tiles::tiling::AREA;

/// A flat grid of cells that are blocked or have a cost of 1 or more. Its nodes are `IVec2`.
///
/// Cell `[x, y]` is walked at `origin + (x + 0.5, 0, y + 0.5) * cell_size`. A step costs its length
/// in metres times the mean cost of its two cells. Searches cross ground that costs 1 by jump
/// points. Each side has at most 32,768 cells, and the whole at most 8,192².
///
/// Two grids are equal if a search cannot tell them apart, whether cells were closed or stamped.
/// Clones share memory until they are edited.
#[derive(Clone)]
pub struct NavGrid {
    pub(super) cells: Cells,
    pub(super) costs: Paged<f32>,
    pub(super) tags: Paged<Tags>,
    /// How many cells cost more than 1.
    pub(super) dear_cells: u32,
    /// How many cells have each tag.
    pub(super) tagged_cells: [u32; 32],
    /// Twice the number of obstacles on a cell, plus 1 if it is closed under them.
    pub(super) cover: Paged<u32>,
    pub(super) obstacles: Slots<Obstacle>,
    pub(super) links: Links<IVec2>,
    /// Each open cell's component, with a page for each tile.
    pub(super) components: Paged<u16, AREA>,
    pub(super) regions: TileRegions,
    pub(super) stamps: Stamps,
    pub(super) work: Scratch<Work>,
}

walk_grid!(NavGrid, IVec2);

/// The working memory of an edit.
#[derive(Default)]
pub(super) struct Work {
    /// The tiles whose components may have changed.
    pub dirty: Vec<usize>,
    pub counts: Vec<u16>,
    pub components: Components,
    /// A row, and cells of it that are reached, as bits.
    pub reached: Vec<(usize, u32)>,
}

impl NavGrid {
    /// A grid of `[columns, rows]` open cells, with origin 0 and cell size 1.
    ///
    /// # Errors
    /// If it would have no cells or too many.
    pub fn new(size: impl Into<UVec2>) -> Result<Self, NavError> {
        Self::from_fn(size, |_, _| true)
    }

    /// The same, open where `is_open(x, y)` is true. It is called row by row.
    ///
    /// # Errors
    /// If it would have no cells or too many.
    pub fn from_fn(
        size: impl Into<UVec2>,
        mut is_open: impl FnMut(u32, u32) -> bool,
    ) -> Result<Self, NavError> {
        let layout = Layout::new(size.into(), Vec3::ZERO, 1.0)?;
        Ok(Self::of(Cells::new(
            layout,
            DiagonalRule::default(),
            |cell| is_open(cell.x as u32, cell.y as u32),
        )))
    }

    /// The columns and rows.
    pub fn size(&self) -> UVec2 {
        self.cells.layout.size
    }

    /// The low corner of cell `[0, 0]`, in metres.
    pub fn origin(&self) -> Vec3 {
        self.cells.layout.origin
    }

    /// The side of a cell, in metres.
    pub fn cell_size(&self) -> f32 {
        self.cells.layout.cell_size
    }

    /// When a step may go to a corner neighbour.
    pub fn diagonal_rule(&self) -> DiagonalRule {
        self.cells.diagonals
    }

    /// Whether a cell is on the grid, open, and under no obstacle.
    #[inline]
    pub fn is_open(&self, cell: impl Into<IVec2>) -> bool {
        self.cells.is_open_at(cell.into())
    }

    /// How many times dearer than plain ground a cell is, or `None` off the grid.
    pub fn cost(&self, cell: impl Into<IVec2>) -> Option<f32> {
        self.index(cell.into()).map(|index| self.costs.get(index))
    }

    /// A cell's tags, or `None` off the grid.
    pub fn tags(&self, cell: impl Into<IVec2>) -> Option<Tags> {
        self.index(cell.into()).map(|index| self.tags.get(index))
    }

    /// Where a cell is walked, in metres. It need not be on the grid.
    #[inline]
    pub fn position(&self, cell: impl Into<IVec2>) -> Vec3 {
        let center = self.cells.layout.center(cell.into());
        Vec3::new(center.x, self.origin().y, center.y)
    }

    /// The cell under or over a point, or `None` off the grid.
    pub fn cell_at(&self, point: impl Into<Vec3>) -> Option<IVec2> {
        let layout = &self.cells.layout;
        Some(layout.cell_near(point.into().xz())).filter(|&cell| layout.contains(cell))
    }

    /// Changes with each edit that a search could notice.
    #[inline]
    pub fn revision(&self) -> Revision {
        Revision(self.stamps.fingerprint())
    }

    /// A grid of these cells, with no costs, tags or obstacles.
    pub(super) fn of(cells: Cells) -> Self {
        let layout = cells.layout;
        let mut grid = Self {
            stamps: Stamps::for_tiles(shape(&cells), &layout.tiling),
            cells,
            costs: Paged::new(1.0),
            tags: Paged::new(Tags::NONE),
            dear_cells: 0,
            tagged_cells: [0; 32],
            cover: Paged::new(0),
            obstacles: Slots::default(),
            links: Links::new(0),
            components: Paged::new(0),
            regions: TileRegions::new(layout.tiling.count()),
            work: Scratch::default(),
        };
        layout.all().cells().for_each(|cell| {
            if !grid.cells.bitmaps.is_open(cell) {
                grid.record_cell(cell, 0);
            }
        });
        grid.work.0.dirty.extend(0..layout.tiling.count());
        grid.repair_regions();
        grid.regions.shrink();
        grid.work = Scratch::default();
        grid
    }

    /// Whether a cell on the grid would be open without its obstacles.
    pub(super) fn is_open_beneath(&self, cell: IVec2) -> bool {
        match self.cover.get(self.cells.layout.key(cell) as usize) {
            0 => self.cells.bitmaps.is_open(cell),
            cover => cover % 2 == 0,
        }
    }

    /// A cell's term in the stamps. It is 0 for plain open ground.
    pub(super) fn term(&self, cell: IVec2) -> u64 {
        let key = self.cells.layout.key(cell);
        let (open, cost, tags) = (
            self.cells.bitmaps.is_open(cell),
            self.costs.get(key as usize),
            self.tags.get(key as usize),
        );
        if open && cost == 1.0 && tags == Tags::NONE {
            return 0;
        }
        mix(mix(u64::from(key) << 1 | u64::from(open))
            ^ (bits(cost) << 32 | u64::from(tags.bits())))
    }

    /// Enters a cell's present state in place of the term `old`, in every tile whose steps it affects.
    pub(super) fn record_cell(&mut self, cell: IVec2, old: u64) {
        let (new, tiling) = (self.term(cell), self.cells.layout.tiling);
        for tile in tiling.touched_by(Rect::of(cell).grown(1)) {
            self.stamps.replace_in_tile(&tiling, tile, old, new);
        }
    }

    fn index(&self, cell: IVec2) -> Option<usize> {
        let layout = &self.cells.layout;
        layout.contains(cell).then(|| layout.key(cell) as usize)
    }
}

pub(super) fn shape(cells: &Cells) -> u64 {
    mix(cells.layout.hash() ^ cells.diagonals as u64)
}

impl PartialEq for NavGrid {
    fn eq(&self, other: &Self) -> bool {
        self.cells == other.cells
            && self.costs == other.costs
            && self.tags == other.tags
            && self.revision() == other.revision()
    }
}

impl fmt::Debug for NavGrid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NavGrid")
            .field("size", &self.size())
            .field("origin", &self.origin())
            .field("cell_size", &self.cell_size())
            .field("diagonals", &self.diagonal_rule())
            .field("revision", &self.revision())
            .finish_non_exhaustive()
    }
}
