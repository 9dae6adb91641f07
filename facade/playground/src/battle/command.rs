//! What a player can order, and a file of all that was ordered.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::world::{Battle, Setup, TICKS_A_SECOND};
use crate::Host;

/// Places are (x, z) in metres.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[expect(missing_docs, reason = "the variants' docs cover their fields")]
pub enum Command {
    /// Sends agents, by their place in the army, to a point.
    Send { agents: Vec<u32>, goal: [f32; 3] },
    /// Fires one shell of 50 MJ. One that hits the bridge brings it down.
    Shell { at: [f32; 2] },
    /// Sets how many shells a second fall round those who march, up to one a tick.
    Barrage { shells_a_second: u32 },
    /// Lights the grass.
    Burn { at: [f32; 2] },
    /// Digs a trench that nobody can cross.
    Dig { from: [f32; 2], to: [f32; 2] },
    /// Levels a disc of ground to a height.
    Level { at: [f32; 2], height: f32 },
}

/// A battle as its setup and its commands. As JSON, it is what the page downloads.
#[derive(Serialize, Deserialize)]
pub struct Replay {
    version: u32,
    setup: Setup,
    /// Each with the tick before which it was given, in order.
    commands: Vec<(u32, Command)>,
    ticks: u32,
    /// The state's hash at the end, in hexadecimal.
    pub state_hash: String,
}

impl Replay {
    const VERSION: u32 = 1;
    /// Four hours.
    const MOST_TICKS: u32 = 4 * 3600 * TICKS_A_SECOND;

    pub(super) fn new(battle: &Battle, commands: Vec<(u32, Command)>) -> Self {
        Self {
            version: Self::VERSION,
            setup: battle.stage.setup.clone(),
            commands,
            ticks: battle.ticks,
            state_hash: battle.state_hash(),
        }
    }

    /// Reads its JSON.
    ///
    /// # Errors
    /// If that is no replay, or one of a later version.
    pub fn from_json(json: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Head {
            version: u32,
        }
        let Head { version } = serde_json::from_str(json).context("it is not a replay")?;
        ensure!(
            version == Self::VERSION,
            "its version is {version}, which this release does not know"
        );
        let replay: Self = serde_json::from_str(json).context("the replay is damaged")?;
        let (ticks, most) = (replay.ticks, Self::MOST_TICKS);
        ensure!(
            ticks <= most,
            "it has {ticks} ticks, more than the limit of {most}"
        );
        let times = replay.commands.iter().map(|(tick, _)| *tick);
        ensure!(
            times.chain([ticks]).is_sorted(),
            "its commands are out of order, or after its end"
        );
        Ok(replay)
    }

    /// The battle before its first tick.
    ///
    /// # Errors
    /// As [`Battle::new`].
    pub fn start(&self, host: Host<'_>) -> Result<Battle> {
        Battle::new(self.setup.clone(), host)
    }

    /// Gives the commands that are due, and tells whether another tick follows.
    ///
    /// # Errors
    /// If one of them is refused.
    pub fn direct(&self, battle: &mut Battle) -> Result<bool> {
        battle.obey_due(&self.commands)?;
        Ok(battle.ticks < self.ticks)
    }

    /// How many ticks it lasts.
    pub fn ticks(&self) -> u32 {
        self.ticks
    }
}

impl Battle {
    /// Carries out those of `commands` that were given before the coming tick.
    pub(super) fn obey_due(&mut self, commands: &[(u32, Command)]) -> Result<()> {
        let now = self.ticks;
        let first = commands.partition_point(|(tick, _)| *tick < now);
        let mut due = commands[first..]
            .iter()
            .take_while(|(tick, _)| *tick == now);
        due.try_for_each(|(_, command)| {
            self.obey(command)
                .with_context(|| format!("a command of tick {now}"))
        })
    }
}
