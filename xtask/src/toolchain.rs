//! Finds a Rust toolchain that can build for the other CPUs, and the programs that run the results.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::shell;

pub const ARM: &str = "aarch64-unknown-linux-gnu";
pub const WASM: &str = "wasm32-unknown-unknown";
pub const ARM_LINKER: &str = "aarch64-linux-gnu-gcc";
pub const ARM_LIBRARIES: &str = "/usr/aarch64-linux-gnu";
pub const QEMU: &str = "qemu-aarch64";
pub const NODE: &str = "node";
pub const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };

/// Where, under the home folder, `.ci/run` puts conda-forge's toolchain.
const OWN_PREFIX: &str = ".cache/underfoot/rust";

/// A folder with `bin/cargo`, `bin/rustc` and foreign standard libraries: a conda prefix or
/// a rustup toolchain.
pub struct Toolchain(PathBuf);

impl Toolchain {
    /// One for both foreign CPUs. Fails with a list of all that has to be installed.
    pub fn find() -> Result<Self> {
        Self::find_for(&[ARM, WASM], &missing_packages())
    }

    /// One for the playground, which also needs npm.
    pub fn find_for_web() -> Result<Self> {
        let tools = [("nodejs", NODE), ("npm", NPM)]
            .into_iter()
            .filter(|(_, program)| !runs(program));
        Self::find_for(&[WASM], &Vec::from_iter(tools.map(|(package, _)| package)))
    }

    fn find_for(targets: &[&str], missing_packages: &[&str]) -> Result<Self> {
        let mut folders = conda_prefixes();
        folders.push(shell::rustc_fact("sysroot")?.into());
        let found = folders
            .into_iter()
            .map(Self)
            .find(|it| it.has_targets(targets));

        let mut advice = Vec::new();
        if found.is_none() {
            let version = env!("CARGO_PKG_RUST_VERSION");
            let libraries = Vec::from_iter(
                targets
                    .iter()
                    .map(|target| format!("rust-std-{target}={version}")),
            );
            advice.push(format!(
                "`rustup target add {}` (or `micromamba create -p ~/{OWN_PREFIX} -c conda-forge rust={version} {}`)",
                targets.join(" "),
                libraries.join(" ")
            ));
        }
        if !missing_packages.is_empty() {
            advice.push(format!("`apt-get install {}`", missing_packages.join(" ")));
        }
        let toolchain = found.filter(|_| advice.is_empty());
        toolchain.with_context(|| format!("tools are missing; run {}", advice.join(" and ")))
    }

    fn cargo(&self) -> Command {
        let mut command = Command::new(self.0.join("bin/cargo"));
        command
            .current_dir(shell::root())
            .env("RUSTC", self.0.join("bin/rustc"))
            // It names the libraries of the toolchain that started this program.
            .env_remove("LD_LIBRARY_PATH");
        command
    }

    /// Builds for WebAssembly with little optimisation, and gives the folder of the products.
    ///
    /// It selects both the page and the runner of the pinned scenes. Their dependencies then have the
    /// same features whichever `product` is wanted, and the second one costs little.
    pub fn build_quick_wasm(&self, product: &str) -> Result<PathBuf> {
        let both = "--package=underfoot-playground --package=underfoot-runner --features=web";
        self.build(WASM, "quick", &format!("--quiet {both} {product}"), "")
    }

    /// Gives the folder of the products. `selection` is cargo's arguments, and `flag` is for rustc.
    pub fn build(
        &self,
        target: &str,
        profile: &str,
        selection: &str,
        flag: &str,
    ) -> Result<PathBuf> {
        let folder = shell::target_dir().join("cross");
        shell::run(
            self.cargo()
                .args([
                    "build",
                    "--locked",
                    "--profile",
                    profile,
                    "--target",
                    target,
                ])
                .args(selection.split(' '))
                .arg("--target-dir")
                .arg(&folder)
                .env("CARGO_ENCODED_RUSTFLAGS", flag),
        )?;
        Ok(folder.join(target).join(profile))
    }

    pub fn version(&self) -> Result<String> {
        shell::text(Command::new(self.0.join("bin/rustc")).arg("--version"))
    }

    fn has_targets(&self, targets: &[&str]) -> bool {
        let has_target = |target| self.0.join("lib/rustlib").join(target).join("lib").is_dir();
        self.0.join("bin/cargo").is_file() && targets.iter().all(has_target)
    }
}

/// The active prefix, the one that `.ci/run` makes, and all that conda or micromamba has listed.
fn conda_prefixes() -> Vec<PathBuf> {
    let mut prefixes = Vec::from_iter(std::env::var_os("CONDA_PREFIX").map(PathBuf::from));
    if let Some(home) = std::env::home_dir() {
        prefixes.push(home.join(OWN_PREFIX));
        let listed = std::fs::read_to_string(home.join(".conda/environments.txt"));
        prefixes.extend(listed.unwrap_or_default().lines().map(PathBuf::from));
    }
    prefixes
}

/// Debian's names for what is not installed.
fn missing_packages() -> Vec<&'static str> {
    [
        ("qemu-user", runs(QEMU)),
        ("gcc-aarch64-linux-gnu", runs(ARM_LINKER)),
        (
            "libc6-dev-arm64-cross",
            Path::new(ARM_LIBRARIES).join("lib/crt1.o").exists(),
        ),
        ("nodejs", runs(NODE)),
    ]
    .into_iter()
    .filter_map(|(package, is_there)| (!is_there).then_some(package))
    .collect()
}

fn runs(program: &str) -> bool {
    Command::new(program).arg("--version").output().is_ok()
}
