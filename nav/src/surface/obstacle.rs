//! Shapes that block a grid while they stand on it.

use glam::{IVec2, Vec2, Vec3Swizzles};

use crate::check::{COORDINATE, DISTANCE, Limits};
use crate::error::NavError;
use crate::store::mix::mix_all;
use crate::store::slots::Handle;
use crate::tiles::layout::Layout;
use crate::tiles::rect::Rect;

/// An overlap of less than this many cells is rounding, and counts as touching.
const TOUCH: f64 = 1e-3;

/// A shape on the ground plane, in metres of (x, z), to stamp on a grid.
///
/// On a [`NavGrid`](crate::NavGrid::stamp) it blocks each cell that it overlaps, but not one that it
/// only touches. On a [`FloorGrid`](crate::FloorGrid::stamp) bodies keep their radius from it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Obstacle {
    // Every shape is a box, turned so that its length lies along `axis`, and grown by `radius`. In
    // `f64`, so that the near side of a huge box stays where it was put.
    pub(super) center: [f64; 2],
    pub(super) axis: [f64; 2],
    pub(super) half_size: [f64; 2],
    pub(super) radius: f32,
    pub(super) heights: [f32; 2],
}

/// Names an obstacle that is stamped on a grid. Once that is lifted, it names nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(transparent)
)]
pub struct ObstacleId(pub(crate) Handle);

impl Obstacle {
    pub(super) const ANY_HEIGHT: [f32; 2] = [f32::MIN, f32::MAX];

    /// A disc.
    pub fn circle(center: impl Into<Vec2>, radius: f32) -> Self {
        Self::new(wide(center.into()), [1.0, 0.0], [0.0; 2], radius)
    }

    /// An axis-aligned box between two corners.
    pub fn rect(min: impl Into<Vec2>, max: impl Into<Vec2>) -> Self {
        let [center, half_size] = middle_and_half(min.into(), max.into());
        Self::new(center, [1.0, 0.0], half_size, 0.0)
    }

    /// A box of the full `size`, turned about its centre by `angle` radians from +X towards +Z.
    pub fn rotated_rect(center: impl Into<Vec2>, size: impl Into<Vec2>, angle: f32) -> Self {
        let (sin, cos) = libm::sincos(angle.into());
        Self::new(
            wide(center.into()),
            [cos, sin],
            wide(size.into() / 2.0),
            0.0,
        )
    }

    /// All within `radius` of the segment from `start` to `end`.
    pub fn capsule(start: impl Into<Vec2>, end: impl Into<Vec2>, radius: f32) -> Self {
        let [center, half] = middle_and_half(start.into(), end.into());
        let length = libm::sqrt(half[0] * half[0] + half[1] * half[1]);
        let axis = if length > 0.0 {
            half.map(|it| it / length)
        } else {
            [1.0, 0.0]
        };
        Self::new(center, axis, [length, 0.0], radius)
    }

    /// The same shape from height `low` to `high` only, in metres, instead of on every storey. On a
    /// `FloorGrid` it stops a body that would reach into that range. A `NavGrid` ignores it.
    #[must_use]
    pub fn with_heights(self, low: f32, high: f32) -> Self {
        Self {
            heights: [low, high].map(|y| y.clamp(f32::MIN, f32::MAX)),
            ..self
        }
    }

    fn new(center: [f64; 2], axis: [f64; 2], half_size: [f64; 2], radius: f32) -> Self {
        Self {
            center,
            axis,
            half_size,
            radius,
            heights: Self::ANY_HEIGHT,
        }
    }

    pub(crate) fn check(&self) -> Result<(), NavError> {
        COORDINATE.check_all(
            "a coordinate of the obstacle",
            &self.center.map(|it| it as f32),
        )?;
        DISTANCE.check_all(
            "the obstacle's size",
            &self.half_size.map(|it| 2.0 * it as f32),
        )?;
        DISTANCE.check("the obstacle's radius", self.radius)?;
        Limits(f32::MIN, f32::MAX, "a number").check("the obstacle's bottom", self.heights[0])?;
        Limits(self.heights[0], f32::MAX, "at least its bottom")
            .check("the obstacle's top", self.heights[1])?;
        if Vec2::from(self.axis.map(|it| it as f32)).is_normalized() {
            return Ok(());
        }
        Err(NavError::OutOfRange {
            field: "the obstacle's angle",
            value: f32::NAN,
            expected: "finite",
        })
    }

    /// Whether it reaches into a body that stands from `feet` to `head`.
    #[inline]
    pub(crate) fn meets_heights(&self, feet: f32, head: f32) -> bool {
        feet < self.heights[1] && (head > self.heights[0] || feet == self.heights[0])
    }

    pub(crate) fn hash(&self) -> u64 {
        let shape = [
            self.center,
            self.axis,
            self.half_size,
            self.heights.map(f64::from),
            [self.radius.into(); 2],
        ];
        mix_all(shape.as_flattened().iter().map(|it| (it + 0.0).to_bits()))
    }

    /// The same shape in cells, with the centre of cell `[0, 0]` at zero.
    pub(crate) fn on(&self, layout: &Layout) -> Footprint {
        let (origin, size) = (wide(layout.origin.xz()), f64::from(layout.cell_size));
        Footprint {
            center: [0, 1].map(|axis| (self.center[axis] - origin[axis]) / size - 0.5),
            axis: self.axis,
            half_size: self.half_size.map(|it| it / size),
            radius: f64::from(self.radius) / size,
        }
    }
}

/// An obstacle's shape in cells.
#[derive(Clone, Copy)]
pub(crate) struct Footprint {
    center: [f64; 2],
    axis: [f64; 2],
    half_size: [f64; 2],
    radius: f64,
}

impl Footprint {
    /// The cells of `within` that it overlaps.
    pub fn cells(self, within: Rect) -> impl Iterator<Item = IVec2> {
        self.rows(1.0, within)
            .flat_map(Rect::cells)
            .filter(move |&cell| self.overlaps(cell))
    }

    /// A stretch of each row of `within`, with at least the cells whose centres are within `margin`
    /// of it. So a thin diagonal shape costs its own cells, not those of its bounds.
    pub fn rows(self, margin: f64, within: Rect) -> impl Iterator<Item = Rect> {
        let half = self.half_size.map(|half| half + self.radius + margin);
        let [cos, sin] = self.axis;
        let whole = |value: f64| libm::floor(value.clamp(-1e6, 1e6)) as i32;
        let depth = sin.abs() * half[0] + cos.abs() * half[1];
        let rows = whole(self.center[1] - depth).max(within.min.y)
            ..=whole(self.center[1] + depth).min(within.max.y);
        rows.map(move |row| {
            let (dz, mut first, mut last) =
                (f64::from(row) - self.center[1], within.min.x, within.max.x);
            for (slope, fixed, half) in [(cos, sin * dz, half[0]), (-sin, cos * dz, half[1])] {
                if slope != 0.0 {
                    let [a, b] =
                        [-half, half].map(|side| whole(self.center[0] + (side - fixed) / slope));
                    (first, last) = (first.max(a.min(b)), last.min(a.max(b)));
                }
            }
            Rect::new(IVec2::new(first, row), IVec2::new(last, row))
        })
    }

    /// The part of its box that matters within `reach` of a cell's centre, as corners in cells from
    /// there, and its radius. `None` if it is farther away.
    pub fn near(&self, cell: IVec2, reach: f32) -> Option<([Vec2; 4], f32)> {
        let (local, reach) = (self.to_local(self.offset(cell)), f64::from(reach));
        let gap = [0, 1].map(|axis| {
            local[axis] - local[axis].clamp(-self.half_size[axis], self.half_size[axis])
        });
        let (distance, keep) = (
            libm::sqrt(gap[0] * gap[0] + gap[1] * gap[1]),
            self.radius + reach + 1.0,
        );
        (distance <= self.radius + reach).then(|| {
            let corner = |signs: [f64; 2]| {
                let [u, v] = [0, 1].map(|axis| {
                    (signs[axis] * self.half_size[axis] - local[axis]).clamp(-keep, keep)
                });
                let [cos, sin] = self.axis;
                Vec2::new((u * cos - v * sin) as f32, (u * sin + v * cos) as f32)
            };
            (
                [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(corner),
                self.radius as f32,
            )
        })
    }

    /// Whether it holds a point that is `offset` cells from a cell's centre.
    pub fn contains(&self, cell: IVec2, offset: Vec2) -> bool {
        let ([x, z], [dx, dz]) = (self.offset(cell), wide(offset));
        gap_squared(self.to_local([x + dx, z + dz]), self.half_size) <= self.radius * self.radius
    }

    fn offset(&self, cell: IVec2) -> [f64; 2] {
        [0, 1].map(|axis| f64::from(cell[axis]) - self.center[axis])
    }

    fn to_local(self, [x, z]: [f64; 2]) -> [f64; 2] {
        [
            x * self.axis[0] + z * self.axis[1],
            z * self.axis[0] - x * self.axis[1],
        ]
    }

    fn overlaps(&self, cell: IVec2) -> bool {
        let ([cos, sin], [length, width]) = (self.axis, self.half_size);
        // A shape with no area still blocks the cells on both sides of a border that it lies on.
        let is_thin = self
            .half_size
            .iter()
            .any(|half| half + self.radius < 2.0 * TOUCH);
        let half = if is_thin { 0.5 + TOUCH } else { 0.5 - TOUCH };
        let (offset, turned) = (self.offset(cell), half * (cos.abs() + sin.abs()));
        let local = self.to_local(offset);
        let boxes_overlap = offset[0].abs() < cos.abs() * length + sin.abs() * width + half
            && offset[1].abs() < sin.abs() * length + cos.abs() * width + half
            && local[0].abs() < length + turned
            && local[1].abs() < width + turned;

        // Two boxes that are apart are nearest at a corner of one of them.
        let corners = [[1.0, 1.0], [-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0]];
        boxes_overlap
            || corners.into_iter().any(|[x, z]| {
                let of_cell = self.to_local([offset[0] + x * half, offset[1] + z * half]);
                let (u, v) = (x * length, z * width);
                let own = [u * cos - v * sin - offset[0], u * sin + v * cos - offset[1]];
                [
                    gap_squared(of_cell, self.half_size),
                    gap_squared(own, [half; 2]),
                ]
                .into_iter()
                .any(|gap| gap < self.radius * self.radius)
            })
    }
}

/// From a point to the box round zero.
fn gap_squared(point: [f64; 2], half_size: [f64; 2]) -> f64 {
    let [x, z] = [0, 1].map(|axis| (point[axis].abs() - half_size[axis]).clamp(0.0, f64::MAX));
    x * x + z * z
}

fn wide(point: Vec2) -> [f64; 2] {
    point.to_array().map(f64::from)
}

fn middle_and_half(from: Vec2, to: Vec2) -> [[f64; 2]; 2] {
    let (from, to) = (wide(from), wide(to));
    [1.0, -1.0].map(|sign| [0, 1].map(|axis| (to[axis] + sign * from[axis]) / 2.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thin_diagonal_wall_is_looked_for_in_its_own_cells() {
        let layout = Layout::new([2048; 2].into(), glam::Vec3::ZERO, 1.0).unwrap();
        let [straight, diagonal] = [20.5, 2000.0].map(|z| {
            let wall = Obstacle::capsule([20.0, 20.5], [2000.0, z], 0.2).on(&layout);
            wall.rows(1.0, layout.all())
                .map(|row| row.area())
                .sum::<usize>()
        });
        assert!(
            straight >= 1980 && diagonal < 3 * straight,
            "{straight} and {diagonal} cells"
        );
    }
}
