//! Where vertices, cells and chunks are.

use glam::{DVec2, IVec2, Vec2};

use crate::check::{check, check_count};
use crate::error::TerrainError;
use crate::hash::Hasher;
use crate::math::{MICRONS, floor, floor2, least, most, to_microns};

/// No coordinate or base height is further from zero than this, in metres.
pub(crate) const MAX_COORDINATE: f32 = 100_000.0;
const MAX_SIDE: f32 = 40_000.0;
pub(crate) const MAX_CHUNK_SIZE: u32 = 512;

/// The corners of a cell, row by row.
pub(crate) const CORNERS: [IVec2; 4] = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE];

/// A rectangle of grid indices, with both corners included. It is empty if `min` exceeds `max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Area {
    pub min: IVec2,
    pub max: IVec2,
}

impl Area {
    /// Adds nothing to a union.
    pub const EMPTY: Self = Self::new(IVec2::splat(1 << 30), IVec2::splat(-(1 << 30)));

    pub const fn new(min: IVec2, max: IVec2) -> Self {
        Self { min, max }
    }

    pub const fn point(at: IVec2) -> Self {
        Self::new(at, at)
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.min.x > self.max.x || self.min.y > self.max.y
    }

    #[inline]
    pub fn contains(self, at: IVec2) -> bool {
        self.min.x <= at.x && at.x <= self.max.x && self.min.y <= at.y && at.y <= self.max.y
    }

    #[inline]
    pub fn grow(self, by: i32) -> Self {
        Self::new(self.min - by, self.max + by)
    }

    /// The vertices of these cells.
    #[inline]
    pub fn corners(self) -> Self {
        Self::new(self.min, self.max + 1)
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    #[inline]
    pub fn overlap(self, other: Self) -> Self {
        Self::new(self.min.max(other.min), self.max.min(other.max))
    }

    /// Columns and rows, of an area that is not empty.
    #[inline]
    pub fn size(self) -> IVec2 {
        self.max - self.min + 1
    }

    pub fn count(self) -> u64 {
        if self.is_empty() {
            0
        } else {
            self.size().x as u64 * self.size().y as u64
        }
    }

    /// The index at `position` in the order of [`Self::points`].
    pub fn nth(self, position: u64) -> IVec2 {
        let columns = self.size().x as u64;
        self.min + IVec2::new((position % columns) as i32, (position / columns) as i32)
    }

    /// Where an index of the area comes in the order of [`Self::points`].
    #[inline]
    pub fn position(self, at: IVec2) -> usize {
        (at.y - self.min.y) as usize * self.size().x as usize + (at.x - self.min.x) as usize
    }

    /// Every index, row by row.
    #[inline]
    pub fn points(self) -> impl Iterator<Item = IVec2> {
        (self.min.y..self.max.y + 1)
            .flat_map(move |z| (self.min.x..self.max.x + 1).map(move |x| IVec2::new(x, z)))
    }

    /// The vertices within `radius` of `centre` along each axis. Both are in cells.
    #[inline]
    pub fn around(centre: DVec2, radius: f64) -> Self {
        Self::new(-floor2(radius - centre), floor2(centre + radius))
    }
}

/// The lattice of a terrain. Cell `[i, j]` has vertex `[i, j]` at its least corner.
#[derive(Clone, Debug)]
pub(crate) struct Grid {
    pub min: Vec2,
    pub max: Vec2,
    /// The side of a cell in metres: whole micrometres, so that 0.1 is a tenth even 10 km away.
    pub step: f64,
    pub per_metre: f64,
    origin: DVec2,
    pub cells: IVec2,
    /// Cells along a chunk's side.
    pub chunk_size: i32,
    /// The least power of two that is no smaller.
    pub chunk_level: u32,
    pub chunks: IVec2,
    /// 2⁴⁰ over the chunk size, rounded up, which divides any index by a multiplication.
    reciprocal: u64,
}

impl Grid {
    pub fn new(
        min: Vec2,
        max: Vec2,
        cell_size: f32,
        chunk_size: u32,
    ) -> Result<Self, TerrainError> {
        for (field, value) in [
            ("min x", min.x),
            ("min z", min.y),
            ("max x", max.x),
            ("max z", max.y),
        ] {
            check(field, value, -MAX_COORDINATE..=MAX_COORDINATE)?;
        }
        check("size along x", max.x - min.x, 0.01..=MAX_SIDE)?;
        check("size along z", max.y - min.y, 0.01..=MAX_SIDE)?;
        check("cell size", cell_size, 0.01..=16.0)?;
        check_count("chunk size", chunk_size as usize, 1..=MAX_CHUNK_SIZE)?;
        let step = f64::from(to_microns(cell_size)) / MICRONS;
        let origin = min.as_dvec2();
        // Bounds that miss a whole number of cells only by rounding get no sliver of a cell.
        let cells = (-floor2(1e-3 - (max.as_dvec2() - origin) / step)).max(IVec2::ONE);
        Ok(Self {
            min,
            max,
            step,
            per_metre: 1.0 / step,
            origin,
            cells,
            chunk_size: chunk_size as i32,
            chunk_level: chunk_size.next_power_of_two().ilog2(),
            chunks: (cells - 1) / chunk_size as i32 + 1,
            reciprocal: (1u64 << 40).div_ceil(chunk_size.into()),
        })
    }

    #[inline]
    pub fn contains(&self, place: Vec2) -> bool {
        place.x >= self.min.x
            && place.x <= self.max.x
            && place.y >= self.min.y
            && place.y <= self.max.y
    }

    /// A place in cells from the least corner.
    #[inline]
    pub fn to_cells(&self, place: Vec2) -> DVec2 {
        (place.as_dvec2() - self.origin) * self.per_metre
    }

    #[inline]
    pub fn to_world(&self, cells: DVec2) -> DVec2 {
        self.origin + cells * self.step
    }

    #[inline]
    pub fn to_place(&self, cells: DVec2) -> Vec2 {
        self.to_world(cells).as_vec2()
    }

    #[inline]
    pub fn place_of(&self, vertex: IVec2) -> Vec2 {
        self.to_place(vertex.as_dvec2())
    }

    /// The cell of a place that is in bounds, and how far across it the place is.
    #[inline]
    pub fn locate(&self, place: Vec2) -> (IVec2, Vec2) {
        // Adding 2²⁴ leaves the mantissa holding cells with 28 binary places, which saves two casts.
        const ONE: u64 = 1 << 28;
        const SHIFT: f64 = (1 << 24) as f64;
        let split = |cells: f64, count: i32| {
            let last = f64::from(count) + (SHIFT - 1.0 / ONE as f64);
            let fixed = least(last, most(SHIFT, cells + SHIFT)).to_bits() - SHIFT.to_bits();
            (
                (fixed / ONE) as i32,
                (fixed % ONE) as i32 as f32 / ONE as f32,
            )
        };
        let cells = self.to_cells(place);
        let ((column, u), (row, v)) = (split(cells.x, self.cells.x), split(cells.y, self.cells.y));
        (IVec2::new(column, row), Vec2::new(u, v))
    }

    pub fn nearest_vertex(&self, place: Vec2) -> IVec2 {
        floor2(self.to_cells(place) + 0.5).clamp(IVec2::ZERO, self.cells)
    }

    #[inline]
    pub fn vertices(&self) -> Area {
        Area::new(IVec2::ZERO, self.cells)
    }

    #[inline]
    pub fn all_cells(&self) -> Area {
        Area::new(IVec2::ZERO, self.cells - 1)
    }

    /// The vertices of every cell that a rectangle in metres reaches.
    pub fn vertices_over(&self, min: Vec2, max: Vec2) -> Area {
        let last = self.to_cells(max);
        let area = Area::new(
            floor2(self.to_cells(min)),
            IVec2::new(floor(last.x) + 1, floor(last.y) + 1),
        );
        area.overlap(self.vertices())
    }

    /// The corners in metres of some cells. The last cells reach at least to `max`.
    pub fn rectangle_of(&self, cells: Area) -> (Vec2, Vec2) {
        let far = self.place_of(cells.max + 1);
        (
            self.place_of(cells.min),
            Vec2::select(cells.max.cmpeq(self.cells - 1), far.max(self.max), far),
        )
    }

    /// The chunk of a cell.
    #[inline]
    pub fn chunk_of(&self, cell: IVec2) -> IVec2 {
        let divide = |index: i32| ((u64::from(index as u32) * self.reciprocal) >> 40) as i32;
        IVec2::new(divide(cell.x), divide(cell.y))
    }

    /// The chunk that keeps a vertex's state: that of its cell, or the last one for the far edge.
    #[inline]
    pub fn owner_of(&self, vertex: IVec2) -> IVec2 {
        self.chunk_of(vertex.min(self.cells - 1))
    }

    /// The chunks of some cells, or the owners of some vertices. The area must not be empty.
    #[inline]
    pub fn chunks_over(&self, area: Area) -> Area {
        Area::new(self.owner_of(area.min), self.owner_of(area.max))
    }

    #[inline]
    pub fn cells_of(&self, chunk: IVec2) -> Area {
        let min = chunk * self.chunk_size;
        Area::new(min, (min + self.chunk_size).min(self.cells) - 1)
    }

    /// The corners of a chunk's cells.
    #[inline]
    pub fn vertices_of(&self, chunk: IVec2) -> Area {
        self.cells_of(chunk).corners()
    }

    /// The vertices whose [owner](Self::owner_of) is `chunk`.
    #[inline]
    pub fn owned_by(&self, chunk: IVec2) -> Area {
        let cells = self.cells_of(chunk);
        let last = cells.max.cmpeq(self.cells - 1);
        Area::new(cells.min, IVec2::select(last, self.cells, cells.max))
    }

    /// Vertices in a row of a chunk's arrays.
    #[inline]
    pub fn stride(&self) -> usize {
        self.chunk_size as usize + 1
    }

    /// A chunk has at most 4 by 4 parts that are 2 to this power cells wide.
    #[inline]
    pub fn part_level(&self) -> u32 {
        self.chunk_level.saturating_sub(2)
    }

    /// Where a vertex is in the arrays of `chunk`.
    #[inline]
    pub fn slot(&self, chunk: IVec2, vertex: IVec2) -> usize {
        let local = vertex - chunk * self.chunk_size;
        (local.y * (self.chunk_size + 1) + local.x) as u32 as usize
    }

    /// Where row `z` of `area` is in the arrays of `chunk`.
    #[inline]
    pub fn row(&self, chunk: IVec2, area: Area, z: i32) -> core::ops::Range<usize> {
        let start = self.slot(chunk, area.min.with_y(z));
        start..start + area.size().x as usize
    }

    /// The cubic metres in one unit of ground, which is a micrometre at one vertex.
    #[inline]
    pub fn unit_volume(&self) -> f64 {
        self.step * self.step / MICRONS
    }

    /// A hash of the bounds and the cell size, and then of `more`.
    pub fn fingerprint(&self, more: [u64; 2]) -> u64 {
        let bounds = [self.min.x, self.min.y, self.max.x, self.max.y].map(|bound| bound + 0.0);
        Hasher::default()
            .floats(&bounds)
            .word(self.step.to_bits())
            .words(more)
            .finish()
    }
}

/// The bit of an index in its square of 8 by 8.
#[inline]
pub(crate) fn bit_of(at: IVec2) -> u64 {
    1 << ((at.y & 7) * 8 + (at.x & 7))
}
