//! Where a grid's cells lie in the world, their keys, and what a step between them costs.

use core::f64::consts::SQRT_2;

use glam::{IVec2, UVec2, Vec2, Vec3, Vec3Swizzles};

use super::direction::{OFFSETS, is_diagonal};
use super::rect::Rect;
use super::tiling::Tiling;
use crate::check::{CELL_SIZE, COORDINATE};
use crate::cost::Cost;
use crate::error::NavError;
use crate::store::mix::{bits, mix_all};

const MAX_SIDE: u32 = 1 << 15;
const MAX_CELLS: u64 = 1 << 26;
/// A key times the width is below 2⁴¹, so a reciprocal of this many bits divides exactly.
const RECIPROCAL_BITS: u32 = 44;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    pub size: UVec2,
    pub(crate) tiling: Tiling,
    /// The low corner of cell [0, 0].
    pub origin: Vec3,
    pub cell_size: f32,
    /// The cost of a straight and of a diagonal step on plain ground.
    pub steps: [u64; 2],
    /// Both are multiples of `2^shift`, so narrower numbers hold their sums exactly.
    pub shift: u32,
    /// What each direction adds to a key.
    pub strides: [i32; 8],
    reciprocal: u64,
}

impl Layout {
    pub fn new(size: UVec2, origin: Vec3, cell_size: f32) -> Result<Self, NavError> {
        if size.min_element() == 0
            || size.max_element() > MAX_SIDE
            || u64::from(size.x) * u64::from(size.y) > MAX_CELLS
        {
            return Err(NavError::GridSize { size });
        }
        CELL_SIZE.check("the cell size", cell_size)?;
        COORDINATE.check_all("a coordinate of the origin", &origin.to_array())?;
        if origin.xz().abs().max_element() > cell_size * 1e6 {
            let expected =
                "at least a millionth of the origin's distance, or cells cannot be told apart";
            return Err(NavError::OutOfRange {
                field: "the cell size",
                value: cell_size,
                expected,
            });
        }
        let length = f64::from(cell_size);
        let shift = Cost::ceil_f64(length).0.ilog2().saturating_sub(15);
        Ok(Self {
            size,
            tiling: Tiling::new(size),
            origin,
            cell_size,
            steps: [length, length * SQRT_2]
                .map(|length| Cost::ceil_f64(length).0.next_multiple_of(1 << shift)),
            shift,
            strides: OFFSETS.map(|offset| offset.y * size.x as i32 + offset.x),
            reciprocal: (1u64 << RECIPROCAL_BITS).div_ceil(u64::from(size.x)),
        })
    }

    pub fn hash(&self) -> u64 {
        let lengths = self
            .origin
            .to_array()
            .into_iter()
            .chain([self.cell_size])
            .map(bits);
        mix_all(
            self.size
                .to_array()
                .map(u64::from)
                .into_iter()
                .chain(lengths),
        )
    }

    #[inline(always)]
    pub fn cell_count(&self) -> u32 {
        self.size.x * self.size.y
    }

    pub fn all(&self) -> Rect {
        Rect {
            min: IVec2::ZERO,
            max: self.size.as_ivec2() - 1,
        }
    }

    #[inline(always)]
    pub fn contains(&self, cell: IVec2) -> bool {
        ((cell.x as u32) < self.size.x) & ((cell.y as u32) < self.size.y)
    }

    pub fn check(&self, cell: IVec2) -> Result<(), NavError> {
        if self.contains(cell) {
            Ok(())
        } else {
            Err(NavError::UnknownCell {
                cell,
                size: self.size,
            })
        }
    }

    /// The key of a cell on the grid.
    #[inline(always)]
    pub fn key(&self, cell: IVec2) -> u32 {
        cell.y as u32 * self.size.x + cell.x as u32
    }

    #[inline(always)]
    pub fn cell(&self, key: u32) -> IVec2 {
        let y = (u64::from(key).wrapping_mul(self.reciprocal) >> RECIPROCAL_BITS) as u32;
        IVec2::new(
            key.wrapping_sub(y.wrapping_mul(self.size.x)) as i32,
            y as i32,
        )
    }

    #[inline(always)]
    pub fn step_cost(&self, direction: usize) -> u64 {
        self.steps[usize::from(is_diagonal(direction))]
    }

    /// The cost of crossing `gap` cells, which are not negative, with eight neighbours.
    #[inline(always)]
    pub fn octile(&self, gap: IVec2) -> u64 {
        let [straight, diagonal] = self.steps;
        gap.max_element() as u64 * straight + gap.min_element() as u64 * (diagonal - straight)
    }

    /// A point given in cells from the origin, as (x, z) in metres.
    #[inline(always)]
    pub fn to_world(self, point: Vec2) -> Vec2 {
        self.origin.xz() + point * self.cell_size
    }

    #[inline(always)]
    pub fn center(&self, cell: IVec2) -> Vec2 {
        self.to_world(cell.as_vec2() + 0.5)
    }

    /// The cell that holds (x, z), or the one just outside the grid on that side.
    #[inline]
    pub fn cell_near(&self, point: Vec2) -> IVec2 {
        let cells = (point - self.origin.xz()) / self.cell_size;
        let floor = |cells: f32, size: u32| {
            if cells >= 0.0 {
                (cells as u32).min(size) as i32
            } else {
                -1
            }
        };
        IVec2::new(floor(cells.x, self.size.x), floor(cells.y, self.size.y))
    }

    /// The cells on the grid that meet a rectangle of the world.
    #[inline]
    pub fn cells_in(&self, min: Vec2, max: Vec2) -> Rect {
        Rect {
            min: self.cell_near(min),
            max: self.cell_near(max),
        }
        .intersection(self.all())
    }

    /// (x, z) in cells from the centre of `cell`.
    #[inline(always)]
    pub fn offset(&self, cell: IVec2, point: Vec2) -> Vec2 {
        (point - self.center(cell)) / self.cell_size
    }
}
