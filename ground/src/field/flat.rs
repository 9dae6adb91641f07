//! The field as one list of numbers, for scripts and foreign callers.

use alloc::vec::Vec;

use glam::UVec2;

use super::grid::sample_count;
use super::height_field::HeightField;
use crate::check;
use crate::error::GroundError;

impl HeightField {
    /// `[rows, columns, spacing_x, spacing_z, heights...]`, with NaN for a hole and no origin.
    #[must_use]
    pub fn to_flat(&self) -> Vec<f64> {
        let (size, spacing) = (self.size().as_dvec2(), self.spacing().as_dvec2());
        let heights = self.heights().map(|y| y.map_or(f64::NAN, f64::from));
        [size.y, size.x, spacing.x, spacing.y]
            .into_iter()
            .chain(heights)
            .collect()
    }

    /// Reads what [`to_flat`](Self::to_flat) writes. The origin is (0, 0).
    ///
    /// # Errors
    /// If a number is out of range, or the list's length does not fit its first two.
    pub fn from_flat(list: &[f64]) -> Result<Self, GroundError> {
        let Some((&[rows, columns, along_x, along_z], heights)) = list.split_first_chunk() else {
            return Err(GroundError::Damaged {
                reason: "the list has fewer than four numbers",
            });
        };
        let whole = |field, count: f64| {
            check::value(
                field,
                count as f32,
                f64::from(count as u32) == count,
                "a whole number",
            )
            .map(|()| count as u32)
        };
        let size = UVec2::new(
            whole("the number of columns", columns)?,
            whole("the number of rows", rows)?,
        );
        check::length(sample_count(size)?, heights.len())?;
        let mut heights = heights.iter();
        Self::from_fn_with_holes(size, [along_x as f32, along_z as f32], |_, _| {
            heights.next().filter(|y| !y.is_nan()).map(|&y| y as f32)
        })
    }
}
