//! Checks each published crate alone: with no feature, with each feature, and with every feature
//! that does not need `std`.
//!
//! A set without `std` is compiled against a copy of the standard library that holds only `core`
//! and `alloc`, so it fails if the crate or any dependency links `std`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value};

use crate::shell;

/// For each feature of a crate, the list of what it turns on.
type Features = Map<String, Value>;

pub fn check() -> Result<()> {
    let host = shell::rustc_fact("host-tuple")?;
    let bare = sysroot_without_std(&host)?;
    let line = ["metadata", "--no-deps", "--format-version=1"];
    let metadata: Value = serde_json::from_slice(&shell::output(shell::cargo().args(line))?)?;
    let packages = metadata["packages"].as_array().into_iter().flatten();
    let published: Vec<_> = packages.filter(|it| it["publish"].is_null()).collect();
    ensure!(!published.is_empty(), "cargo lists no published crate");

    for package in published {
        let name = package["name"].as_str().context("a crate has no name")?;
        let features = package["features"]
            .as_object()
            .context("no feature table")?;
        for set in sets(features) {
            let mut flags = vec!["-Dwarnings".to_owned()];
            if !set.iter().any(|feature| needs_std(features, feature)) {
                flags.push(format!("--sysroot={}", bare.display()));
            }
            // Naming the target keeps the flags away from build scripts and macros, which need `std`.
            shell::run(
                shell::cargo()
                    .args(["check", "--quiet", "--locked", "--no-default-features"])
                    .args(["--package", name, "--target", &host])
                    .arg(format!("--features={}", set.join(",")))
                    .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f")),
            )?;
        }
    }
    Ok(())
}

fn sets(features: &Features) -> Vec<Vec<&str>> {
    let names = features.keys().map(String::as_str);
    let all_without_std = names.clone().filter(|name| !needs_std(features, name));
    let mut sets = vec![Vec::new(), all_without_std.collect()];
    sets.extend(names.map(|name| vec![name]));
    sets.sort();
    sets.dedup();
    sets
}

fn needs_std(features: &Features, feature: &str) -> bool {
    let enabled = features.get(feature).and_then(Value::as_array);
    let mut enabled = enabled.into_iter().flatten().filter_map(Value::as_str);
    feature == "std" || enabled.any(|other| needs_std(features, other))
}

fn sysroot_without_std(host: &str) -> Result<PathBuf> {
    let sysroot = shell::target_dir().join("sysroot-without-std");
    let libraries = sysroot.join("lib/rustlib").join(host).join("lib");
    // Another toolchain's libraries may be left there.
    if libraries.exists() {
        fs::remove_dir_all(&libraries)?;
    }
    fs::create_dir_all(&libraries)?;
    for entry in fs::read_dir(Path::new(&shell::rustc_fact("target-libdir")?))? {
        let entry = entry?;
        let name = entry.file_name();
        let kept = ["libcore-", "liballoc-", "libcompiler_builtins-"];
        if kept.iter().any(|it| name.to_string_lossy().starts_with(it)) {
            fs::copy(entry.path(), libraries.join(name))?;
        }
    }
    Ok(sysroot)
}
