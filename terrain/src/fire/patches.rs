//! Where the patches are.

use glam::{IVec2, Vec2};

use crate::field::grid::{Area, Grid};
use crate::math::floor2;

/// The side of a patch, in metres.
pub(crate) const PATCH: f32 = 0.5;
/// How many steps a patch burns.
pub(crate) const LIFE: u32 = 190;

/// A square of burning ground. Patch `[0, 0]` is in the terrain's least corner.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Patch {
    pub at: IVec2,
    /// The middle of the flame that started this fire.
    pub source: Vec2,
    /// Steps that it has burnt.
    pub age: u32,
}

pub(crate) fn patch_at(grid: &Grid, place: Vec2) -> IVec2 {
    floor2((place.as_dvec2() - grid.min.as_dvec2()) / f64::from(PATCH))
}

pub(crate) fn all_patches(grid: &Grid) -> Area {
    Area::new(IVec2::ZERO, patch_at(grid, grid.max))
}

/// The middle of a patch, which for the last one may be out of bounds.
pub(crate) fn patch_middle(grid: &Grid, at: IVec2) -> Vec2 {
    grid.min + (at.as_vec2() + 0.5) * PATCH
}

/// The corners of the cells under a patch.
pub(crate) fn vertices_of_patch(grid: &Grid, at: IVec2) -> Area {
    let middle = patch_middle(grid, at);
    grid.vertices_over((middle - PATCH / 2.0).min(grid.max), middle + PATCH / 2.0)
}
