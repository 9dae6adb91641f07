//! `cargo xtask corpus`: checks every file of a corpus folder against its right answers.

mod grids;
mod heights;
mod levels;
mod roads;
mod tiled;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

/// Checks one part of a corpus, prints a line per file, and returns how many files it checked.
type Check = fn(&Path) -> Result<usize>;

const PARTS: [(&str, Check); 5] = [
    ("grids", grids::check),
    ("roads", roads::check),
    ("heights", heights::check),
    ("tiled", tiled::check),
    ("levels", levels::check),
];

#[derive(clap::Args)]
pub struct Options {
    /// A folder that holds `grids`, `roads`, `heights`, `tiled` or `levels`, or is one of them
    dir: PathBuf,
}

pub fn run(options: &Options) -> Result<()> {
    let dir = &options.dir;
    ensure!(dir.is_dir(), "{} is not a folder", dir.display());
    let mut total = 0;
    for (name, check) in PARTS {
        let part = if dir.ends_with(name) {
            dir.clone()
        } else {
            dir.join(name)
        };
        if part.is_dir() {
            let files = check(&part).with_context(|| name)?;
            ensure!(files > 0, "{} holds nothing to check", part.display());
            total += files;
        }
    }
    ensure!(
        total > 0,
        "{} holds no grids, roads, heights, tiled or levels folder",
        dir.display()
    );
    println!("{total} files match their right answers");
    Ok(())
}
