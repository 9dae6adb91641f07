use std::path::Path;

use anyhow::Result;

use crate::table::Row;

pub fn rows(_corpus: Option<&Path>) -> Result<Vec<Row>> {
    Ok(Vec::new())
}
