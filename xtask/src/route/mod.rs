//! `cargo xtask route`: routes on a user's map.

mod answer;
mod graph;
mod grid;
mod heights;
mod levels;
mod request;
mod scenarios;
mod tiles;

use anyhow::{Result, bail};

use crate::input::{self, Kind};
pub use grid::draw as draw_on_grid;
pub use request::Options;
pub use tiles::draw as draw_on_tiles;

pub fn run(options: &Options) -> Result<()> {
    let kind = input::kind(&options.map)?;
    let ends = match (&options.from, &options.to, &options.scen) {
        (Some(from), Some(to), _) => [from, to],
        (_, _, Some(file)) if kind == Kind::Grid => return scenarios::run(options, file),
        (_, _, None) if kind == Kind::Level => {
            return levels::trip(options).map(|report| report.print(options.style));
        }
        (_, _, None) => bail!("--from and --to are required (see --help)"),
        _ => bail!(
            "{}: --scen is for Moving AI .map files",
            options.map.display()
        ),
    };
    let report = match kind {
        Kind::Grid => grid::route(options, ends),
        Kind::Graph => graph::route(options, ends),
        Kind::Heights => heights::route(options, ends),
        Kind::Level => levels::route(options, ends),
        Kind::Tiles => tiles::route(options, ends),
    }?;
    report.print(options.style);
    Ok(())
}
