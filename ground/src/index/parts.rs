//! The queries that indexed surfaces share. Ties go to the lowest part number, so no answer depends
//! on the shape of the index.

use core::cell::Cell;

use glam::{Vec2, Vec3};

use super::grid::Grid;
use super::tree::Tree;
use crate::bounds::{Bounds, Region};
use crate::cast::Sweep;
use crate::order::max;
use crate::ray::{Crossing, Ray, RayHit, reciprocal, slab};

/// Numbered parts, found by their bounding boxes.
#[derive(Clone, Debug, Default)]
pub(crate) struct PartIndex {
    grid: Grid,
    tree: Tree,
}

/// One part's floor in a column.
#[derive(Clone, Copy)]
pub(crate) struct Floor<T> {
    pub y: f32,
    /// Among floors of one height, the least wins.
    pub rank: f32,
    pub detail: T,
}

impl PartIndex {
    /// Parts numbered from 0.
    pub fn build(boxes: impl ExactSizeIterator<Item = Bounds>) -> Self {
        let mut grid = Grid::default();
        let tree = Tree::build(boxes.enumerate().map(|(part, bounds)| {
            grid.insert(part as u32, bounds.footprint());
            padded(bounds)
        }));
        Self { grid, tree }
    }

    pub fn insert(&mut self, part: u32, bounds: Bounds) {
        self.grid.insert(part, bounds.footprint());
        self.tree.insert(part, padded(bounds));
    }

    pub fn remove(&mut self, part: u32, bounds: Bounds) {
        self.grid.remove(part, bounds.footprint());
        self.tree.remove(part);
    }

    /// The highest floor with `lo <= y < hi`, and its part. `floor_of` is told the least height
    /// still of interest.
    #[inline]
    pub fn highest<T>(
        &self,
        column: Vec2,
        [lo, hi]: [f32; 2],
        floor_of: impl Fn(u32, f32) -> Option<Floor<T>>,
    ) -> Option<(Floor<T>, u32)> {
        let mut best: Option<(Floor<T>, u32)> = None;
        // Minus the least height still of interest.
        let depth = Cell::new(f64::from(-lo));
        let visit = |part| {
            if let Some(floor) = floor_of(part, -depth.get() as f32)
                && f64::from(-floor.y) <= depth.get()
                && floor.y < hi
                && best.as_ref().is_none_or(|(best, owner)| {
                    floor.y > best.y || (floor.rank, part) < (best.rank, *owner)
                })
            {
                depth.set(f64::from(-floor.y));
                best = Some((floor, part));
            }
        };
        self.column(column, hi, &depth, visit);
        best
    }

    /// Visits, perhaps more than once, at least the parts in a column that reach below `hi` and up
    /// to minus `depth`, which `visit` may lower.
    #[inline]
    pub fn column(&self, column: Vec2, hi: f32, depth: &Cell<f64>, mut visit: impl FnMut(u32)) {
        if self.grid.column(column, &mut visit).is_err() {
            let priority = |bounds: &Bounds| {
                let inside = bounds.footprint().contains(column.x, column.y) && bounds.min.y < hi;
                inside.then_some(f64::from(-bounds.max.y))
            };
            self.tree.search(priority, depth, visit);
        }
    }

    /// The nearest crossing within the ray's range, and its part.
    pub fn raycast(
        &self,
        ray: &Ray,
        crossing_of: impl Fn(u32) -> Option<Crossing>,
    ) -> Option<(RayHit, u32)> {
        let mut best: Option<(Crossing, u32)> = None;
        let reach = Cell::new(ray.reach);
        self.along(ray, &reach, |part| {
            if let Some(crossing) = crossing_of(part)
                && ray.reaches(crossing.distance)
                && best
                    .is_none_or(|(best, owner)| (crossing.distance, part) < (best.distance, owner))
            {
                reach.set(crossing.distance);
                best = Some((crossing, part));
            }
        });
        let (crossing, part) = best?;
        Some((ray.hit(crossing)?, part))
    }

    /// Visits at least the parts that a sweep touches within its limit, which `visit` may lower.
    pub fn sweep(&self, sweep: &dyn Sweep, visit: impl FnMut(u32)) {
        let enter = |bounds: &Bounds| sweep.enter(bounds.min.as_dvec3(), bounds.max.as_dvec3());
        self.tree.search(enter, sweep.limit(), visit);
    }

    /// Whether any part blocks the segment.
    #[inline]
    pub fn blocked(&self, from: Vec3, to: Vec3, blocks: impl Fn(u32, &Ray) -> bool) -> bool {
        let Some(ray) = Ray::between(from, to) else {
            return false;
        };
        let reach = Cell::new(ray.reach);
        let mut visit = |part| {
            if reach.get() >= 0.0 && blocks(part, &ray) {
                reach.set(-1.0);
            }
        };
        if self
            .grid
            .region(Bounds::around([from, to]).footprint(), &mut visit)
            .is_err()
        {
            self.along(&ray, &reach, visit);
        }
        reach.get() < 0.0
    }

    /// Visits, once each, at least the parts that touch a box.
    pub fn overlapping(&self, bounds: &Bounds, visit: impl FnMut(u32)) {
        self.tree.search(
            |other| bounds.overlaps(other).then_some(0.0),
            &Cell::new(0.0),
            visit,
        );
    }

    /// Visits, once each, at least the parts over or under a rectangle.
    pub fn over(&self, region: Region, visit: impl FnMut(u32)) {
        if !region.is_empty() {
            let touches = |other: &Bounds| region.overlaps(&other.footprint()).then_some(0.0);
            self.tree.search(touches, &Cell::new(0.0), visit);
        }
    }

    /// Visits the parts whose boxes the ray enters within `reach`, which `visit` may shorten.
    fn along(&self, ray: &Ray, reach: &Cell<f64>, visit: impl FnMut(u32)) {
        let inverse = ray.direction.map(reciprocal);
        let priority = |bounds: &Bounds| {
            let [enter, exit] = slab(
                ray.origin,
                inverse,
                bounds.min.as_dvec3(),
                bounds.max.as_dvec3(),
            );
            let enter = max(0.0, enter) * (1.0 - 1e-12);
            (enter <= exit).then_some(enter)
        };
        self.tree.search(priority, reach, visit);
    }
}

#[cfg(test)]
impl PartIndex {
    /// Panics unless the grid and the tree hold exactly these parts.
    pub fn validate(&self, parts: &[(u32, Bounds)]) {
        use alloc::vec::Vec;

        let each = parts.iter();
        self.grid.validate(&Vec::from_iter(
            each.clone()
                .map(|&(part, bounds)| (part, bounds.footprint())),
        ));
        self.tree.validate(&Vec::from_iter(
            each.map(|&(part, bounds)| (part, padded(bounds))),
        ));
    }
}

/// Room for rounding, so that the tree never hides what a part's own test would find.
fn padded(bounds: Bounds) -> Bounds {
    let margin = 2.0 * bounds.rounding() + f32::MIN_POSITIVE;
    Bounds {
        min: bounds.min - margin,
        max: bounds.max + margin,
    }
}
