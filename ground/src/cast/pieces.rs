//! Sweeps over any surface, by asking for its geometry one stretch of the way at a time.

use glam::{DVec3, UVec2, Vec2, Vec3Swizzles};

use super::sweep::{Shape, Sweep, rounding};
use crate::order::{max, min};
use crate::surface::{Geometry, GroundSurface};

/// The length of a stretch over the ground, in metres. Where there is nothing, it doubles.
const STRETCH: f64 = 8.0;
const MAX_STRETCHES: u32 = 1 << 16;

pub(crate) fn sweep_geometry(surface: &(impl GroundSurface + ?Sized), sweep: &dyn Sweep) {
    let pace = (sweep.at(1.0) - sweep.at(0.0)).xz().length();
    let shortest = max(STRETCH, 2.0 * sweep.reach()) / pace;
    let (mut start, mut step, mut unknown) = (0.0, shortest, false);
    for _ in 0..MAX_STRETCHES {
        let end = min(sweep.limit().get(), start + step);
        let [from, to] = [start, end].map(|progress| sweep.at(progress).with_y(0.0));
        let margin = sweep.reach() + rounding(from.abs().max(to.abs()));
        let [low, high] =
            [from.min(to) - margin, from.max(to) + margin].map(|at| at.xz().as_vec2());
        step *= 2.0;
        surface.geometry(low, high, 0.0, &mut |piece| {
            match piece {
                Geometry::Land {
                    origin,
                    spacing,
                    first,
                    columns,
                    heights,
                } => {
                    sweep_land(sweep, [origin, spacing], first, columns as usize, heights);
                }
                Geometry::Solid(faces) => sweep.meet(Shape::Solid(faces), None),
                Geometry::Faces(faces) | Geometry::Decks(faces) => {
                    sweep.meet(Shape::Thin(faces), None)
                }
                Geometry::Unknown => return unknown = true,
            }
            step = shortest;
        });
        if end >= sweep.limit().get() {
            break;
        }
        start = end;
    }
    if unknown {
        sweep.meet_by_rays(&|origin, direction, range| surface.raycast(origin, direction, range));
    }
}

fn sweep_land(
    sweep: &dyn Sweep,
    [origin, spacing]: [Vec2; 2],
    first: UVec2,
    columns: usize,
    heights: &[f32],
) {
    let corner = |column: usize, row: usize, y: f32| {
        let sample = first.as_dvec2() + UVec2::new(column as u32, row as u32).as_dvec2();
        let at = origin.as_dvec2() + sample * spacing.as_dvec2();
        DVec3::new(at.x, y.into(), at.y)
    };
    // Whether the sweep may touch the earth under some cells of a row.
    let is_near = |[left, right]: [usize; 2], row: usize, lines: [&[f32]; 2]| {
        let heights = lines.into_iter().flat_map(|line| &line[left..=right]);
        let top = heights.copied().fold(f32::MIN, max);
        sweep
            .enter(corner(left, row, f32::MIN), corner(right, row + 1, top))
            .is_some()
    };
    if columns < 2 {
        return;
    }
    let rows = heights.chunks_exact(columns);
    for (row, (near, far)) in rows.clone().zip(rows.skip(1)).enumerate() {
        if !is_near([0, columns - 1], row, [near, far]) {
            continue;
        }
        for left in (0..columns - 1).filter(|&left| is_near([left, left + 1], row, [near, far])) {
            let [a, b] = [left, left + 1].map(|column| corner(column, row, near[column]));
            let [c, d] = [left, left + 1].map(|column| corner(column, row + 1, far[column]));
            if (a.y + b.y + c.y + d.y).is_finite() {
                sweep.meet(Shape::Land([a, c, d]), None);
                sweep.meet(Shape::Land([a, d, b]), None);
            }
        }
    }
}
