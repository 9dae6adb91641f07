//! `bind WASM FOLDER` does what the `wasm-bindgen` command would. That command must have exactly the
//! version of the crate, and this way `Cargo.lock` sees to it.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [wasm, folder] = &arguments[..] else {
        bail!("usage: bind WASM FOLDER");
    };
    Bindgen::new()
        .input_path(wasm)
        .out_name("playground")
        .web(true)?
        .typescript(true)
        .demangle(false)
        .remove_name_section(true)
        .generate(folder)
}
