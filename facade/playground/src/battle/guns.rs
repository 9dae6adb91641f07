//! Shells: who aims them, and when they land.

use underfoot::glam::{Vec3, Vec3Swizzles};
use underfoot::prelude::*;
use underfoot_fixtures::Rng;

use super::muster::Recruit;
use super::works::Bridge;
use super::world::TICKS_A_SECOND;
use crate::shapes::{heading, lift};

/// The ticks from the order to the burst.
pub(super) const FLIGHT: u32 = 8;
/// The ticks for which a burst's smoke can be seen.
pub(super) const SMOKE: u32 = 80;
/// The guns aim only at who is faster than this many metres a second, and so spare a queue.
const RUNNING: f32 = 3.0;
/// One shell in so many of a barrage sets the grass alight.
const INCENDIARY: u32 = 40;

/// A shell that is in the air or has lately landed.
#[derive(Clone, Copy)]
pub struct Burst {
    /// Where it lands.
    pub at: Vec3,
    /// The tick in which it does.
    pub tick: u32,
    pub(super) is_incendiary: bool,
}

#[derive(Clone)]
pub(super) struct Guns {
    pub shells_a_second: u32,
    /// The earliest first.
    pub bursts: Vec<Burst>,
    rng: Rng,
}

impl Guns {
    pub fn new(seed: u64) -> Self {
        Self {
            shells_a_second: 0,
            bursts: Vec::new(),
            rng: Rng::new(seed),
        }
    }

    pub fn fire(&mut self, at: Vec3, now: u32, is_incendiary: bool) {
        self.bursts.push(Burst {
            at,
            tick: now + FLIGHT,
            is_incendiary,
        });
    }

    /// Fires the barrage's shell if one is due, near someone who marches. It spares the bridge.
    pub fn keep_firing(
        &mut self,
        terrain: &Terrain,
        crowd: &Crowd,
        army: &[Recruit],
        bridge: Option<Bridge>,
        now: u32,
    ) {
        self.bursts.retain(|burst| burst.tick + SMOKE > now);
        if now % TICKS_A_SECOND * self.shells_a_second % TICKS_A_SECOND >= self.shells_a_second {
            return;
        }
        let mut picks = (0..32)
            .filter_map(|_| crowd.agent(army[self.rng.below(army.len() as u32) as usize].id));
        let Some(target) = picks.find(|agent| agent.velocity.length() > RUNNING) else {
            return;
        };
        let miss = heading(self.rng.float(0.0..std::f32::consts::TAU)) * self.rng.float(3.0..40.0);
        let at = (target.position + target.velocity * 2.0).xz() + miss;
        let is_incendiary = self.rng.below(INCENDIARY) == 0;
        if let Some(y) = terrain.height_at(at.x, at.y)
            && !bridge.is_some_and(|bridge| bridge.covers(at, 5.0))
        {
            self.fire(lift(at, y), now, is_incendiary);
        }
    }
}
