//! Shapes that block cells while they stand on a grid.

use alloc::vec::Vec;

use glam::{IVec2, Vec2, Vec3Swizzles};

use crate::NavError;
use crate::check::{COORDINATE, DISTANCE};
use crate::tiles::layout::Layout;

/// An overlap of less than this many cells is rounding, and counts as touching.
const TOUCH: f32 = 1e-3;

/// A shape on the ground plane, in metres of (x, z), to [stamp](crate::NavGrid::stamp) on a grid.
///
/// It blocks each cell that it overlaps, but not one that it only touches.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Obstacle {
    // Every shape is a box, turned so that its length lies along `axis`, and grown by `radius`.
    pub(crate) center: Vec2,
    pub(crate) axis: Vec2,
    pub(crate) half_size: Vec2,
    pub(crate) radius: f32,
}

/// Names an obstacle that is stamped on a grid. Once that is lifted, it names nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ObstacleId {
    index: u32,
    generation: u32,
}

impl Obstacle {
    /// A disc.
    pub fn circle(center: impl Into<Vec2>, radius: f32) -> Self {
        Self {
            center: center.into(),
            axis: Vec2::X,
            half_size: Vec2::ZERO,
            radius,
        }
    }

    /// An axis-aligned box between two corners.
    pub fn rect(min: impl Into<Vec2>, max: impl Into<Vec2>) -> Self {
        let (min, max) = (min.into(), max.into());
        Self {
            center: (min + max) / 2.0,
            axis: Vec2::X,
            half_size: (max - min) / 2.0,
            radius: 0.0,
        }
    }

    /// A box of the full `size`, turned about its centre by `angle` radians from +X towards +Z.
    pub fn rotated_rect(center: impl Into<Vec2>, size: impl Into<Vec2>, angle: f32) -> Self {
        let axis = Vec2::new(libm::cosf(angle), libm::sinf(angle));
        Self {
            center: center.into(),
            axis,
            half_size: size.into() / 2.0,
            radius: 0.0,
        }
    }

    /// All within `radius` of the segment from `start` to `end`.
    pub fn capsule(start: impl Into<Vec2>, end: impl Into<Vec2>, radius: f32) -> Self {
        let (start, end) = (start.into(), end.into());
        let (axis, length) = (end - start).normalize_and_length();
        Self {
            center: (start + end) / 2.0,
            axis,
            half_size: Vec2::new(length / 2.0, 0.0),
            radius,
        }
    }

    pub(crate) fn check(&self) -> Result<(), NavError> {
        COORDINATE.check_all("a coordinate of the obstacle", &self.center.to_array())?;
        DISTANCE.check_all("the obstacle's size", &(self.half_size * 2.0).to_array())?;
        DISTANCE.check("the obstacle's radius", self.radius)?;
        if self.axis.is_normalized() {
            return Ok(());
        }
        Err(NavError::OutOfRange {
            field: "the obstacle's angle",
            value: f32::NAN,
            expected: "finite",
        })
    }

    /// The cells that it blocks.
    pub(crate) fn cells(&self, layout: Layout) -> impl Iterator<Item = IVec2> + use<> {
        let reach = self.extent() + self.radius;
        let in_cells = Self {
            center: (self.center - layout.origin.xz()) / layout.cell_size,
            axis: self.axis,
            half_size: self.half_size / layout.cell_size,
            radius: self.radius / layout.cell_size,
        };
        let candidates = layout
            .cells_in(self.center - reach, self.center + reach)
            .cells();
        candidates.filter(move |cell| in_cells.overlaps_square(cell.as_vec2() + 0.5))
    }

    /// Half the size of the axis-aligned box round the turned one.
    fn extent(&self) -> Vec2 {
        self.axis.abs() * self.half_size.x + self.axis.perp().abs() * self.half_size.y
    }

    /// Whether it overlaps the unit square round `middle`.
    fn overlaps_square(&self, middle: Vec2) -> bool {
        // A shape with no area still blocks the cells on both sides of a border that it lies on.
        let is_thin = self.half_size.min_element() + self.radius < 2.0 * TOUCH;
        let half = if is_thin { 0.5 + TOUCH } else { 0.5 - TOUCH };
        let offset = middle - self.center;
        let to_local = |point: Vec2| Vec2::new(point.dot(self.axis), point.dot(self.axis.perp()));
        let boxes_overlap = offset.abs().cmplt(self.extent() + half).all()
            && to_local(offset)
                .abs()
                .cmplt(self.half_size + half * self.axis.abs().element_sum())
                .all();

        // Two boxes that are apart are nearest at a corner of one of them.
        let within_radius = |point: Vec2, half_size: Vec2| {
            (point.abs() - half_size).max(Vec2::ZERO).length() < self.radius
        };
        let signs = [
            Vec2::ONE,
            Vec2::NEG_ONE,
            Vec2::new(1.0, -1.0),
            Vec2::new(-1.0, 1.0),
        ];
        boxes_overlap
            || signs.into_iter().any(|sign| {
                let own_corner = self.axis.rotate(sign * self.half_size);
                within_radius(to_local(offset + sign * half), self.half_size)
                    || within_radius(own_corner - offset, Vec2::splat(half))
            })
    }
}

/// The obstacles on one grid.
#[derive(Clone, Default)]
pub(crate) struct Obstacles {
    /// Each slot's generation, and what it holds.
    pub slots: Vec<(u32, Option<Obstacle>)>,
    pub free: Vec<u32>,
}

impl Obstacles {
    pub fn insert(&mut self, obstacle: Obstacle) -> ObstacleId {
        let index = self.free.pop().unwrap_or_else(|| {
            self.slots.push((0, None));
            self.slots.len() as u32 - 1
        });
        let (generation, slot) = &mut self.slots[index as usize];
        *slot = Some(obstacle);
        ObstacleId {
            index,
            generation: *generation,
        }
    }

    pub fn remove(&mut self, id: ObstacleId) -> Option<Obstacle> {
        let (generation, slot) = self
            .slots
            .get_mut(id.index as usize)
            .filter(|slot| slot.0 == id.generation)?;
        let obstacle = slot.take()?;
        *generation = generation.wrapping_add(1);
        self.free.push(id.index);
        Some(obstacle)
    }
}
