//! Shots under gravity and moving spheres, against the triangles of any surface.

mod arc;
mod pieces;
mod shot;
mod sphere;
mod sweep;
mod touch;

pub(crate) use arc::cast_shot;
pub(crate) use pieces::sweep_geometry;
pub use shot::{LaunchAngles, ShotHit, Trajectory, launch_angles};
pub use sphere::SphereHit;
pub(crate) use sphere::cast_sphere;
pub(crate) use sweep::{Shape, Sweep, casts_by_sweep};
