//! Arithmetic on four agents at once. It uses only operations that IEEE 754 defines exactly, in a fixed
//! order, so the bits are the same with any vector unit or none.

use core::ops::{Add, Mul, Sub};

use glam::Vec2;
use wide::f32x4;

/// Four level vectors.
#[derive(Clone, Copy, Default)]
pub(crate) struct Vec2x4 {
    pub x: f32x4,
    pub y: f32x4,
}

impl Vec2x4 {
    #[inline(always)]
    pub fn splat(Vec2 { x, y }: Vec2) -> Self {
        Self {
            x: f32x4::splat(x),
            y: f32x4::splat(y),
        }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x4 {
        self.x * other.x + self.y * other.y
    }

    /// The dot product with `other` turned to the right.
    #[inline(always)]
    pub fn across(self, other: Self) -> f32x4 {
        self.y * other.x - self.x * other.y
    }

    #[inline(always)]
    pub fn sum(self) -> Vec2 {
        Vec2::new(sum(self.x), sum(self.y))
    }
}

impl Add for Vec2x4 {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self {
            x: self.x + other.x,
            y: self.y + other.y,
        }
    }
}

impl Sub for Vec2x4 {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self {
            x: self.x - other.x,
            y: self.y - other.y,
        }
    }
}

impl Mul<f32x4> for Vec2x4 {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f32x4) -> Self {
        Self {
            x: self.x * factor,
            y: self.y * factor,
        }
    }
}

/// The value in all four lanes.
#[inline(always)]
pub(crate) fn all(value: f32) -> f32x4 {
    f32x4::splat(value)
}

/// `wide`'s own sum, least and greatest differ between CPUs.
#[inline(always)]
pub(crate) fn sum(lanes: f32x4) -> f32 {
    let [a, b, c, d] = lanes.to_array();
    (a + c) + (b + d)
}

#[inline(always)]
pub(crate) fn greater(a: f32x4, b: f32x4) -> f32x4 {
    a.simd_gt(b).select(a, b)
}

#[inline(always)]
pub(crate) fn lesser(a: f32x4, b: f32x4) -> f32x4 {
    a.simd_lt(b).select(a, b)
}

/// The lanes that a mask has set.
#[inline(always)]
pub(crate) fn set_in(mask: f32x4) -> impl Iterator<Item = usize> {
    let mut bits = mask.to_bitmask();
    core::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize % 4)?;
        bits &= bits - 1;
        Some(lane)
    })
}
