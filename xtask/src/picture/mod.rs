//! Software drawing, in arithmetic that gives the same pixels on every machine.

mod canvas;
mod color;
pub mod iso;
pub mod relief;
pub mod scene;

pub use canvas::Canvas;
pub use color::Color;

/// Draws one picture of the docs.
pub type Draw = fn() -> anyhow::Result<Canvas>;
