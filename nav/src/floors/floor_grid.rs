//! The grid, and what can be read from it.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use glam::{IVec2, UVec2, Vec2, Vec3, Vec3Swizzles};

use super::bake::Baker;
use super::node::FloorNode;
use super::store::{FloorRef, Settings, Store};
use super::tile::{DROPS, OPEN, Record, Tile, TileWriter};
use super::walker::Walker;
use crate::error::NavError;
use crate::space::search_space::Revision;
use crate::store::mix::{bits, mix_all};
use crate::store::paged::Paged;
use crate::store::scratch::Scratch;
use crate::store::slots::Slots;
use crate::surface::links::Links;
use crate::surface::obstacle::Obstacle;
use crate::surface::walk::walk_grid;
use crate::tags::Tags;
use crate::tiles::layout::Layout;
use crate::tiles::lists::TileLists;
use crate::tiles::rect::Rect;
use crate::tiles::stamps::Stamps;
use crate::tiles::tile_regions::{Components, TileRegions};

/// A grid over the ground plane whose cells hold any number of floors, so that a bridge and the road
/// under it are different nodes. Bake one with [`FloorGrid::builder`].
///
/// A step costs its 3D length times the mean cost of its two floors. Each side has at most 32,768
/// cells and the whole at most 8,192². A column has at most 255 floors, and at least 63 always fit.
/// A floor takes about 15 bytes. Clones share the tiles that neither has changed.
///
/// Two grids are equal if they have the same settings, nodes, steps, obstacles and links.
#[derive(Clone)]
pub struct FloorGrid {
    pub(super) store: Store,
    pub(super) obstacles: Slots<Obstacle>,
    /// For each tile, the obstacles on it.
    pub(super) stamped: TileLists,
    pub(super) links: Links<FloorNode>,
    pub(super) regions: TileRegions,
    /// A region with fewer floors is hidden.
    min_region_size: u32,
    pub(super) stamps: Stamps,
    /// What each tile last added to its stamp.
    pub(super) terms: Paged<u64, 256>,
    /// How many floors are not the lowest of their column.
    pub(super) upper_floors: usize,
    /// How many tiles have a floor with tags.
    pub(super) tagged_tiles: usize,
    pub(super) work: Scratch<Work>,
}

walk_grid!(FloorGrid, FloorNode);

/// The working memory of an edit.
#[derive(Default)]
pub(super) struct Work {
    pub baker: Baker,
    /// The cells in which the source has changed.
    pub changes: Vec<Rect>,
    /// Tiles, each once, and their cells that are to be baked.
    pub parts: Vec<(usize, Rect)>,
    /// Those that are baked but not yet on the grid.
    pub fresh: Vec<TileWriter>,
    pub records: Vec<(usize, Record)>,
    pub tiles: Vec<usize>,
    pub finishing: Finishing,
}

/// The working memory of [`FloorGrid::finish_edit`].
#[derive(Default)]
pub(super) struct Finishing {
    pub tiles: Vec<usize>,
    /// For each floor of a tile, an earlier one of its component, or itself.
    pub leaders: Vec<u32>,
    pub components: Components,
}

impl FloorGrid {
    /// The columns and rows.
    pub fn size(&self) -> UVec2 {
        self.store.layout.size
    }

    /// The low corner of cell `[0, 0]`, as (x, z) in metres.
    pub fn origin(&self) -> Vec2 {
        self.store.layout.origin.xz()
    }

    /// The side of a cell, in metres.
    pub fn cell_size(&self) -> f32 {
        self.store.layout.cell_size
    }

    /// Who it was baked for.
    pub fn walker(&self) -> Walker {
        self.store.settings.walker
    }

    /// The radius of the widest body that it serves, in metres.
    #[inline]
    pub fn max_radius(&self) -> f32 {
        self.store.settings.max_radius
    }

    /// How many times dearer than plain ground a floor is, or `None` if it is gone.
    pub fn cost(&self, node: FloorNode) -> Option<f32> {
        self.store.floor(node).map(|floor| floor.kind().cost)
    }

    /// A floor's tags, or `None` if it is gone.
    pub fn tags(&self, node: FloorNode) -> Option<Tags> {
        self.store.floor(node).map(|floor| floor.kind().tags)
    }

    /// Whether the walker can stand at a node, which a re-bake may have taken away.
    #[inline]
    pub fn is_open(&self, node: FloorNode) -> bool {
        self.open(node).is_some()
    }

    /// Where a node is walked, in metres: on its floor, at the centre of its cell.
    /// The height is NaN if that floor is gone.
    #[inline]
    pub fn position(&self, node: FloorNode) -> Vec3 {
        let center = self.store.layout.center(node.cell);
        Vec3::new(
            center.x,
            self.store.floor(node).map_or(f32::NAN, |floor| floor.y()),
            center.y,
        )
    }

    /// The cell under or over a point, or `None` off the grid.
    pub fn cell_at(&self, point: impl Into<Vec3>) -> Option<IVec2> {
        let layout = &self.store.layout;
        Some(layout.cell_near(point.into().xz())).filter(|&cell| layout.contains(cell))
    }

    /// The nodes of a cell, lowest first.
    pub fn nodes_at(&self, cell: impl Into<IVec2>) -> impl Iterator<Item = FloorNode> {
        self.store
            .column(cell.into())
            .filter(|&floor| self.shows(floor))
            .map(|floor| floor.node)
    }

    /// The node nearest to `point` within `range` metres. A tie goes to the lowest layer, then row,
    /// then column. Walls between the two are not considered.
    pub fn nearest(&self, point: impl Into<Vec3>, range: f32) -> Option<FloorNode> {
        self.nearest_where(point.into(), range, |floor| self.shows(floor))
    }

    pub(super) fn nearest_where(
        &self,
        point: Vec3,
        range: f32,
        accepts: impl Fn(FloorRef<'_>) -> bool,
    ) -> Option<FloorNode> {
        let layout = &self.store.layout;
        if !(point.is_finite() && range >= 0.0) {
            return None;
        }
        let middle = layout
            .cell_near(point.xz())
            .clamp(IVec2::ZERO, layout.all().max);
        let on_grid = point
            .xz()
            .clamp(self.origin(), layout.to_world(layout.size.as_vec2()));
        let (outside, mut best) = (
            on_grid.distance_squared(point.xz()),
            (range * range, u32::MAX),
        );
        for ring in 0..layout.size.max_element() as i32 {
            let inside = (ring - 1).max(0) as f32 * layout.cell_size;
            if (outside + inside * inside) * 0.9999 > best.0 {
                break;
            }
            let sides = Rect::of(middle).grown(ring).sides();
            for side in &sides[..if ring == 0 { 1 } else { 4 }] {
                for node in side
                    .intersection(layout.all())
                    .cells()
                    .flat_map(|cell| self.store.column(cell))
                    .filter(|&floor| accepts(floor))
                    .map(|floor| floor.node)
                {
                    let candidate = (
                        self.position(node).distance_squared(point),
                        self.store.key(node),
                    );
                    best = if candidate < best { candidate } else { best };
                }
            }
        }
        (best.1 != u32::MAX).then(|| self.node_of(best.1))
    }

    /// Changes with each edit that a search could notice.
    #[inline]
    pub fn revision(&self) -> Revision {
        Revision(self.stamps.fingerprint())
    }

    /// The floor of a node that is open.
    #[inline]
    pub(super) fn open(&self, node: FloorNode) -> Option<FloorRef<'_>> {
        self.store.floor(node).filter(|&floor| self.shows(floor))
    }

    #[inline]
    pub(super) fn node_of(&self, key: u32) -> FloorNode {
        let node = self.store.loose_node(key);
        self.store.floor(node).map_or(node, |floor| floor.node)
    }

    #[inline]
    pub(super) fn shows(&self, floor: FloorRef<'_>) -> bool {
        floor.is_open()
            && (self.min_region_size == 0
                || self.regions.region_size(self.part(floor)) >= self.min_region_size)
    }

    /// A grid that still needs [`Self::with_tiles`].
    pub(super) fn new(
        size: UVec2,
        origin: Vec2,
        cell_size: f32,
        settings: Settings,
    ) -> Result<Self, NavError> {
        let layout = Layout::new(size, Vec3::new(origin.x, 0.0, origin.y), cell_size)?;
        settings.check(cell_size)?;
        Ok(Self {
            store: Store::new(layout, settings),
            obstacles: Slots::default(),
            stamped: TileLists::default(),
            links: Links::new(Self::link_range(settings.max_radius / cell_size)),
            regions: TileRegions::new(layout.tiling.count()),
            min_region_size: libm::ceilf(settings.min_region_area / (cell_size * cell_size)) as u32,
            // Landmarks of format 1 know a grid by this hash.
            stamps: Stamps::for_tiles(
                mix_all([layout.hash(), bits(settings.walker.radius())]),
                &layout.tiling,
            ),
            terms: Paged::new(0),
            upper_floors: 0,
            tagged_tiles: 0,
            work: Scratch::default(),
        })
    }

    /// Gives a new grid its first tiles, in their order, and derives the rest.
    pub(super) fn with_tiles(mut self, tiles: Vec<Arc<Tile>>) -> Self {
        let mut empty = None;
        for (number, mut tile) in tiles.into_iter().enumerate() {
            if tile.is_loaded && tile.records.is_empty() {
                tile = Arc::clone(empty.get_or_insert(tile));
            }
            self.put_tile(number, |old| *old = tile);
        }
        self.derive([self.store.layout.all()]);
        self.work = Scratch::default();
        self.regions.shrink();
        self
    }
}

impl PartialEq for FloorGrid {
    fn eq(&self, other: &Self) -> bool {
        let (a, b) = (&self.store, &other.store);
        let has_wide_bodies = a.settings.max_radius > a.settings.walker.radius();
        let steps = |record: &Record| {
            (record.flags & OPEN != 0).then_some((record.steps, record.flags & DROPS))
        };
        let same = |(a, b): (&Arc<Tile>, &Arc<Tile>)| {
            a.has_same_floors(b)
                && a.records.iter().map(steps).eq(b.records.iter().map(steps))
                && (!has_wide_bodies || a.walls == b.walls)
        };
        let things = |grid: &Self| {
            let links = grid
                .links
                .slots
                .iter()
                .map(|(_, placed)| placed.link.hash());
            links
                .chain(grid.obstacles.iter().map(|(_, obstacle)| obstacle.hash()))
                .fold(0, u64::wrapping_add)
        };
        (a.layout, a.settings, things(self)) == (b.layout, b.settings, things(other))
            && a.tiles.iter().zip(&b.tiles).all(same)
    }
}

impl fmt::Debug for FloorGrid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FloorGrid")
            .field("size", &self.size())
            .field("origin", &self.origin())
            .field("cell_size", &self.cell_size())
            .field("walker", &self.walker())
            .field("revision", &self.revision())
            .finish_non_exhaustive()
    }
}
