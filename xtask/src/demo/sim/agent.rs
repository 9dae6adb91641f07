//! One walker: it plans, steers, and plans again when its way closes.

use underfoot::glam::{Vec2, Vec3, Vec3Swizzles};
use underfoot::nav::Tags;
use underfoot::prelude::*;

use super::planner::{Planner, foothold};
use super::world::{ROAD, World};

/// Metres between the points of a trail.
const TRAIL_SPACING: f32 = 0.9;
/// An agent that gets no further than that in this many ticks plans again.
const PATIENCE: u32 = 25;

/// Where an agent starts, and so which way it tends to go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Band {
    /// By the start of the road. It crosses the bridge.
    Road,
    /// Behind the road, which it keeps off. It passes under the bridge.
    Gully,
    /// In front of the road, which it keeps off.
    Meadow,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Waiting,
    Walking,
    Arrived,
}

pub struct Agent {
    pub band: Band,
    pub state: State,
    /// Its feet.
    pub position: Vec3,
    pub route: Route<FloorNode>,
    pub trail: Vec<Vec3>,
    /// The tick at which it sets out.
    pub departure: u32,
    /// How often the ground has closed its route.
    pub replans: u32,
    pub was_sighted: bool,
    pub goal: FloorNode,
    /// Metres a tick.
    stride: f32,
    path: NavPath,
    /// Whether the crowd has pushed it aside since it last planned.
    is_jostled: bool,
    /// The ticks since its trail grew.
    stalled: u32,
}

impl Agent {
    pub fn new(band: Band, position: Vec3, goal: FloorNode, stride: f32, departure: u32) -> Self {
        Self {
            band,
            state: State::Waiting,
            position,
            route: Route::new(),
            trail: Vec::new(),
            departure,
            replans: 0,
            was_sighted: false,
            goal,
            stride,
            path: NavPath::new(),
            is_jostled: false,
            stalled: 0,
        }
    }

    /// Enters the world, beside its camp if a shell has taken that.
    pub fn set_out(&mut self, world: &World, planner: &mut Planner) {
        if let Some(node) = foothold(world, self.position, self.goal) {
            self.position = world.floors.position(node);
        }
        self.state = State::Walking;
        self.trail.push(self.position);
        self.plan(world, planner);
    }

    /// Plans again if the floors have changed under its route.
    pub fn check_route(&mut self, world: &World, planner: &mut Planner) {
        if !world.floors.is_route_open(&self.route) {
            self.replans += 1;
            self.plan(world, planner);
        }
    }

    /// Takes one stride. `crowding` points away from those who are too near.
    pub fn walk(&mut self, world: &World, planner: &mut Planner, crowding: Vec2) {
        let steer = self.path.steer(self.position);
        if steer.status == SteerStatus::Arrived {
            self.state = State::Arrived;
            return self.trail.push(self.position);
        }
        let ahead = (steer.target - self.position)
            .xz()
            .clamp_length_max(self.stride);
        let side = ahead.normalize_or_zero().perp();
        let aside = ahead + ahead.perp() * (2.0 * crowding.dot(side)).clamp(-1.0, 1.0);
        let [plain, dodging] =
            [ahead, aside.clamp_length_max(self.stride)].map(|by| world.step(self.position, by));

        if let Some(to) =
            dodging.filter(|&to| aside != ahead && steer.remaining > 3.0 && world.is_footing(to))
        {
            (self.position, self.is_jostled) = (to, true);
        } else if let Some(to) = plain.filter(|&to| !self.is_jostled || world.is_footing(to)) {
            self.position = to;
        } else if self.is_jostled {
            // It was pushed behind something, and cannot get straight back to its route.
            self.plan(world, planner);
        } else {
            // Its line clips a corner of the ground's edge, so it slides along that.
            let along_axes = [ahead.with_y(0.0), ahead.with_x(0.0)];
            self.position = along_axes
                .into_iter()
                .find_map(|by| world.step(self.position, by))
                .unwrap_or(self.position);
        }
        if self
            .trail
            .last()
            .is_none_or(|last| last.distance(self.position) >= TRAIL_SPACING)
        {
            self.trail.push(self.position);
            self.stalled = 0;
        } else {
            self.stalled += 1;
            if self.stalled.is_multiple_of(PATIENCE) {
                self.plan(world, planner);
            }
        }
    }

    fn plan(&mut self, world: &World, planner: &mut Planner) {
        let shunned = if self.band == Band::Road {
            Tags::NONE
        } else {
            ROAD
        };
        planner.plan(world, self.position, self.goal, shunned, &mut self.route);
        self.path.set(&self.route);
        self.is_jostled = false;
    }
}
