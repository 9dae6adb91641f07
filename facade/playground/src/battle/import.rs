//! Makes a battlefield of a user's height file.

use anyhow::{Context, Result, ensure};
use underfoot::glam::{UVec2, Vec2};
use underfoot::ground::HeightFile;
use underfoot::prelude::*;

pub(super) const NO_GROUND: &str = "there is no walkable ground";
/// A map that is shorter than this many metres has no room for a march, and is enlarged to it.
const SHORTEST: f32 = 160.0;
/// One that is narrower is stretched.
const NARROWEST: f32 = 48.0;
/// The metres between the samples of a file that does not say, unless that makes it too large.
const UNITLESS_SPACING: f32 = 2.0;
/// Heights without a unit are scaled until a tenth of the ground is this steep, as rise over run.
const STEEP: f32 = 0.4;

/// The ground of a file in metres, at most `side` of them each way, and what was done to it in words.
///
/// `scale` is the metres that one of the file's becomes, or one sample if it has no unit.
///
/// # Errors
/// If the scale is out of range, or the file has no ground.
pub fn fit_land(file: HeightFile, scale: Option<f32>, side: f32) -> Result<(HeightField, String)> {
    ensure!(
        scale.is_none_or(|scale| (1e-6..=1e6).contains(&scale)),
        "the scale is {}, but must be from 0.000001 to 1000000",
        scale.unwrap_or_default()
    );
    let (field, spacing) = (&file.field, file.field.spacing());
    let [first, last] = ground_cells(field)
        .map(|cell| [cell, cell + 1])
        .reduce(|[min, max], [low, high]| [min.min(low), max.max(high)])
        .with_context(|| format!("{NO_GROUND}: no four samples in a square all have data"))?;
    let extent = (last - first).as_vec2() * spacing;
    let longest = extent.max_element();
    let factor = scale.unwrap_or(if file.has_spacing {
        (SHORTEST / longest).clamp(1.0, f32::MAX)
    } else {
        (longest * UNITLESS_SPACING).clamp(SHORTEST, side) / longest
    });
    let stretch = (NARROWEST / extent).max(Vec2::splat(factor));
    let size = (extent * stretch).min(Vec2::splat(side)).round();

    // In samples of the file.
    let window = (size / stretch / spacing).min((last - first).as_vec2());
    let corner = best_window(field, [first, last].map(|it| it.as_vec2()), window);
    let mut land =
        HeightField::from_fn_with_holes(size.as_uvec2() + 1, [1.0; 2], |column, row| {
            let at = (corner + UVec2::new(column, row).as_vec2() / size * window) * spacing;
            field.bilinear_at(at.x, at.y)
        })?;
    ensure!(
        ground_cells(&land).next().is_some(),
        "{NO_GROUND}: its data is too scattered"
    );

    let is_enlarged = scale.is_none() && factor != 1.0;
    let rise = match file.metres_per_value.filter(|_| file.has_spacing) {
        Some(metres) if !is_enlarged => metres as f32 * factor,
        Some(metres) => gentle_rise(&land).clamp(0.0, metres as f32 * factor),
        None => gentle_rise(&land),
    };
    land.offset(-land.min_height().unwrap_or_default())?;
    land.scale(if file.is_depth { -rise } else { rise })?;
    // Takes the creases out of samples that are far apart.
    let metres_apart = stretch * spacing;
    land.smooth(0.6, (metres_apart.min_element() as u32).min(16))?;

    let [from, to] = [corner, corner + window].map(|it| it.round().as_uvec2());
    let words = format!(
        "{}samples {},{} to {},{}, set {:.3} x {:.3} m apart, with {rise:.3e} m for a unit of height",
        if file.has_spacing && stretch == Vec2::ONE {
            "1 to 1: "
        } else {
            ""
        },
        from.x,
        from.y,
        to.x,
        to.y,
        metres_apart.x,
        metres_apart.y
    );
    Ok((land, words))
}

/// The first corner of each cell whose four corners have data.
fn ground_cells(field: &HeightField) -> impl Iterator<Item = UVec2> + Clone {
    let (size, corners) = (
        field.size() - 1,
        [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE],
    );
    let cells =
        (0..size.y).flat_map(move |row| (0..size.x).map(move |column| UVec2::new(column, row)));
    cells.filter(move |&cell| corners.iter().all(|&it| field.height(cell + it).is_some()))
}

/// The least corner of the window that has the most data, and then is nearest to the middle.
fn best_window(field: &HeightField, [first, last]: [Vec2; 2], window: Vec2) -> Vec2 {
    const PROBES: u32 = 16;
    let around = |center: Vec2| (center - window / 2.0).min(last - window).max(first);
    let middle = around((first + last) / 2.0);
    if field.hole_count() == 0 {
        return middle;
    }
    let cells = ground_cells(field);
    let others = cells.clone().step_by(cells.count().div_ceil(400));
    let rank = |corner: &Vec2| {
        let holes = (0..PROBES * PROBES).filter(|probe| {
            let share = UVec2::new(probe % PROBES, probe / PROBES).as_vec2() / (PROBES - 1) as f32;
            let at = (corner + share * window) * field.spacing();
            field.height_at(at.x, at.y).is_none()
        });
        (holes.count(), corner.distance_squared(middle).to_bits())
    };
    let corners = others
        .map(|cell| around(cell.as_vec2() + 0.5))
        .chain([middle]);
    corners.min_by_key(rank).unwrap_or(middle)
}

/// The metres for a unit of height at which most of the ground can be walked.
fn gentle_rise(land: &HeightField) -> f32 {
    let mut slopes = land.slope_map();
    slopes.retain(|&slope| slope > 0.0);
    slopes.sort_by(f32::total_cmp);
    let relief = land
        .max_height()
        .zip(land.min_height())
        .map_or(0.0, |(high, low)| high - low);
    // A few cliffs in a plain must not become kilometres high.
    let most = land.extent().max_element() / 4.0 / relief;
    let steep = slopes.get(slopes.len() * 9 / 10);
    steep.map_or(1.0, |slope| (STEEP / slope).clamp(0.0, most))
}
