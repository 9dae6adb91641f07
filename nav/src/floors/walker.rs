//! The body that a floor grid is baked for.

use crate::check::{DISTANCE, Limits};
use crate::error::NavError;

/// The size and abilities of whoever walks a [`FloorGrid`](crate::FloorGrid). It is checked by the bake.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Walker {
    radius: f32,
    height: f32,
    max_step: f32,
    max_drop: f32,
    max_slope: f32,
}

impl Default for Walker {
    /// A person: radius 0.3 m, height 1.8 m, steps of 0.4 m, drops of 1 m, slopes of 45°.
    fn default() -> Self {
        Self {
            radius: 0.3,
            height: 1.8,
            max_step: 0.4,
            max_drop: 1.0,
            max_slope: core::f32::consts::FRAC_PI_4,
        }
    }
}

impl Walker {
    /// Sets how far its centre stays from walls, and from edges that it cannot step off, in metres:
    /// from 0 up to 32 cells.
    #[must_use]
    pub fn with_radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Sets the headroom that it needs, in metres: 0 or more.
    #[must_use]
    pub fn with_height(self, height: f32) -> Self {
        Self { height, ..self }
    }

    /// Sets the highest ledge that it steps up or down, in metres: 0 or more.
    #[must_use]
    pub fn with_max_step(self, max_step: f32) -> Self {
        Self { max_step, ..self }
    }

    /// Sets the deepest ledge that it drops from, one way, in metres: 0 or more.
    #[must_use]
    pub fn with_max_drop(self, max_drop: f32) -> Self {
        Self { max_drop, ..self }
    }

    /// Sets the steepest ground that it stands on, in radians from level: 0 to π/2.
    #[must_use]
    pub fn with_max_slope(self, max_slope: f32) -> Self {
        Self { max_slope, ..self }
    }

    /// Its radius, in metres.
    #[inline]
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// Its height, in metres.
    #[inline]
    pub fn height(&self) -> f32 {
        self.height
    }

    /// Its highest step, in metres.
    #[inline]
    pub fn max_step(&self) -> f32 {
        self.max_step
    }

    /// Its deepest drop, in metres.
    #[inline]
    pub fn max_drop(&self) -> f32 {
        self.max_drop
    }

    /// Its steepest slope, in radians.
    #[inline]
    pub fn max_slope(&self) -> f32 {
        self.max_slope
    }

    /// Half the length of a foot, in metres. A crack, a bevel or a seam narrower than this is no obstacle.
    #[inline]
    pub(super) fn foot(&self) -> f32 {
        (0.07 * self.height).clamp(0.0, 0.25)
    }

    pub(super) fn check(&self, cell_size: f32) -> Result<(), NavError> {
        Limits(0.0, 32.0 * cell_size, "from 0 up to 32 cells")
            .check("the walker's radius", self.radius)?;
        DISTANCE.check("the walker's height", self.height)?;
        DISTANCE.check("the walker's highest step", self.max_step)?;
        DISTANCE.check("the walker's deepest drop", self.max_drop)?;
        Limits(0.0, core::f32::consts::FRAC_PI_2, "0 to π/2 radians")
            .check("the walker's steepest slope", self.max_slope)
    }
}
