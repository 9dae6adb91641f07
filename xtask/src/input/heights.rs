//! Loads height files.

pub const EXTENSIONS: &[&str] = &["png", "asc", "hgt", "r16", "raw", "tif", "tiff"];

/// What a height file cannot tell by itself.
#[derive(clap::Args, Default)]
#[group(id = "height-options")]
pub struct Options {}
