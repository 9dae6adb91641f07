//! The two triangles of a cell, split from its corner (0, 0) to its corner (1, 1).

use glam::{IVec2, Vec2, Vec3};

use super::store::Ground;
use super::vertex::Node;
use crate::math::sqrt;

/// The ground at one column.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TerrainSample {
    /// In metres.
    pub height: f32,
    /// The upward unit normal of the triangle that has this height.
    pub normal: Vec3,
}

/// The corners of a cell's triangles, counter-clockwise from above.
pub(crate) const fn triangles() -> [[IVec2; 3]; 2] {
    [
        [IVec2::ZERO, IVec2::ONE, IVec2::X],
        [IVec2::ZERO, IVec2::Y, IVec2::ONE],
    ]
}

/// One of a cell's triangles.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Facet {
    /// The heights at corner (0, 0), at the corner off the diagonal, and at corner (1, 1).
    pub heights: [f32; 3],
    /// Whether the corner off the diagonal is (1, 0).
    pub along_x: bool,
}

impl Facet {
    #[inline]
    fn height(&self, across: Vec2) -> f32 {
        let [first, side, last] = self.heights;
        let [major, minor] = major_first(across);
        first + (side - first) * major + (last - side) * minor
    }

    #[inline]
    pub fn normal(&self, cell_size: f32) -> Vec3 {
        let [first, side, last] = self.heights;
        let (major, minor) = (first - side, side - last);
        let normal = if self.along_x {
            Vec3::new(major, cell_size, minor)
        } else {
            Vec3::new(minor, cell_size, major)
        };
        normal / sqrt(normal.length_squared())
    }
}

/// The column at a place between vertices.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spot {
    pub place: Vec2,
    pub cell: IVec2,
    /// The corners of its triangle.
    pub corners: [IVec2; 3],
    /// The nearest corner, with its depths interpolated among the corners that are like it.
    pub node: Node,
    pub height: f32,
}

impl Ground {
    #[inline(always)]
    pub fn height_at(&self, place: Vec2) -> Option<f32> {
        let (facet, across) = self.facet_at(place)?;
        Some(facet.height(across)).filter(|height| !height.is_nan())
    }

    #[inline]
    pub fn sample_at(&self, place: Vec2) -> Option<TerrainSample> {
        let (facet, across) = self.facet_at(place)?;
        let height = facet.height(across);
        (!height.is_nan()).then(|| TerrainSample {
            height,
            normal: facet.normal(self.setup.grid.step as f32),
        })
    }

    pub fn spot_at(&self, place: Vec2) -> Option<Spot> {
        let height = self.height_at(place)?;
        let (cell, across) = self.setup.grid.locate(place);
        let offsets = [IVec2::ZERO, side(across.x >= across.y), IVec2::ONE];
        let nodes = self.nodes_near(cell, offsets);
        let [major, minor] = major_first(across).map(|share| f64::from(share).clamp(0.0, 1.0));
        let weights = [1.0 - major, major - minor, minor];
        let nearest = nodes[usize::from(major > 0.5) + usize::from(minor > 0.5)];

        let limit = self.setup.strata(nearest.profile).limit;
        let is_like = |node: &Node| {
            node.profile == nearest.profile && (node.wear.dug > limit) == (nearest.wear.dug > limit)
        };
        let (mut dug, mut loose, mut thickest, mut node) = (0.5, 0.5, 0.0, nearest);
        for (corner, weight) in nodes.iter().zip(weights) {
            let wear = if is_like(corner) {
                corner.wear
            } else {
                nearest.wear
            };
            let share = f64::from(wear.loose) * weight;
            if share > thickest {
                (thickest, node.wear.loose_material) = (share, wear.loose_material);
            }
            (dug, loose) = (dug + f64::from(wear.dug) * weight, loose + share);
        }
        (node.wear.dug, node.wear.loose) = (dug as u32, loose as u32);
        let corners = offsets.map(|offset| cell + offset);
        Some(Spot {
            place,
            cell,
            corners,
            node,
            height,
        })
    }

    #[inline(always)]
    fn facet_at(&self, place: Vec2) -> Option<(Facet, Vec2)> {
        let grid = &self.setup.grid;
        if !grid.contains(place) {
            return None;
        }
        let (cell, across) = grid.locate(place);
        let along_x = across.x >= across.y;
        let at = grid.chunk_of(cell);
        let heights = match self.chunk(at) {
            Some(chunk) => {
                let (first, stride) = (grid.slot(at, cell), grid.stride());
                let side = core::hint::select_unpredictable(along_x, 1, stride);
                let rows = &chunk.heights[first..first + stride + 2];
                [rows[0], rows[side], rows[stride + 1]]
            }
            None if self.setup.base.is_flat() => [0.0; 3],
            None => self.base_facet(cell, along_x),
        };
        Some((Facet { heights, along_x }, across))
    }

    #[inline(never)]
    fn base_facet(&self, cell: IVec2, along_x: bool) -> [f32; 3] {
        [cell, cell + side(along_x), cell + 1]
            .map(|vertex| self.setup.base.height(&self.setup.grid, vertex))
    }
}

#[inline]
fn side(along_x: bool) -> IVec2 {
    if along_x { IVec2::X } else { IVec2::Y }
}

#[inline]
fn major_first(across: Vec2) -> [f32; 2] {
    [
        crate::math::most(across.x, across.y),
        crate::math::least(across.x, across.y),
    ]
}
