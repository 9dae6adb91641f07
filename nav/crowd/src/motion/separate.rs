//! Pushes overlapping agents apart, and moves each over the floor.

use alloc::vec::Vec;

use glam::{Vec2, Vec3Swizzles};

use super::brake::Limits;
use super::neighbours::List;
use super::{CHUNK, Clock};
use crate::body::{Body, Footing, Target, Task};
use crate::ground::Floors;
use crate::math::{capped, max, min, mix, sqrt};
use crate::status::AgentStatus;

/// A tank among soldiers has up to about this many.
pub(super) const MOST_CONTACTS: usize = 40;
/// The passes of one step do not close a wider gap than this many metres.
const CONTACT_GAP: f32 = 0.12;
/// Agents are pushed apart to this share of their radii, so that those who rest in touch stay still.
const SPACING: f32 = 0.99;
/// The share of an overlap that one pass takes out. All of it makes a jam jitter at 60 Hz.
const RELAXATION: f32 = 0.85;
/// A step shorter than these seconds takes out less, so that agents are as soft at any rate.
/// Stiffer ones jam a door: it took half as long again at 60 Hz as at 20.
const FIRM_STEP: f32 = 0.05;
/// Many contacts at once would overshoot, so their sum is divided by this many times their shares.
const CROWDING: f32 = 0.6;
/// Others can push an agent at this many times its speed, or that of a walk if it is slower.
const PUSHED_SPEED: f32 = 1.5;
const WALK: f32 = 1.5;
/// An idle agent that would move slower than this many metres a second stays where it is.
const CREEP: f32 = 0.05;
/// Its own group pushes one that has arrived at most this many metres from its place.
const TETHER: f32 = 0.25;
/// An agent is stalled while it makes less than this share of the headway that it wants.
const HEADWAY: f32 = 0.15;
/// An aim wears out as if the agent made at least this share of its speed, so that one in a jam looks round.
const LEAST_WEAR: f32 = 0.3;
/// It is blocked after this many seconds of that. Headway clears them this many times faster.
const BLOCKED_AFTER: f32 = 3.0;
const RECOVERY: f32 = 4.0;
/// A person's facing follows its way over this many seconds.
const TURNING_TIME: f32 = 0.15;
/// It faces its way when it is within this many radians of it.
const FACING: f32 = 0.005;

/// The working memory of `CHUNK` agents, which one thread has to itself.
pub(super) struct Chunk {
    pub contacts: Vec<Contact>,
    pub touching: Vec<Touching>,
    /// For one agent at a time.
    pub list: List,
    pub limits: Vec<Limits>,
    /// The places of the agents that the step must attend to one by one.
    pub flagged: Vec<u32>,
    /// The square of the longest move.
    pub stride: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Contact {
    pub other: u32,
    pub reach: f32,
    pub share: f32,
}

/// An agent that has contacts. They end at `end`, and start where those of the one before end.
#[derive(Clone, Copy)]
pub(super) struct Touching {
    pub place: u32,
    pub end: u32,
    pub walls: [Wall; 2],
}

/// A line that an agent's centre stays in front of.
#[derive(Clone, Copy)]
pub(super) struct Wall {
    pub normal: Vec2,
    pub limit: Vec2,
}

impl Wall {
    pub const NONE: Self = Self {
        normal: Vec2::ZERO,
        limit: Vec2::ZERO,
    };

    #[inline(always)]
    pub fn gap(&self, point: Vec2) -> f32 {
        (point - self.limit).dot(self.normal)
    }
}

impl Chunk {
    pub fn new() -> Self {
        Self {
            contacts: Vec::with_capacity(CHUNK * MOST_CONTACTS),
            touching: Vec::with_capacity(CHUNK),
            list: [0; _],
            limits: Vec::with_capacity(MOST_CONTACTS / 4),
            flagged: Vec::with_capacity(CHUNK),
            stride: 0.0,
        }
    }

    /// Drops the contacts that are too far apart at these positions to matter in this step.
    #[inline]
    pub fn prune(&mut self, positions: &[Vec2]) {
        let (contacts, mut start, mut kept) = (&mut self.contacts[..], 0, 0);
        for touching in &mut self.touching {
            let at = positions[touching.place as usize];
            for number in core::mem::replace(&mut start, touching.end)..touching.end {
                let contact = contacts[number as usize];
                let limit = contact.reach + CONTACT_GAP;
                contacts[kept] = contact;
                kept += usize::from(
                    at.distance_squared(positions[contact.other as usize]) < limit * limit,
                );
            }
            touching.end = kept as u32;
        }
        let mut last = 0;
        self.touching
            .retain(|it| core::mem::replace(&mut last, it.end) != it.end);
    }

    /// One Jacobi pass: it reads all positions `from`, and writes this chunk's `to`. `pressed` is told the
    /// deepest overlap of each agent that has contacts, by its place in the chunk.
    #[inline]
    pub fn relax(
        &self,
        clock: Clock,
        first: usize,
        from: &[Vec2],
        to: &mut [Vec2],
        mut pressed: impl FnMut(usize, f32),
    ) {
        to.copy_from_slice(&from[first..first + to.len()]);
        let (mut start, relaxation) = (0, RELAXATION * min(clock.seconds / FIRM_STEP, 1.0));
        for touching in &self.touching {
            let place = touching.place as usize;
            let (mut at, mut push, mut shares, mut deepest) = (from[place], Vec2::ZERO, 0.0, 0.0);
            for contact in &self.contacts
                [core::mem::replace(&mut start, touching.end as usize)..touching.end as usize]
            {
                let (away, spacing) = (at - from[contact.other as usize], SPACING * contact.reach);
                let distance = sqrt(away.length_squared());
                let normal = if distance > 1e-6 {
                    away / distance
                } else {
                    parting(contact.other as usize, place)
                };
                // Whether two overlap is too hard to guess for a branch.
                let depth = max(spacing - distance, 0.0);
                push += normal * (depth * contact.share);
                shares += f32::from_bits(contact.share.to_bits() * u32::from(depth > 0.0));
                deepest = max(deepest, depth);
            }
            if shares > 0.0 {
                at += push * (relaxation / max(CROWDING * shares, 1.0));
                for wall in &touching.walls {
                    at -= wall.normal * min(wall.gap(at), 0.0);
                }
                to[place - first] = at;
                pressed(place - first, deepest);
            }
        }
    }
}

/// Moves an agent as far towards `goal` as its speed and the floor allow. Returns the square of the distance.
#[inline]
pub(super) fn finish(body: &mut Body, goal: Vec2, floors: &dyn Floors, clock: Clock) -> f32 {
    let place = body.course.aim.xz();
    let is_tethered = body.is_settled() && place != body.level();
    let goal = if is_tethered {
        place + capped(goal - place, TETHER)
    } else {
        goal
    };
    let (start, seconds, avoidance) = (body.position, clock.seconds, &mut body.avoidance);
    let is_yielding = avoidance.yielding > 0.0;
    avoidance.yielding = max(avoidance.yielding - seconds, 0.0);
    let limit = max(
        PUSHED_SPEED * max(body.speed, WALK),
        sqrt(body.velocity.length_squared()),
    );
    let way = capped(goal - start.xz(), limit * seconds);
    if avoidance.direction == Vec2::ZERO && way.length_squared() < CREEP * CREEP * seconds * seconds
    {
        (body.velocity, body.rise) = (Vec2::ZERO, 0.0);
        return 0.0;
    }
    // Only its own will takes it over a ledge: no blast and no crowd.
    let wants_drop = body.course.target == Target::Drop || matches!(body.task, Task::Drive(_));
    let may_drop = wants_drop && way.dot(avoidance.direction) > 0.7 * sqrt(way.length_squared());
    let to = start.xz() + way;
    let end = if may_drop {
        floors.slide_and_drop(start, to)
    } else {
        floors.slide(&body.position, to.x, to.y)
    };
    let Some(end) = end else {
        (body.footing, body.velocity, body.rise) = (Footing::Lost, Vec2::ZERO, 0.0);
        return 0.0;
    };
    let moved = end.xz() - start.xz();
    let (distance, rate) = (sqrt(moved.length_squared()), 1.0 / seconds);
    // Far from the origin a short move is rounded, which must not add up in the velocity.
    let is_free =
        moved.distance_squared(body.velocity * seconds) <= 1e-13 * start.xz().length_squared();
    let velocity = if is_free {
        body.velocity
    } else {
        capped(moved * rate, limit)
    };
    (body.position, body.velocity, body.rise) = (end, velocity, (end.y - start.y) * rate);
    (body.room, body.course.slack) = (
        max(body.room - distance, -1.0),
        max(
            body.course.slack - max(distance, LEAST_WEAR * avoidance.pace * seconds),
            0.0,
        ),
    );

    if avoidance.direction != Vec2::ZERO {
        let is_stalled =
            velocity.dot(avoidance.direction) < HEADWAY * avoidance.pace && !is_yielding;
        let stalled = avoidance.stalled
            + if is_stalled {
                seconds
            } else {
                -RECOVERY * seconds
            };
        avoidance.stalled = min(max(stalled, 0.0), BLOCKED_AFTER);
        if avoidance.stalled == BLOCKED_AFTER && body.footing == Footing::Floor {
            body.status = AgentStatus::Blocked;
        } else if avoidance.stalled == 0.0 {
            body.status = AgentStatus::Moving;
        }
        // In a jam its velocity is noise, so its wish counts too.
        let heading = velocity + avoidance.direction * (0.3 * avoidance.pace);
        if body.turn_rate == 0.0
            && heading.perp_dot(body.facing).abs() > FACING * heading.dot(body.facing)
        {
            let heading = heading.normalize_or(body.facing);
            let heading = if heading.dot(body.facing) < -0.9 {
                body.facing.perp()
            } else {
                heading
            };
            body.facing = (body.facing + (heading - body.facing) * (seconds / TURNING_TIME))
                .normalize_or(heading);
        }
    }
    distance * distance
}

/// The direction from one agent to another that is at the very same point.
#[cold]
pub(super) fn parting(own: usize, other: usize) -> Vec2 {
    let hash = mix((own.min(other) as u64) << 32 | own.max(other) as u64);
    let direction = Vec2::new(hash as i16 as f32, (hash >> 16) as i16 as f32).normalize_or(Vec2::X);
    if own < other { direction } else { -direction }
}
