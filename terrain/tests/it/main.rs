//! The terrain's tests, as one program.

mod allocation;
mod blows;
mod catalogue;
mod changes;
#[cfg(feature = "serde")]
mod commands;
mod detail;
mod earthworks;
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
mod queues;
mod rays;
#[cfg(feature = "serde")]
mod saves;
mod sections;
mod shots;
mod slabs;
mod spoil;
mod support;
mod time;
mod viewsheds;
