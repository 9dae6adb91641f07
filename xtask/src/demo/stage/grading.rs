//! Cuts and fills the land to carry the works.

use anyhow::Result;
use underfoot::glam::{UVec2, Vec2, Vec3, Vec3Swizzles};
use underfoot::ground::{GroundSurface, HeightField};

use super::works::Works;

/// The rise per metre of a bank that can be walked, and of the gully's sides at the bridge, which cannot.
const GENTLE: f32 = 0.38;
const SHEER: f32 = 1.0;
/// Banks blend into the land over this many metres.
const REACH: f32 = 20.0;
/// How far the earth lies under the road's surface, in metres.
const PAVEMENT: f32 = 0.14;

pub fn grade(field: &mut HeightField, works: &Works) -> Result<()> {
    let (spacing, road) = (field.spacing(), works.road_line());
    field.map_region(UVec2::ZERO, field.size() - 1, |sample, y| {
        let at = sample.as_vec2() * spacing;
        let y = cut_gully(works, at, carry_road(works, &road, at, y));
        bank(y, works.yard.y, works.outside_yard(at) - 2.5)
    })?;
    field.smooth(0.6, 2)?;
    Ok(())
}

/// The point of a line that is nearest to a column, and how far it is.
pub fn nearest(line: &[Vec3], at: Vec2) -> (Vec3, f32) {
    let gaps = line
        .iter()
        .map(|&point| (point, point.xz().distance_squared(at)));
    let (point, squared) = gaps.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
    (point, squared.sqrt())
}

fn carry_road(works: &Works, road: &[Vec3], at: Vec2, y: f32) -> f32 {
    let ((centre, distance), half_width) = (nearest(road, at), works.road_half_width());
    let edge = centre.xz() + (at - centre.xz()).clamp_length_max(0.9 * half_width);
    let surface = works
        .road
        .highest(edge.x, edge.y)
        .map_or(centre.y, |hit| hit.y);
    let banked = bank(y, surface - PAVEMENT, distance - half_width - 0.8);
    // Away from the road, the nearest point of it can leap from one bend to another.
    let lone = bank(y, centre.y, distance - half_width - 0.8);
    banked + (lone - banked) * ((distance - half_width) / 6.0).clamp(0.0, 1.0)
}

fn cut_gully(works: &Works, at: Vec2, y: f32) -> f32 {
    let cuts = works.gully.iter().map(|bed| {
        let from_bridge = (bed.xz().distance(works.deck.xz()) / 7.0 - 1.0).clamp(0.0, 1.0);
        let beyond = (bed.xz().distance(at) - works.gully_half_width()).clamp(0.0, REACH);
        let side = bed.y + beyond * (SHEER + (GENTLE - SHEER) * from_bridge);
        side + (y - side) * fade(beyond)
    });
    cuts.fold(y, |lowest, cut| if cut < lowest { cut } else { lowest })
}

/// Moves ground of height `y` onto a gentle bank that starts at `level`, `beyond` metres away.
fn bank(y: f32, level: f32, beyond: f32) -> f32 {
    let beyond = beyond.clamp(0.0, REACH);
    let banked = y.clamp(level - GENTLE * beyond, level + GENTLE * beyond);
    banked + (y - banked) * fade(beyond)
}

fn fade(beyond: f32) -> f32 {
    let share = (2.0 * beyond / REACH - 1.0).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
