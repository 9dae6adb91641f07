//! Rollback: kept frames, and the commands that lead on from each.

use anyhow::Result;

use super::command::{Command, Replay};
use super::world::{Battle, TICKS_A_SECOND, TickTimes};
use crate::Host;

/// With more kept frames than this, every other one is dropped.
const MOST_FRAMES: usize = 96;

/// A battle that can be wound to any tick that it has reached.
pub struct Timeline {
    /// It has obeyed the commands of its present tick.
    battle: Battle,
    commands: Vec<(u32, Command)>,
    /// One for each `interval` ticks, as it was before that tick's commands.
    frames: Vec<Battle>,
    interval: u32,
    end: u32,
}

impl Timeline {
    /// Starts with a battle that has not ticked.
    pub fn new(battle: Battle) -> Self {
        Self {
            frames: vec![battle.clone()],
            battle,
            commands: Vec::new(),
            interval: TICKS_A_SECOND / 2,
            end: 0,
        }
    }

    /// The battle at the present tick.
    pub fn battle(&self) -> &Battle {
        &self.battle
    }

    /// The chunks of the terrain that have changed since the last call, rewinding included.
    pub fn drain_dirty_chunks(&mut self, out: &mut Vec<underfoot::glam::UVec2>) {
        self.battle
            .terrain
            .drain_dirty_chunks_up_to(usize::MAX, out);
    }

    /// The latest tick that it can be wound to.
    pub fn end(&self) -> u32 {
        self.end
    }

    /// Gives a command now. If the battle was rewound, what had come later is forgotten.
    ///
    /// # Errors
    /// If the command is refused, which changes nothing.
    pub fn order(&mut self, command: Command) -> Result<()> {
        self.battle.obey(&command)?;
        self.end = self.battle.ticks;
        self.frames.retain(|frame| frame.ticks <= self.end);
        self.commands.retain(|(tick, _)| *tick <= self.end);
        self.commands.push((self.end, command));
        Ok(())
    }

    /// Plays one tick.
    ///
    /// # Errors
    /// As [`Battle::tick`].
    pub fn tick(&mut self, host: Host<'_>) -> Result<TickTimes> {
        let times = self.battle.tick(host)?;
        self.end = self.end.max(self.battle.ticks);
        if self.battle.ticks == self.frames.len() as u32 * self.interval {
            self.frames.push(self.battle.clone());
        }
        if self.frames.len() > MOST_FRAMES {
            self.interval *= 2;
            self.frames
                .retain(|frame| frame.ticks.is_multiple_of(self.interval));
        }
        self.battle.obey_due(&self.commands)?;
        Ok(times)
    }

    /// Goes to a tick, or to the end if that is earlier.
    ///
    /// # Errors
    /// As [`Battle::tick`].
    pub fn seek(&mut self, tick: u32, host: Host<'_>) -> Result<()> {
        let tick = tick.min(self.end);
        let frame = &self.frames[(tick / self.interval) as usize];
        if !(frame.ticks..=tick).contains(&self.battle.ticks) {
            self.battle.restore(frame);
            self.battle.obey_due(&self.commands)?;
        }
        while self.battle.ticks < tick {
            (host.progress)(
                "Winding",
                (self.battle.ticks % self.interval) as f32 / self.interval as f32,
            );
            self.tick(host)?;
        }
        Ok(())
    }

    /// All that leads to the present tick.
    pub fn replay(&self) -> Replay {
        let so_far = self
            .commands
            .iter()
            .filter(|(tick, _)| *tick <= self.battle.ticks);
        Replay::new(&self.battle, so_far.cloned().collect())
    }
}
