//! `cargo xtask demo`: an army crosses a square kilometre that is being shelled.
//!
//! The battle is that of `facade/playground`. This runs it, times it and draws it.

mod film;
mod keep;
mod poster;
mod view;

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use underfoot_playground::Host;
use underfoot_playground::battle::{Battle, Replay, Script, Setup, TickTimes, fit_land};

use self::film::Film;
pub use self::keep::picture as keep_picture;
use crate::input::heights;
use crate::report::{Report, Style};
use crate::{files, progress};

/// The files written, in the order in which `perform` names them.
const FILES: [&str; 4] = ["demo.png", "trails.png", "keep.png", "demo.gif"];

#[derive(clap::Args)]
pub struct Options {
    /// Play on this height file, in its own metres, instead of on generated hills
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// What one metre of the map becomes, or the metres between samples if it has no unit
    #[arg(
        long,
        value_name = "METRES",
        requires = "map",
        allow_negative_numbers = true
    )]
    scale: Option<f32>,
    /// How many agents march [default: 10000, or as many as fit]
    #[arg(long, value_name = "N")]
    agents: Option<u32>,
    /// Play a replay that was downloaded from the playground, and fail unless it ends on its hash
    #[arg(long, value_name = "FILE", conflicts_with_all = ["map", "agents", "seed"])]
    replay: Option<PathBuf>,
    /// The folder for the pictures and the animation
    #[arg(long, value_name = "DIR", default_value = "demo-out")]
    out: PathBuf,
    /// Only play and report
    #[arg(long, conflicts_with = "out")]
    no_pictures: bool,
    /// Decides the hills, the town and the shells
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    heights: heights::Options,
    #[command(flatten)]
    style: Style,
}

pub fn run(options: &Options) -> Result<()> {
    let file = options.map.as_ref().or(options.replay.as_ref());
    let name = file.map_or("generated hills".to_owned(), |path| {
        path.display().to_string()
    });
    let read_replay = |path| {
        let bytes = files::read(path)?;
        Replay::from_json(&encoding_rs::UTF_8.decode(&bytes).0).context(name.clone())
    };
    let replay = options.replay.as_deref().map(read_replay).transpose()?;
    let (land, scale) = match &options.map {
        Some(path) => {
            let file = heights::load(path, &options.heights)?;
            let (land, words) =
                fit_land(file, options.scale, Battle::LONGEST as f32).context(name.clone())?;
            (Some(land), words)
        }
        None => (None, "1 to 1".to_owned()),
    };

    let (start, bar) = (Instant::now(), progress::bar("", 100));
    let host = Host {
        clock: &|| start.elapsed().as_secs_f64() * 1e3,
        progress: &|work, share| {
            bar.set_message(work.to_owned());
            bar.set_position((share * 100.0) as u64);
        },
    };
    let mut battle = match &replay {
        Some(replay) => replay.start(host),
        None => Battle::new(
            Setup {
                seed: options.seed,
                agents: options.agents,
                side: Battle::LONGEST,
                land,
            },
            host,
        ),
    }
    .context(name.clone())?;
    let out = (!options.no_pictures).then_some(&*options.out);
    let times = perform(&mut battle, replay.as_ref(), out, host).context(name.clone())?;
    bar.finish_and_clear();
    if let Some(Replay { state_hash, .. }) = replay {
        let ours = battle.state_hash();
        ensure!(
            ours == state_hash,
            "{name}: it ends on the hash {ours}, but was recorded with {state_hash}"
        );
    }

    let mut report = Report::default();
    report.add("map", name).add("scale", scale);
    describe(&battle, &times, &mut report);
    let written = out.into_iter().flat_map(|out| FILES.map(|it| out.join(it)));
    report.add(
        "files",
        Vec::from_iter(written.map(|path| path.display().to_string())),
    );
    report.print(options.style);
    Ok(())
}

/// Runs the battle to its end, and writes the pictures if there is a folder for them.
fn perform(
    battle: &mut Battle,
    replay: Option<&Replay>,
    out: Option<&Path>,
    host: Host<'_>,
) -> Result<Vec<TickTimes>> {
    let paths = out.map(|out| FILES.map(|file| out.join(file)));
    paths
        .iter()
        .flatten()
        .try_for_each(|path| files::prepare_output(path))?;
    let (mut script, mut times) = (Script::default(), Vec::new());
    let mut film = out.map(|_| Film::new(battle)).transpose()?;
    let (mut climax, trip) = (None, poster::trip_ticks(battle));
    while match replay {
        Some(replay) => replay.direct(battle)?,
        None => script.direct(battle)?,
    } {
        times.push(battle.tick(host)?);
        film.iter_mut().try_for_each(|film| film.follow(battle))?;
        if poster::is_climax(battle, climax.is_some()) {
            climax = Some(battle.clone());
        }
        let share = match replay {
            Some(replay) => battle.ticks as f32 / replay.ticks() as f32,
            None => 1.0 - libm::expf(-2.0 * battle.ticks as f32 / trip as f32),
        };
        (host.progress)("Marching", share);
    }

    let Some(([poster, trails, keep, animation], film)) = paths.zip(film) else {
        return Ok(times);
    };
    (host.progress)("Drawing", 0.0);
    poster::draw(climax.as_ref().unwrap_or(battle))?.save(&poster)?;
    (host.progress)("Drawing", 0.5);
    film.trails(battle)?.save(&trails)?;
    keep_picture()?.save(&keep)?;
    film.save(&animation)?;
    Ok(times)
}

fn describe(battle: &Battle, times: &[TickTimes], report: &mut Report) {
    let census = battle.census();
    let percentile = |percent: usize, part: fn(&TickTimes) -> f64| {
        let mut times: Vec<_> = times.iter().map(part).collect();
        times.sort_by(f64::total_cmp);
        let time = times.get(times.len().saturating_sub(1) * percent / 100);
        time.map(|milliseconds| (milliseconds * 1e3).round() / 1e3)
    };
    report
        .add("metres", battle.terrain.max().to_array())
        .add("cell_size", battle.floors.cell_size())
        .add("works", battle.works().describe())
        .add("agents", census.agents)
        .add("tanks", census.tanks)
        .add("arrived", census.arrived)
        .add("cut_off", census.cut_off)
        .add("over_bridge", census.over_bridge)
        .add("under_bridge", census.under_bridge)
        .add("bridge_fell", battle.bridge_fell.is_some())
        .add("sighted", census.sighted)
        .add("craters", battle.craters)
        .add("fires", battle.fires)
        .add(
            "tiles_redone",
            times.iter().map(|it| it.tiles).sum::<usize>(),
        )
        .add("searches", battle.crowd.plans())
        .add("with_landmarks", 0)
        .add("replans", battle.crowd.replans())
        .add("ticks", battle.ticks)
        .add("median_tick_ms", percentile(50, |it| it.total))
        .add("p99_tick_ms", percentile(99, |it| it.total))
        .add("worst_tick_ms", percentile(100, |it| it.total))
        .add("worst_terrain_ms", percentile(100, |it| it.terrain))
        .add("worst_floors_ms", percentile(100, |it| it.floors))
        .add("worst_crowd_ms", percentile(100, |it| it.crowd))
        .add("state_hash", battle.state_hash());
}
