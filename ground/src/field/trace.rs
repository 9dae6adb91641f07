//! Follows a ray through the pyramid.
//!
//! Blocks and cells are culled 16 at a time in `f32`, with margins wider than any rounding error, so
//! culling never changes an answer. What is left is tested in `f64`, against triangles that overlap
//! by a hair, so nothing slips between them.

use glam::{DVec2, DVec3, IVec2, UVec2, Vec3Swizzles};

use super::cell::{Cell, EDGE};
use super::grid::Grid;
use super::pyramid::Pyramid;
use super::slab_test::{ROUNDING, SlabTest, cell_ranges};
use super::walk::{Contact, TOUCH};
use crate::order::{max, min};
use crate::ray::{Ray, reciprocal, slab};

/// What a trace looks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    /// The nearest point of the surface.
    Nearest,
    /// Any point of the surface.
    Any,
    /// Any point of the surface or below it.
    Solid,
}

pub(super) struct OutOfSteps;

/// One step is one cell, or one group of 16 blocks or cells.
pub(super) fn trace(
    grid: &Grid,
    pyramid: &Pyramid,
    ray: &Ray,
    goal: Goal,
    steps: u32,
) -> Result<Option<Contact>, OutOfSteps> {
    let layout = &grid.layout;
    let scale = lift(layout.cells_per_metre, 1.0);
    let origin = (ray.origin - lift(layout.region.min.as_dvec2(), 0.0)) * scale;
    let direction = ray.direction * scale;
    let inverse = direction.map(reciprocal);
    let [low, high] = pyramid.range;
    let give = f64::from(max(low.abs(), high.abs()) * ROUNDING) + 1e-12 * (1.0 + origin.y.abs());
    let floor = if goal == Goal::Solid { f32::MIN } else { low };
    let [enter, exit] = slab(
        origin,
        inverse,
        lift(-layout.skirt, f64::from(floor) - give),
        lift(
            layout.last().as_dvec2() + layout.skirt,
            f64::from(high) + give,
        ),
    );
    let span = [max(0.0, enter), min(ray.reach, exit)];
    if low > high || span[0] > span[1] {
        return Ok(None);
    }
    let mut tracer = Tracer {
        grid,
        pyramid,
        origin,
        direction,
        inverse,
        goal,
        steps,
        reach: ray.reach,
        best: None,
    };
    tracer.search(span, give)?;
    Ok(tracer.best)
}

/// A ray with X and Z in cells from the first sample. Distances along it are still metres.
struct Tracer<'a> {
    grid: &'a Grid,
    pyramid: &'a Pyramid,
    origin: DVec3,
    direction: DVec3,
    inverse: DVec3,
    goal: Goal,
    steps: u32,
    /// No hit beyond this distance is wanted.
    reach: f64,
    best: Option<Contact>,
}

impl Tracer<'_> {
    #[inline]
    fn spend(&mut self) -> Result<(), OutOfSteps> {
        self.steps = self.steps.checked_sub(1).ok_or(OutOfSteps)?;
        Ok(())
    }

    /// Looks for a hit in one cell.
    #[inline(never)]
    fn test(&mut self, cell: &Cell) {
        let layout = &self.grid.layout;
        let (offset, heading) = (self.origin.xz() - cell.at.as_dvec2(), self.direction.xz());
        let mut margins = [cell.at.cmpeq(UVec2::ZERO), cell.at.cmpeq(layout.size - 2)]
            .map(|on_border| DVec2::select(on_border, layout.skirt, DVec2::splat(EDGE)));
        if !self.pyramid.unbroken {
            widen_rims(self.grid, cell.at, &mut margins);
        }
        let a = (-margins[0] - offset) * self.inverse.xz();
        let b = (1.0 + margins[1] - offset) * self.inverse.xz();
        let (enter, exit) = (max(0.0, a.min(b).max_element()), a.max(b).min_element());

        let drift = reciprocal(heading.x - heading.y);
        let (diagonal, overlap) = ((offset.y - offset.x) * drift, EDGE * drift.abs());
        let halves = [
            (drift < 0.0, enter, min(exit, diagonal + overlap)),
            (drift > 0.0, max(enter, diagonal - overlap), exit),
        ];
        for (along_x, from, to) in halves {
            // The ray's height above the triangle's plane is `gap + rate * distance`.
            let rise = cell.rise(along_x);
            let gap = self.origin.y - cell.corners[0] - rise.dot(offset);
            let rate = self.direction.y - rise.dot(heading);
            let (first, last) = (gap + rate * from, gap + rate * to);
            let touch = TOUCH * (gap.abs() + self.origin.y.abs());
            let solid = self.goal == Goal::Solid;
            if (from <= to) & (min(first, last) <= touch) & (solid | (max(first, last) >= -touch)) {
                let at_once = first <= touch && (solid || first >= -touch);
                let distance = if at_once {
                    from
                } else {
                    min(to, max(from, -gap / rate))
                };
                if distance <= self.reach {
                    self.reach = distance;
                    self.best = Some(Contact {
                        distance,
                        cell: cell.at,
                        rise,
                    });
                }
            }
        }
    }

    fn search(&mut self, span: [f64; 2], give: f64) -> Result<(), OutOfSteps> {
        let layout = &self.grid.layout;
        let [from, to] = span.map(|distance| self.origin + self.direction * distance);
        let size = layout.last().max_element() as f32;
        let margin = f64::from(size * ROUNDING) + layout.skirt.max_element();
        let solid = self.goal == Goal::Solid;
        let mut slabs = SlabTest::new([from, to], span, margin as f32, give as f32, solid);
        // Start at the smallest block that holds the whole stretch.
        let first = layout.cell_of(from.min(to).xz() - margin);
        let differing = first ^ layout.cell_of(from.max(to).xz() + margin);
        let rank = (differing.x | differing.y | 1).ilog2() / 2 + 1;
        self.descend(&mut slabs, rank, first >> (2 * rank))
    }

    fn descend(&mut self, slabs: &mut SlabTest, rank: u32, block: UVec2) -> Result<(), OutOfSteps> {
        self.spend()?;
        let (mut slots, entries) = if rank == 1 {
            slabs.run(&cell_ranges(self.grid, block * 4), block * 4, 1)
        } else {
            slabs.run(
                self.pyramid.node(rank, block),
                block << (2 * rank),
                1 << (2 * rank - 2),
            )
        };
        while slots != 0 {
            let slot = slots.trailing_zeros() ^ slabs.mirror;
            slots &= slots - 1;
            if entries[slot as usize / 4 % 4][slot as usize % 4] > slabs.limit {
                continue;
            }
            let child = block * 4 + UVec2::new(slot % 4, slot / 4);
            if rank > 1 {
                self.descend(slabs, rank - 1, child)?;
            } else if let Some(cell) = self.grid.cell(child) {
                self.spend()?;
                self.test(&cell);
                if self.best.is_some() {
                    slabs.stop_at(if self.goal == Goal::Nearest {
                        self.reach
                    } else {
                        f64::NEG_INFINITY
                    });
                }
            }
        }
        Ok(())
    }
}

/// Gives the sides of a cell that face a hole the same margin as the border.
fn widen_rims(grid: &Grid, at: UVec2, margins: &mut [DVec2; 2]) {
    for (margin, way) in margins.iter_mut().zip([-1, 1]) {
        for (axis, step) in IVec2::AXES.into_iter().enumerate() {
            let next = at.wrapping_add_signed(step * way);
            if next.cmplt(grid.layout.last()).all() && grid.cell(next).is_none() {
                margin[axis] = min(grid.layout.skirt[axis], 0.5);
            }
        }
    }
}

#[inline]
fn lift(column: DVec2, y: f64) -> DVec3 {
    DVec3::new(column.x, y, column.y)
}
