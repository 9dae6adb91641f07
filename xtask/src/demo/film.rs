//! The animation, and the picture of where the army went.

use std::path::Path;

use anyhow::Result;
use underfoot::glam::Vec3;
use underfoot_playground::battle::{Battle, TICKS_A_SECOND, looks};

use super::poster::trip_ticks;
use super::view::View;
use crate::picture::{Canvas, Color, animation};

const SIZE: [u32; 2] = [960, 460];
const TRAILS_SIZE: [u32; 2] = [1600, 760];
const FRAMES_A_TRIP: u32 = 72;
/// With more frames than this, every other one is dropped.
const MOST_FRAMES: usize = 160;
/// Hundredths of a second for a frame.
const DELAY: u16 = 9;
/// About how many agents leave a trail.
const TRAILS: usize = 700;

pub struct Film {
    view: View,
    /// The field without the army, and whether its bridge is down.
    backdrop: (Canvas, bool),
    frames: Vec<Canvas>,
    /// The ticks between frames.
    pace: u32,
    /// The colours of some agents, and where they were in each second.
    tracks: Vec<(Color, Vec<Vec3>)>,
}

impl Film {
    pub fn new(battle: &Battle) -> Result<Self> {
        let view = View::whole(battle, SIZE);
        let agents = battle.agents().step_by(battle.crowd.len().div_ceil(TRAILS));
        let mut film = Self {
            backdrop: (view.render(battle)?, false),
            view,
            frames: Vec::new(),
            pace: trip_ticks(battle).div_ceil(FRAMES_A_TRIP),
            tracks: agents
                .map(|it| {
                    (
                        Color::from_linear(looks::figure(&it).tint.into()),
                        Vec::new(),
                    )
                })
                .collect(),
        };
        film.follow(battle)?;
        Ok(film)
    }

    /// Takes a frame if one is due.
    pub fn follow(&mut self, battle: &Battle) -> Result<()> {
        if battle.ticks.is_multiple_of(TICKS_A_SECOND) {
            let agents = battle.agents().step_by(battle.crowd.len().div_ceil(TRAILS));
            self.tracks
                .iter_mut()
                .zip(agents)
                .for_each(|((_, track), agent)| track.push(agent.position));
        }
        for burst in battle
            .bursts()
            .iter()
            .filter(|burst| burst.tick == battle.ticks)
        {
            if let Some(at) = self.view.project(burst.at) {
                self.backdrop.0.disc(at, 1.5, Color::hex(0x5A3F28), 0.7);
            }
        }
        if !battle.ticks.is_multiple_of(self.pace) {
            return Ok(());
        }
        if !self.backdrop.1
            && battle
                .bridge_fell
                .is_some_and(|tick| tick + TICKS_A_SECOND < battle.ticks)
        {
            self.backdrop = (self.view.render(battle)?, true);
        }
        let mut frame = self.backdrop.0.clone();
        self.view.dots(&mut frame, battle, 0.6);
        self.view.puffs(&mut frame, battle);
        self.frames.push(frame);
        if self.frames.len() > MOST_FRAMES {
            self.frames = self.frames.drain(..).step_by(2).collect();
            self.pace *= 2;
        }
        Ok(())
    }

    pub fn trails(&self, battle: &Battle) -> Result<Canvas> {
        let view = View::whole(battle, TRAILS_SIZE);
        let mut canvas = view.render(battle)?;
        for (color, track) in &self.tracks {
            for leg in track.windows(2).filter(|leg| leg[0].distance(leg[1]) > 0.5) {
                if let Some((from, to)) = view.project(leg[0]).zip(view.project(leg[1])) {
                    canvas.line(from, to, 0.6, *color, 0.3);
                }
            }
        }
        view.dots(&mut canvas, battle, 0.8);
        Ok(canvas)
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        animation::save(&self.frames, DELAY, path)
    }
}
