//! Shows a shot or a sphere the cells near its way.

use glam::{DVec3, UVec2};

use super::grid::{Grid, rectangle};
use super::height_field::HeightField;
use super::pyramid::{Block, Search};
use crate::cast::{Shape, Sweep};
use crate::order::max;
use crate::surface::Part;

impl HeightField {
    pub(super) fn sweep(&self, sweep: &dyn Sweep) {
        let grid = &self.grid;
        self.pyramid.search(grid, &mut Way { grid, sweep });
    }
}

struct Way<'a> {
    grid: &'a Grid,
    sweep: &'a dyn Sweep,
}

impl Way<'_> {
    /// When the sweep may first touch the earth between two samples.
    fn enter(&self, first: UVec2, last: UVec2, top: f64) -> Option<f64> {
        let [low, high] = [first, last].map(|at| self.grid.layout.to_world(at));
        self.sweep.enter(
            DVec3::new(low.x, f32::MIN.into(), low.y),
            DVec3::new(high.x, top, high.y),
        )
    }
}

impl Search for Way<'_> {
    fn priority(&self, block: &Block) -> Option<f64> {
        self.enter(block.min, block.max, block.range[1].into())
    }

    fn take(&mut self, block: &Block, smallest: bool) -> bool {
        if smallest {
            for cell in rectangle(block.min, block.max - 1).filter_map(|at| self.grid.cell(at)) {
                let top = cell.corners.into_iter().fold(f64::MIN, max);
                if self.enter(cell.at, cell.at + 1, top).is_some() {
                    for triangle in self.grid.triangles(cell.at) {
                        self.sweep
                            .meet(Shape::Land(triangle), Some(Part::Cell(cell.at)));
                    }
                }
            }
        }
        smallest
    }
}
