//! All that the crowd keeps of one agent. Level vectors are (x, z), and `perp` turns one to the right.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::agent::AgentId;
use crate::status::AgentStatus;

/// An agent looks up to `2^4` metres ahead. A fixed 2 m doubles the time through a full corridor.
pub(crate) const FARTHEST_LOOK: u8 = 4;

#[derive(Clone, Copy)]
pub(crate) struct Body {
    pub id: AgentId,
    pub user_data: u64,
    pub radius: f32,
    pub speed: f32,
    pub acceleration: f32,
    /// In radians a second, or 0 for one that is no vehicle.
    pub turn_rate: f32,
    pub layers: u32,
    pub avoided_layers: u32,
    pub kind: u8,
    pub crosses_links: bool,

    pub position: Vec3,
    pub velocity: Vec2,
    /// The upward part of its velocity.
    pub rise: f32,
    pub facing: Vec2,
    pub footing: Footing,
    /// How far its edge is from the nearest wall, at least.
    pub room: f32,
    /// The deepest overlap with another agent that the last step left.
    pub press: f32,

    pub task: Task,
    pub status: AgentStatus,
    /// Its status after the last step.
    pub reported: AgentStatus,
    /// Whether its group counts it as arrived.
    pub is_counted: bool,
    pub needs_plan: bool,
    pub is_queued: bool,
    pub course: Course,
    pub avoidance: Avoidance,
}

/// The order that an agent is carrying out.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Task {
    Idle,
    Hold,
    Drive(Vec2),
    Go { group: u32 },
    Chase(AgentId),
    Follow,
}

/// What an agent stands on.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Footing {
    Floor,
    /// It is on the floor near a link that another agent has.
    Queueing,
    /// It has a link to itself, and is walking up to it.
    Boarding,
    /// It is at or on its link.
    Link,
    /// Its floor is gone, and the next is still to be found.
    Lost,
    /// It is on its way to the floor at `Course::aim`.
    Climbing,
    /// No floor is near. It looks again when the ground changes.
    Stranded,
}

/// Where an agent is on its way, and what it aims at.
#[derive(Clone, Copy, Default)]
pub(crate) struct Course {
    pub way: Option<u32>,
    /// The number of the last waypoint that it has passed.
    pub leg: u32,
    /// How far along the way it is, in metres.
    pub along: f32,
    pub aim: Vec3,
    /// How far along the way the aim is.
    pub aim_along: f32,
    pub target: Target,
    /// How far it may move before it aims again.
    pub slack: f32,
    /// The aim is `2^look` metres ahead.
    pub look: u8,
    /// It has arrived when it is this near to an aim that is the end.
    pub tolerance: f32,
}

/// What an aim is.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Target {
    /// A place that it cannot see, for want of a better one.
    #[default]
    Guess,
    /// A point of its way.
    Way,
    /// A point below a ledge that its way drops from.
    Drop,
    /// The start of a link.
    Link,
    /// Where it is to stop.
    End,
    /// The agent that it chases.
    Quarry,
}

/// What an agent last decided about those round it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Avoidance {
    /// The unit vector along which it wants to go, or zero.
    pub direction: Vec2,
    /// The speed at which it wants to.
    pub pace: f32,
    pub sidestep: Vec2,

    /// The tangent of the angle by which it keeps right.
    pub turn: f32,
    /// For about how many seconds it has made no headway.
    pub stalled: f32,
    /// For how many more seconds it gives way.
    pub yielding: f32,
    /// How many sixteenths of a turn to the right it bears to get round holding agents.
    pub bearing: i8,
    /// How many sides of them it has found shut.
    pub shut_sides: u8,
    /// Nobody can come near enough to brake for before it next thinks.
    pub is_alone: bool,
}

impl Body {
    /// An idle agent at the origin, of no size.
    pub fn new(id: AgentId) -> Self {
        Self {
            id,
            user_data: 0,
            radius: 0.0,
            speed: 0.0,
            acceleration: 0.0,
            turn_rate: 0.0,
            layers: 0,
            avoided_layers: 0,
            kind: 0,
            crosses_links: false,
            position: Vec3::ZERO,
            velocity: Vec2::ZERO,
            rise: 0.0,
            facing: Vec2::X,
            footing: Footing::Floor,
            room: 0.0,
            press: 0.0,
            task: Task::Idle,
            status: AgentStatus::Idle,
            reported: AgentStatus::Idle,
            is_counted: false,
            needs_plan: false,
            is_queued: false,
            course: Course::default(),
            avoidance: Avoidance::default(),
        }
    }

    #[inline(always)]
    pub fn level(&self) -> Vec2 {
        self.position.xz()
    }

    /// Whether the motion of a step moves it.
    #[inline(always)]
    pub fn is_on_floor(&self) -> bool {
        matches!(
            self.footing,
            Footing::Floor | Footing::Queueing | Footing::Boarding
        )
    }

    /// Whether it has somewhere to go.
    #[inline(always)]
    pub fn is_under_way(&self) -> bool {
        matches!(self.status, AgentStatus::Moving | AgentStatus::Blocked)
    }

    #[inline(always)]
    pub fn has_ended(&self) -> bool {
        matches!(self.status, AgentStatus::Arrived | AgentStatus::Unreachable)
    }

    /// Whether it has arrived at a point, and `Course::aim` is its place there.
    #[inline(always)]
    pub fn is_settled(&self) -> bool {
        self.status == AgentStatus::Arrived
            && self.course.way.is_none()
            && matches!(self.task, Task::Go { .. })
    }

    /// Its status while nothing holds it up and it has not arrived.
    pub fn plain_status(&self) -> AgentStatus {
        match self.task {
            Task::Idle | Task::Hold | Task::Drive(Vec2::ZERO) => AgentStatus::Idle,
            _ => AgentStatus::Moving,
        }
    }

    /// Its disc's area over π in square millimetres, which add up exactly.
    pub fn area(&self) -> u64 {
        (self.radius * self.radius * 1e6) as u64
    }
}
