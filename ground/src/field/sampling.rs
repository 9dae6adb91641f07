//! Heights and normals at points.

use alloc::vec::Vec;

use glam::{DVec2, DVec3, IVec2, UVec2, Vec2, Vec3};

use super::cell::Cell;
use super::grid::Grid;
use super::height_field::HeightField;

impl HeightField {
    /// The sample at `[column, row]`; none outside or in a hole.
    #[inline]
    pub fn height(&self, at: impl Into<UVec2>) -> Option<f32> {
        self.grid.height(at.into())
    }

    /// The world position of the sample at `[column, row]`; none outside or in a hole.
    pub fn vertex(&self, at: impl Into<UVec2>) -> Option<Vec3> {
        let at = at.into();
        let column = self.grid.layout.to_world(at).as_vec2();
        Some(Vec3::new(column.x, self.height(at)?, column.y))
    }

    /// The height of the surface in a column; none outside or in a hole.
    #[inline]
    pub fn height_at(&self, x: f32, z: f32) -> Option<f32> {
        self.locate(x, z)
            .map(|(cell, within)| cell.plane(within).0 as f32)
    }

    /// The height of the surface, with a column outside moved to the nearest edge; none in a hole.
    #[inline]
    pub fn clamped_height_at(&self, x: f32, z: f32) -> Option<f32> {
        let (cell, within) = self.grid.locate(column(x, z)?)?;
        Some(cell.plane(within).0 as f32)
    }

    /// The bilinear blend of the samples around a column, clamped to the edge; none if a hole has a
    /// share in it. Unlike [`height_at`](Self::height_at), this is not the surface that rays hit.
    pub fn bilinear_at(&self, x: f32, z: f32) -> Option<f32> {
        let (column, layout) = (column(x, z)?, &self.grid.layout);
        self.grid
            .bilinear_near(layout.to_grid(column), || layout.rounding(column))
    }

    /// Like [`bilinear_at`](Self::bilinear_at), with (0, 0) the first sample and (1, 1) the last.
    pub fn bilinear_uv(&self, u: f32, v: f32) -> Option<f32> {
        let uv = Some(Vec2::new(u, v))
            .filter(|uv| !uv.is_nan())?
            .clamp(Vec2::ZERO, Vec2::ONE);
        let at = uv.as_dvec2() * self.grid.layout.cells;
        self.grid.bilinear_near(at, || at * f64::from(f32::EPSILON))
    }

    /// The unit normal at a sample, from differences: central, or one-sided beside an edge or a
    /// hole. None outside or in a hole.
    pub fn normal(&self, at: impl Into<UVec2>) -> Option<Vec3> {
        self.grid.normal(at.into()).map(|normal| normal.as_vec3())
    }

    /// The smooth unit normal in a column, blended from the samples'; none outside or in a hole.
    pub fn normal_at(&self, x: f32, z: f32) -> Option<Vec3> {
        self.region()
            .contains(x, z)
            .then(|| self.clamped_normal_at(x, z))?
    }

    /// The smooth unit normal, with a column outside moved to the nearest edge; none in a hole.
    pub fn clamped_normal_at(&self, x: f32, z: f32) -> Option<Vec3> {
        let (cell, within) = self.grid.locate(column(x, z)?)?;
        let sum: DVec3 = shares(cell.at, within)
            .filter_map(|(at, share)| Some(self.grid.normal(at)? * share))
            .sum();
        Some(sum.normalize_or(DVec3::Y).as_vec3())
    }

    /// The [`normal`](Self::normal) of every sample, row by row, with +Y for a hole.
    #[must_use]
    pub fn normals(&self) -> Vec<Vec3> {
        self.grid
            .layout
            .samples()
            .map(|at| self.normal(at).unwrap_or(Vec3::Y))
            .collect()
    }

    #[inline]
    pub(super) fn locate(&self, x: f32, z: f32) -> Option<(Cell, DVec2)> {
        if !self.region().contains(x, z) {
            return None;
        }
        self.grid.locate(Vec2::new(x, z))
    }
}

impl Grid {
    /// `at` is in cells, and inside the field.
    pub fn bilinear(&self, at: DVec2) -> Option<f32> {
        let cell = self.layout.cell_of(at);
        let parts = shares(cell, at - cell.as_dvec2())
            .map(|(at, share)| Some(f64::from(self.height(at)?) * share));
        parts.sum::<Option<f64>>().map(|y| y as f32 + 0.0)
    }

    /// The blend, in which a hole has no share that is only due to `rounding`.
    fn bilinear_near(&self, at: DVec2, rounding: impl FnOnce() -> DVec2) -> Option<f32> {
        self.bilinear(at).or_else(|| {
            let line = (at + 0.5).as_uvec2().as_dvec2();
            self.bilinear(DVec2::select((at - line).abs().cmple(rounding()), line, at))
        })
    }

    /// The rise per cell along X and Z at a sample.
    pub fn rise(&self, at: UVec2) -> Option<DVec2> {
        let here = f64::from(self.height(at)?);
        Some(DVec2::from(IVec2::AXES.map(|step| {
            match (self.beside(at, -step), self.beside(at, step)) {
                (Some(before), Some(after)) => (after - before) / 2.0,
                (before, after) => after.unwrap_or(here) - before.unwrap_or(here),
            }
        })))
    }

    fn normal(&self, at: UVec2) -> Option<DVec3> {
        Some(self.normal_of(self.rise(at)?).normalize())
    }
}

#[inline]
fn column(x: f32, z: f32) -> Option<Vec2> {
    Some(Vec2::new(x, z)).filter(|column| !column.is_nan())
}

/// The corners of a cell that have a bilinear share in a position, and their shares.
fn shares(cell: UVec2, within: DVec2) -> impl Iterator<Item = (UVec2, f64)> {
    let DVec2 { x: u, y: v } = within;
    let corners = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|corner| cell + corner);
    corners
        .into_iter()
        .zip([(1.0 - u) * (1.0 - v), u * (1.0 - v), (1.0 - u) * v, u * v])
        .filter(|&(_, share)| share > 0.0)
}
