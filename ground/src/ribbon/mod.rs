//! Roads along a spline.

mod builder;
mod meshing;
mod patch;
mod point;
mod section;
mod spline;
mod surface;

pub use builder::RibbonBuilder;
pub use point::RibbonPoint;
pub use surface::RibbonSurface;
