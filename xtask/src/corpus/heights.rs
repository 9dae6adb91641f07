use std::path::Path;

use anyhow::{Result, bail};

pub fn check(dir: &Path) -> Result<usize> {
    bail!("{}: not supported", dir.display())
}
