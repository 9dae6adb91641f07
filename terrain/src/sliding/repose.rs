//! An angle of repose as falls between vertices.

use core::f64::consts::SQRT_2;

use crate::field::grid::Grid;
use crate::math::MICRONS;

/// How far a soft material may fall from one vertex to the next, in micrometres, along an axis and
/// along a diagonal.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Repose {
    /// What a slide aims for.
    pub rests: [i64; 2],
    /// What sets it going: a degree more, so that slides end.
    pub holds: [i64; 2],
}

impl Repose {
    pub fn new(angle: f32, grid: &Grid) -> Self {
        let falls = |angle: f64| {
            [1.0, SQRT_2].map(|run| (libm::tan(angle) * run * grid.step * MICRONS) as i64)
        };
        Self {
            rests: falls(angle.into()),
            holds: falls(f64::from(angle) + 1f64.to_radians()),
        }
    }
}
