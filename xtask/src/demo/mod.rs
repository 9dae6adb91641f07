//! `cargo xtask demo`: agents cross a world that is being shelled.
//!
//! [`stage`] lays a world out on any land, [`sim`] runs it, and [`draw`] only looks on. To see how the
//! library is used, read `sim`.

mod draw;
mod keep;
mod sim;
mod stage;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::input::heights;
use crate::picture::Canvas;
use crate::progress;
use crate::report::{Report, Style};
use draw::Film;
pub use keep::picture as keep_picture;
use sim::Battle;
use stage::{Land, Stage};

const DEFAULT_SEED: u64 = 1;
/// The files written, in the order in which `perform` names them.
const FILES: [&str; 4] = ["demo.png", "trails.png", "keep.png", "demo.gif"];

#[derive(clap::Args)]
pub struct Options {
    /// Play on this height file, scaled to fit, instead of on generated hills
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// The folder for the pictures and the animation
    #[arg(long, value_name = "DIR", default_value = "demo-out")]
    out: PathBuf,
    /// Decides the hills, the agents and the shells
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    #[command(flatten)]
    heights: heights::Options,
    #[command(flatten)]
    style: Style,
}

pub fn run(options: &Options) -> Result<()> {
    let name = options
        .map
        .as_ref()
        .map_or("generated hills".to_owned(), |path| {
            path.display().to_string()
        });
    let land = match &options.map {
        Some(path) => Land::fit(heights::load(path, &options.heights)?).context(name.clone())?,
        None => Land::generate(options.seed)?,
    };
    let (extent, scale) = (land.field.extent(), land.scale.clone());
    let mut battle = Stage::new(land, options.seed)
        .and_then(|stage| Battle::new(stage, options.seed))
        .context(name.clone())?;
    perform(&mut battle, &options.out)?;

    let (floors, tally) = (&battle.world.floors, battle.tally());
    let mut report = Report::default();
    report
        .add("map", name)
        .add("scale", scale)
        .add("metres", extent.to_array())
        .add("cell_size", floors.cell_size())
        .add(
            "works",
            match battle.world.works {
                Some(_) => "a banked road, a bridge and a walled yard",
                None => "none: the ground has no room for the road and the yard",
            },
        )
        .add("agents", battle.agents.len())
        .add("arrived", tally.arrived)
        .add("over_bridge", tally.over_bridge)
        .add("under_bridge", tally.under_bridge)
        .add("sighted", tally.sighted)
        .add("craters", battle.world.craters.len())
        .add("fires", battle.world.fires.len())
        .add("searches", battle.planner.searches)
        .add("with_landmarks", battle.planner.with_landmarks)
        .add("replans", tally.replans)
        .add("ticks", battle.ticks)
        .add("state_hash", format!("{:016x}", battle.state_hash()))
        .add(
            "files",
            FILES.map(|file| options.out.join(file).display().to_string()),
        );
    report.print(options.style);
    Ok(())
}

/// The picture that `demo` writes to `demo.png` when it is given no options.
pub fn poster() -> Result<Canvas> {
    let mut battle = Battle::new(
        Stage::new(Land::generate(DEFAULT_SEED)?, DEFAULT_SEED)?,
        DEFAULT_SEED,
    )?;
    while battle.ticks < battle.climax() {
        battle.tick()?;
    }
    Ok(draw::poster(&battle))
}

/// Runs the battle to its end, and writes the pictures.
fn perform(battle: &mut Battle, out: &Path) -> Result<()> {
    for file in FILES {
        crate::files::prepare_output(&out.join(file))?;
    }
    let [poster, trails, keep, animation] = FILES.map(|file| out.join(file));
    let bar = progress::bar("agents home", battle.agents.len());
    let mut film = Film::new(battle);
    while !battle.is_over() {
        battle.tick()?;
        film.follow(battle);
        if battle.ticks == battle.climax() {
            draw::poster(battle).save(&poster)?;
        }
        bar.set_position(battle.tally().arrived as u64);
    }
    draw::trails(battle)?.save(&trails)?;
    keep_picture()?.save(&keep)?;
    film.save(&animation)
}
