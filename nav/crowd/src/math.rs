//! Arithmetic that gives the same bits everywhere.

use glam::{Vec2, Vec3};

#[inline(always)]
pub(crate) fn min(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
pub(crate) fn max(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// Both are correctly rounded. The first is one instruction.
#[inline(always)]
pub(crate) fn sqrt(value: f32) -> f32 {
    #[cfg(feature = "std")]
    return value.sqrt();
    #[cfg(not(feature = "std"))]
    libm::sqrtf(value)
}

/// The vector, shortened to `limit` if it is longer.
#[inline(always)]
pub(crate) fn capped(vector: Vec2, limit: f32) -> Vec2 {
    let squared = vector.length_squared();
    if squared > limit * limit {
        vector * (limit / sqrt(squared))
    } else {
        vector
    }
}

/// The point at height `y` over an (x, z).
#[inline(always)]
pub(crate) fn raised(level: Vec2, y: f32) -> Vec3 {
    Vec3::new(level.x, y, level.y)
}

#[inline(always)]
pub(crate) fn between(start: Vec3, end: Vec3, share: f32) -> Vec3 {
    start + (end - start) * share
}

/// The finaliser of SplitMix64.
#[inline]
pub(crate) fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ (bits >> 31)
}
