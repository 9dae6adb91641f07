//! Software drawing, in arithmetic that gives the same pixels on every machine.

pub mod animation;
mod canvas;
mod color;
pub mod iso;
pub mod level;
pub mod overlay;
pub mod plan;
pub mod relief;
pub mod route;
pub mod scene;

pub use canvas::Canvas;
pub use color::Color;

/// Draws one picture of the docs.
pub type Draw = fn() -> anyhow::Result<Canvas>;
