//! The trait through which a space says that it lies on square cells.

use glam::{IVec2, UVec2, Vec2};

use crate::store::mix::mix;
use crate::tiles::rect::Rect;
use crate::tiles::tiling::Tiling;
use crate::traveller::Traveller;

/// The level of the square that holds any grid whole.
pub(crate) const TOP_LEVEL: u32 = 4;

/// A space whose nodes `N` stand in square cells, grouped into tiles of 32 x 32.
///
/// Implement it, and answer `Some(self)` from [`SearchSpace::tiles`](crate::SearchSpace::tiles).
/// The space then works with a [`RouteHierarchy`](crate::RouteHierarchy) and its fields and regions,
/// its routes can be straightened and keep to their cells when followed, a partial route needs no
/// flood, and a search in slices survives edits to tiles that it has not read.
///
/// ```
/// use underfoot_nav::glam::{IVec2, UVec2, Vec3};
/// use underfoot_nav::*;
///
/// /// An empty board on which a rook moves a square at a time.
/// struct Board;
///
/// impl SearchSpace for Board {
///     type Node = IVec2;
///
///     fn key(&self, at: IVec2) -> Option<u64> {
///         (at.min_element() >= 0 && at.max_element() < 500).then(|| (at.y * 500 + at.x) as u64)
///     }
///     fn node(&self, key: u64) -> IVec2 {
///         IVec2::new(key as i32 % 500, key as i32 / 500)
///     }
///     fn position(&self, at: IVec2) -> Vec3 {
///         Vec3::new(at.x as f32 + 0.5, 0.0, at.y as f32 + 0.5)
///     }
///     fn steps(&self, from: IVec2, mut visit: impl FnMut(Step<IVec2>)) {
///         for way in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y] {
///             visit(Step::new(from + way, Cost::ceil(1.0)));
///         }
///     }
///     fn tiles(&self) -> Option<&dyn TiledSpace<IVec2>> {
///         Some(self)
///     }
/// }
///
/// impl TiledSpace<IVec2> for Board {
///     fn cells(&self) -> CellGrid {
///         CellGrid::new([500, 500], [0.0, 0.0], 1.0)
///     }
///     fn cell_of(&self, at: IVec2) -> IVec2 {
///         at
///     }
///     fn nodes_in_cell(&self, cell: IVec2, visit: &mut dyn FnMut(IVec2)) {
///         visit(cell);
///     }
///     fn tile_stamp(&self, _: UVec2) -> u64 {
///         0 // It never changes.
///     }
/// }
///
/// let off_the_board = RouteQuery::new([490, 3], [510, 3]).allowing_partial();
/// let (mut search, mut route) = (NavSearch::new(&Board), Route::new());
/// assert_eq!(search.find(&Board, off_the_board, &mut route), RouteOutcome::Partial);
/// assert!(route.cost() == 9.0 && search.expanded() < 300);
/// ```
pub trait TiledSpace<N> {
    /// Where its cells lie. No edit may change it.
    fn cells(&self) -> CellGrid;

    /// The cell of a node, open or not. The node's position must be in that cell.
    fn cell_of(&self, node: N) -> IVec2;

    /// Calls `visit` with each open node of a cell on the grid, in a fixed order.
    fn nodes_in_cell(&self, cell: IVec2, visit: &mut dyn FnMut(N));

    /// A hash of what a tile's own cells hold and of the rules of movement, never of their history.
    /// It must also change with any teleport that starts or ends there.
    fn tile_stamp(&self, tile: UVec2) -> u64;

    /// Any hash of the stamps in a square of `8^level` tiles on a side, for levels 1 to 4. Level 4
    /// holds the whole grid, and a search with a hierarchy asks for it once.
    ///
    /// The default reads every tile. Keep sums, and finding what changed costs only what changed.
    fn square_stamp(&self, level: u32, square: UVec2) -> u64 {
        let tiles = tiles_in_square(&self.cells().tiling(), level, square.as_ivec2());
        tiles
            .cells()
            .fold(0, |hash, tile| mix(hash ^ self.tile_stamp(tile.as_uvec2())))
    }

    /// True only if a tile has no node, which saves asking each of its cells.
    fn is_tile_empty(&self, tile: UVec2) -> bool {
        let _ = tile;
        false
    }

    /// From how many cells away a change can alter the steps that a traveller has from a node.
    fn reach(&self, traveller: &Traveller) -> u32 {
        let _ = traveller;
        1
    }

    /// For a space in which other bodies block steps: a number that differs whenever they do.
    /// They are not in the stamps, nor in a hierarchy: see [`Traveller::sees_bodies`].
    fn bodies(&self) -> Option<u64> {
        None
    }
}

/// Where the cells of a [`TiledSpace`] lie on the ground plane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CellGrid {
    size: UVec2,
    origin: Vec2,
    cell_size: f32,
}

impl CellGrid {
    /// `size` is the columns and rows, each up to 32,768. `origin` is the low corner of cell
    /// `[0, 0]` as (x, z), and `cell_size` the side of a cell, both in metres.
    pub fn new(size: impl Into<UVec2>, origin: impl Into<Vec2>, cell_size: f32) -> Self {
        Self {
            size: size.into(),
            origin: origin.into(),
            cell_size,
        }
    }

    /// The columns and rows.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// The low corner of cell `[0, 0]`, as (x, z) in metres.
    pub fn origin(&self) -> Vec2 {
        self.origin
    }

    /// The side of a cell, in metres.
    pub fn cell_size(&self) -> f32 {
        self.cell_size
    }

    pub(crate) fn tiling(&self) -> Tiling {
        Tiling::new(self.size.min(UVec2::splat(1 << 15)))
    }

    /// The cells on the grid within `radius` metres of (x, z).
    pub(crate) fn cells_near(&self, center: Vec2, radius: f32) -> Rect {
        let [min, max] = [center - radius, center + radius].map(|corner| {
            let cells = ((corner - self.origin) / self.cell_size).floor().as_ivec2();
            cells.clamp(IVec2::splat(-(1 << 20)), IVec2::splat(1 << 20))
        });
        let near = Rect::new(min, max);
        near.intersection(self.tiling().all_cells())
    }
}

/// The tiles on the grid that lie in a square of `8^level` tiles on a side.
pub(crate) fn tiles_in_square(tiling: &Tiling, level: u32, square: IVec2) -> Rect {
    let (side, square) = (
        8i32.pow(level.min(TOP_LEVEL)),
        square.clamp(IVec2::NEG_ONE, IVec2::splat(1 << 12)),
    );
    Rect::new(square * side, (square + 1) * side - 1).intersection(tiling.all())
}
