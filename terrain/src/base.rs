//! The shape of the ground before anything has touched it.

use core::ops::RangeInclusive;

use glam::Vec2;

/// The height of untouched ground.
///
/// Both methods must be pure, and give the same bits on every machine that shares a game.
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
}

impl<B: TerrainBase + ?Sized> TerrainBase for alloc::sync::Arc<B> {
    fn height(&self, x: f32, z: f32) -> f32 {
        (**self).height(x, z)
    }

    fn height_range(&self, min: Vec2, max: Vec2) -> Option<RangeInclusive<f32>> {
        (**self).height_range(min, max)
    }
}

pub(crate) struct BaseFn<F>(pub F);

impl<F: Fn(f32, f32) -> f32 + Send + Sync> TerrainBase for BaseFn<F> {
    fn height(&self, x: f32, z: f32) -> f32 {
        self.0(x, z)
    }
}
