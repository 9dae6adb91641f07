//! Follows a ray from triangle to triangle, which beats the pyramid when it ends close by.

use core::hint::black_box;

use glam::{DVec2, IVec2, UVec2, Vec3Swizzles};

use super::cell::{Cell, EDGE};
use super::grid::{Grid, whole_part};
use super::samples::{SIDE, place};
use crate::order::{max, min};
use crate::ray::Ray;

/// A ray that looks set to cross more cells than this is left to the pyramid at once.
const NEAR: f64 = 4.0;
const MAX_TRIANGLES: u32 = 12;
/// A field of more cells than this is unlikely to be in the cache.
const UNCACHED: f64 = 500_000.0;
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
    /// It starts above the ground, and looks set to go far.
    Aloft,
    /// It does not start above the ground, or it met a hole or the border, or it went on too far.
    Undecided,
}

/// The ray starts above the surface and is checked wherever it leaves a triangle, so it cannot get
/// below unnoticed. Each triangle uses up one of `steps`.
#[inline(always)]
pub(super) fn walk(grid: &Grid, summit: f32, ray: &Ray, steps: &mut u32) -> Walked {
    let layout = &grid.layout;
    let start = (ray.origin.xz() - layout.region.min.as_dvec2()) * layout.cells_per_metre;
    if !(start.cmpge(DVec2::ZERO) & start.cmplt(layout.cells - EDGE)).all() {
        return Walked::Undecided;
    }
    // Times are in lengths of the direction as it was given, so nothing waits for its square root.
    let heading = ray.given.xz() * layout.cells_per_metre;
    let run = heading.abs().element_sum();
    let long = ray.reach * run > NEAR * ray.length;
    if long && (ray.origin.y - f64::from(summit)) * run > NEAR * ray.given.y.abs() {
        return Walked::Aloft;
    }
    let (mut at, corner) = whole_part(start);
    let mut offset = (start - corner).max(DVec2::ZERO);

    // Triangles are cut out by three families of lines: columns, rows and diagonals. `side` is 0 in
    // the triangle with corner (1, 0), and -1 in the other.
    let mut side = -i32::from(offset.x < offset.y);
    let mut columns = Lines::new(offset.x, heading.x);
    let mut rows = Lines::new(offset.y, heading.y);
    let mut diagonals = Lines::new(offset.x - offset.y - f64::from(side), heading.x - heading.y);
    let mut page = grid.heights.page(at / SIDE);
    if layout.cells.element_product() > UNCACHED {
        // The wait for memory is most of the time here, so the next row is asked for at once.
        let ahead = (at.y % SIDE).wrapping_add_signed(rows.sign + i32::from(rows.sign > 0));
        black_box(page[place(UVec2::new(at.x % SIDE, ahead.min(SIDE)))]);
    }
    let mut from = 0.0;
    for triangle in 0..MAX_TRIANGLES.min(*steps) {
        *steps -= 1;
        let Some(cell) = Cell::in_page(page, at) else {
            break;
        };
        // The ray's height above the triangle's plane is `gap - fall * time`.
        let rise = cell.rise(side >= 0);
        let gap = ray.origin.y - cell.corners[0] - rise.dot(offset);
        let fall = rise.dot(heading) - ray.given.y;
        let touch = TOUCH * (gap.abs() + ray.origin.y.abs());
        if triangle == 0 && (gap <= touch) | (long & (gap * run > NEAR * fall)) {
            return if gap <= touch {
                Walked::Undecided
            } else {
                Walked::Aloft
            };
        }
        let to = min(columns.next, min(rows.next, diagonals.next));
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
        let step = IVec2::new(columns.pass(to), rows.pass(to));
        let before = at;
        at = at.wrapping_add_signed(step);
        side += diagonals.pass(to) - step.x + step.y;
        (offset, from) = (offset - step.as_dvec2(), to);
        if at.cmpge(layout.last()).any() {
            break;
        }
        if (at.x ^ before.x) | (at.y ^ before.y) >= SIDE {
            page = grid.heights.page(at / SIDE);
        }
    }
    Walked::Undecided
}

/// A family of evenly spaced lines that the ray crosses.
struct Lines {
    /// The time of the next crossing, and the time between two.
    next: f64,
    period: f64,
    sign: i32,
}

impl Lines {
    /// The ray starts `place` (0..1) of the way between two lines, and passes `rate` in unit time.
    #[inline(always)]
    fn new(place: f64, rate: f64) -> Self {
        let (ahead, period) = (i32::from(rate >= 0.0), 1.0 / (rate.abs() + 1e-150));
        Self {
            next: (f64::from(ahead) - place).abs() * period,
            period,
            sign: 2 * ahead - 1,
        }
    }

    /// The lines passed by `time`: -1, 0 or 1. A branch here would be mispredicted most of the time.
    #[inline(always)]
    fn pass(&mut self, time: f64) -> i32 {
        let passed = self.next <= time;
        self.next += f64::from_bits(self.period.to_bits() & u64::from(passed).wrapping_neg());
        self.sign * i32::from(passed)
    }
}
