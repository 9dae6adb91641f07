//! Loads tile maps.

pub const EXTENSIONS: &[&str] = &["tmx", "tmj", "json"];

/// What goes with a tile map.
#[derive(clap::Args, Default)]
#[group(id = "tile-options")]
pub struct Options {}
