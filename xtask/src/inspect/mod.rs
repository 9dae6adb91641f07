//! `cargo xtask inspect`: loads any supported file, describes it and draws it.

mod heights;
mod levels;
mod nav;
mod request;
mod tiles;

use anyhow::Result;

use crate::input::{self, Kind};
pub use request::Options;

pub fn run(options: &Options) -> Result<()> {
    let report = match input::kind(&options.file)? {
        Kind::Grid => nav::grid(options),
        Kind::Graph => nav::graph(options),
        Kind::Heights => heights::inspect(options),
        Kind::Level => levels::inspect(options),
        Kind::Tiles => tiles::inspect(options),
    }?;
    report.print(options.style);
    Ok(())
}
