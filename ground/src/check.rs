//! The limits, and the checks that builders and edits share.

use alloc::vec::Vec;
use core::ops::RangeInclusive;

use glam::Vec3;

use crate::error::GroundError;

/// The largest size of any coordinate or height, in metres. Products of a few stay finite.
pub(crate) const MAX_COORDINATE: f32 = 1e9;
/// The most pads, solids or triangles in one surface.
pub(crate) const MAX_PARTS: usize = 1 << 24;

pub(crate) type Checked = Result<(), GroundError>;

pub(crate) fn value(
    field: &'static str,
    value: f32,
    valid: bool,
    expected: &'static str,
) -> Checked {
    if valid {
        Ok(())
    } else {
        Err(GroundError::OutOfRange {
            field,
            value,
            expected,
        })
    }
}

#[inline]
pub(crate) fn is_coordinate(value: f32) -> bool {
    value.abs() <= MAX_COORDINATE
}

pub(crate) fn coordinates(field: &'static str, values: &[f32]) -> Checked {
    values
        .iter()
        .try_for_each(|&each| value(field, each, is_coordinate(each), "within ±1e9"))
}

/// Lengths that cannot be zero.
pub(crate) fn lengths(field: &'static str, values: &[f32]) -> Checked {
    values.iter().try_for_each(|&each| {
        value(
            field,
            each,
            (1e-6..=MAX_COORDINATE).contains(&each),
            "from 1e-6 to 1e9",
        )
    })
}

/// The two corners of a rectangle or a box.
pub(crate) fn corners(min: &[f32], max: &[f32]) -> Checked {
    coordinates("min", min)?;
    coordinates("max", max)?;
    min.iter()
        .zip(max)
        .try_for_each(|(&min, &max)| value("max", max, min <= max, "at least min"))
}

pub(crate) fn count(field: &'static str, value: u64, range: RangeInclusive<u64>) -> Checked {
    let (min, max) = (*range.start(), *range.end());
    if range.contains(&value) {
        Ok(())
    } else {
        Err(GroundError::Count {
            field,
            value,
            min,
            max,
        })
    }
}

pub(crate) fn length(expected: usize, found: usize) -> Checked {
    if expected == found {
        Ok(())
    } else {
        Err(GroundError::Length { expected, found })
    }
}

/// Collects at most `limit` items. A list known to be longer is refused before it is read.
pub(crate) fn collect<T>(
    field: &'static str,
    items: impl IntoIterator<Item = T>,
    limit: usize,
) -> Result<Vec<T>, GroundError> {
    let items = items.into_iter();
    count(field, items.size_hint().0 as u64, 0..=limit as u64)?;
    let items: Vec<T> = items.take(limit + 1).collect();
    count(field, items.len() as u64, 0..=limit as u64)?;
    Ok(items)
}

/// Collects at most `limit` points, each of them in range.
pub(crate) fn points(
    field: &'static str,
    points: impl IntoIterator<Item = impl Into<Vec3>>,
    limit: usize,
) -> Result<Vec<Vec3>, GroundError> {
    let points: Vec<Vec3> = collect(field, points.into_iter().map(Into::into), limit)?;
    for (index, point) in points.iter().enumerate() {
        coordinates("a coordinate", point.as_ref())
            .map_err(|error| error.in_item("point", index))?;
    }
    Ok(points)
}
