//! The ranges that numbers from outside must lie in.

use core::ops::RangeInclusive;

use crate::error::TerrainError;

/// Every finite number from zero up.
pub(crate) const NOT_NEGATIVE: RangeInclusive<f32> = 0.0..=f32::MAX;
/// Every finite number.
pub(crate) const FINITE: RangeInclusive<f32> = f32::MIN..=f32::MAX;

#[inline]
pub(crate) fn check(
    field: &'static str,
    value: f32,
    range: RangeInclusive<f32>,
) -> Result<(), TerrainError> {
    if range.contains(&value) {
        return Ok(());
    }
    let (min, max) = range.into_inner();
    Err(TerrainError::OutOfRange {
        field,
        value,
        min,
        max,
    })
}

/// For ranges below 2²⁴, in which an `f32` holds every count.
pub(crate) fn check_count(
    field: &'static str,
    count: usize,
    range: RangeInclusive<u32>,
) -> Result<(), TerrainError> {
    check(
        field,
        count as f32,
        *range.start() as f32..=*range.end() as f32,
    )
}

pub(crate) fn check_place(place: glam::Vec2) -> Result<(), TerrainError> {
    check("x", place.x, FINITE)?;
    check("z", place.y, FINITE)
}
