//! A small game that knows nothing of networks: players shell the ground, and agents go round.

use std::error::Error;

use underfoot::crowd::{Agent, AgentStatus};
use underfoot::glam::{Vec2, Vec3};
use underfoot::prelude::*;
use underfoot::terrain::TerrainBuilder;

pub type Fallible<T = ()> = Result<T, Box<dyn Error>>;

/// What a player does in one frame: fire at an (x, z) in whole metres, or nothing.
pub type Order = Option<[i16; 2]>;

const TICK: f32 = 1.0 / 60.0;
/// Metres between the two ends of an agent's patrol.
const PATROL: f32 = 16.0;

/// All that the future depends on. A clone shares the ground and the floors that neither changes.
#[derive(Clone)]
pub struct Game {
    pub terrain: Terrain,
    pub watch: TerrainWatch,
    pub floors: FloorGrid,
    pub crowd: Crowd,
}

/// A square of level dirt from zero to `side` metres, which must be over 20.
pub fn plain(side: f32) -> TerrainBuilder {
    Terrain::builder([0.0; 2], [side; 2])
        .cell_size(0.25)
        .layout(TerrainLayout::new("dirt"))
}

/// The same on rolling hills.
pub fn hills(side: f32) -> Fallible<TerrainBuilder> {
    let field = HeightField::from_fn([side as u32 / 2 + 2; 2], [2.0; 2], |column, row| {
        libm::sinf(column as f32 / 4.5) * libm::cosf(row as f32 / 6.5)
    })?;
    Ok(plain(side).base(field.into_base()))
}

impl Game {
    /// The agents are spread evenly, and each patrols to the east and back.
    pub fn new(ground: TerrainBuilder, agents: u32) -> Fallible<Self> {
        let terrain = ground.build()?;
        let floors = Self::bake(&terrain)?;
        let (mut crowd, room) = (
            Crowd::new(&floors)?,
            terrain.max() - Vec2::new(PATROL + 2.0, 2.0),
        );
        for number in 0..agents {
            let share = |stride: u32| (number * stride % 10_007) as f32 / 10_007.0;
            let [x, z] = (Vec2::new(share(7_554), share(5_702)) * room + 1.0).into();
            let y = terrain.as_ground().highest(x, z).map_or(0.0, |hit| hit.y);
            let home = u64::from(x.to_bits()) << 32 | u64::from(z.to_bits());
            let id = crowd.add(&floors, Agent::new([x, y, z]).with_user_data(home))?;
            crowd.send(&[id], [x + PATROL, y, z])?;
        }
        let watch = TerrainWatch::new(&terrain).heights_only().with_budget(1);
        Ok(Self {
            terrain,
            watch,
            floors,
            crowd,
        })
    }

    pub fn bake(terrain: &Terrain) -> Result<FloorGrid, NavError> {
        FloorGrid::builder(terrain.min(), terrain.max())
            .walker(Walker::default().with_max_slope(0.45).with_max_step(0.2))
            .bake(&terrain.as_ground().as_floors())
    }

    /// Plays one frame.
    pub fn advance(&mut self, orders: impl IntoIterator<Item = Order>) -> Fallible {
        let Self {
            terrain,
            watch,
            floors,
            crowd,
        } = self;
        for [x, z] in orders.into_iter().flatten() {
            terrain.strike(Blow::explosive(x.into(), z.into(), 2e7))?;
        }
        terrain.step();
        watch.catch_up(terrain, &terrain.as_ground().as_floors(), floors)?;
        crowd.step(floors, TICK)?;

        for change in crowd.changes().to_vec() {
            if let (AgentStatus::Arrived | AgentStatus::Unreachable, Some(agent)) =
                (change.to, crowd.agent(change.agent))
            {
                let [x, z] =
                    [agent.user_data >> 32, agent.user_data].map(|it| f32::from_bits(it as u32));
                let is_home = agent.position.x < x + PATROL / 2.0;
                crowd.send(
                    &[change.agent],
                    Vec3::new(x + f32::from(is_home) * PATROL, 0.0, z),
                )?;
            }
        }
        Ok(())
    }

    /// Rolls back. `restore`, unlike an assignment, tells a renderer which chunks to redraw.
    pub fn restore(&mut self, earlier: &Self) {
        self.terrain.restore(&earlier.terrain);
        self.watch.clone_from(&earlier.watch);
        self.floors.clone_from(&earlier.floors);
        self.crowd.clone_from(&earlier.crowd);
    }

    /// What peers compare. The floors show in the crowd's hash.
    pub fn checksum(&self) -> u64 {
        self.terrain.state_hash() ^ self.watch.state_hash() ^ self.crowd.state_hash()
    }
}
