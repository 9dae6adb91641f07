//! Slope, curvature and drainage. Maps run row by row, and hold 0 for a hole.

use alloc::vec;
use alloc::vec::Vec;

use glam::{IVec2, UVec2};

use super::height_field::HeightField;

const NEIGHBOURS: [[i32; 2]; 8] = [
    [-1, -1],
    [0, -1],
    [1, -1],
    [-1, 0],
    [1, 0],
    [-1, 1],
    [0, 1],
    [1, 1],
];

impl HeightField {
    /// The length of the gradient at a sample, as rise over run; none outside or in a hole.
    pub fn slope(&self, at: impl Into<UVec2>) -> Option<f32> {
        Some((self.grid.rise(at.into())? * self.grid.layout.cells_per_metre).length() as f32)
    }

    /// The [`slope`](Self::slope) of every sample, row by row, with 0 for a hole.
    #[must_use]
    pub fn slope_map(&self) -> Vec<f32> {
        self.grid
            .layout
            .samples()
            .map(|at| self.slope(at).unwrap_or(0.0))
            .collect()
    }

    /// The mean curvature at a sample in 1/m, taken as half the Laplacian: positive in a bowl.
    /// Beside an edge or a hole the differences move one sample inwards. None outside or in a hole.
    pub fn curvature(&self, at: impl Into<UVec2>) -> Option<f32> {
        let at = at.into();
        self.height(at)?;
        let [along_x, along_z] = [0, 1].map(|axis| {
            let height = |steps: i32| self.grid.beside(at, IVec2::AXES[axis] * steps);
            let bend = |middle: i32| {
                Some(height(middle - 1)? + height(middle + 1)? - 2.0 * height(middle)?)
            };
            let per_metre = self.grid.layout.cells_per_metre[axis];
            [0, 1, -1].into_iter().find_map(bend).unwrap_or(0.0) * per_metre * per_metre
        });
        Some(((along_x + along_z) / 2.0) as f32)
    }

    /// The [`curvature`](Self::curvature) of every sample, row by row, with 0 for a hole.
    #[must_use]
    pub fn curvature_map(&self) -> Vec<f32> {
        self.grid
            .layout
            .samples()
            .map(|at| self.curvature(at).unwrap_or(0.0))
            .collect()
    }

    /// For every sample, row by row: 1 plus the number of samples upstream of it, or 0 for a hole.
    ///
    /// Each drains to the steepest lower one of its eight neighbours, the first in row order on a
    /// tie. Pits and flats drain nowhere.
    #[must_use]
    pub fn flow_accumulation(&self) -> Vec<u32> {
        const DONE: u8 = u8::MAX;
        let outlets: Vec<Option<u32>> = self
            .grid
            .layout
            .samples()
            .map(|at| self.outlet(at))
            .collect();
        let mut inlets = vec![0u8; outlets.len()];
        for &outlet in outlets.iter().flatten() {
            inlets[outlet as usize] += 1;
        }
        let mut flow: Vec<u32> = self.heights().map(|y| y.is_some().into()).collect();
        for mut at in 0..flow.len() {
            // Go downstream for as long as everything upstream has been counted.
            while let (0, Some(next)) = (inlets[at], outlets[at]) {
                inlets[at] = DONE;
                flow[next as usize] += flow[at];
                at = next as usize;
                inlets[at] -= 1;
            }
        }
        flow
    }

    fn outlet(&self, at: UVec2) -> Option<u32> {
        let here = f64::from(self.height(at)?);
        let (mut steepest, mut outlet) = (0.0, None);
        for step in NEIGHBOURS.map(IVec2::from) {
            let drop = here - self.grid.beside(at, step).unwrap_or(here);
            let signed_square =
                drop * drop.abs() / (step.as_dvec2() * self.spacing().as_dvec2()).length_squared();
            if signed_square > steepest {
                (steepest, outlet) = (
                    signed_square,
                    Some(self.grid.layout.index(at.wrapping_add_signed(step)) as u32),
                );
            }
        }
        outlet
    }
}
