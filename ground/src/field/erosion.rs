//! Smoothing and erosion. Each pass reads only the one before, and sums opposite neighbours first,
//! so a mirrored or transposed field gives exactly the mirrored or transposed result.

use alloc::vec;
use alloc::vec::Vec;

use glam::{IVec2, UVec2};

use super::grid::{Grid, Layout, rectangle};
use super::height_field::HeightField;
use crate::bounds::Region;
use crate::check::{self, Checked};
use crate::error::GroundError;
use crate::order::max;

const STEPS: [IVec2; 4] = [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y];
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
        let layout = self.grid.layout;
        let mut heights: Vec<f32> = self.grid.heights.iter().collect();
        let mut next = heights.clone();
        for _ in 0..iterations {
            for at in rectangle(UVec2::ONE, self.size() - 2) {
                let height = |step| {
                    let y = heights[layout.index(at.wrapping_add_signed(step))];
                    (!y.is_nan()).then(|| f64::from(y))
                };
                if let Some(here) = height(IVec2::ZERO) {
                    let pull = around(|step| height(step).unwrap_or(here) - here) / 4.0;
                    next[layout.index(at)] = (here + pull * f64::from(strength)) as f32;
                }
            }
            core::mem::swap(&mut heights, &mut next);
        }
        Ok(self.write_all(heights))
    }

    /// Hydraulic erosion at a `rate` from 0 to 0.5, for up to 10,000 passes.
    ///
    /// Each sample starts with one unit of water. In each pass it shares its water among its lower
    /// neighbours along X and Z in proportion to their slopes, and gives each
    /// `rate / 2 * drop * share * water / (water + 4)` of its ground. It then holds one unit of new
    /// rain and 95% of what ran in. So gullies deepen where water gathers, and hollows fill. The
    /// sum of the heights is kept, and nothing crosses the border or enters a hole.
    ///
    /// # Errors
    /// If either number is out of range.
    pub fn erode(&mut self, rate: f32, iterations: u32) -> Result<Region, GroundError> {
        check_erosion(rate, iterations)?;
        let ground = Ground::new(&self.grid);
        let rain = |y: f32| Spot {
            height: y.into(),
            water: 1.0,
        };
        let mut spots: Vec<Spot> = self.grid.heights.iter().map(rain).collect();
        let (mut next, mut steepness) = (spots.clone(), vec![0.0; spots.len()]);
        for _ in 0..iterations {
            erode_once(&ground, rate.into(), &spots, &mut steepness, &mut next);
            core::mem::swap(&mut spots, &mut next);
        }
        Ok(self.write_all(spots.into_iter().map(|spot| spot.height as f32)))
    }

    /// Erosion without water, at a `rate` from 0 to 0.5, for up to 10,000 passes.
    ///
    /// In each pass every sample gives the steepest of its lower neighbours along X and Z `rate`
    /// times their difference. Equally steep neighbours share it. A sample that several feed takes
    /// no more than half of the greatest difference, so a pit never becomes a peak. The sum of the
    /// heights is kept, and nothing crosses the border or enters a hole.
    ///
    /// ```
    /// # use underfoot_ground::HeightField;
    /// let mut step = HeightField::new([3, 2], [1.0, 1.0], vec![6.0, 8.0, 0.0, 6.0, 8.0, 0.0])?;
    /// step.erode_steepest(0.25, 1)?;
    /// // The 8 gave a quarter of 8 m to the 0, and nothing to the 6.
    /// assert!(step.heights().flatten().eq([6.0, 6.0, 2.0, 6.0, 6.0, 2.0]));
    /// # Ok::<(), underfoot_ground::GroundError>(())
    /// ```
    ///
    /// # Errors
    /// If either number is out of range.
    pub fn erode_steepest(&mut self, rate: f32, iterations: u32) -> Result<Region, GroundError> {
        check_erosion(rate, iterations)?;
        let ground = Ground::new(&self.grid);
        let mut heights: Vec<f64> = self.grid.heights.iter().map(f64::from).collect();
        for _ in 0..iterations {
            heights = slump_once(&ground, rate.into(), &heights);
        }
        Ok(self.write_all(heights.into_iter().map(|y| y as f32)))
    }
}

fn check_erosion(rate: f32, iterations: u32) -> Checked {
    check::value("rate", rate, (0.0..=0.5).contains(&rate), "from 0 to 0.5")?;
    check::count("iterations", iterations.into(), 0..=MAX_ITERATIONS)
}

/// Which samples are ground, in row order.
struct Ground {
    layout: Layout,
    present: Vec<bool>,
}

impl Ground {
    fn new(grid: &Grid) -> Self {
        Self {
            layout: grid.layout,
            present: grid.heights.iter().map(|y| !y.is_nan()).collect(),
        }
    }

    /// Each with its place in the order.
    fn samples(&self) -> impl Iterator<Item = (UVec2, usize)> {
        self.layout
            .samples()
            .zip(0..)
            .filter(|&(_, here)| self.present[here])
    }

    /// A missing neighbour stands in as the sample itself, with which nothing is exchanged.
    fn beside(&self, at: UVec2, step: IVec2) -> usize {
        let next = at.wrapping_add_signed(step);
        let is_ground = next.cmplt(self.layout.size).all() && self.present[self.layout.index(next)];
        self.layout.index(if is_ground { next } else { at })
    }

    fn slope(&self, drop: f64, step: IVec2) -> f64 {
        drop * self.layout.cells_per_metre[usize::from(step.x == 0)]
    }
}

fn slump_once(ground: &Ground, rate: f64, heights: &[f64]) -> Vec<f64> {
    let drop = |from: usize, to: usize| max(0.0, heights[from] - heights[to]);
    // The steepest slope from each sample, and how many neighbours lie down it.
    let mut outlets = vec![(0.0, 0.0); heights.len()];
    for (at, here) in ground.samples() {
        let slope = |step| ground.slope(drop(here, ground.beside(at, step)), step);
        let steepest = STEPS.map(slope).into_iter().fold(0.0, max);
        outlets[here] = (steepest, around(|step| f64::from(slope(step) == steepest)));
    }
    let offer = |from: usize, to, step| {
        let (steepest, ways) = outlets[from];
        f64::from(ground.slope(drop(from, to), step) == steepest) * rate * drop(from, to) / ways
    };
    let mut taken = vec![1.0; heights.len()];
    for (at, here) in ground.samples() {
        let offered = around(|step| offer(ground.beside(at, step), here, step));
        let drops = STEPS.map(|step| drop(ground.beside(at, step), here));
        let room = drops.into_iter().fold(0.0, max) / 2.0;
        if offered > room {
            taken[here] = room / offered;
        }
    }
    let mut next = heights.to_vec();
    for (at, here) in ground.samples() {
        next[here] += around(|step| {
            let there = ground.beside(at, step);
            offer(there, here, step) * taken[here] - offer(here, there, step) * taken[there]
        });
    }
    next
}

#[derive(Clone, Copy)]
struct Spot {
    height: f64,
    water: f64,
}

fn erode_once(
    ground: &Ground,
    rate: f64,
    spots: &[Spot],
    steepness: &mut [f64],
    next: &mut [Spot],
) {
    let beside = |at, step| ground.beside(at, step);
    let drop = |from: usize, to: usize| max(0.0, spots[from].height - spots[to].height);
    let slope = |from, to, step| ground.slope(drop(from, to), step);
    for (at, here) in ground.samples() {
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
    for (at, here) in ground.samples() {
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
