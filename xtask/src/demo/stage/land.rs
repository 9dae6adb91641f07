//! The bare land: generated, or a model of a user's height file at a scale that agents can cross.

use anyhow::{Context, Result};
use underfoot::glam::UVec2;
use underfoot::ground::{HeightField, HeightFile};
use underfoot_fixtures::hills;

use super::cutting::{Cutting, NO_GROUND};
use super::site::Site;

/// Metres between the samples of the land.
const SPACING: f32 = 0.5;
/// Heights are scaled until a tenth of the sloping ground is this steep, or the relief is this many metres.
const STEEP: f32 = 0.42;
const RELIEF: f32 = 20.0;

pub struct Land {
    pub field: HeightField,
    /// Where the works go, if the land was shaped for them.
    pub site: Option<Site>,
    /// What was done to the file, in words.
    pub scale: String,
}

impl Land {
    /// Hills that rise towards the back, so that they hide nothing.
    pub fn generate(seed: u64) -> Result<Self> {
        let size = UVec2::new(225, 145);
        let middle = (size - 1).as_vec2() * SPACING / 2.0;
        let field = HeightField::from_fn(size, [SPACING; 2], |column, row| {
            let at = UVec2::new(column, row).as_vec2() * SPACING - middle;
            let back = ((-at.y - 8.0) / 28.0).clamp(0.0, 1.0);
            let rolling = hills(seed, at.x / 46.0, at.y / 46.0);
            let ridge = 1.0 + hills(seed ^ 2, at.x / 24.0, at.y / 24.0);
            back * back * 7.0 * ridge + (4.0 + 3.0 * back) * rolling
        })?;
        Ok(Self {
            field,
            site: Some(Site::at(middle)),
            scale: "1 to 1".to_owned(),
        })
    }

    pub fn fit(file: HeightFile) -> Result<Self> {
        let file_spacing = file.field.spacing();
        let Cutting {
            field: source,
            first,
            last,
            extent,
        } = Cutting::of(file.field)?;
        let size = (extent / SPACING).round().as_uvec2() + 1;
        let mut field = resample(&source, size)?;
        let (low, metres_per_value) = level(&field).context(NO_GROUND)?;
        field.map_region(UVec2::ZERO, size - 1, |_, value| {
            ((value - low) * metres_per_value).clamp(-RELIEF, 2.0 * RELIEF)
        })?;

        let sample = field.extent() / source.extent() * file_spacing;
        let mut scale = format!(
            "samples {},{} to {},{}, set {:.3} x {:.3} m apart, with {:.3e} m for a unit of height",
            first.x, first.y, last.x, last.y, sample.x, sample.y, metres_per_value
        );
        if file.has_spacing {
            scale += &format!(
                "; in the file they are {:.3} x {:.3} m apart",
                file_spacing.x, file_spacing.y
            );
        }
        Ok(Self {
            field,
            site: None,
            scale,
        })
    }
}

/// The same ground with `size` samples, without the terraces of whole numbers or the creases of large cells.
fn resample(source: &HeightField, size: UVec2) -> Result<HeightField> {
    let factor = (source.size() / size).min_element().max(1);
    let mut field = source
        .downsample(factor)?
        .resample(size)?
        .with_origin([0.0; 2])?
        .with_spacing([SPACING; 2])?;
    let stretch = (size / source.size()).min_element();
    field.smooth(0.6, (2 + stretch * stretch).min(60))?;
    Ok(field)
}

/// The value that becomes height 0, and the metres in one unit. A few wild samples decide neither.
fn level(field: &HeightField) -> Option<(f32, f32)> {
    let sorted = |mut values: Vec<f32>| {
        values.sort_by(f32::total_cmp);
        move |percent: usize| {
            values
                .get(values.len().saturating_sub(1) * percent / 100)
                .copied()
        }
    };
    let height = sorted(field.heights().flatten().collect());
    let (low, high) = (height(1)?, height(99)?);
    let relief = if high > low {
        high - low
    } else {
        height(100)? - height(0)?
    };
    let slopes = field
        .slope_map()
        .into_iter()
        .filter(|&slope| slope > 1e-4 * relief);
    let scale = match sorted(slopes.collect())(90) {
        Some(slope) if relief > 0.0 => (STEEP / slope).clamp(0.0, RELIEF / relief),
        _ => 1.0,
    };
    Some((low, scale))
}
