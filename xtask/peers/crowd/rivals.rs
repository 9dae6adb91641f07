//! The same trips with other crates.

use std::borrow::Cow;
use std::sync::Arc;

use anyhow::Result;
use underfoot::glam::Vec2;

use super::TICK;
use super::field::{HALF, RADIUS, SPEED, Trip};

/// The peers heed agents this many metres away, for this many seconds ahead. Ours looks up to 5 m ahead.
const RANGE: f32 = 3.0;
const HORIZON: f32 = 1.0;
/// As in RVO2's own examples.
const MOST_NEIGHBOURS: usize = 10;

/// `dodgy_2d` only computes velocities. It gets a counting-sorted grid, and no floor to keep to.
pub struct Dodgy {
    agents: Vec<dodgy_2d::Agent>,
    goals: Vec<dodgy_2d::Vec2>,
    starts: Vec<u32>,
    sorted: Vec<dodgy_2d::Agent>,
}

impl Dodgy {
    pub fn new(trips: &[Trip]) -> Self {
        let agent = |trip: &Trip| dodgy_2d::Agent {
            position: trip.start.to_array().into(),
            velocity: dodgy_2d::Vec2::ZERO,
            radius: RADIUS,
            avoidance_responsibility: 1.0,
        };
        let agents: Vec<_> = trips.iter().map(agent).collect();
        Self {
            sorted: agents.clone(),
            agents,
            goals: trips.iter().map(|it| it.goal.to_array().into()).collect(),
            starts: Vec::new(),
        }
    }

    pub fn step(&mut self) {
        let positions = self.agents.iter().map(|agent| agent.position);
        let (low, high) = positions.fold(
            (dodgy_2d::Vec2::MAX, dodgy_2d::Vec2::MIN),
            |(low, high), it| (low.min(it), high.max(it)),
        );
        let size = ((high - low) / RANGE).as_uvec2() + 3;
        let cell = |agent: &dodgy_2d::Agent| {
            let cell = ((agent.position - low) / RANGE).as_uvec2() + 1;
            (cell.y * size.x + cell.x) as usize
        };
        self.starts.clear();
        self.starts.resize(size.element_product() as usize + 2, 0);
        self.agents
            .iter()
            .for_each(|agent| self.starts[cell(agent) + 2] += 1);
        (1..self.starts.len()).for_each(|cell| self.starts[cell] += self.starts[cell - 1]);
        for agent in &self.agents {
            self.sorted[self.starts[cell(agent) + 1] as usize] = agent.clone();
            self.starts[cell(agent) + 1] += 1;
        }

        let options = dodgy_2d::AvoidanceOptions {
            obstacle_margin: RADIUS,
            time_horizon: HORIZON,
            obstacle_time_horizon: HORIZON,
        };
        let mut near = Vec::new();
        for (agent, &goal) in self.agents.iter_mut().zip(&self.goals) {
            let gap = |other: &dodgy_2d::Agent| other.position.distance_squared(agent.position);
            near.clear();
            for middle in [
                cell(agent) - size.x as usize,
                cell(agent),
                cell(agent) + size.x as usize,
            ] {
                let row = &self.sorted
                    [self.starts[middle - 1] as usize..self.starts[middle + 2] as usize];
                near.extend(
                    row.iter()
                        .filter(|it| gap(it) > 0.0 && gap(it) < RANGE * RANGE)
                        .map(Cow::Borrowed),
                );
            }
            if near.len() > MOST_NEIGHBOURS {
                near.sort_by_key(|it| gap(it).to_bits());
                near.truncate(MOST_NEIGHBOURS);
            }
            let wanted = (goal - agent.position).normalize_or_zero() * SPEED;
            agent.velocity =
                agent.compute_avoiding_velocity(&near, &[], wanted, SPEED, TICK, &options);
            agent.position += agent.velocity * TICK;
        }
    }

    pub fn positions(&self) -> impl Iterator<Item = Vec2> {
        self.agents
            .iter()
            .map(|agent| agent.position.to_array().into())
    }
}

/// `landmass` on a mesh of one polygon, which is its cheapest case.
pub struct Landmass {
    archipelago: landmass::Archipelago<landmass::XYZ>,
    agents: Vec<landmass::AgentId>,
}

impl Landmass {
    pub fn new(trips: &[Trip]) -> Result<Self> {
        use landmass::FromAgentRadius;
        let point = |at: Vec2| landmass::Vec3::new(at.x, at.y, 0.0);
        let mut options = landmass::ArchipelagoOptions::from_agent_radius(RADIUS);
        (options.neighbourhood, options.avoidance_time_horizon) = (RANGE, HORIZON);
        let mut archipelago = landmass::Archipelago::new(options);
        let mesh = landmass::NavigationMesh {
            vertices: [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
                .map(|it| point(Vec2::from(it) * HALF))
                .into(),
            polygons: vec![vec![0, 1, 2, 3]],
            polygon_type_indices: vec![0],
            height_mesh: None,
        };
        archipelago.add_island(landmass::Island::new(
            landmass::Transform::default(),
            Arc::new(mesh.validate()?),
        ));
        let add = |trip: &Trip| {
            let mut agent =
                landmass::Agent::create(point(trip.start), point(Vec2::ZERO), RADIUS, SPEED, SPEED);
            agent.current_target = Some(point(trip.goal));
            archipelago.add_agent(agent)
        };
        let agents = trips.iter().map(add).collect();
        Ok(Self {
            archipelago,
            agents,
        })
    }

    pub fn step(&mut self) {
        self.archipelago.update(TICK);
        for &id in &self.agents {
            if let Some(agent) = self.archipelago.get_agent_mut(id) {
                agent.velocity = *agent.get_desired_velocity();
                agent.position += agent.velocity * TICK;
            }
        }
    }

    pub fn positions(&self) -> impl Iterator<Item = Vec2> {
        let agents = self
            .agents
            .iter()
            .filter_map(|&id| self.archipelago.get_agent(id));
        agents.map(|agent| Vec2::new(agent.position.x, agent.position.y))
    }
}
