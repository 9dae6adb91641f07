//! The grid, and what can be read from it.

use alloc::vec::Vec;
use core::fmt;

use glam::{IVec2, UVec2, Vec2, Vec3, Vec3Swizzles};

use super::clearance::Marks;
use super::source::Floor;
use super::store::{FloorNode, Standing, Store};
use super::walker::Walker;
use crate::store::mix::{bits, mix_all};
use crate::store::scratch::Scratch;
use crate::tiles::layout::Layout;
use crate::tiles::rect::Rect;
use crate::tiles::regions::Regions;
use crate::{NavError, Revision};

/// A grid over the ground plane whose cells hold any number of floors, so that a bridge and the road
/// under it are different nodes. Bake one with [`FloorGrid::builder`].
///
/// A step costs its 3D length times the mean cost of its two floors. Each side has at most 32,768
/// cells and the whole at most 8,192². A column has at most 255 floors, and at least 63 always fit.
/// A floor takes about 100 bytes. Clones share the chunks that neither has re-baked.
#[derive(Clone)]
pub struct FloorGrid {
    pub(super) store: Store,
    pub(super) walker: Walker,
    pub(super) regions: Regions,
    pub(super) work: Scratch<Work>,
}

/// The working memory of a bake.
#[derive(Default)]
pub(super) struct Work {
    pub floors: Vec<Floor>,
    pub standings: Vec<Standing>,
    pub counts: Vec<u8>,
    pub keys: Vec<u32>,
    pub marks: Marks,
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
        self.walker
    }

    /// Whether the walker can stand at a node, which a re-bake may have taken away.
    #[inline]
    pub fn is_open(&self, node: FloorNode) -> bool {
        self.store.open(node).is_some()
    }

    /// Where a node is walked, in metres: on its floor, at the centre of its cell.
    /// The height is NaN if that floor is gone.
    #[inline]
    pub fn position(&self, node: FloorNode) -> Vec3 {
        let center = self.store.layout.center(node.cell);
        Vec3::new(
            center.x,
            self.store
                .spot(node)
                .map_or(f32::NAN, |spot| spot.standing.y),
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
            .floors(cell.into())
            .filter(|(_, spot)| spot.clear)
            .map(|(node, _)| node)
    }

    /// The node nearest to `point` within `range` metres. A tie goes to the lowest layer, then row,
    /// then column. Walls between the two are not considered.
    pub fn nearest(&self, point: impl Into<Vec3>, range: f32) -> Option<FloorNode> {
        let (point, layout) = (point.into(), &self.store.layout);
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
            let Rect { min, max } = Rect::of(middle).grown(ring);
            let sides = [
                Rect {
                    min,
                    max: max.with_y(min.y),
                },
                Rect {
                    min: min.with_y(max.y),
                    max,
                },
                Rect {
                    min,
                    max: max.with_x(min.x),
                },
                Rect {
                    min: min.with_x(max.x),
                    max,
                },
            ];
            for side in &sides[..if ring == 0 { 1 } else { 4 }] {
                for node in side
                    .intersection(layout.all())
                    .cells()
                    .flat_map(|cell| self.nodes_at(cell))
                {
                    let candidate = (
                        self.position(node).distance_squared(point),
                        self.store.key(node),
                    );
                    best = if candidate < best { candidate } else { best };
                }
            }
        }
        (best.1 != u32::MAX).then(|| self.store.node(best.1))
    }

    /// Changes with each re-bake that a search could notice.
    #[inline]
    pub fn revision(&self) -> Revision {
        Revision(self.store.stamps.fingerprint())
    }

    /// A grid with no floors.
    pub(super) fn empty(
        size: UVec2,
        origin: Vec2,
        cell_size: f32,
        walker: Walker,
    ) -> Result<Self, NavError> {
        let layout = Layout::new(size, Vec3::new(origin.x, 0.0, origin.y), cell_size)?;
        walker.check(cell_size)?;
        // Far enough to land clear of the ledge.
        let max_span = (walker.radius() / cell_size) as i32 + 2;
        let store = Store::new(
            layout,
            max_span,
            mix_all([layout.hash(), bits(walker.radius())]),
        );
        Ok(Self {
            store,
            walker,
            regions: Regions::new(),
            work: Scratch::default(),
        })
    }
}

impl PartialEq for FloorGrid {
    fn eq(&self, other: &Self) -> bool {
        self.walker == other.walker && self.store == other.store
    }
}

impl fmt::Debug for FloorGrid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FloorGrid")
            .field("size", &self.size())
            .field("origin", &self.origin())
            .field("cell_size", &self.cell_size())
            .field("walker", &self.walker)
            .field("revision", &self.revision())
            .finish_non_exhaustive()
    }
}
