//! An agent as the others see it during a step.

use glam::Vec2;
use wide::bytemuck::cast;
use wide::{f32x4, u32x4};

use crate::body::{Body, Footing, Task};
use crate::lanes::{Vec2x4, all, lesser};
use crate::status::AgentStatus;

/// Factors of an agent's mass. The idle and those who give way are brushed aside, one that has a link
/// gets through the queue for it, and nothing moves one that holds.
const IDLE_MASS: f32 = 0.17;
const YIELDING_MASS: f32 = 0.2;
const BOARDING_MASS: f32 = 4.0;
const HOLDING_MASS: f32 = 1e6;
/// One that has arrived does not make way for its own group, which would shove it for metres.
const SETTLED_SHARE: f32 = 0.01;
/// In metres a second.
const STUCK: f32 = 0.05;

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

/// Four rows of four, which `sees` turns into columns.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Peer {
    /// X, Z, radius and mass.
    body: f32x4,
    /// Its layers, those that it avoids, its `Tag`, and the bits of its press.
    words: u32x4,
    /// The mean of its velocity and the one that it wants, and its direction.
    wishes: f32x4,
    /// Its velocity, its turn, and for how long it gives way.
    motion: f32x4,
}

/// Four of an agent's neighbours, as it sees them.
pub(super) struct Four {
    pub places: [u32; 4],
    /// A mask of those that it avoids. The other lanes hold anything.
    pub heeded: f32x4,
    /// Masks of those who hold, of those who have arrived in its group, and of those who have stopped in it.
    pub holding: f32x4,
    pub arrived: f32x4,
    pub stopped: f32x4,
    pub offset: Vec2x4,
    pub radius: f32x4,
    /// Its share of whatever it takes to keep clear of each.
    pub share: f32x4,
    pub press: f32x4,
    pub intent: Vec2x4,
    pub direction: Vec2x4,
    pub velocity: Vec2x4,
    pub turn: f32x4,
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
        // One that is squeezed pushes back harder, which keeps a jam from crushing its middle.
        let mass = body.press + body.radius * body.radius * factor;
        let (velocity, direction) = (body.velocity, avoidance.direction);
        let (intent, layers) = (
            (velocity + direction * avoidance.pace) * 0.5,
            if is_there { body.layers } else { 0 },
        );
        Self {
            body: [body.position.x, body.position.z, body.radius, mass].into(),
            words: [
                layers,
                body.avoided_layers,
                Tag::new(role, group).0,
                body.press.to_bits(),
            ]
            .into(),
            wishes: [intent.x, intent.y, direction.x, direction.y].into(),
            motion: [velocity.x, velocity.y, avoidance.turn, avoidance.yielding].into(),
        }
    }

    #[inline(always)]
    pub fn at(&self) -> Vec2 {
        Vec2::from_slice(self.body.as_array())
    }

    #[inline(always)]
    pub fn radius(&self) -> f32 {
        self.body.as_array()[2]
    }

    #[inline(always)]
    pub fn direction(&self) -> Vec2 {
        Vec2::from_slice(&self.wishes.as_array()[2..])
    }

    #[inline(always)]
    pub fn velocity(&self) -> Vec2 {
        Vec2::from_slice(self.motion.as_array())
    }

    #[inline(always)]
    pub fn is_pressed(&self) -> bool {
        f32::from_bits(self.words.as_array()[3]) > 0.0
    }

    #[inline(always)]
    pub fn yielding(&self) -> f32 {
        self.motion.as_array()[3]
    }

    /// Whether it wants to move, and stands still.
    #[inline(always)]
    pub fn is_stuck(&self) -> bool {
        self.is(Role::Moving) && self.velocity().dot(self.direction()) < STUCK
    }

    #[inline(always)]
    pub fn is(&self, role: Role) -> bool {
        self.words.as_array()[2] & 7 == role as u32
    }

    #[inline(always)]
    fn group(&self) -> u32 {
        self.words.as_array()[2] >> 3
    }

    /// Reads four of those that `Neighbours::list` gave for the agent at `place`, which this is.
    #[inline(always)]
    pub fn sees(&self, place: usize, places: [u32; 4], peers: &[Self]) -> Four {
        let others = places.map(|place| &peers[place as usize]);
        let [x, z, radius, mass] = columns(others, |it| it.body);
        let [layers, avoided, tags, press] = columns(others, |it| cast(it.words));
        let [ix, iz, dx, dz] = columns(others, |it| it.wishes);
        let [vx, vz, turn, _] = columns(others, |it| it.motion);
        let [own_layers, own_avoided, _, own_press] = self.words.to_array();

        let is = |words: f32x4, word: u32| -> f32x4 {
            cast(cast::<_, u32x4>(words).simd_eq(u32x4::splat(word)))
        };
        let masked = |words: f32x4, mask: u32| words & cast::<_, f32x4>(u32x4::splat(mask));
        let mates = |role| is(tags, Tag::new(role, self.group()).0);
        // One that has arrived gives a little when it is squeezed.
        let settled = |press, radius| lesser(all(SETTLED_SHARE) + press / radius, all(0.5));
        let mut share = mass / (all(self.body.as_array()[3]) + mass);
        if self.is(Role::Arrived) {
            share = mates(Role::Moving).select(
                settled(all(f32::from_bits(own_press)), all(self.radius())),
                share,
            );
        } else if self.is(Role::Moving) && mates(Role::Arrived).any() {
            share = mates(Role::Arrived).select(all(1.0) - settled(press, radius), share);
        }
        Four {
            places,
            heeded: !(is(masked(layers, own_avoided), 0) | is(cast(places), place as u32)),
            holding: is(masked(tags, 7), Role::Holding as u32),
            arrived: mates(Role::Arrived),
            stopped: mates(Role::Stopped),
            offset: Vec2x4 { x, y: z } - Vec2x4::splat(self.at()),
            radius,
            share: is(masked(avoided, own_layers), 0).select(all(1.0), share),
            press,
            intent: Vec2x4 { x: ix, y: iz },
            direction: Vec2x4 { x: dx, y: dz },
            velocity: Vec2x4 { x: vx, y: vz },
            turn,
        }
    }

    /// Whether it has arrived, and the other is of its group.
    #[inline(always)]
    pub fn rests_with(&self, other: &Self) -> bool {
        self.is(Role::Arrived) && self.group() == other.group()
    }
}

impl Four {
    /// A mask of those that are of one group with an agent that has arrived.
    #[inline(always)]
    pub fn resting_with(&self, own: &Peer, peers: &[Peer]) -> f32x4 {
        cast(
            self.places
                .map(|it| 0u32.wrapping_sub(own.rests_with(&peers[it as usize]).into())),
        )
    }
}

#[inline(always)]
fn columns(peers: [&Peer; 4], row: impl Fn(&Peer) -> f32x4) -> [f32x4; 4] {
    let [a, b, c, d] = peers;
    f32x4::transpose([row(a), row(b), row(c), row(d)])
}
