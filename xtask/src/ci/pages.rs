//! Checks that every page with a Rust block is run as a doctest.

use std::fs;

use anyhow::{Result, ensure};

use crate::shell;

const LIST: &str = "fixtures/src/pages.rs";

pub fn check() -> Result<()> {
    let root = shell::root();
    let list = fs::read_to_string(root.join(LIST))?;
    let mut missing = Vec::new();
    for folder in ["", "docs/"] {
        for entry in fs::read_dir(root.join(folder))? {
            let page = format!("{folder}{}", entry?.file_name().display());
            let include = format!("#[doc = include_str!(\"../../{page}\")]");
            if page.ends_with(".md")
                && has_rust_block(&fs::read_to_string(root.join(&page))?)
                && !list.lines().any(|line| line == include)
            {
                missing.push(page);
            }
        }
    }
    missing.sort();
    ensure!(
        missing.is_empty(),
        "Rust blocks are not run; add to {LIST}: {}",
        missing.join(", ")
    );
    Ok(())
}

fn has_rust_block(page: &str) -> bool {
    page.lines()
        .filter_map(|line| line.trim_start().strip_prefix("```"))
        .any(|tag| tag.trim_start_matches(['`', ' ']).starts_with("rust"))
}
