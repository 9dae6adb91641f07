//! A small game that knows nothing of networks: players shell the ground, and agents go round.

use std::error::Error;

use serde::{Deserialize, Serialize};
use underfoot::glam::{Vec2, Vec3, Vec3Swizzles};
use underfoot::prelude::*;
use underfoot::spatial::{Circle, Collider, Filter};
use underfoot::terrain::TerrainBuilder;
use xxhash_rust::xxh3::Xxh3;

pub type Fallible<T = ()> = Result<T, Box<dyn Error>>;

/// What a player does in one frame: fire at an (x, z) in whole metres, or nothing.
pub type Order = Option<[i16; 2]>;

/// Metres that an agent walks in a frame.
const STRIDE: f32 = 0.06;
/// Metres between the two ends of an agent's patrol.
const PATROL: f32 = 16.0;
/// Metres beyond its rectangle within which a re-bake can close a step, with room to spare.
const MARGIN: f32 = 4.0;
const NOWHERE: [Vec2; 2] = [Vec2::INFINITY, Vec2::NEG_INFINITY];

/// All that the future depends on. A clone shares the ground and the floors that neither changes.
#[derive(Clone)]
pub struct State {
    pub terrain: Terrain,
    pub floors: FloorGrid,
    pub agents: Vec<Agent>,
    /// How many routes shells have closed.
    pub detours: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Agent {
    feet: [f32; 3],
    /// Where it is going, and where it will go next.
    patrol: [[f32; 3]; 2],
    pub route: Route<FloorNode>,
    /// The corners of the box round the route.
    bounds: [[f32; 2]; 2],
    path: NavPath,
}

/// The state, and working memory that is never saved, since no result depends on what it held.
pub struct Game {
    pub state: State,
    search: NavSearch,
    crowd: SpatialIndex<usize>,
    /// The corners of the box in which this frame's re-bakes may have closed a route.
    disturbed: [Vec2; 2],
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
    pub fn new(ground: TerrainBuilder, agents: u32) -> Fallible<Self> {
        let terrain = ground.build()?;
        let floors = Self::bake(&terrain)?;
        let mut game = Self {
            search: NavSearch::new(&floors),
            crowd: SpatialIndex::new(),
            disturbed: NOWHERE,
            state: State {
                terrain,
                floors,
                agents: Vec::new(),
                detours: 0,
            },
        };
        game.spawn(agents);
        Ok(game)
    }

    pub fn bake(terrain: &Terrain) -> Result<FloorGrid, NavError> {
        FloorGrid::builder(terrain.min(), terrain.max())
            .walker(Walker::default().with_max_slope(0.45).with_max_step(0.2))
            .bake(&terrain.as_ground().as_floors())
    }

    /// Replaces the agents by `count` that are spread evenly, each somewhere along its patrol.
    pub fn spawn(&mut self, count: u32) {
        let room = self.state.terrain.max() - Vec2::new(PATROL + 2.0, 2.0);
        let agents = (0..count).map(|number| {
            let share = |stride: u32| (number * stride % 10_007) as f32 / 10_007.0;
            let west = Vec2::new(share(7_554), share(5_702)) * room + 1.0;
            let along = |share: f32| [west.x + share * PATROL, 0.0, west.y];
            Agent {
                feet: along(share(4_145)),
                patrol: [along(1.0), along(0.0)],
                route: Route::new(),
                bounds: NOWHERE.map(Vec2::into),
                path: NavPath::new(),
            }
        });
        self.state.agents = agents.collect();
        // Neighbours in the list are then neighbours on the ground, and read the same memory.
        let band = |agent: &Agent| ((agent.feet[2] / PATROL) as u32, agent.feet[0] as u32);
        self.state.agents.sort_by_key(band);
    }

    /// Plays one frame.
    pub fn advance(&mut self, orders: impl IntoIterator<Item = Order>) -> Fallible {
        let seen = self.state.terrain.revision();
        self.shell(orders)?;
        self.catch_up(seen)?;
        self.plan();
        self.look();
        self.walk();
        Ok(())
    }

    pub fn shell(&mut self, orders: impl IntoIterator<Item = Order>) -> Fallible {
        for [x, z] in orders.into_iter().flatten() {
            let shell = Blow::explosive(x.into(), z.into(), 2e7);
            self.state.terrain.strike(shell)?;
        }
        self.state.terrain.step();
        Ok(())
    }

    /// Re-bakes the ground that has moved since `seen`.
    pub fn catch_up(&mut self, seen: underfoot::terrain::Revision) -> Fallible {
        let (terrain, floors) = (&self.state.terrain, &mut self.state.floors);
        self.disturbed = NOWHERE;
        for change in terrain.changes_since(seen).filter(|it| it.heights_moved) {
            floors.rebake(&terrain.as_ground().as_floors(), change.min, change.max)?;
            self.disturbed = [change.min - MARGIN, change.max + MARGIN]
                .into_iter()
                .fold(self.disturbed, include);
        }
        Ok(())
    }

    /// Finds a route for each agent that has none, or whose route has just closed.
    pub fn plan(&mut self) {
        let floors = &self.state.floors;
        let [min, max] = self.disturbed;
        for agent in &mut self.state.agents {
            if !agent.path.is_empty() {
                let [low, high] = agent.bounds.map(Vec2::from);
                let is_near = (low.cmple(max) & min.cmple(high)).all();
                if !is_near || floors.is_route_open(&agent.route) {
                    continue;
                }
                self.state.detours += 1;
            }
            agent.route.clear();
            let ends = [agent.feet, agent.patrol[0]].map(|point| floors.nearest(point, 8.0));
            if let [Some(from), Some(to)] = ends {
                // Any outcome will do: an agent with no route stands still, and tries again.
                let trip = RouteQuery::new(from, to).allowing_partial();
                let _ = self.search.find(floors, trip, &mut agent.route);
            }
            agent.path.set(&agent.route);
            let points = agent.route.points().iter().map(|point| point.xz());
            agent.bounds = points.fold(NOWHERE, include).map(Vec2::into);
        }
    }

    /// Notes where everyone stands.
    pub fn look(&mut self) {
        let agents = self.state.agents.iter().enumerate();
        let bodies = agents.map(|(id, it)| Collider::circle(id, Vec3::from(it.feet).xz(), 0.3));
        self.crowd.rebuild(bodies);
    }

    /// Moves each agent along its route, more slowly when it brushes past another.
    pub fn walk(&mut self) {
        let ground = self.state.terrain.as_ground();
        for (id, agent) in self.state.agents.iter_mut().enumerate() {
            let mut feet = Vec3::from(agent.feet);
            let steer = agent.path.steer(feet);
            if steer.is_done() {
                agent.patrol.reverse();
                agent.path.clear();
                continue;
            }
            let (body, others) = (Circle::new(feet.xz(), 0.3), Filter::any().excluding(id));
            let is_jostled = self.crowd.overlap(body, others).next().is_some();
            let stride = if is_jostled { STRIDE / 2.0 } else { STRIDE };
            feet += (steer.target - feet).with_y(0.0).clamp_length_max(stride);
            feet.y = ground.highest(feet.x, feet.z).map_or(feet.y, |hit| hit.y);
            agent.feet = feet.into();
        }
    }

    /// Rolls back. `restore`, unlike an assignment, tells a renderer which chunks to redraw.
    pub fn restore(&mut self, earlier: &State) {
        self.state.terrain.restore(&earlier.terrain);
        self.state.floors.clone_from(&earlier.floors);
        self.state.agents.clone_from(&earlier.agents);
        self.state.detours = earlier.detours;
    }
}

impl State {
    /// What peers compare. The floors follow from the terrain, and show in where the agents walk.
    pub fn checksum(&self) -> u64 {
        let mut hash = Xxh3::with_seed(self.terrain.state_hash());
        hash.update(&self.detours.to_le_bytes());
        for agent in &self.agents {
            hash.update(agent.feet.map(f32::to_le_bytes).as_flattened());
            hash.update(&agent.route.cost().to_le_bytes());
        }
        hash.digest()
    }
}

fn include([min, max]: [Vec2; 2], point: Vec2) -> [Vec2; 2] {
    [min.min(point), max.max(point)]
}
