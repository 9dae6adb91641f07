//! Rectangles on the ground plane, and boxes.

use glam::{Vec2, Vec3, Vec3Swizzles};

/// A rectangle of (x, z) in metres, edges included. Every edit returns the one that it changed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Region {
    /// The corner with the least x and z.
    pub min: Vec2,
    /// The corner with the greatest x and z.
    pub max: Vec2,
}

impl Region {
    /// Whether the column is inside or on an edge.
    #[inline]
    pub fn contains(&self, x: f32, z: f32) -> bool {
        (self.min.x <= x) & (x <= self.max.x) & (self.min.y <= z) & (z <= self.max.y)
    }

    /// Whether its corners are reversed or not numbers.
    pub(crate) fn is_empty(&self) -> bool {
        !self.min.cmple(self.max).all()
    }

    #[inline]
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }
}

/// An axis-aligned box in metres, faces included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The corner with the least x, y and z.
    pub min: Vec3,
    /// The corner with the greatest x, y and z.
    pub max: Vec3,
}

impl Bounds {
    /// The rectangle under the box.
    #[inline]
    pub fn footprint(&self) -> Region {
        Region {
            min: self.min.xz(),
            max: self.max.xz(),
        }
    }

    pub(crate) fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        let nothing = Self {
            min: Vec3::INFINITY,
            max: Vec3::NEG_INFINITY,
        };
        points.into_iter().fold(nothing, |all, point| {
            all.union(&Self {
                min: point,
                max: point,
            })
        })
    }

    #[inline]
    pub(crate) fn union(&self, other: &Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    #[inline]
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    /// A few rounding steps of the box's largest coordinate.
    pub(crate) fn rounding(&self) -> f32 {
        self.min.abs().max(self.max.abs()).max_element() * (2.0 * f32::EPSILON)
    }
}
