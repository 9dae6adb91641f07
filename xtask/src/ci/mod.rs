//! `cargo xtask ci`: every check that needs nothing but the repository and a Rust toolchain.

mod features;
mod pages;

use std::time::Instant;

use anyhow::{Result, ensure};

use crate::{fixtures, shell};

#[derive(clap::Args)]
pub struct Options {
    /// Leave out `cargo test --workspace`, for a caller that runs it itself
    #[arg(long)]
    skip_tests: bool,
}

type Check = fn() -> Result<()>;

/// Runs every check, even after one has failed, so that one run shows all that is wrong.
pub fn run(options: &Options) -> Result<()> {
    let checks: [(&str, Check); 7] = [
        ("format", || cargo("fmt --all --check")),
        ("pages", pages::check),
        ("clippy", clippy),
        ("features", features::check),
        ("docs", docs),
        ("tests", || cargo("test --workspace --locked")),
        ("fixtures", fixtures::check),
    ];
    let mut failed = Vec::new();
    for (name, check) in checks {
        if name == "tests" && options.skip_tests {
            continue;
        }
        let start = Instant::now();
        match check() {
            Ok(()) => println!("{name}: ok in {} s", start.elapsed().as_secs()),
            Err(error) => {
                eprintln!("{name}: {error:#}");
                failed.push(name);
            }
        }
    }
    ensure!(failed.is_empty(), "failed: {}", failed.join(", "));
    Ok(())
}

fn clippy() -> Result<()> {
    cargo(
        "clippy --quiet --locked --keep-going --workspace --all-features --all-targets -- -D warnings",
    )
}

fn docs() -> Result<()> {
    let line = "doc --quiet --locked --workspace --exclude xtask --all-features --no-deps --lib";
    shell::run(
        shell::cargo()
            .args(line.split(' '))
            .env("RUSTDOCFLAGS", "-Dwarnings"),
    )
}

fn cargo(line: &str) -> Result<()> {
    shell::run(shell::cargo().args(line.split(' ')))
}
