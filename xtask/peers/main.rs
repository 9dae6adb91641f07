//! Times underfoot beside other crates. `cargo xtask peers` builds and starts it.

// Which helpers are used depends on which areas are built.
#![allow(dead_code)]

mod heights;
mod measure;
mod table;

#[cfg(feature = "peers-crowd")]
mod crowd;
#[cfg(feature = "peers-ground")]
mod ground;
#[cfg(feature = "peers-nav")]
mod nav;
#[cfg(feature = "peers-spatial")]
mod spatial;
#[cfg(feature = "peers-terrain")]
mod terrain;
#[cfg(feature = "peers-tilemap-z")]
mod tilemap;

#[path = "../src/files.rs"]
mod files;
#[path = "../src/progress.rs"]
mod progress;
#[path = "../src/report.rs"]
mod report;
#[path = "../src/input/trips.rs"]
mod trips;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

/// Times one area, on a corpus folder if there is one, and fails if any answer differs from a peer's.
type Area = fn(Option<&Path>) -> Result<Vec<table::Row>>;

const AREAS: &[(&str, Area)] = &[
    #[cfg(feature = "peers-nav")]
    ("nav", nav::rows),
    #[cfg(feature = "peers-crowd")]
    ("crowd", crowd::rows),
    #[cfg(feature = "peers-ground")]
    ("ground", ground::rows),
    #[cfg(feature = "peers-terrain")]
    ("terrain", terrain::rows),
    #[cfg(feature = "peers-spatial")]
    ("spatial", spatial::rows),
    #[cfg(feature = "peers-tilemap-z")]
    ("tilemap-z", tilemap::rows),
];

/// What `--large` times instead.
const LARGE_AREAS: &[(&str, Area)] = &[
    #[cfg(feature = "peers-nav")]
    ("nav", nav::large_rows),
];

#[derive(Parser)]
struct Options {
    #[arg(long)]
    corpus: Option<PathBuf>,
    #[arg(long)]
    large: bool,
    #[command(flatten)]
    style: report::Style,
}

fn main() -> ExitCode {
    report::allow_closed_pipe();
    report::exit(run(&Options::parse()))
}

fn run(options: &Options) -> Result<()> {
    let mut rows = Vec::new();
    for &(area, time) in if options.large { LARGE_AREAS } else { AREAS } {
        rows.extend(
            time(options.corpus.as_deref())?
                .into_iter()
                .map(|row| (area, row)),
        );
    }
    if options.style.json {
        println!("{}", table::json(&rows));
    } else {
        print!("{}", table::text(&rows));
    }
    Ok(())
}
