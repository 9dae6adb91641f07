//! The game loop.

use anyhow::Result;
use underfoot::glam::{Vec2, Vec3, Vec3Swizzles};
use underfoot::prelude::*;
use underfoot::spatial::{Circle, Collider, Filter};
use underfoot_fixtures::{Digest, Rng};

use super::agent::{Agent, State};
use super::guns::{self, SALVOS};
use super::muster::muster;
use super::planner::Planner;
use super::sentry::Sentry;
use super::world::World;
use crate::demo::stage::Stage;

/// A tick is a tenth of a second, which is this many steps of the terrain.
const TERRAIN_STEPS: u32 = 6;
/// The floors catch up with the terrain once in this many ticks, and at once after a salvo.
const CATCH_UP_TICKS: u32 = 10;
/// Agents try to keep this many metres between their middles.
const ELBOW_ROOM: f32 = 1.7;

pub struct Battle {
    pub world: World,
    pub agents: Vec<Agent>,
    pub sentries: Vec<Sentry>,
    pub planner: Planner,
    pub ticks: u32,
    /// The ticks that a typical agent needs, by which everything is timed.
    pub trip: u32,
    /// How many craters the last salvo made.
    pub fresh_craters: usize,
    /// The agents on their way, by their index.
    crowd: SpatialIndex<usize>,
    rng: Rng,
}

/// How many agents have done what.
#[derive(Default)]
pub struct Tally {
    pub arrived: usize,
    pub over_bridge: usize,
    pub under_bridge: usize,
    pub sighted: usize,
    pub replans: u32,
}

impl Battle {
    pub fn new(stage: Stage, seed: u64) -> Result<Self> {
        let (world, mut rng) = (World::new(stage, seed)?, Rng::new(seed));
        let (agents, trip) = muster(&world, &mut rng)?;
        Ok(Self {
            sentries: Sentry::post_all(&world, world.floors.position(agents[0].goal)),
            planner: Planner::new(&world.floors),
            world,
            agents,
            ticks: 0,
            trip,
            fresh_craters: 0,
            crowd: SpatialIndex::new(),
            rng,
        })
    }

    pub fn tick(&mut self) -> Result<()> {
        self.ticks += 1;
        let floors_before = self.world.floors.revision();
        self.move_earth()?;
        let floors_changed = self.world.floors.revision() != floors_before;

        let walking = self
            .agents
            .iter()
            .enumerate()
            .filter(|(_, agent)| agent.state == State::Walking);
        self.crowd.rebuild(
            walking.map(|(index, agent)| Collider::circle(index, agent.position.xz(), 0.0)),
        );
        for sentry in &mut self.sentries {
            sentry.look(
                self.ticks as f32 / 10.0,
                &self.world,
                &self.crowd,
                &self.agents,
            );
            sentry
                .sighted
                .iter()
                .for_each(|&index| self.agents[index].was_sighted = true);
        }
        for index in 0..self.agents.len() {
            let crowding = self.crowding(index);
            let agent = &mut self.agents[index];
            match agent.state {
                State::Waiting if agent.departure <= self.ticks => {
                    agent.set_out(&self.world, &mut self.planner)
                }
                State::Walking => {
                    if floors_changed {
                        agent.check_route(&self.world, &mut self.planner);
                    }
                    agent.walk(&self.world, &mut self.planner, crowding);
                }
                State::Waiting | State::Arrived => {}
            }
        }
        Ok(())
    }

    /// The tick at which the last salvo's earth is in the air.
    pub fn climax(&self) -> u32 {
        self.tick_at(SALVOS[SALVOS.len() - 1].0) + 4
    }

    /// Whether all are home, or have had many times as long as a straight walk would take.
    pub fn is_over(&self) -> bool {
        let are_home = self
            .agents
            .iter()
            .all(|agent| agent.state == State::Arrived);
        (are_home && self.ticks >= self.climax()) || self.ticks > 30 * self.trip
    }

    pub fn tally(&self) -> Tally {
        let mut tally = Tally::default();
        for agent in &self.agents {
            tally.arrived += usize::from(agent.state == State::Arrived);
            tally.sighted += usize::from(agent.was_sighted);
            tally.replans += agent.replans;
            let Some(works) = &self.world.works else {
                continue;
            };
            let mut at_bridge = agent
                .trail
                .iter()
                .filter(|at| (**at - works.deck).xz().length() < 2.0 * works.road_half_width());
            let is_under = |at: &Vec3| {
                works
                    .road
                    .sample_band(at.x, at.z, at.y + 1.0, f32::INFINITY)
                    .is_some()
            };
            tally.under_bridge += usize::from(at_bridge.clone().any(is_under));
            tally.over_bridge += usize::from(at_bridge.any(|at| (at.y - works.deck.y).abs() < 0.1));
        }
        tally
    }

    /// The exact state of the earth, and every place that every agent has been.
    pub fn state_hash(&self) -> u64 {
        let mut digest = Digest::default();
        digest.int(self.world.terrain.state_hash()).int(self.ticks);
        for agent in &self.agents {
            digest
                .int(agent.state as u8)
                .int(agent.was_sighted)
                .int(agent.replans);
            digest.floats(
                agent
                    .trail
                    .iter()
                    .chain([&agent.position])
                    .flat_map(|at| at.to_array()),
            );
        }
        digest.finish()
    }

    /// Lets shells fall, earth fly and slide and grass burn, and brings the floors up to date.
    fn move_earth(&mut self) -> Result<()> {
        if let Some((_, rounds)) = SALVOS
            .iter()
            .find(|(share, _)| self.tick_at(*share) == self.ticks)
        {
            let before = self.world.craters.len();
            for &round in *rounds {
                guns::fire(round, &mut self.world, &self.agents, &mut self.rng)?;
                self.world.catch_up()?;
            }
            self.fresh_craters = self.world.craters.len() - before;
        }
        (0..TERRAIN_STEPS).for_each(|_| self.world.terrain.step());
        if self.ticks.is_multiple_of(CATCH_UP_TICKS) {
            self.world.catch_up()?;
        }
        Ok(())
    }

    /// Points away from the agents who are too near one, on its own level.
    fn crowding(&self, index: usize) -> Vec2 {
        let here = self.agents[index].position;
        let near = self.crowd.overlap(
            Circle::new(here.xz(), ELBOW_ROOM),
            Filter::any().excluding(index),
        );
        let gaps = near.map(|hit| here - self.agents[hit.entity].position);
        gaps.map(|gap| gap.xz().normalize_or_zero() * (ELBOW_ROOM - gap.length()).clamp(0.0, 1.0))
            .sum()
    }

    fn tick_at(&self, share_of_trip: f32) -> u32 {
        (share_of_trip * self.trip as f32) as u32
    }
}
