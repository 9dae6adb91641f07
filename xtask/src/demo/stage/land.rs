//! The bare land: generated, or a model of a user's height file at a scale that agents can cross.

use anyhow::{Context, Result};
use underfoot::glam::{IVec2, UVec2, Vec2};
use underfoot::ground::{HeightField, HeightFile};
use underfoot_fixtures::hills;

use super::site::Site;

/// Metres between the samples of the land.
const SPACING: f32 = 0.5;
/// A file's largest piece of ground is scaled to this many m², within a box of at most `MOST_AREA`.
const AREA: f32 = 9_000.0;
const MOST_AREA: f32 = 40_000.0;
/// The least and greatest side of that box, in metres. A thinner map is stretched.
const SIDES: [f32; 2] = [56.0, 240.0];
/// Heights are scaled until a tenth of the sloping ground is this steep, or the relief is this many metres.
const STEEP: f32 = 0.45;
const RELIEF: f32 = 20.0;
/// A file with more samples is thinned first.
const MOST_SAMPLES: f32 = 1e6;
const NO_GROUND: &str = "there is no walkable ground: no four samples in a square all have data";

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
            let ridge = 1.0 + hills(seed ^ 2, at.x / 30.0, 0.5);
            back * back * 8.0 * ridge + (4.0 + 3.0 * back) * rolling
        })?;
        Ok(Self {
            field,
            site: Some(Site::at(middle)),
            scale: "1 to 1".to_owned(),
        })
    }

    pub fn fit(file: HeightFile) -> Result<Self> {
        let file_spacing = file.field.spacing();
        let (source, share) = largest_piece(file.field)?;
        let extent = fitted_extent(source.extent(), share);
        let size = (extent / SPACING).round().as_uvec2() + 1;
        let mut field = resample(&source, size)?;
        let (low, metres_per_value) = level(&field).context(NO_GROUND)?;
        field.map_region(UVec2::ZERO, size - 1, |_, value| {
            ((value - low) * metres_per_value).clamp(-RELIEF, 2.0 * RELIEF)
        })?;

        let sample = field.extent() / source.extent() * file_spacing;
        let mut scale = format!(
            "samples {:.3} x {:.3} m apart, and {:.3e} m for a unit of height",
            sample.x, sample.y, metres_per_value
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

/// The part of a field round its largest connected piece of ground, and the share of that part that the piece covers.
fn largest_piece(mut field: HeightField) -> Result<(HeightField, f32)> {
    if field.hole_count() > 0 {
        let columns = field.size().x;
        let with_data = (0..)
            .zip(field.heights())
            .filter(|(_, height)| height.is_some());
        let places = with_data.map(|(i, _)| UVec2::new(i % columns, i / columns));
        let [min, max] = places.fold([UVec2::MAX, UVec2::ZERO], |[min, max], at| {
            [min.min(at), max.max(at)]
        });
        field = crop(&field, min, max).context(NO_GROUND)?;
    }
    let factor = (field.heights().len() as f32 / MOST_SAMPLES).sqrt() as u32;
    if factor > 1 {
        field = field.downsample(factor)?;
    }

    let cells = field.size() - 1;
    let index = |cell: UVec2| (cell.y * cells.x + cell.x) as usize;
    let all = || (0..cells.element_product()).map(|i| UVec2::new(i % cells.x, i / cells.x));
    let corners = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE];
    let is_ground = |cell: UVec2| {
        corners
            .iter()
            .all(|&corner| field.height(cell + corner).is_some())
    };
    let mut unvisited: Vec<bool> = all().map(is_ground).collect();
    let (mut best, mut stack) = ((0, UVec2::ZERO, UVec2::ZERO), Vec::new());
    for first in all() {
        let (mut count, mut min, mut max) = (0, first, first);
        stack.push(first);
        while let Some(cell) = stack.pop() {
            if cell.cmplt(cells).all() && std::mem::take(&mut unvisited[index(cell)]) {
                (count, min, max) = (count + 1, min.min(cell), max.max(cell));
                let sides = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
                stack.extend(sides.map(|side| cell.wrapping_add_signed(side)));
            }
        }
        if count > best.0 {
            best = (count, min, max + 1);
        }
    }
    let (count, min, max) = best;
    let piece = crop(&field, min, max).context(NO_GROUND)?;
    Ok((piece, count as f32 / (max - min).element_product() as f32))
}

/// The samples from `min` to `max`, if they span a cell.
fn crop(field: &HeightField, min: UVec2, max: UVec2) -> Option<HeightField> {
    let height = |column, row| field.height(min + UVec2::new(column, row));
    HeightField::from_fn_with_holes(max.saturating_sub(min) + 1, field.spacing(), height).ok()
}

fn fitted_extent(extent: Vec2, ground_share: f32) -> Vec2 {
    let area = (AREA / ground_share).clamp(AREA, MOST_AREA);
    let width = (area * (extent.x / extent.y)).sqrt();
    Vec2::new(width, area / width).clamp(Vec2::splat(SIDES[0]), Vec2::splat(SIDES[1]))
}

/// The same ground with `size` samples, without the terraces of whole numbers or the creases of large cells.
fn resample(source: &HeightField, size: UVec2) -> Result<HeightField> {
    let factor = (source.size() / size).min_element().max(1);
    let mut field = source
        .downsample(factor)?
        .resample(size)?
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
