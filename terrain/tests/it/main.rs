//! The terrain's tests, as one program.

mod allocation;
mod blows;
mod catalogue;
mod changes;
mod fire;
mod geometry;
mod hits;
mod hostile;
mod limits;
mod marks;
mod meshes;
#[cfg(feature = "serde")]
mod migration;
#[cfg(feature = "serde")]
mod properties;
mod rays;
#[cfg(feature = "serde")]
mod saves;
mod sections;
mod slabs;
mod spoil;
mod support;
mod time;
