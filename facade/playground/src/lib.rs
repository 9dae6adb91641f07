//! The battle of `cargo xtask demo`, and the scenes of `cargo xtask play`.
//!
//! It uses only the public API of `underfoot`. To see a whole game's tick, start at
//! `battle/world.rs`. `page` turns a visitor's clicks into calls, and worlds into triangles.

#![expect(missing_debug_implementations, reason = "nothing here is published")]

pub mod battle;
pub mod page;
pub mod shapes;

/// What the program round a scene provides. No result depends on it.
#[derive(Clone, Copy)]
pub struct Host<'a> {
    /// Milliseconds since any fixed moment.
    pub clock: &'a (dyn Fn() -> f64 + Sync),
    /// Hears what long work is under way, and the share of it that is done.
    pub progress: &'a (dyn Fn(&str, f32) + Sync),
}

impl Host<'_> {
    /// One with no clock, that shows no progress.
    pub const SILENT: Self = Self {
        clock: &|| 0.0,
        progress: &|_, _| {},
    };

    /// Runs `work`, and also gives the milliseconds that it took.
    fn timed<T>(self, work: impl FnOnce() -> T) -> (T, f64) {
        let start = (self.clock)();
        (work(), (self.clock)() - start)
    }
}

/// Rises smoothly from 0 at `low` to 1 at `high`.
fn smooth_step(low: f32, high: f32, value: f32) -> f32 {
    let share = ((value - low) / (high - low)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
