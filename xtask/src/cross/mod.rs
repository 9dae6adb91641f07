//! `cargo xtask cross`: checks that every build on every CPU gives the pinned hashes, and that
//! bytes saved on one load on the others.

mod platform;

use anyhow::{Context, Result, ensure};
use underfoot_fixtures::pinned::{self, SCENES};

use crate::toolchain::Toolchain;
use crate::{fixtures, shell};
use platform::{Platform, Runner};

/// A save that this program wrote, and the hash that it found after playing on from it.
struct Sample {
    scene: &'static str,
    bytes: Vec<u8>,
    resumed: u64,
}

#[derive(clap::Args)]
pub struct Options {
    /// Build only for the other CPUs, and WebAssembly with little optimisation
    #[arg(long)]
    other_cpus: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let toolchain = Toolchain::find()?;
    let pinned = std::fs::read_to_string(shell::root().join(fixtures::PINNED))?;
    let samples = samples()?;
    let mut failed = Vec::new();
    let mut conclude = |build: String, faults: Vec<String>| {
        let verdict = if faults.is_empty() { "same" } else { "DIFFERS" };
        println!("{build:<32} {verdict}");
        faults.iter().for_each(|fault| println!("  {fault}"));
        failed.extend((!faults.is_empty()).then_some(build));
    };

    // `cargo xtask` is itself the release build.
    let profile = if cfg!(debug_assertions) {
        "debug"
    } else {
        "release"
    };
    conclude(
        format!("{} {profile}", std::env::consts::ARCH),
        wrong_hashes(&pinned::hashes(), &pinned),
    );
    println!("building the others with {}", toolchain.version()?);
    let is_wanted =
        |it: &Platform| !options.other_cpus || matches!(it, Platform::Arm | Platform::Wasm);
    let platforms: Vec<Platform> = Platform::ALL.into_iter().filter(is_wanted).collect();
    for &platform in &platforms {
        let runner = platform.build(&toolchain, options.other_cpus)?;
        let faults = faults(&runner, &pinned, &samples).with_context(|| platform.name())?;
        conclude(platform.name(), faults);
    }
    ensure!(failed.is_empty(), "results differ on {}", failed.join(", "));
    println!(
        "{} pinned hashes and {} saves are the same in all {} builds",
        SCENES.len(),
        samples.len(),
        platforms.len() + 1
    );
    Ok(())
}

fn samples() -> Result<Vec<Sample>> {
    let saves = SCENES.iter().filter_map(|it| Some((it.name, it.save?)));
    saves
        .map(|(scene, save)| {
            let bytes = (save.write)();
            let resumed =
                (save.resume)(&bytes).with_context(|| format!("{scene} refuses its own save"))?;
            Ok(Sample {
                scene,
                bytes,
                resumed,
            })
        })
        .collect()
}

/// Every build must write the very bytes of each sample and play on from them alike, which covers
/// every pair of writer and reader.
fn faults(runner: &Runner, pinned: &str, samples: &[Sample]) -> Result<Vec<String>> {
    let mut faults = wrong_hashes(&String::from_utf8(runner.ask(b"hashes")?)?, pinned);
    for Sample {
        scene,
        bytes,
        resumed,
    } in samples
    {
        if runner.ask(format!("save {scene}").as_bytes())? != *bytes {
            faults.push(format!("{scene} saves other bytes than the release build"));
        }
        let request = [format!("resume {scene} ").as_bytes(), bytes].concat();
        let answer = runner
            .ask(&request)
            .with_context(|| format!("loading the {scene} save"))?;
        if answer != resumed.to_le_bytes() {
            faults.push(format!(
                "{scene} plays on differently from the release build's save"
            ));
        }
    }
    Ok(faults)
}

fn wrong_hashes(found: &str, pinned: &str) -> Vec<String> {
    let (found, pinned): (Vec<_>, Vec<_>) = (found.lines().collect(), pinned.lines().collect());
    if found.len() != pinned.len() {
        return vec![format!(
            "found {} hashes, but {} are pinned",
            found.len(),
            pinned.len()
        )];
    }
    let pairs = found
        .iter()
        .zip(pinned)
        .filter(|(found, pinned)| *found != pinned);
    pairs
        .map(|(found, pinned)| format!("found `{found}`, pinned `{pinned}`"))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::wrong_hashes;

    #[test]
    fn a_changed_or_missing_hash_is_a_fault() {
        let pinned = "nav 01\nground 02\n";
        assert!(wrong_hashes(pinned, pinned).is_empty());
        assert_eq!(
            wrong_hashes("nav 01\nground 03\n", pinned),
            ["found `ground 03`, pinned `ground 02`"]
        );
        assert_eq!(
            wrong_hashes("nav 01\n", pinned),
            ["found 1 hashes, but 2 are pinned"]
        );
    }
}
