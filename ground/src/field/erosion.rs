//! Smoothing and erosion. Each pass reads only the one before, and sums opposite neighbours first,
//! so a mirrored or transposed field gives exactly the mirrored or transposed result.

use alloc::vec;
use alloc::vec::Vec;

use glam::{IVec2, UVec2};

use super::grid::{Grid, rectangle};
use super::height_field::HeightField;
use crate::bounds::Region;
use crate::check;
use crate::error::GroundError;
use crate::order::max;

const MAX_ITERATIONS: u64 = 10_000;
/// The share of water that is left after a pass.
const RETAINED: f64 = 0.95;
/// The water, in passes of rain on one sample, at which a stream carries half of all that it can.
const HALF_LOAD: f64 = 4.0;

impl HeightField {
    /// Laplacian smoothing: moves each sample `strength` (0..1) of the way to the mean of its four
    /// neighbours, up to 10,000 times over. The border stays fixed, and holes stay holes.
    ///
    /// # Errors
    /// If either number is out of range.
    pub fn smooth(&mut self, strength: f32, iterations: u32) -> Result<Region, GroundError> {
        check::value(
            "strength",
            strength,
            (0.0..=1.0).contains(&strength),
            "from 0 to 1",
        )?;
        check::count("iterations", iterations.into(), 0..=MAX_ITERATIONS)?;
        let mut next = self.grid.heights.clone();
        for _ in 0..iterations {
            for at in rectangle(UVec2::ONE, self.size() - 2) {
                if let Some(here) = self.grid.beside(at, IVec2::ZERO) {
                    let pull =
                        around(|step| self.grid.beside(at, step).unwrap_or(here) - here) / 4.0;
                    next[self.grid.layout.index(at)] = (here + pull * f64::from(strength)) as f32;
                }
            }
            core::mem::swap(&mut self.grid.heights, &mut next);
        }
        Ok(self.changed(UVec2::ZERO, self.grid.layout.last()))
    }

    /// Hydraulic erosion at a `rate` from 0 to 0.5, for up to 10,000 passes.
    ///
    /// In each pass rain falls everywhere and runs one sample downhill, shared out by steepness.
    /// It carries ground with it, more where more water has gathered, so gullies deepen and hollows
    /// fill. The sum of the heights is kept, and nothing crosses the border or enters a hole.
    ///
    /// # Errors
    /// If either number is out of range.
    pub fn erode(&mut self, rate: f32, iterations: u32) -> Result<Region, GroundError> {
        check::value("rate", rate, (0.0..=0.5).contains(&rate), "from 0 to 0.5")?;
        check::count("iterations", iterations.into(), 0..=MAX_ITERATIONS)?;
        let rain = |&y: &f32| Spot {
            height: y.into(),
            water: 1.0,
        };
        let mut spots: Vec<Spot> = self.grid.heights.iter().map(rain).collect();
        let (mut next, mut steepness) = (spots.clone(), vec![0.0; spots.len()]);
        for _ in 0..iterations {
            erode_once(&self.grid, rate.into(), &spots, &mut steepness, &mut next);
            core::mem::swap(&mut spots, &mut next);
        }
        for (y, spot) in self.grid.heights.iter_mut().zip(spots) {
            *y = spot.height as f32;
        }
        Ok(self.changed(UVec2::ZERO, self.grid.layout.last()))
    }
}

#[derive(Clone, Copy)]
struct Spot {
    height: f64,
    water: f64,
}

fn erode_once(grid: &Grid, rate: f64, spots: &[Spot], steepness: &mut [f64], next: &mut [Spot]) {
    let layout = &grid.layout;
    let ground = || {
        layout
            .samples()
            .filter(|&at| grid.height(at).is_some())
            .map(|at| (at, layout.index(at)))
    };
    // A missing neighbour stands in as the sample itself, with which nothing is exchanged.
    let beside = |at: UVec2, step| {
        layout.index(if grid.beside(at, step).is_some() {
            at.wrapping_add_signed(step)
        } else {
            at
        })
    };
    let drop = |from: usize, to: usize| max(0.0, spots[from].height - spots[to].height);
    let slope =
        |from, to, step: IVec2| drop(from, to) * layout.cells_per_metre[usize::from(step.x == 0)];
    for (at, here) in ground() {
        steepness[here] = around(|step| slope(here, beside(at, step), step));
    }
    let share = |from: usize, to, step| {
        if steepness[from] > 0.0 {
            slope(from, to, step) / steepness[from]
        } else {
            0.0
        }
    };
    // At most a quarter of a drop moves, so no sample overshoots its neighbours.
    let load = |from: usize, to, step| {
        let water = spots[from].water;
        rate / 2.0 * drop(from, to) * share(from, to, step) * water / (water + HALF_LOAD)
    };
    for (at, here) in ground() {
        let gain =
            around(|step| load(beside(at, step), here, step) - load(here, beside(at, step), step));
        let inflow =
            around(|step| spots[beside(at, step)].water * share(beside(at, step), here, step));
        next[here] = Spot {
            height: spots[here].height + gain,
            water: 1.0 + RETAINED * inflow,
        };
    }
}

/// The sum over the steps to the four neighbours.
fn around(value: impl Fn(IVec2) -> f64) -> f64 {
    (value(IVec2::X) + value(IVec2::NEG_X)) + (value(IVec2::Y) + value(IVec2::NEG_Y))
}
