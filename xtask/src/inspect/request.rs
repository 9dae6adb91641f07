//! The arguments of `inspect`.

use std::path::PathBuf;

use crate::input::{self, heights, tiles};
use crate::report::Style;

#[derive(clap::Args)]
pub struct Options {
    /// A height file, a tile map, a Moving AI grid or a DIMACS graph
    pub file: PathBuf,
    #[command(flatten)]
    pub heights: heights::Options,
    #[command(flatten)]
    pub tiles: tiles::Options,
    /// Also report the value of this sample or cell
    #[arg(long, value_name = "COL,ROW", value_parser = input::pair::<i32>, allow_hyphen_values = true)]
    pub at: Option<[i32; 2]>,
    /// Draw it to this file
    #[arg(long, value_name = "FILE")]
    pub png: Option<PathBuf>,
    #[command(flatten)]
    pub style: Style,
}
