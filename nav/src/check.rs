//! The ranges that numbers from outside must lie in.

use crate::error::NavError;

/// The range that a number must lie in, and how to say so.
pub(crate) struct Limits(pub f32, pub f32, pub &'static str);

/// A coordinate in the world.
pub(crate) const COORDINATE: Limits = Limits(-1e10, 1e10, "finite and within 1e10");
/// A length that may be zero.
pub(crate) const DISTANCE: Limits = Limits(0.0, 1e10, "0 to 1e10");
/// How many times dearer than plain ground a cell, a floor or a node is.
pub(crate) const COST_FACTOR: Limits = Limits(1.0, 1e6, "1 to 1e6");
/// The same for a floor, whose steps are counted in 32 bits.
pub(crate) const FLOOR_COST: Limits = Limits(1.0, 1000.0, "1 to 1000");
/// The side of a grid's cell.
pub(crate) const CELL_SIZE: Limits = Limits(1e-3, 1e5, "0.001 to 100000");

impl Limits {
    pub fn hold(&self, value: f32) -> bool {
        (self.0..=self.1).contains(&value)
    }

    pub fn check(&self, field: &'static str, value: f32) -> Result<(), NavError> {
        if self.hold(value) {
            Ok(())
        } else {
            Err(NavError::OutOfRange {
                field,
                value,
                expected: self.2,
            })
        }
    }

    pub fn check_all(&self, field: &'static str, values: &[f32]) -> Result<(), NavError> {
        values
            .iter()
            .try_for_each(|&value| self.check(field, value))
    }
}

pub(crate) fn at_most(what: &'static str, count: usize, limit: usize) -> Result<(), NavError> {
    let (count, limit) = (count as u64, limit as u64);
    if count <= limit {
        Ok(())
    } else {
        Err(NavError::TooMany { what, count, limit })
    }
}
