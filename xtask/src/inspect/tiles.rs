use anyhow::{Result, bail};

use super::request::Options;
use crate::report::Report;

pub fn inspect(options: &Options) -> Result<Report> {
    bail!("{}: not supported", options.file.display())
}
