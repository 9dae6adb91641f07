//! Edits. Each returns the rectangle in which the surface may have changed.

use alloc::vec::Vec;

use glam::UVec2;

use super::grid::{check_height, rectangle};
use super::height_field::HeightField;
use super::samples::HOLE;
use crate::bounds::Region;
use crate::check;
use crate::error::GroundError;

impl HeightField {
    /// Sets the samples from `min` to `max`, both included, row by row. This also fills holes.
    /// The cost follows the size of the rectangle, not of the field.
    ///
    /// # Errors
    /// If the rectangle leaves the field, the list has another length, or a height is out of range.
    pub fn set_region(
        &mut self,
        min: impl Into<UVec2>,
        max: impl Into<UVec2>,
        heights: &[f32],
    ) -> Result<Region, GroundError> {
        let (min, max) = (min.into(), max.into());
        check::length(self.samples_in(min, max)?, heights.len())?;
        rectangle(min, max)
            .zip(heights)
            .try_for_each(|(at, &y)| check_height(at, y))?;
        Ok(self.write(min, max, heights.iter().copied()))
    }

    /// Replaces each sample from `min` to `max` that is not a hole with what `edit` makes of its
    /// `[column, row]` and height.
    ///
    /// # Errors
    /// If the rectangle leaves the field, or a new height is out of range.
    pub fn map_region(
        &mut self,
        min: impl Into<UVec2>,
        max: impl Into<UVec2>,
        mut edit: impl FnMut(UVec2, f32) -> f32,
    ) -> Result<Region, GroundError> {
        let (min, max) = (min.into(), max.into());
        let mut heights = Vec::with_capacity(self.samples_in(min, max)?);
        for at in rectangle(min, max) {
            let new = self.height(at).map(|y| edit(at, y));
            heights.push(new.map_or(Ok(HOLE), |y| check_height(at, y).map(|()| y))?);
        }
        Ok(self.write(min, max, heights))
    }

    /// Makes holes of the samples from `min` to `max`, both included.
    ///
    /// # Errors
    /// If the rectangle leaves the field.
    pub fn set_holes(
        &mut self,
        min: impl Into<UVec2>,
        max: impl Into<UVec2>,
    ) -> Result<Region, GroundError> {
        let (min, max) = (min.into(), max.into());
        self.samples_in(min, max)?;
        Ok(self.write(min, max, core::iter::repeat(HOLE)))
    }

    /// Keeps every height from `min` to `max` metres. One side may be infinite.
    ///
    /// # Errors
    /// If `max` is below `min`, or a height would be out of range.
    pub fn clamp(&mut self, min: f32, max: f32) -> Result<Region, GroundError> {
        check::value("min", min, !min.is_nan(), "a number")?;
        check::value("max", max, min <= max, "at least min")?;
        self.remap(|y| y.clamp(min.into(), max.into()))
    }

    /// Multiplies every height by `factor`.
    ///
    /// # Errors
    /// If a height would be out of range.
    pub fn scale(&mut self, factor: f32) -> Result<Region, GroundError> {
        check::value("factor", factor, factor.is_finite(), "finite")?;
        self.remap(|y| y * f64::from(factor))
    }

    /// Raises every height by `rise` metres.
    ///
    /// # Errors
    /// If a height would be out of range.
    pub fn offset(&mut self, rise: f32) -> Result<Region, GroundError> {
        check::value("rise", rise, rise.is_finite(), "finite")?;
        self.remap(|y| y + f64::from(rise))
    }

    /// Stretches the heights to fill 0..1. If all are equal, they become 0.
    pub fn normalize(&mut self) -> Region {
        let [low, high] = self.pyramid.range.map(f64::from);
        self.apply(|y| {
            if high > low {
                (y - low) / (high - low)
            } else {
                0.0
            }
        })
    }

    /// Turns the ground upside down within its range: `max + min - height`.
    pub fn invert(&mut self) -> Region {
        let [low, high] = self.pyramid.range.map(f64::from);
        self.apply(|y| high + low - y)
    }

    /// `change` is monotonic, so only the extremes need a check.
    fn remap(&mut self, change: impl Fn(f64) -> f64) -> Result<Region, GroundError> {
        for y in [self.min_height(), self.max_height()].into_iter().flatten() {
            check::coordinates("the new height", &[change(y.into()) as f32])?;
        }
        Ok(self.apply(change))
    }

    fn apply(&mut self, change: impl Fn(f64) -> f64) -> Region {
        let old = self.grid.heights.clone();
        let new = |y: f32| {
            if y.is_nan() {
                HOLE
            } else {
                change(y.into()) as f32
            }
        };
        self.write_all(old.iter().map(new))
    }

    fn samples_in(&self, min: UVec2, max: UVec2) -> Result<usize, GroundError> {
        let last = self.grid.layout.last();
        check::count("the first column", min.x.into(), 0..=last.x.into())?;
        check::count("the first row", min.y.into(), 0..=last.y.into())?;
        check::count(
            "the last column",
            max.x.into(),
            min.x.into()..=last.x.into(),
        )?;
        check::count("the last row", max.y.into(), min.y.into()..=last.y.into())?;
        Ok((max - min + 1).element_product() as usize)
    }

    pub(super) fn write_all(&mut self, heights: impl IntoIterator<Item = f32>) -> Region {
        self.write(UVec2::ZERO, self.grid.layout.last(), heights)
    }

    /// Replaces samples, brings the pyramid up to date, and returns the cells that touch them.
    fn write(&mut self, min: UVec2, max: UVec2, heights: impl IntoIterator<Item = f32>) -> Region {
        self.grid.heights.write(min, max, heights);
        self.pyramid.update(&self.grid, min, max);
        let layout = &self.grid.layout;
        Region {
            min: layout.to_world(min.saturating_sub(UVec2::ONE)).as_vec2(),
            max: layout.to_world((max + 1).min(layout.last())).as_vec2(),
        }
    }
}
