//! The state of a battle, and its tick.

use std::f32::consts::TAU;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use underfoot::crowd::{AgentId, AgentState, AgentStatus};
use underfoot::glam::{Vec2, Vec3, Vec3Swizzles};
use underfoot::ground::{ColliderSet, Solid, SolidId};
use underfoot::nav::Obstacle;
use underfoot::prelude::*;
use underfoot::terrain::{Budgets, Flame, Grading};
use underfoot_fixtures::Digest;

use super::command::Command;
use super::guns::{Burst, Guns};
use super::land::Valley;
use super::muster::{Recruit, TANK_RADIUS, muster};
use super::works::Works;
use crate::Host;
use crate::shapes::heading;

/// The rate of the simulation.
pub const TICKS_A_SECOND: u32 = 20;
const TICK: f32 = 1.0 / TICKS_A_SECOND as f32;
/// The side of a cell of the terrain and of the floors, in metres.
const CELL: f32 = 0.5;
/// On more than these square metres the floors' cells are twice as wide, so that they bake in a second.
const FINE_AREA: f32 = 512.0 * 512.0;
/// The tiles of floors that are baked again in one tick.
const TILE_BUDGET: u32 = 1;
/// The clods that a shell throws. Each changes a tile where it lands.
const CLODS: u32 = 10;
/// In radians. At 45° the walls of a crater would trap whoever stood where the shell fell.
const STEEPEST: f32 = 0.87;
const SHELL_JOULES: f32 = 5e7;
/// A burst throws agents within this many metres, the nearest at this many metres a second.
const BLAST: f32 = 9.0;
/// How far the sentry sees, in metres, and at how many agents it looks in a tick.
const SIGHT: f32 = 150.0;
const GLANCES: usize = 16;

/// All that decides a battle, but for its commands.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Setup {
    /// Decides the hills, the town and the shells.
    pub seed: u64,
    /// How many agents there are; by default 10,000, or as many as fit.
    pub agents: Option<u32>,
    /// The side of the generated land, in metres.
    pub side: u32,
    /// Land to use in place of that, with its least corner at the origin.
    pub land: Option<HeightField>,
}

/// What no tick changes.
pub(super) struct Stage {
    pub setup: Setup,
    pub works: Works,
    pub army: Vec<Recruit>,
}

/// A frame of the game. A clone is cheap enough to keep many.
#[derive(Clone)]
pub struct Battle {
    /// The ground.
    pub terrain: Terrain,
    /// Where one can stand.
    pub floors: FloorGrid,
    /// Brings the floors up to the ground.
    pub watch: TerrainWatch,
    /// The army.
    pub crowd: Crowd,
    /// How many ticks have passed.
    pub ticks: u32,
    /// How many shells have landed.
    pub craters: u32,
    /// How many fires were lit.
    pub fires: u32,
    /// The tick in which the bridge fell.
    pub bridge_fell: Option<u32>,
    pub(super) stage: Arc<Stage>,
    pub(super) guns: Guns,
    solids: ColliderSet,
    bridge: Vec<SolidId>,
    /// For each agent.
    feats: Vec<Feats>,
    nearby: Vec<AgentId>,
}

#[derive(Clone, Copy, Default)]
struct Feats {
    over_bridge: bool,
    under_bridge: bool,
    sighted: bool,
}

/// How many agents have done what.
#[derive(Default)]
#[expect(missing_docs, reason = "each is a count that its name explains")]
pub struct Census {
    pub agents: usize,
    pub tanks: usize,
    pub on_the_way: usize,
    pub arrived: usize,
    /// They have stopped, and no way leads to the goal that they were first given.
    pub cut_off: usize,
    pub over_bridge: usize,
    pub under_bridge: usize,
    pub sighted: usize,
}

/// The milliseconds that the parts of a tick took.
#[derive(Clone, Copy, Default)]
pub struct TickTimes {
    /// Shells, debris, slides and fire.
    pub terrain: f64,
    /// Baking what changed.
    pub floors: f64,
    /// Repairing routes and moving agents.
    pub crowd: f64,
    /// All of it.
    pub total: f64,
    /// How many tiles of floors were baked.
    pub tiles: usize,
}

impl Battle {
    /// The longest side that land may have, in metres.
    pub const LONGEST: u32 = 1000;

    /// Builds the world, draws the army up and sends it across.
    ///
    /// # Errors
    /// If the land is out of range, or has no room for the agents.
    pub fn new(setup: Setup, host: Host<'_>) -> Result<Self> {
        let (side, seed, longest) = (setup.side as f32, setup.seed, Self::LONGEST as f32);
        ensure!(
            (240.0..=longest).contains(&side),
            "the side is {side} m, but must be 240 to {longest}"
        );
        (host.progress)("Shaping the land", 0.0);
        let valley = Valley { side, seed };
        let land = setup.land.clone().map_or_else(|| valley.field(), Ok)?;
        let (min, max) = (land.origin(), land.extent());
        ensure!(
            min == Vec2::ZERO && max.max_element() <= longest,
            "the land must start at the origin, and be at most {longest} m on a side"
        );
        let works = Works::plan(&land, setup.land.is_none().then_some(valley), seed);
        let terrain = Terrain::builder(min, max)
            .cell_size(CELL)
            .base(land.into_base())
            .layout(works.layout())
            .budgets(Budgets::default().with_pieces_per_blow(CLODS))
            .seed(seed)
            .build()?;

        let (mut solids, mut bridge) = (ColliderSet::new(), Vec::new());
        for house in &works.houses {
            solids.insert(house.solid()?)?;
        }
        for [min, max] in works.bridge.iter().flat_map(|bridge| bridge.boxes()) {
            bridge.push(solids.insert(Solid::cuboid(min, max)?)?.0);
        }
        let mut floors = FloorGrid::builder(min, max)
            .cell_size(if max.element_product() > FINE_AREA {
                2.0 * CELL
            } else {
                CELL
            })
            .walker(
                Walker::default()
                    .with_max_drop(0.4)
                    .with_max_slope(STEEPEST),
            )
            .max_radius(TANK_RADIUS)
            .bake_with_progress(&ground(&terrain, &solids)?.as_floors(), |at| {
                (host.progress)("Baking the floors", at.done as f32 / at.total as f32);
            })?;
        for tree in &works.trees {
            floors.stamp(Obstacle::circle(tree.xz(), 0.3))?;
        }

        (host.progress)("Drawing the army up", 0.0);
        let mut crowd = Crowd::new(&floors)?;
        (host.progress)("Drawing the army up", 0.5);
        let army = muster(&terrain, &floors, &mut crowd, setup.agents)?;
        Ok(Self {
            watch: TerrainWatch::new(&terrain)
                .with_budget(TILE_BUDGET)
                .heights_only(),
            feats: vec![Feats::default(); army.len()],
            stage: Arc::new(Stage { setup, works, army }),
            guns: Guns::new(seed),
            nearby: Vec::new(),
            ticks: 0,
            craters: 0,
            fires: 0,
            bridge_fell: None,
            terrain,
            floors,
            crowd,
            solids,
            bridge,
        })
    }

    /// Advances a twentieth of a second.
    ///
    /// # Errors
    /// Only through a fault of this program or the library.
    pub fn tick(&mut self, host: Host<'_>) -> Result<TickTimes> {
        let start = (host.clock)();
        self.land_shells()?;
        self.terrain.update(TICK)?;
        let shelled = (host.clock)();
        let tiles = self.watch.catch_up(
            &self.terrain,
            &ground(&self.terrain, &self.solids)?.as_floors(),
            &mut self.floors,
        )?;
        let baked = (host.clock)();
        self.crowd.step(&self.floors, TICK)?;
        let moved = (host.clock)();
        self.keep_count();
        self.ticks += 1;
        Ok(TickTimes {
            terrain: shelled - start,
            floors: baked - shelled,
            crowd: moved - baked,
            total: (host.clock)() - start,
            tiles,
        })
    }

    /// Carries out a command before the coming tick.
    ///
    /// # Errors
    /// If a number is out of range, which changes nothing.
    pub fn obey(&mut self, command: &Command) -> Result<()> {
        match *command {
            Command::Send { ref agents, goal } => {
                let id = |&place: &u32| Some(self.stage.army.get(place as usize)?.id);
                let ids: Option<Vec<_>> = agents.iter().map(id).collect();
                self.crowd
                    .send(&ids.context("an agent is not in the army")?, goal)?;
            }
            Command::Shell { at: [x, z] } => {
                let top = ground(&self.terrain, &self.solids)?
                    .highest(x, z)
                    .context("there is no ground there")?;
                self.guns.fire(Vec3::new(x, top.y, z), self.ticks, false);
            }
            Command::Barrage { shells_a_second } => {
                self.guns.shells_a_second = shells_a_second.min(TICKS_A_SECOND)
            }
            Command::Burn { at: [x, z] } => {
                self.terrain.burn(Flame::new(x, z, 1.5))?;
                self.fires += 1;
            }
            Command::Dig { from, to } => {
                let trench = Grading::trench([from, to], 2.0, 1.5).with_side_slope(1.4);
                self.terrain.grade(&trench.with_revetted(true))?;
            }
            Command::Level { at, height } => {
                let rim =
                    (0..12u8).map(|it| Vec2::from(at) + heading(TAU * f32::from(it) / 12.0) * 5.0);
                let pad = Grading::polygon(rim, height)
                    .with_side_slope(0.4)
                    .with_apron_width(8.0);
                self.terrain.grade(&pad.with_cuts_rigid(true))?;
            }
        }
        Ok(())
    }

    /// Becomes a kept frame. The terrain reports what differs, so that its meshes follow.
    pub fn restore(&mut self, earlier: &Self) {
        let terrain = std::mem::replace(self, earlier.clone()).terrain;
        self.terrain = terrain;
        self.terrain.restore(&earlier.terrain);
    }

    /// A hash of all that the future depends on, in hexadecimal.
    pub fn state_hash(&self) -> String {
        let mut digest = Digest::default();
        let parts = [
            self.terrain.state_hash(),
            self.watch.state_hash(),
            self.crowd.state_hash(),
        ];
        let counts = [
            self.ticks,
            self.guns.shells_a_second,
            self.bridge.len() as u32,
        ]
        .map(u64::from);
        let shells = self
            .guns
            .bursts
            .iter()
            .flat_map(|it| [it.at.x.to_bits(), it.at.z.to_bits(), it.tick]);
        for word in parts.into_iter().chain(counts).chain(shells.map(u64::from)) {
            digest.int(word);
        }
        format!("{:016x}", digest.finish())
    }

    /// What stands on the land.
    pub fn works(&self) -> &Works {
        &self.stage.works
    }

    /// Each agent, in the army's order.
    pub fn agents(&self) -> impl Iterator<Item = AgentState> {
        self.stage
            .army
            .iter()
            .filter_map(|it| self.crowd.agent(it.id))
    }

    /// The shells in the air, and those whose smoke still hangs.
    pub fn bursts(&self) -> &[Burst] {
        &self.guns.bursts
    }

    /// How many shells a second the barrage fires.
    pub fn barrage(&self) -> u32 {
        self.guns.shells_a_second
    }

    /// The first point of the ground, a house or the bridge along a ray.
    pub fn pick(&self, origin: Vec3, direction: Vec3) -> Option<Vec3> {
        let hit =
            ground(&self.terrain, &self.solids)
                .ok()?
                .raycast(origin, direction, f32::INFINITY)?;
        Some(hit.point)
    }

    /// Counts the army.
    pub fn census(&self) -> Census {
        let mut census = Census::default();
        for ((agent, recruit), feats) in self.agents().zip(&self.stage.army).zip(&self.feats) {
            let is_tank = agent.radius == TANK_RADIUS;
            let has_no_way = || {
                let [from, to] =
                    [agent.position, recruit.goal].map(|at| self.floors.nearest(at, 3.0));
                !from
                    .zip(to)
                    .is_some_and(|(from, to)| self.floors.are_connected(from, to))
            };
            match agent.status {
                AgentStatus::Arrived => census.arrived += 1,
                AgentStatus::Unreachable => census.cut_off += usize::from(is_tank || has_no_way()),
                _ => census.on_the_way += 1,
            }
            census.agents += 1;
            census.tanks += usize::from(is_tank);
            census.over_bridge += usize::from(feats.over_bridge);
            census.under_bridge += usize::from(feats.under_bridge);
            census.sighted += usize::from(feats.sighted);
        }
        census
    }

    fn land_shells(&mut self) -> Result<()> {
        let (bridge, now) = (self.stage.works.bridge, self.ticks);
        self.guns
            .keep_firing(&self.terrain, &self.crowd, &self.stage.army, bridge, now);
        for burst in self.guns.bursts.iter().filter(|burst| burst.tick == now) {
            let Vec3 { x, z, .. } = burst.at;
            self.terrain.strike(Blow::explosive(x, z, SHELL_JOULES))?;
            self.craters += 1;
            if burst.is_incendiary {
                self.terrain.burn(Flame::new(x + 5.0, z, 1.5))?;
                self.fires += 1;
            }
            if bridge.is_some_and(|bridge| bridge.covers(burst.at.xz(), 0.0)) {
                for changed in self
                    .bridge
                    .drain(..)
                    .filter_map(|id| self.solids.remove(id))
                {
                    self.watch.mark_changed(changed.min, changed.max);
                    self.bridge_fell = Some(now);
                }
            }
            self.crowd.near(burst.at, BLAST, &mut self.nearby);
            for &id in &self.nearby {
                let away = (self.crowd.agent(id).context("an agent is gone")?.position - burst.at)
                    .with_y(0.0);
                self.crowd
                    .push(id, away.normalize_or(Vec3::X) * (BLAST - away.length()))?;
            }
        }
        Ok(())
    }

    /// Notes who is on or under the bridge, and whom the sentry sees.
    fn keep_count(&mut self) {
        let Stage { works, army, .. } = &*self.stage;
        if let Some(bridge) = works
            .bridge
            .filter(|_| self.bridge_fell.is_none() && self.ticks.is_multiple_of(5))
        {
            self.crowd
                .near(bridge.center, bridge.half.length(), &mut self.nearby);
            for &id in &self.nearby {
                let feet = self.crowd.agent(id).map(|it| it.position);
                if let Some(feet) = feet.filter(|it| bridge.covers(it.xz(), 0.0)) {
                    let feats = &mut self.feats[id.index() as usize];
                    feats.over_bridge |= feet.y > bridge.center.y - 1.0;
                    feats.under_bridge |= feet.y < bridge.center.y - 2.0;
                }
            }
        }
        for glance in 0..GLANCES {
            let place = (self.ticks as usize * GLANCES + glance) % army.len();
            let head = self
                .crowd
                .agent(army[place].id)
                .map(|it| it.position + Vec3::Y * 1.7);
            let is_seen = |head: Vec3| {
                head.distance(works.lookout) < SIGHT
                    && self.terrain.line_of_sight(works.lookout, head)
            };
            self.feats[place].sighted = self.feats[place].sighted || head.is_some_and(is_seen);
        }
    }
}

fn ground<'a>(
    terrain: &'a Terrain,
    solids: &'a ColliderSet,
) -> Result<impl GroundSurface + Sync + 'a> {
    Ok((
        terrain.as_ground(),
        ColliderSurface::new(solids, -1e5, 1e5)?,
    ))
}
