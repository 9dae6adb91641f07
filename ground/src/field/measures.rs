//! Figures for the whole field, and searches through it. Holes are left out of all of them.

use core::ops::RangeInclusive;

use glam::{DVec3, IVec2, UVec2, Vec2, Vec3};

use super::grid::{Grid, rectangle};
use super::height_field::HeightField;
use super::pyramid::{Block, EMPTY, Search, scan};
use crate::bounds::Bounds;
use crate::order::{max, min};

impl HeightField {
    /// The box around the field; none if every sample is a hole.
    pub fn bounds(&self) -> Option<Bounds> {
        let (min, max) = (self.region().min, self.region().max);
        Some(Bounds {
            min: Vec3::new(min.x, self.min_height()?, min.y),
            max: Vec3::new(max.x, self.max_height()?, max.y),
        })
    }

    /// The lowest sample, in constant time; none if all are holes.
    pub fn min_height(&self) -> Option<f32> {
        Some(self.pyramid.range[0]).filter(|y| y.is_finite())
    }

    /// The highest sample, in constant time; none if all are holes.
    pub fn max_height(&self) -> Option<f32> {
        Some(self.pyramid.range[1]).filter(|y| y.is_finite())
    }

    /// The lowest and highest corner of the cells under a rectangle of (x, z), which is first
    /// clamped to the field. It holds every [`clamped_height_at`](Self::clamped_height_at) there.
    /// None if they are all holes, or `max` is below `min`.
    pub fn height_range(
        &self,
        min: impl Into<Vec2>,
        max: impl Into<Vec2>,
    ) -> Option<RangeInclusive<f32>> {
        let (min, max) = (min.into(), max.into());
        if !min.cmple(max).all() {
            return None;
        }
        let [first, last] = [min, max].map(|corner| self.grid.layout.to_grid(corner));
        let mut search = Extremes {
            grid: &self.grid,
            first: first.as_uvec2(),
            last: last.ceil().as_uvec2(),
            range: EMPTY,
        };
        if (search.last - search.first).max_element() < 16 {
            search.range = scan(&self.grid, search.first, search.last);
        } else {
            self.pyramid.search(&self.grid, &mut search);
        }
        (search.range != EMPTY).then(|| search.range[0]..=search.range[1])
    }

    /// The steepest rise or fall per metre along X, and along Z, of the cells that touch the rectangle
    /// from `min` to `max`. `None` if one of them is a hole, or `max` is below `min`.
    pub fn max_gradient(&self, min: impl Into<Vec2>, max: impl Into<Vec2>) -> Option<Vec2> {
        let [min, max] =
            Some([min.into(), max.into()]).filter(|[min, max]| min.cmple(*max).all())?;
        let [first, last] = [min, max].map(|corner| self.grid.layout.to_grid(corner));
        // One on a line between samples takes the cell beyond it.
        let (first, last) = (
            first.as_uvec2().min(self.size() - 2),
            (last.as_uvec2() + 1).min(self.size() - 1),
        );
        let mut steepest = Vec2::ZERO;
        for row in first.y..last.y + 1 {
            for column in first.x..last.x + 1 {
                let height = self.height([column, row])?;
                let [beside, beyond] = [
                    [(column + 1).min(last.x), row],
                    [column, (row + 1).min(last.y)],
                ];
                steepest = steepest
                    .max((Vec2::new(self.height(beside)?, self.height(beyond)?) - height).abs());
            }
        }
        Some(steepest / self.spacing())
    }

    /// How many samples are holes.
    pub fn hole_count(&self) -> usize {
        self.heights().len() - self.grid.ground().count()
    }

    /// The mean of the samples; none if all are holes.
    pub fn mean_height(&self) -> Option<f64> {
        self.mean_of(|y| y)
    }

    /// The population variance of the samples, in m²; none if all are holes.
    pub fn variance(&self) -> Option<f64> {
        let mean = self.mean_height()?;
        self.mean_of(|y| (y - mean) * (y - mean))
    }

    /// The area of the triangles, in m².
    pub fn surface_area(&self) -> f64 {
        let triangles =
            rectangle(UVec2::ZERO, self.size() - 2).flat_map(|cell| self.grid.triangles(cell));
        triangles.fold(0.0, |sum, [a, b, c]| {
            sum + (b - a).cross(c - a).length() / 2.0
        })
    }

    /// The samples that are strictly above all four neighbours, row by row. None is on the border
    /// or beside a hole.
    pub fn peaks(&self) -> impl Iterator<Item = UVec2> {
        rectangle(UVec2::ONE, self.size() - 2).filter(|&at| {
            let here = self.grid.beside(at, IVec2::ZERO);
            [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y]
                .into_iter()
                .all(|step| {
                    self.grid
                        .beside(at, step)
                        .is_some_and(|other| here > Some(other))
                })
        })
    }

    /// The `[column, row]` of the sample nearest to a point in space, without a full scan. The
    /// first in row order wins a tie.
    pub fn closest_vertex(&self, point: impl Into<Vec3>) -> Option<UVec2> {
        let point = Some(point.into())
            .filter(|point| point.is_finite())?
            .as_dvec3();
        let mut search = Closest {
            grid: &self.grid,
            point,
            best: None,
        };
        self.pyramid.search(&self.grid, &mut search);
        search.best.map(|(_, row, column)| UVec2::new(column, row))
    }

    fn mean_of(&self, value: impl Fn(f64) -> f64) -> Option<f64> {
        let (sum, count) = self.grid.ground().fold((0.0, 0u32), |(sum, count), y| {
            (sum + value(y.into()), count + 1)
        });
        (count > 0).then(|| sum / f64::from(count))
    }
}

struct Extremes<'a> {
    grid: &'a Grid,
    first: UVec2,
    last: UVec2,
    range: [f32; 2],
}

impl Search for Extremes<'_> {
    fn priority(&self, block: &Block) -> Option<f64> {
        let widens = block.range[0] < self.range[0] || block.range[1] > self.range[1];
        (widens && (block.min.cmple(self.last) & self.first.cmple(block.max)).all()).then_some(0.0)
    }

    fn take(&mut self, block: &Block, smallest: bool) -> bool {
        let (first, last) = (block.min.max(self.first), block.max.min(self.last));
        let [low, high] = if (first, last) == (block.min, block.max) {
            block.range
        } else if smallest {
            scan(self.grid, first, last)
        } else {
            return false;
        };
        self.range = [min(self.range[0], low), max(self.range[1], high)];
        true
    }
}

struct Closest<'a> {
    grid: &'a Grid,
    point: DVec3,
    /// The squared distance, row and column.
    best: Option<(f64, u32, u32)>,
}

impl Closest<'_> {
    fn position(&self, at: UVec2, y: f32) -> DVec3 {
        let column = self.grid.layout.to_world(at);
        DVec3::new(column.x, y.into(), column.y)
    }
}

impl Search for Closest<'_> {
    fn priority(&self, block: &Block) -> Option<f64> {
        let nearest = self.point.clamp(
            self.position(block.min, block.range[0]),
            self.position(block.max, block.range[1]),
        );
        let least = nearest.distance_squared(self.point);
        self.best
            .is_none_or(|best| (least, block.min.y, block.min.x) < best)
            .then_some(least)
    }

    fn take(&mut self, block: &Block, smallest: bool) -> bool {
        if smallest {
            let candidates = rectangle(block.min, block.max).filter_map(|at| {
                Some((
                    self.position(at, self.grid.height(at)?)
                        .distance_squared(self.point),
                    at.y,
                    at.x,
                ))
            });
            self.best = candidates.chain(self.best).reduce(min);
        }
        smallest
    }
}
