//! The animation.

use std::path::Path;

use anyhow::Result;

use super::view::View;
use super::{captions, figures};
use crate::demo::sim::Battle;
use crate::picture::{Canvas, animation};

const SIZE: [u32; 2] = [720, 390];
const FRAMES_PER_TRIP: u32 = 44;
/// After this many frames the film runs ever faster, so that stragglers add few.
const FRAMES_PER_PACE: usize = 90;
/// Hundredths of a second for a frame.
const DELAY: u16 = 9;

pub struct Film {
    frames: Vec<Canvas>,
    /// Drawn again only when there are new craters.
    view: View,
    craters: usize,
}

impl Film {
    pub fn new(battle: &Battle) -> Self {
        Self {
            frames: Vec::new(),
            view: View::new(&battle.world, SIZE, 2),
            craters: 0,
        }
    }

    /// Takes a frame if one is due.
    pub fn follow(&mut self, battle: &Battle) {
        let pace = battle.trip.div_ceil(FRAMES_PER_TRIP)
            << (self
                .frames
                .len()
                .saturating_sub(FRAMES_PER_PACE)
                .div_ceil(12));
        if !(battle.ticks.is_multiple_of(pace) || battle.is_over()) {
            return;
        }
        let bursting = battle.world.craters.len() - self.craters;
        if bursting > 0 {
            (self.view, self.craters) =
                (View::new(&battle.world, SIZE, 2), self.craters + bursting);
        }
        let mut frame = figures::draw(&self.view, battle, bursting);
        captions::legend(&mut frame, battle, 1);
        self.frames.push(frame);
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        animation::save(&self.frames, DELAY, path)
    }
}
