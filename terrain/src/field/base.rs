//! The shape of the ground before anything has touched it.

use alloc::sync::Arc;
use core::ops::RangeInclusive;

use glam::{IVec2, Vec2};

use super::grid::{Area, CORNERS, Grid, MAX_COORDINATE};
use crate::hash::{Hasher, Random};
use crate::math::{least, most};

/// The height of untouched ground.
///
/// Its methods must be pure, and give the same bits on every machine that shares a game.
pub trait TerrainBase: Send + Sync {
    /// The height at a column, in metres.
    ///
    /// It is asked only at vertices, the last of which may lie up to a cell beyond the terrain's
    /// `max`. NaN, an infinity or a height beyond ±100 km says that there is **no ground**: every
    /// triangle with such a vertex is a hole, which queries, rays and meshes leave out, and spoil
    /// that falls into it counts as gone over the edge.
    fn height(&self, x: f32, z: f32) -> f32;

    /// A range that holds the height of all ground from `min` to `max`, both (x, z) and inclusive.
    ///
    /// It lets rays skip, and need not be tight. The default is `None`, for "unknown".
    fn height_range(&self, min: Vec2, max: Vec2) -> Option<RangeInclusive<f32>> {
        let _ = (min, max);
        None
    }

    /// If there is no hole from `min` to `max`: at least the length of the vector of its steepest rise
    /// per metre along X and its steepest along Z.
    ///
    /// It lets a bake of floors pass over gentle ground, which makes that some three times as fast.
    /// The default is `None`, for "unknown".
    fn max_gradient(&self, min: Vec2, max: Vec2) -> Option<f32> {
        let _ = (min, max);
        None
    }

    /// Whether it is sure to have no hole. With a [`height_range`](Self::height_range), that lets a
    /// line of sight stop at the first sign that it runs under the ground. The default is false.
    fn is_unbroken(&self) -> bool {
        false
    }
}

impl<B: TerrainBase + ?Sized> TerrainBase for alloc::sync::Arc<B> {
    fn height(&self, x: f32, z: f32) -> f32 {
        (**self).height(x, z)
    }

    fn height_range(&self, min: Vec2, max: Vec2) -> Option<RangeInclusive<f32>> {
        (**self).height_range(min, max)
    }

    fn max_gradient(&self, min: Vec2, max: Vec2) -> Option<f32> {
        (**self).max_gradient(min, max)
    }

    fn is_unbroken(&self) -> bool {
        (**self).is_unbroken()
    }
}

pub(crate) struct BaseFn<F>(pub F);

impl<F: Fn(f32, f32) -> f32 + Send + Sync> TerrainBase for BaseFn<F> {
    fn height(&self, x: f32, z: f32) -> f32 {
        self.0(x, z)
    }
}

/// A base that fills a whole line for one virtual call, with its own `height` inlined.
pub(crate) trait Source: TerrainBase {
    fn fill_line(&self, grid: &Grid, first: IVec2, step: IVec2, out: &mut [f32]);
}

impl<B: TerrainBase> Source for B {
    fn fill_line(&self, grid: &Grid, first: IVec2, step: IVec2, out: &mut [f32]) {
        let (start, places) = (
            grid.place_of(first),
            (0..).map(|index| grid.place_of(first + step * index)),
        );
        // Apart, so that the work for the axis that stays is done once.
        if step.y == 0 {
            for (height, place) in out.iter_mut().zip(places) {
                *height = ground_or_hole(self.height(place.x, start.y));
            }
        } else {
            for (height, place) in out.iter_mut().zip(places) {
                *height = ground_or_hole(self.height(start.x, place.y));
            }
        }
    }
}

/// The lowest and the highest of some ground, in metres.
pub(crate) type Span = [f32; 2];

/// The base, sampled at vertices. It is flat at 0 without a source.
#[derive(Clone, Default)]
pub(crate) struct Base(pub Option<Arc<dyn Source>>);

impl core::fmt::Debug for Base {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str(if self.is_flat() { "Flat" } else { "Custom" })
    }
}

impl Base {
    #[inline]
    pub fn is_flat(&self) -> bool {
        self.0.is_none()
    }

    /// NaN where there is no ground.
    #[inline]
    pub fn height(&self, grid: &Grid, vertex: IVec2) -> f32 {
        let Some(source) = &self.0 else {
            return 0.0;
        };
        let place = grid.place_of(vertex);
        ground_or_hole(source.height(place.x, place.y))
    }

    /// The heights of `first` and of vertices after it, each a `step` along one axis from the last.
    #[inline]
    pub fn fill_line(&self, grid: &Grid, first: IVec2, step: IVec2, out: &mut [f32]) {
        match &self.0 {
            Some(source) => source.fill_line(grid, first, step, out),
            None => out.fill(0.0),
        }
    }

    /// The heights at the [`CORNERS`] of a cell, two of which may be `known` from the cell beside it.
    #[inline]
    pub fn corners(&self, grid: &Grid, cell: IVec2, known: Option<(IVec2, [f32; 4])>) -> [f32; 4] {
        if self.is_flat() {
            return [0.0; 4];
        }
        let new = |corner: usize| self.height(grid, cell + CORNERS[corner]);
        match known.map(|(beside, heights)| ((cell - beside).to_array(), heights)) {
            Some(([1, 0], [_, a, _, c])) => [a, new(1), c, new(3)],
            Some(([-1, 0], [b, _, d, _])) => [new(0), b, new(2), d],
            Some(([0, 1], [_, _, a, b])) => [a, b, new(2), new(3)],
            Some(([0, -1], [c, d, _, _])) => [new(0), new(1), c, d],
            _ => [new(0), new(1), new(2), new(3)],
        }
    }

    pub fn span(&self, grid: &Grid, vertices: Area) -> Span {
        let Some(source) = &self.0 else {
            return [0.0; 2];
        };
        let range = source.height_range(grid.place_of(vertices.min), grid.place_of(vertices.max));
        let (low, high) = range.map_or((f32::NAN, f32::NAN), |range| range.into_inner());
        [most(-MAX_COORDINATE, low), least(MAX_COORDINATE, high)]
    }

    /// A hash of the heights on a coarse lattice and at scattered vertices.
    pub fn fingerprint(&self, grid: &Grid) -> u64 {
        let lattice = Area::new(IVec2::ZERO, IVec2::splat(16))
            .points()
            .map(|at| at * grid.cells / 16);
        let mut random = Random(0);
        let mut index = move |last: i32| (random.bits() % (last as u64 + 1)) as i32;
        let scattered = (0..768).map(|_| IVec2::new(index(grid.cells.x), index(grid.cells.y)));
        let bits = |height: f32| {
            if height.is_nan() {
                u64::MAX
            } else {
                height.to_bits().into()
            }
        };
        Hasher::default()
            .words(
                lattice
                    .chain(scattered)
                    .map(|vertex| bits(self.height(grid, vertex))),
            )
            .finish()
    }
}

#[inline]
fn ground_or_hole(height: f32) -> f32 {
    // Adding zero turns -0 into 0.
    if height.abs() <= MAX_COORDINATE {
        height + 0.0
    } else {
        f32::NAN
    }
}
