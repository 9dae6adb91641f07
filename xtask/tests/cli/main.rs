//! The commands, run as a user runs them, on small files that the tests write.

mod demo;
mod graphs;
mod grids;
mod heights;
mod inputs;
mod levels;
mod support;
mod tiles;
