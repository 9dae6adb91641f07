//! The commands of the demo, and when it ends.

use anyhow::Result;
use underfoot::glam::Vec3Swizzles;

use super::command::Command;
use super::world::{Battle, TICKS_A_SECOND};

/// The army gets a shell a second for so many agents that are on their way, up to four.
const AGENTS_A_SHELL: usize = 2500;
/// Once most have arrived, the demo waits this many seconds for the next one.
const PATIENCE: u32 = 30;
const LONGEST: u32 = 20 * 60;

/// Shells the army, and brings the bridge down when a fifth of it has been on it.
#[derive(Default)]
pub struct Script {
    has_shelled_bridge: bool,
    /// The most that have arrived, and the second in which they had.
    best: (usize, u32),
}

impl Script {
    /// Gives the commands that are due, and tells whether another tick follows.
    ///
    /// # Errors
    /// If a command is refused.
    pub fn direct(&mut self, battle: &mut Battle) -> Result<bool> {
        if !battle.ticks.is_multiple_of(TICKS_A_SECOND) {
            return Ok(true);
        }
        let (census, second) = (battle.census(), battle.ticks / TICKS_A_SECOND);
        let shells_a_second = census.on_the_way.div_ceil(AGENTS_A_SHELL).min(4) as u32;
        battle.obey(&Command::Barrage { shells_a_second })?;
        let is_due = !self.has_shelled_bridge && 5 * census.over_bridge >= census.agents;
        if let Some(bridge) = battle.works().bridge.filter(|_| is_due) {
            battle.obey(&Command::Shell {
                at: bridge.center.xz().into(),
            })?;
            self.has_shelled_bridge = true;
        }
        if census.arrived > self.best.0 {
            self.best = (census.arrived, second);
        }
        let has_stalled = 2 * census.arrived > census.agents && second > self.best.1 + PATIENCE;
        Ok(census.on_the_way > 0 && !has_stalled && second < LONGEST)
    }
}
