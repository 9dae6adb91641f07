//! Follows a ray from triangle to triangle, which beats the pyramid when it ends close by.

use glam::{DVec2, IVec2, UVec2, Vec3Swizzles};

use super::grid::Grid;
use crate::order::{max, min};
use crate::ray::{Ray, reciprocal};

/// A ray that looks set to cross more cells than this is left to the pyramid at once.
const NEAR: f64 = 4.0;
const MAX_TRIANGLES: u32 = 12;
/// A ray this close to a plane touches it, as a share of the heights involved.
pub(super) const TOUCH: f64 = 1e-13;

/// Where a ray meets a triangle.
#[derive(Clone, Copy)]
pub(super) struct Contact {
    pub distance: f64,
    pub cell: UVec2,
    pub rise: DVec2,
}

/// How a walk ended.
pub(super) enum Walked {
    Hit(Contact),
    Miss,
    /// It does not start above the ground, or it met a hole or the border, or it goes on too far.
    Undecided,
}

/// The ray starts above the surface and is checked wherever it leaves a triangle, so it cannot get
/// below unnoticed. Each triangle uses up one of `steps`.
#[inline(always)]
pub(super) fn walk(grid: &Grid, ray: &Ray, steps: &mut u32) -> Walked {
    let layout = &grid.layout;
    let start = (ray.origin.xz() - layout.region.min.as_dvec2()) * layout.cells_per_metre;
    if !(start.cmpge(DVec2::ZERO) & start.cmplt(layout.last().as_dvec2())).all() {
        return Walked::Undecided;
    }
    // Times are in lengths of the direction as it was given, so nothing waits for its square root.
    let heading = ray.given.xz() * layout.cells_per_metre;
    let mut at = start.as_ivec2();
    let mut offset = start - at.as_dvec2();

    // Triangles are cut out by three families of lines: columns, rows and diagonals. `side` is 0 in
    // the triangle with corner (1, 0), and -1 in the other.
    let mut side = -i32::from(offset.x < offset.y);
    let rates = [heading.x, heading.y, heading.x - heading.y];
    let places = [offset.x, offset.y, offset.x - offset.y - f64::from(side)];
    let signs = rates.map(|rate| 1 - 2 * i32::from(rate < 0.0));
    let periods = rates.map(|rate| reciprocal(rate).abs());
    let mut next = [0, 1, 2]
        .map(|family| (f64::from(rates[family] >= 0.0) - places[family]).abs() * periods[family]);
    let run = heading.abs().element_sum();
    let mut from = 0.0;
    for triangle in 0..MAX_TRIANGLES.min(*steps) {
        *steps -= 1;
        let Some(cell) = grid.cell(at.as_uvec2()) else {
            break;
        };
        // The ray's height above the triangle's plane is `gap - fall * time`.
        let rise = cell.rise(side >= 0);
        let gap = ray.origin.y - cell.corners[0] - rise.dot(offset);
        let fall = rise.dot(heading) - ray.given.y;
        let touch = TOUCH * (gap.abs() + ray.origin.y.abs());
        if triangle == 0
            && (gap <= touch || gap * run > NEAR * fall && ray.reach * run > NEAR * ray.length)
        {
            break;
        }
        let to = min(next[0], min(next[1], next[2]));
        if gap - fall * to <= touch {
            let distance = min(to, max(from, gap / fall)) * ray.length;
            return if distance <= ray.reach {
                Walked::Hit(Contact {
                    distance,
                    cell: cell.at,
                    rise,
                })
            } else {
                Walked::Miss
            };
        }
        if to * ray.length > ray.reach {
            return Walked::Miss;
        }
        // Arithmetic instead of branches, which would be mispredicted most of the time.
        let [across, down, over] = [0, 1, 2].map(|family| {
            let step = signs[family] * i32::from(next[family] <= to);
            next[family] += f64::from(step * step) * periods[family];
            step
        });
        at += IVec2::new(across, down);
        side += over - across + down;
        (offset, from) = (start - at.as_dvec2(), to);
        if at.as_uvec2().cmpge(layout.last()).any() {
            break;
        }
    }
    Walked::Undecided
}
