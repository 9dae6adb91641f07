//! Finds and reads files, naming them on failure.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

/// Reads a whole file.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

/// The files of a folder that have this ending, by name. There must be one at least.
pub fn ending_in(dir: &Path, ending: &str) -> Result<Vec<PathBuf>> {
    let entries =
        std::fs::read_dir(dir).with_context(|| format!("cannot list {}", dir.display()))?;
    let mut paths = entries
        .map(|entry| Ok(entry?.path()))
        .collect::<Result<Vec<_>>>()?;
    paths.retain(|path| {
        path.extension()
            .is_some_and(|found| found.eq_ignore_ascii_case(ending))
    });
    paths.sort();
    ensure!(
        !paths.is_empty(),
        "{} holds no .{ending} file",
        dir.display()
    );
    Ok(paths)
}

/// A file's name without its folder and its ending.
pub fn name(path: &Path) -> String {
    path.file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}
