//! The commands, run as a user runs them, on small files that the tests write.

mod demo;
mod graphs;
mod grids;
mod heights;
mod support;
mod tiles;
