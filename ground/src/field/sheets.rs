//! The field as sheets of land.

use glam::{UVec2, Vec2};

use super::grid::Grid;
use crate::bounds::Region;
use crate::surface::Geometry;

/// The most cells along a side of a sheet.
const SIDE: u32 = 32;

impl Grid {
    /// Visits at least the cells that touch a rectangle.
    pub fn sheets(&self, region: Region, visit: &mut dyn FnMut(Geometry<'_>)) {
        let layout = &self.layout;
        // Wherever a caller's own rounding puts a sample, its cells are included.
        let corners = layout.region.min.abs().max(layout.region.max.abs());
        let give: Vec2 = corners * (4.0 * f32::EPSILON);
        let (min, max) = (region.min - give, region.max + give);
        if region.is_empty() || !layout.region.overlaps(&Region { min, max }) {
            return;
        }
        let [min, max] = [min, max].map(|at| layout.cell_of(layout.to_grid(at)));
        let mut heights = [0.0; ((SIDE + 1) * (SIDE + 1)) as usize];
        for row in (min.y..=max.y).step_by(SIDE as usize) {
            for column in (min.x..=max.x).step_by(SIDE as usize) {
                let first = UVec2::new(column, row);
                let size = (max - first + 1).min(UVec2::splat(SIDE)) + 1;
                let heights = &mut heights[..size.element_product() as usize];
                for (row, line) in (row..).zip(heights.chunks_exact_mut(size.x as usize)) {
                    self.heights.copy_row(UVec2::new(column, row), line);
                }
                visit(Geometry::Land {
                    origin: layout.region.min,
                    spacing: layout.spacing,
                    first,
                    columns: size.x,
                    heights,
                });
            }
        }
    }
}
