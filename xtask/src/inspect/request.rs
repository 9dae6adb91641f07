//! The arguments of `inspect`.

use std::path::PathBuf;

use anyhow::{Result, bail};

use crate::input::{Place, heights, levels, tiles};
use crate::report::Style;

#[derive(clap::Args)]
pub struct Options {
    /// A height file, a level mesh, a tile map, a Moving AI grid or a DIMACS graph
    pub file: PathBuf,
    #[command(flatten)]
    pub heights: heights::Options,
    #[command(flatten)]
    pub tiles: tiles::Options,
    #[command(flatten)]
    pub level: levels::Options,
    /// Also report the value of this sample or cell, or the floors at X,Y,Z in a level
    #[arg(long, value_name = "COL,ROW", allow_hyphen_values = true,
        value_parser = |text: &str| Place::parse("--at", text))]
    pub at: Option<Place>,
    /// Draw it to this file
    #[arg(long, value_name = "FILE")]
    pub png: Option<PathBuf>,
    #[command(flatten)]
    pub style: Style,
}

impl Options {
    /// `--at` as a column and a row, which may be off the map.
    pub fn cell(&self) -> Result<Option<[i32; 2]>> {
        let Some(at) = &self.at else { return Ok(None) };
        match at.numbers[..] {
            [x, y] if x.fract() == 0.0 && y.fract() == 0.0 => Ok(Some([x as i32, y as i32])),
            _ => bail!("{at} is not COL,ROW in whole numbers"),
        }
    }
}
