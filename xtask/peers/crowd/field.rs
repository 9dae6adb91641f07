//! Agents 2 m apart on open ground.

use anyhow::Result;
use underfoot::crowd::{Agent, Crowd};
use underfoot::glam::{Vec2, Vec3Swizzles};
use underfoot::nav::{Floor, FloorGrid, FloorSource, Geometry};

use super::TICK;

pub const RADIUS: f32 = 0.3;
pub const SPEED: f32 = 3.0;
/// Half the side of the ground, in metres.
pub const HALF: f32 = 512.0;
/// How far each agent is sent, in metres.
const TRAVEL: f32 = 150.0;

#[derive(Clone, Copy)]
pub enum Traffic {
    Marching,
    Crossing,
}

#[derive(Clone, Copy)]
pub struct Trip {
    pub start: Vec2,
    pub goal: Vec2,
}

/// A square of agents, each a little off its place and with a goal of its own.
pub fn trips(count: u32, traffic: Traffic) -> Vec<Trip> {
    let side = count.isqrt();
    let trip = |number: u32| {
        let hash = number.wrapping_mul(0x9E37_79B9);
        let jitter = Vec2::new((hash >> 8 & 255) as f32, (hash >> 16 & 255) as f32) / 512.0;
        let start =
            Vec2::new((number % side) as f32, (number / side) as f32) * 2.0 - side as f32 + jitter;
        let heading = match traffic {
            Traffic::Marching => Vec2::new(0.8, 0.6),
            Traffic::Crossing => [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y][hash as usize >> 30],
        };
        Trip {
            start,
            goal: start + heading * TRAVEL,
        }
    };
    (0..count).map(trip).collect()
}

/// How much nearer to their goals the agents are than at the start, in metres on average.
pub fn headway(trips: &[Trip], positions: impl Iterator<Item = Vec2>) -> f32 {
    let gained = trips
        .iter()
        .zip(positions)
        .map(|(trip, at)| TRAVEL - at.distance(trip.goal));
    gained.sum::<f32>() / trips.len() as f32
}

struct Plain;

impl FloorSource for Plain {
    fn floors(&self, _: f32, _: f32, mut visit: impl FnMut(Floor)) {
        visit(Floor::new(0.0));
    }

    fn geometry(&self, _: Vec2, _: Vec2, _: f32, _: &mut dyn FnMut(Geometry<'_>)) {}
}

pub struct Field {
    floors: FloorGrid,
    pub crowd: Crowd,
}

impl Field {
    /// All have their ways.
    pub fn new(trips: &[Trip]) -> Result<Self> {
        let floors = FloorGrid::builder([-HALF; 2], [HALF; 2])
            .cell_size(0.5)
            .bake(&Plain)?;
        let mut crowd = Crowd::new(&floors)?;
        for Trip { start, goal } in trips {
            let id = crowd.add(
                &floors,
                Agent::new([start.x, 0.0, start.y])
                    .with_radius(RADIUS)
                    .with_speed(SPEED),
            )?;
            crowd.send(&[id], [goal.x, 0.0, goal.y])?;
        }
        crowd.set_planning_budget(u32::MAX);
        crowd.step(&floors, TICK)?;
        Ok(Self { floors, crowd })
    }

    pub fn step(&mut self) {
        self.crowd
            .step(&self.floors, TICK)
            .expect("the grid is the crowd's");
    }

    pub fn positions(&self) -> impl Iterator<Item = Vec2> {
        self.crowd.agents().map(|(_, agent)| agent.position.xz())
    }
}
