//! The same ground with more or fewer samples. Origin and extent are always kept.

use alloc::vec::Vec;

use glam::{DVec2, UVec2};

use super::grid::{Layout, rectangle};
use super::height_field::HeightField;
use super::samples::HOLE;
use crate::check;
use crate::error::GroundError;

impl HeightField {
    /// The same ground with `[columns, rows]` samples, blended bilinearly. A new sample in which a
    /// hole has a share is a hole.
    ///
    /// # Errors
    /// If the size, or the spacing that follows from it, is out of range.
    pub fn resample(&self, size: impl Into<UVec2>) -> Result<Self, GroundError> {
        self.rebuilt(size.into(), |at, _| self.grid.bilinear(at))
    }

    /// The same ground with one sample for every `factor` along each side, rounded up. Each is the
    /// average over the area that it stands for, or a hole if most of that is holes. A field too
    /// small for the factor comes back unchanged.
    ///
    /// # Errors
    /// If the factor is 0, or the new spacing is out of range.
    pub fn downsample(&self, factor: u32) -> Result<Self, GroundError> {
        check::count("factor", factor.into(), 1..=u32::MAX.into())?;
        let last = self.grid.layout.last();
        if last.min_element() < factor {
            return Ok(self.clone());
        }
        self.rebuilt(last / factor + 1, |center, width| {
            let (min, max) = (center - width / 2.0, center + width / 2.0);
            let (mut sum, mut ground, mut holes) = (0.0, 0.0, 0.0);
            for at in rectangle((min + 0.5).as_uvec2(), (max + 0.5).as_uvec2().min(last)) {
                let share =
                    (max.min(at.as_dvec2() + 0.5) - min.max(at.as_dvec2() - 0.5)).element_product();
                match self.height(at) {
                    Some(y) => (sum, ground) = (sum + f64::from(y) * share, ground + share),
                    None => holes += share,
                }
            }
            (ground >= holes).then(|| (sum / ground) as f32)
        })
    }

    /// Levels of detail: the field itself, then each one [downsampled](Self::downsample) by 2, for
    /// as long as that makes it smaller.
    #[must_use]
    pub fn pyramid(&self) -> Vec<Self> {
        self.pyramid_with_levels(u32::MAX)
    }

    /// The first `levels` of the [`pyramid`](Self::pyramid), or all of it if it has fewer. The rest
    /// is not worked out.
    #[must_use]
    pub fn pyramid_with_levels(&self, levels: u32) -> Vec<Self> {
        let halved = |field: &Self| {
            field
                .downsample(2)
                .ok()
                .filter(|half| half.size() != field.size())
        };
        let mut pyramid = Vec::new();
        for _ in 0..levels {
            let Some(next) = pyramid.last().map_or_else(|| Some(self.clone()), halved) else {
                break;
            };
            pyramid.push(next);
        }
        pyramid
    }

    /// `height` gets a new sample's place and the new spacing, both in old cells.
    fn rebuilt(
        &self,
        size: UVec2,
        height: impl Fn(DVec2, DVec2) -> Option<f32>,
    ) -> Result<Self, GroundError> {
        let (old, new) = (self.grid.layout.last().as_dvec2(), size.as_dvec2() - 1.0);
        let mut spacing = (self.spacing().as_dvec2() * old / new).as_vec2();
        let mut layout = Layout::new(size, spacing, self.origin())?;
        // Rounding must not pull the far edge in, or ground that was there would be gone.
        if layout.region.max.cmplt(self.region().max).any() {
            spacing = glam::Vec2::select(
                layout.region.max.cmplt(self.region().max),
                spacing.map(f32::next_up),
                spacing,
            );
            layout = Layout::new(size, spacing, self.origin())?;
        }
        let heights: Vec<f32> = layout
            .samples()
            .map(|at| height(at.as_dvec2() * old / new, old / new).unwrap_or(HOLE))
            .collect();
        Ok(Self::from_list(layout, &heights))
    }
}
