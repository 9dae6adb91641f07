//! Builds `fixtures/runner` for each platform, and puts requests to it.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::shell;
use crate::toolchain::{ARM, ARM_LIBRARIES, ARM_LINKER, NODE, QEMU, Toolchain, WASM};

#[derive(Clone, Copy)]
pub enum Platform {
    Unoptimised,
    /// With every instruction that this CPU has, fused multiply-add among them.
    Native,
    Arm,
    Wasm,
}

/// A built runner.
pub struct Runner {
    /// The program that starts it, and that program's arguments.
    line: Vec<OsString>,
    /// The file through which a request reaches it.
    request: PathBuf,
}

impl Platform {
    pub const ALL: [Self; 4] = [Self::Unoptimised, Self::Native, Self::Arm, Self::Wasm];

    pub fn name(self) -> String {
        let host = std::env::consts::ARCH;
        match self {
            Self::Unoptimised => format!("{host} unoptimised"),
            Self::Native => format!("{host} target-cpu=native"),
            Self::Arm => "aarch64 under qemu".to_owned(),
            Self::Wasm => "wasm32 under node".to_owned(),
        }
    }

    /// With `is_quick`, WebAssembly is built as for `cargo xtask play --quick`.
    pub fn build(self, toolchain: &Toolchain, is_quick: bool) -> Result<Runner> {
        let host = shell::rustc_fact("host-tuple")?;
        let (target, profile, flag) = match self {
            Self::Unoptimised => (&*host, "unoptimised", String::new()),
            Self::Native => (&*host, "release", "-Ctarget-cpu=native".to_owned()),
            Self::Arm => (ARM, "release", format!("-Clinker={ARM_LINKER}")),
            Self::Wasm => (WASM, "release", String::new()),
        };
        let (product, file) = match self {
            Self::Wasm => ("--lib", "underfoot_runner.wasm"),
            _ => ("--bins", "runner"),
        };
        let selection = format!("--quiet --package=underfoot-runner {product}");
        let folder = match self {
            Self::Wasm if is_quick => toolchain.build_quick_wasm(product),
            _ => toolchain.build(target, profile, &selection, &flag),
        }?;
        let mut line: Vec<OsString> = match self {
            Self::Unoptimised | Self::Native => Vec::new(),
            Self::Arm => vec![QEMU.into(), "-L".into(), ARM_LIBRARIES.into()],
            Self::Wasm => vec![
                NODE.into(),
                shell::root().join("fixtures/runner/run.mjs").into(),
            ],
        };
        line.push(folder.join(file).into());
        Ok(Runner {
            line,
            request: folder.join("request"),
        })
    }
}

impl Runner {
    /// The requests are listed in `fixtures/runner/src/lib.rs`.
    pub fn ask(&self, request: &[u8]) -> Result<Vec<u8>> {
        fs::write(&self.request, request)?;
        let mut command = Command::new(&self.line[0]);
        shell::output(
            command
                .args(&self.line[1..])
                .stdin(File::open(&self.request)?),
        )
    }
}
