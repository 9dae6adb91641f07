//! `cargo xtask play`: builds the playground's page, and serves it or writes it out.

use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, anyhow};
use tiny_http::{Header, Method, Request, Response, Server};

use crate::toolchain::{NPM, Toolchain, WASM};
use crate::{files, shell};

#[derive(clap::Args)]
pub struct Options {
    /// Write the page's files to this folder, for any static host, instead of serving them
    #[arg(long, value_name = "DIR", conflicts_with = "port")]
    out: Option<PathBuf>,
    /// The port on 127.0.0.1; 0 takes any that is free
    #[arg(long, value_name = "N", default_value_t = 8642)]
    port: u16,
    /// Build in half the time, for a page that runs slower
    #[arg(long)]
    quick: bool,
}

/// A file of the page.
struct Asset {
    name: &'static str,
    media_type: &'static str,
    bytes: Vec<u8>,
}

pub fn run(options: &Options) -> Result<()> {
    let toolchain = Toolchain::find_for_web()?;
    if let Some(out) = &options.out {
        let assets = build(&toolchain, options)?;
        assets
            .iter()
            .try_for_each(|asset| files::prepare_output(&out.join(asset.name)))?;
        assets
            .iter()
            .try_for_each(|asset| files::write(&out.join(asset.name), &asset.bytes))?;
        println!("The page is in {}", out.display());
        return Ok(());
    }
    // Before the build, so that a port in use is reported at once.
    let server = Server::http((Ipv4Addr::LOCALHOST, options.port)).map_err(|error| {
        anyhow!(
            "cannot listen on port {}: {error}; set --port",
            options.port
        )
    })?;
    let assets = build(&toolchain, options)?;
    println!(
        "The playground is at http://{}/ (Ctrl-C ends it)",
        server.server_addr()
    );
    serve(&server, &assets);
    Ok(())
}

fn build(toolchain: &Toolchain, options: &Options) -> Result<Vec<Asset>> {
    let (web, target) = (
        shell::root().join("facade/playground/web"),
        shell::target_dir().join("play"),
    );
    let (generated, bundle) = (web.join("generated"), target.join("bundle"));
    let wasm = if options.quick {
        toolchain.build_quick_wasm("--example=page")
    } else {
        let selection = "--package=underfoot-playground --features=web --example=page";
        toolchain.build(WASM, "release", selection, "")
    }?
    .join("examples/page.wasm");

    // It says which build the bindings were made from.
    let (note, source) = (
        generated.join("source"),
        wasm.as_os_str().as_encoded_bytes(),
    );
    if is_stale(&note, &wasm) || !std::fs::read(&note).is_ok_and(|it| it == source) {
        let line =
            "run --locked --profile unoptimised --package underfoot-bind --features generate --";
        shell::run(
            shell::cargo()
                .args(line.split(' '))
                .args([&wasm, &generated]),
        )?;
        files::write(&note, source)?;
    }
    let npm = |line: &str| {
        let mut command = Command::new(NPM);
        command
            .current_dir(&web)
            .stdout(std::io::stderr())
            .args(line.split(' '));
        command
    };
    if is_stale(
        &web.join("node_modules/.package-lock.json"),
        &web.join("package-lock.json"),
    ) {
        shell::run(&mut npm("ci --ignore-scripts --no-audit --no-fund"))?;
    }
    shell::run(npm("run --silent bundle --").arg(format!("--outdir={}", bundle.display())))?;

    let parts = [
        (&web, "index.html", "text/html; charset=utf-8"),
        (&bundle, "style.css", "text/css"),
        (&bundle, "main.js", "text/javascript"),
        (&bundle, "worker.js", "text/javascript"),
        (&generated, "playground_bg.wasm", "application/wasm"),
    ];
    let read = |(folder, name, media_type): (&PathBuf, _, _)| {
        Ok(Asset {
            name,
            media_type,
            bytes: files::read(&folder.join(name))?,
        })
    };
    parts.into_iter().map(read).collect()
}

fn is_stale(output: &Path, input: &Path) -> bool {
    let [output, input] =
        [output, input].map(|path| path.metadata().and_then(|it| it.modified()).ok());
    output.is_none() || output < input
}

/// Answers from memory, so no request reaches the file system.
fn serve(server: &Server, assets: &[Asset]) {
    let answer = |request: Request| {
        let path = request.url().split('?').next().unwrap_or_default();
        let name = if path == "/" {
            Some("index.html")
        } else {
            path.strip_prefix('/')
        };
        let response = match assets.iter().find(|asset| Some(asset.name) == name) {
            Some(asset) if matches!(request.method(), Method::Get | Method::Head) => {
                let headers = [
                    ("Content-Type", asset.media_type),
                    ("Cache-Control", "no-cache"),
                ];
                let headers = headers
                    .into_iter()
                    .filter_map(|(name, value)| Header::from_bytes(name, value).ok());
                headers.fold(Response::from_data(&asset.bytes[..]), Response::with_header)
            }
            _ => Response::from_string("Not found").with_status_code(404),
        };
        // A browser may hang up at any time.
        _ = request.respond(response);
    };
    // Each has a thread, so that a client that stops reading holds no other up.
    std::thread::scope(|scope| {
        server
            .incoming_requests()
            .for_each(|request| _ = scope.spawn(move || answer(request)))
    });
}
