//! Moves agents over the floor, and notes how they got on.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Clock;
use super::chunk::CHUNK;
use crate::body::{Body, Footing, Target, Task};
use crate::ground::Floors;
use crate::math::{capped, max, min, sqrt};
use crate::status::AgentStatus;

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

/// Moves each agent of a chunk as far towards its goal as its speed and the floor allow. Returns the
/// longest move. In one long loop, each agent would wait for the results of the one before.
#[inline(never)]
pub(super) fn advance(
    bodies: &mut [Body],
    goals: &[Vec2],
    floors: &[&dyn Floors],
    clock: Clock,
) -> f32 {
    let mut ends = [None; CHUNK];
    for ((body, &goal), end) in bodies.iter_mut().zip(goals).zip(&mut ends) {
        if body.is_on_floor() {
            slide(
                body,
                goal,
                floors[usize::from(body.kind)],
                clock.seconds,
                end,
            );
        }
    }
    let (mut turners, mut count, mut longest) = ([0; CHUNK], 0, 0.0);
    for (number, (body, end)) in bodies.iter_mut().zip(&ends).enumerate() {
        if let Some(end) = *end {
            longest = max(longest, move_to(body, end, clock.seconds));
            turners[count % CHUNK] = number as u16;
            count += usize::from(must_turn(body));
        }
        body.avoidance.yielding = max(body.avoidance.yielding - clock.seconds, 0.0);
    }
    for &number in &turners[..count] {
        turn(&mut bodies[usize::from(number)], clock.seconds);
    }
    longest
}

/// The square of the fastest that an agent may move in this step.
#[inline(always)]
fn squared_limit(body: &Body) -> f32 {
    let pushed = PUSHED_SPEED * max(body.speed, WALK);
    max(pushed * pushed, body.velocity.length_squared())
}

/// Sets `end` to where an agent gets, or stops one that stays where it is.
#[inline(always)]
fn slide(body: &mut Body, goal: Vec2, floors: &dyn Floors, seconds: f32, end: &mut Option<Vec3>) {
    let (start, place, direction) = (body.level(), body.course.aim.xz(), body.avoidance.direction);
    let is_tethered = body.is_settled() && place != start;
    let goal = if is_tethered {
        place + capped(goal - place, TETHER)
    } else {
        goal
    };
    let (mut way, limit) = (goal - start, squared_limit(body) * seconds * seconds);
    if way.length_squared() > limit {
        way *= sqrt(limit / way.length_squared());
    }
    if direction == Vec2::ZERO && way.length_squared() < CREEP * CREEP * seconds * seconds {
        (body.velocity, body.rise) = (Vec2::ZERO, 0.0);
        return;
    }
    // Only its own will takes it over a ledge: no blast and no crowd.
    let wants_drop = body.course.target == Target::Drop || matches!(body.task, Task::Drive(_));
    let to = start + way;
    if wants_drop && way.dot(direction) > 0.7 * sqrt(way.length_squared()) {
        *end = floors.slide_and_drop(body.position, to);
    } else {
        floors.slide(&body.position, to.x, to.y, end);
    }
    if end.is_none() {
        (body.footing, body.velocity, body.rise) = (Footing::Lost, Vec2::ZERO, 0.0);
    }
}

/// Returns how far it has moved.
#[inline(always)]
fn move_to(body: &mut Body, end: Vec3, seconds: f32) -> f32 {
    let (start, rate) = (body.position, 1.0 / seconds);
    let moved = end.xz() - start.xz();
    let distance = sqrt(moved.length_squared());
    // Far from the origin a short move is rounded, which must not add up in the velocity.
    if moved.distance_squared(body.velocity * seconds) > 1e-13 * start.xz().length_squared() {
        body.velocity = capped(moved * rate, sqrt(squared_limit(body)));
    }
    (body.position, body.rise) = (end, (end.y - start.y) * rate);
    let avoidance = &mut body.avoidance;
    body.room = max(body.room - distance, -1.0);
    body.course.slack = max(
        body.course.slack - max(distance, LEAST_WEAR * avoidance.pace * seconds),
        0.0,
    );

    let is_stalled = body.velocity.dot(avoidance.direction) < HEADWAY * avoidance.pace
        && avoidance.yielding <= 0.0;
    if avoidance.direction != Vec2::ZERO {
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
    }
    distance
}

/// What a person should face. In a jam its velocity is noise, so its wish counts too.
#[inline(always)]
fn heading(body: &Body) -> Vec2 {
    body.velocity + body.avoidance.direction * (0.3 * body.avoidance.pace)
}

#[inline(always)]
fn must_turn(body: &Body) -> bool {
    let heading = heading(body);
    (body.avoidance.direction != Vec2::ZERO)
        & (body.turn_rate == 0.0)
        & (heading.perp_dot(body.facing).abs() > FACING * heading.dot(body.facing))
}

#[inline(always)]
fn turn(body: &mut Body, seconds: f32) {
    let (heading, facing, share) = (heading(body), body.facing, seconds / TURNING_TIME);
    let length = sqrt(heading.length_squared());
    let heading = if heading.dot(facing) < -0.9 * length {
        facing.perp() * length
    } else {
        heading
    };
    let turned = facing * (length * (1.0 - share)) + heading * share;
    if turned.length_squared() > 1e-12 {
        body.facing = turned / sqrt(turned.length_squared());
    }
}
