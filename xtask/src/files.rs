//! Finds, reads and writes files, naming them on failure. No file that was read can be written.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};

use anyhow::{Context, Result, bail, ensure};

/// Every file that the running command has read.
static INPUTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Reads a whole file.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    read_input(path).with_context(|| format!("cannot read {}", path.display()))
}

/// Reads a JSON file.
pub fn json(path: &Path) -> Result<serde_json::Value> {
    serde_json::from_str(&encoding_rs::UTF_8.decode(&read(path)?).0)
        .with_context(|| path.display().to_string())
}

/// Reads a file that `owner` refers to, such as a map's tileset or a level's buffer.
pub fn read_beside(owner: &Path, reference: &str) -> io::Result<Vec<u8>> {
    // Some tools write Windows paths.
    let path = owner.with_file_name("").join(reference.replace('\\', "/"));
    if !fs::metadata(&path)?.is_file() {
        return Err(io::Error::other("not a plain file"));
    }
    read_input(&path)
}

/// Writes a whole file, unless it is one of the command's inputs.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    prepare_output(path)?;
    fs::write(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}

/// Makes the folder of a file that will be written, and fails if the file is an input under any
/// name. A command with long work or several outputs calls it for each, once its inputs are read.
pub fn prepare_output(path: &Path) -> Result<()> {
    // The folder comes first, since `new/../input` leads nowhere until `new` exists.
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)
        .with_context(|| format!("cannot make the folder {}", folder.display()))?;
    // Comparing opens both files, and opening a pipe may wait for ever.
    let is_same = |input: &&PathBuf| {
        path.is_file() && input.is_file() && same_file::is_same_file(input, path).unwrap_or(false)
    };
    if let Some(input) = inputs().iter().find(is_same) {
        bail!(
            "cannot write {}: that would overwrite the input {}",
            path.display(),
            input.display()
        );
    }
    Ok(())
}

/// The files of a folder that have this ending, by name. There must be one at least.
pub fn ending_in(dir: &Path, ending: &str) -> Result<Vec<PathBuf>> {
    ending_in_any(dir, &[ending])
}

/// Like [`ending_in`], for any of several endings.
pub fn ending_in_any(dir: &Path, endings: &[&str]) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(dir).with_context(|| format!("cannot list {}", dir.display()))?;
    let mut paths = entries
        .map(|entry| Ok(entry?.path()))
        .collect::<Result<Vec<_>>>()?;
    paths.retain(|path| {
        path.extension().is_some_and(|found| {
            endings
                .iter()
                .any(|ending| found.eq_ignore_ascii_case(ending))
        })
    });
    paths.sort();
    ensure!(
        !paths.is_empty(),
        "{} holds no .{} file",
        dir.display(),
        endings.join(" or .")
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

/// Counts as an input a file that a library reads for itself.
pub fn protect(path: &Path) {
    inputs().push(path.to_owned());
}

fn read_input(path: &Path) -> io::Result<Vec<u8>> {
    protect(path);
    fs::read(path)
}

fn inputs() -> MutexGuard<'static, Vec<PathBuf>> {
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner)
}
