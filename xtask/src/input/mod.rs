//! Users' files: what kind each is, and how it is loaded.

pub mod heights;
pub mod levels;
pub mod nav;
mod place;
pub mod tiles;
pub mod trips;

use std::path::Path;

use anyhow::{Result, bail};

pub use place::Place;

/// The families of files that the commands read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Grid,
    Graph,
    Heights,
    Level,
    Tiles,
}

/// Tells a file's family from its name.
pub fn kind(path: &Path) -> Result<Kind> {
    let ending = extension(path);
    Ok(match ending.as_str() {
        _ if path.is_dir() => Kind::Tiles,
        "map" => Kind::Grid,
        "gr" => Kind::Graph,
        known if heights::EXTENSIONS.contains(&known) => Kind::Heights,
        known if levels::EXTENSIONS.contains(&known) => Kind::Level,
        known if tiles::EXTENSIONS.contains(&known) => Kind::Tiles,
        _ => bail!(
            "{}: unknown kind of file; the known endings are map, gr, {}, {}, {}",
            path.display(),
            heights::EXTENSIONS.join(", "),
            levels::EXTENSIONS.join(", "),
            tiles::EXTENSIONS.join(", ")
        ),
    })
}

/// The file's ending in lower case, without the dot.
pub fn extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

/// Parses `X,Y`.
pub fn pair<T: std::str::FromStr>(text: &str) -> Result<[T; 2], String> {
    let parsed = text
        .split_once(',')
        .and_then(|(x, y)| Some([x.trim().parse().ok()?, y.trim().parse().ok()?]));
    parsed.ok_or_else(|| "expected two numbers with a comma between them".to_owned())
}
