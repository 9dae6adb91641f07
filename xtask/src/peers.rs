//! `cargo xtask peers`: builds the timing program with the peers of the chosen areas, and runs it.

use std::path::PathBuf;

use anyhow::Result;
use clap::builder::PossibleValuesParser;

use crate::report::Style;
use crate::shell;

const AREAS: [&str; 6] = ["nav", "crowd", "ground", "terrain", "spatial", "tilemap-z"];

#[derive(clap::Args)]
pub struct Options {
    /// Time this area only
    #[arg(value_parser = PossibleValuesParser::new(AREAS))]
    area: Option<String>,
    /// Use the real maps of this corpus folder instead of generated ones
    #[arg(long, value_name = "DIR")]
    corpus: Option<PathBuf>,
    /// Time only the route hierarchy, on 4096 x 4096 cells
    #[arg(long, conflicts_with = "area")]
    large: bool,
    #[command(flatten)]
    style: Style,
}

pub fn run(options: &Options) -> Result<()> {
    let mut command = shell::cargo();
    command.args([
        "run",
        "--quiet",
        "--release",
        "--package",
        "xtask",
        "--bin",
        "peers",
    ]);
    let chosen = options.large.then_some("nav").or(options.area.as_deref());
    for area in AREAS {
        if chosen.is_none_or(|chosen| chosen == area) {
            command.arg(format!("--features=peers-{area}"));
        }
    }
    command.arg("--");
    if let Some(corpus) = &options.corpus {
        command.arg("--corpus").arg(std::path::absolute(corpus)?);
    }
    if options.large {
        command.arg("--large");
    }
    if options.style.json {
        command.arg("--json");
    }
    // The program has already said what went wrong.
    if !command.status()?.success() {
        std::process::exit(1);
    }
    Ok(())
}
