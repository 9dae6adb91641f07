//! What happens by itself: pieces fly, slopes slide and fire spreads.

use crate::check::{NOT_NEGATIVE, check};
use crate::error::TerrainError;
use crate::math::least;
use crate::state::STEP_RATE;
use crate::terrain::Terrain;

/// # Time
impl Terrain {
    /// The length of a step, in seconds.
    pub const STEP_SECONDS: f32 = 1.0 / STEP_RATE;
    /// The most steps that one [`update`](Self::update) runs.
    pub const MAX_STEPS_PER_UPDATE: u32 = 120;

    /// Advances 1/60 s. At rest it does no work.
    pub fn step(&mut self) {
        self.state.clock = self.state.clock.wrapping_add(1);
        if !self.is_at_rest() {
            self.fly_pieces();
            self.slide();
            self.spread_fire();
            self.finish();
        }
    }

    /// Runs the whole steps that fit in `seconds` and what earlier calls left over, and tells how
    /// many that was. Time beyond [`MAX_STEPS_PER_UPDATE`](Self::MAX_STEPS_PER_UPDATE) is dropped.
    ///
    /// # Errors
    /// If `seconds` is NaN, infinite or negative.
    pub fn update(&mut self, seconds: f32) -> Result<u32, TerrainError> {
        check("seconds", seconds, NOT_NEGATIVE)?;
        let given = least(
            f64::from(seconds) * f64::from(STEP_RATE),
            Self::MAX_STEPS_PER_UPDATE.into(),
        );
        let due = self.state.leftover + given;
        let steps = due as u32;
        self.state.leftover = due - f64::from(steps);
        (0..steps).for_each(|_| self.step());
        Ok(steps)
    }

    /// Whether nothing flies, slides or burns.
    #[must_use]
    #[inline]
    pub fn is_at_rest(&self) -> bool {
        let state = &self.state;
        state.pieces.flying() == 0 && state.slides.is_empty() && state.fire.is_out()
    }
}
