//! An agent as the others see it during a step.

use glam::Vec2;

use crate::body::{Body, Footing, Task};
use crate::math::min;
use crate::status::AgentStatus;

/// Factors of an agent's mass. The idle and those who give way are brushed aside, one that has a link
/// gets through the queue for it, and nothing moves one that holds.
const IDLE_MASS: f32 = 0.17;
const YIELDING_MASS: f32 = 0.2;
const BOARDING_MASS: f32 = 4.0;
const HOLDING_MASS: f32 = 1e6;
/// One that has arrived does not make way for its own group, which would shove it for metres.
const SETTLED_SHARE: f32 = 0.01;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Role {
    #[default]
    Idle,
    Moving,
    Holding,
    /// It has come to rest at its group's goal.
    Arrived,
    /// It has come to rest short of that goal, which it cannot reach.
    Stopped,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Peer {
    pub at: Vec2,
    pub radius: f32,
    pub mass: f32,
    pub layers: u32,
    pub avoided_layers: u32,
    pub velocity: Vec2,
    pub press: f32,
    /// The mean of its velocity and the one that it wants.
    pub intent: Vec2,
    pub direction: Vec2,
    pub turn: f32,
    pub yielding: f32,

    tag: Tag,
}

/// A role, and one more than its group's number or else 0, in one word that keeps a peer to a cache line.
#[derive(Clone, Copy, Default, PartialEq)]
struct Tag(u32);

impl Tag {
    #[inline(always)]
    pub fn new(role: Role, group: u32) -> Self {
        Self(group << 3 | role as u32)
    }
}

impl Peer {
    #[inline(always)]
    pub fn of(body: &Body) -> Self {
        let avoidance = &body.avoidance;
        let (role, factor) = match (body.footing, body.task) {
            (Footing::Link, _) | (_, Task::Hold) => (Role::Holding, HOLDING_MASS),
            (Footing::Boarding, _) => (Role::Moving, BOARDING_MASS),
            (_, Task::Go { .. }) if body.status == AgentStatus::Arrived => {
                (Role::Arrived, IDLE_MASS)
            }
            (_, Task::Go { .. }) if body.status == AgentStatus::Unreachable => {
                (Role::Stopped, IDLE_MASS)
            }
            _ if avoidance.direction == Vec2::ZERO => (Role::Idle, IDLE_MASS),
            _ => (
                Role::Moving,
                if avoidance.yielding > 0.0 {
                    YIELDING_MASS
                } else {
                    1.0
                },
            ),
        };
        let group = if let Task::Go { group } = body.task {
            group + 1
        } else {
            0
        };
        let is_there = body.is_on_floor() || (body.footing == Footing::Link && !body.crosses_links);
        Self {
            at: body.level(),
            radius: body.radius,
            // One that is squeezed pushes back harder, which keeps a jam from crushing its middle.
            mass: body.press + body.radius * body.radius * factor,
            layers: if is_there { body.layers } else { 0 },
            avoided_layers: body.avoided_layers,
            velocity: body.velocity,
            press: body.press,
            intent: (body.velocity + avoidance.direction * avoidance.pace) * 0.5,
            direction: avoidance.direction,
            turn: avoidance.turn,
            yielding: avoidance.yielding,
            tag: Tag::new(role, group),
        }
    }

    #[inline(always)]
    pub fn is(&self, role: Role) -> bool {
        self.tag.0 & 7 == role as u32
    }

    #[inline(always)]
    pub fn avoids(&self, other: &Self) -> bool {
        self.avoided_layers & other.layers != 0
    }

    /// Its share of whatever it takes to keep clear of another that it avoids.
    #[inline(always)]
    pub fn share(&self, other: &Self) -> f32 {
        if !other.avoids(self) {
            1.0
        } else if self.follows(other) {
            1.0 - other.settled_share()
        } else if other.follows(self) {
            self.settled_share()
        } else {
            other.mass / (self.mass + other.mass)
        }
    }

    /// It gives a little when it is squeezed.
    #[inline(always)]
    fn settled_share(&self) -> f32 {
        min(SETTLED_SHARE + self.press / self.radius, 0.5)
    }

    /// Whether it has arrived, and the other is of its group.
    #[inline(always)]
    pub fn rests_with(&self, other: &Self) -> bool {
        self.is(Role::Arrived) && self.tag.0 >> 3 == other.tag.0 >> 3
    }

    /// Whether it is still moving, and the other is of its group and has arrived.
    #[inline(always)]
    pub fn follows(&self, other: &Self) -> bool {
        self.is(Role::Moving) && self.has_mate(other, Role::Arrived)
    }

    #[inline(always)]
    pub fn has_mate(&self, other: &Self, role: Role) -> bool {
        other.tag == Tag::new(role, self.tag.0 >> 3)
    }
}
