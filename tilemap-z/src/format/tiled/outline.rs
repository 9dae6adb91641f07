//! Which cells a shape covers.

use alloc::vec::Vec;
use core::ops::Range;

use glam::{DVec2, UVec2};

/// A shape must reach this far into a cell to cover it, so that rounding does not widen a wall.
pub(super) const SLACK: f64 = 1.0 / 1024.0;

/// A polygon or a line, in cells: `[x, y]` is the square from there to `[x + 1, y + 1]`.
pub(super) struct Outline {
    pub points: Vec<DVec2>,
    has_area: bool,
    min: DVec2,
    max: DVec2,
}

impl Outline {
    pub fn new(points: Vec<DVec2>, is_closed: bool) -> Self {
        let min = points.iter().copied().fold(DVec2::INFINITY, DVec2::min);
        let max = points.iter().copied().fold(DVec2::NEG_INFINITY, DVec2::max);
        let has_area = is_closed && (max - min).min_element() > 2.0 * SLACK;
        let is_line = is_closed && !has_area && !points.is_empty();
        Self {
            points: if is_line {
                Vec::from_iter([min].into_iter().chain((max != min).then_some(max)))
            } else {
                points
            },
            has_area,
            min,
            max,
        }
    }

    /// The middle of the box round it.
    pub fn middle(&self) -> Option<DVec2> {
        (!self.points.is_empty()).then(|| (self.min + self.max) / 2.0)
    }

    /// The rows of a map in which it may cover a cell.
    pub fn rows(&self, size: UVec2) -> Range<u32> {
        self.min.y as u32..((self.max.y + 2.0) as u32).min(size.y)
    }

    /// The columns that it covers in a row of a map, in order and each once.
    ///
    /// A polygon covers the cells that its edges pass through and those whose middles it holds. A
    /// line or point that only touches cells would cover none, so it takes those with the greater x or y.
    pub fn runs(&self, row: u32, size: UVec2) -> Vec<Range<u32>> {
        let (top, mut runs, mut crossings) = (f64::from(row), Vec::new(), Vec::new());
        let mut add = |from: f64, to: f64| {
            runs.push(libm::floor(from) as u32..(libm::ceil(to) as u32).min(size.x))
        };
        for [a, b] in self.edges() {
            let [a, b] = if self.has_area {
                [a, b]
            } else {
                off_the_grid_lines(a, b)
            };
            let [a, b] = if a.y <= b.y { [a, b] } else { [b, a] };
            let x_at = |y: f64| a.x + (b.x - a.x) * ((y - a.y) / (b.y - a.y));
            let (upper, lower) = (top + SLACK, top + 1.0 - SLACK);
            if a.y < lower && b.y > upper {
                let first = if a.y < upper { x_at(upper) } else { a.x };
                let last = if b.y > lower { x_at(lower) } else { b.x };
                let [left, right] = if first <= last {
                    [first, last]
                } else {
                    [last, first]
                };
                add(left + SLACK, right - SLACK);
            }
            if self.has_area && (a.y..b.y).contains(&(top + 0.5)) {
                crossings.push(x_at(top + 0.5));
            }
        }
        crossings.sort_by(f64::total_cmp);
        for [left, right] in crossings.as_chunks().0 {
            add(left + 0.5, right - 0.5);
        }
        runs.retain(|run| !run.is_empty());
        runs.sort_by_key(|run| run.start);
        runs.dedup_by(|later, earlier| {
            let joins = later.start <= earlier.end;
            if joins {
                earlier.end = earlier.end.max(later.end);
            }
            joins
        });
        runs
    }

    /// A point is one edge, from itself to itself.
    fn edges(&self) -> impl Iterator<Item = [DVec2; 2]> {
        let closing = self.points.last().zip(self.points.first());
        let closing = closing.filter(|_| self.has_area || self.points.len() == 1);
        self.points
            .array_windows()
            .copied()
            .chain(closing.map(|(&a, &b)| [a, b]))
    }
}

/// Moves a line that runs along an axis to the middle of its row or column.
fn off_the_grid_lines(mut a: DVec2, mut b: DVec2) -> [DVec2; 2] {
    for axis in 0..2 {
        if (a[axis] - b[axis]).abs() <= 2.0 * SLACK {
            a[axis] = libm::floor((a[axis] + b[axis]) / 2.0 + SLACK) + 0.5;
            b[axis] = a[axis];
        }
    }
    [a, b]
}
