//! A control point of a road.

use glam::Vec3;

use crate::check::{self, Checked};

/// A place that a [`RibbonSurface`](crate::RibbonSurface) passes through.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RibbonPoint {
    position: Vec3,
    width: f32,
    bank: f32,
}

impl RibbonPoint {
    /// A point of the centre line, and the road's full width there: metres, from 10⁻⁶ to 10⁹.
    pub fn new(position: impl Into<Vec3>, width: f32) -> Self {
        Self {
            position: position.into(),
            width,
            bank: 0.0,
        }
    }

    /// Sets the roll in radians, within ±1.5. Positive lifts the right edge; the default is level.
    #[must_use]
    pub fn with_bank(self, bank: f32) -> Self {
        Self { bank, ..self }
    }

    /// The point of the centre line.
    pub fn position(&self) -> Vec3 {
        self.position
    }

    /// The road's full width in metres.
    pub fn width(&self) -> f32 {
        self.width
    }

    /// The roll in radians.
    pub fn bank(&self) -> f32 {
        self.bank
    }

    pub(super) fn check(&self) -> Checked {
        check::coordinates("position", self.position.as_ref())?;
        check::lengths("width", &[self.width])?;
        check::value(
            "bank",
            self.bank,
            self.bank.abs() <= 1.5,
            "within ±1.5 radians",
        )
    }
}
