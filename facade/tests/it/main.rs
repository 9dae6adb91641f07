//! Tests that the five crates make one world.

#![cfg(all(
    feature = "nav",
    feature = "ground",
    feature = "terrain",
    feature = "spatial",
    feature = "tilemap-z"
))]

mod allocation;
mod cases;
mod edits;
mod geometry;
mod hostile;
mod obstacles;
mod prelude;
mod prisms;
mod scenes;
mod support;
mod sweeps;
mod terrain;
mod tile_routes;
mod tiles;
mod walking;
mod watch;
