//! Gives an agent the velocity that it wants for a step.

use glam::{Vec2, Vec3Swizzles};

use super::avoid::{NEAR_WALL, avoid, borne};
use super::{Scene, aim};
use crate::body::{Body, Footing, Target, Task};
use crate::math::{capped, max, min, sqrt};
use crate::neighbours::List;
use crate::status::AgentStatus;

/// The seconds over which a velocity follows the wanted one.
const RESPONSE: f32 = 0.12;
/// One that gives way backs off at this share of its speed.
const YIELD_SPEED: f32 = 0.2;
/// Walls are looked for within this many metres of its edge, and again when it may be these seconds
/// from one.
const WALL_RANGE: f32 = 5.0;
const WALL_MARGIN: f32 = 0.2;
/// It waits for a link this many metres short of touching one who is at the start.
const QUEUE_GAP: f32 = 0.9;

/// Whether an agent has got to its aim, and cannot wait for its turn to think.
#[inline(always)]
pub(super) fn is_aimless(body: &Body, seconds: f32) -> bool {
    // The first is rare, so its branch is well guessed.
    (body.course.aim.xz() - body.level()).length_squared()
        <= body.velocity.length_squared() * seconds * seconds
        && body.course.slack <= 0.0
        && body.course.target != Target::Quarry
        && body.is_under_way()
}

/// Renews what an agent steers by.
#[inline]
pub(super) fn think(body: &mut Body, place: usize, scene: &Scene<'_>, list: &mut List) {
    let floors = scene.floors[usize::from(body.kind)];
    if body.room
        < if body.avoidance.stalled > 0.0 {
            NEAR_WALL
        } else {
            WALL_MARGIN * body.speed
        }
    {
        let range = body.radius + WALL_RANGE;
        body.room = floors
            .nearest_wall(body.position, range)
            .map_or(range, |wall| wall.distance)
            - body.radius;
    }
    aim::aim(body, scene, floors);
    let straight;
    (straight, body.avoidance.pace) = wish(body, scene);
    if body.task != Task::Hold && avoid(body, place, straight, scene, floors, list) {
        end(body, scene);
    }
    if body.is_under_way() {
        body.avoidance.direction = borne(straight, body.avoidance.bearing);
    }
}

/// Renews the direction and the speed that an agent wants.
#[inline(always)]
pub(super) fn head(body: &mut Body, scene: &Scene<'_>) {
    let ((straight, pace), avoidance) = (wish(body, scene), &mut body.avoidance);
    (avoidance.direction, avoidance.pace) = (borne(straight, avoidance.bearing), pace);
}

/// The velocity that an agent would have if nothing were in its way.
#[inline(always)]
pub(super) fn steer(body: &mut Body, seconds: f32) -> Vec2 {
    let avoidance = &body.avoidance;
    let (direction, pace) = (avoidance.direction, avoidance.pace);
    let mut wanted = match (avoidance.yielding > 0.0, pace > 0.0) {
        (true, true) => direction * (-YIELD_SPEED * pace) + avoidance.sidestep,
        _ => (direction + direction.perp() * avoidance.turn) * pace + avoidance.sidestep,
    };
    // It is mostly about as long as it may be, which no branch could guess.
    let limit = if pace > 0.0 { pace } else { body.speed };
    wanted *= min(limit / sqrt(wanted.length_squared()), 1.0);
    if body.turn_rate > 0.0 {
        wanted = turn_vehicle(body, wanted, seconds);
    }
    let change = (wanted - body.velocity) * (seconds / RESPONSE);
    body.velocity + capped(change, body.acceleration * seconds)
}

/// The direction of its aim and the speed that it wants, or zeros. It notices when it has arrived.
#[inline(always)]
fn wish(body: &mut Body, scene: &Scene<'_>) -> (Vec2, f32) {
    let way = match body.task {
        _ if !body.is_under_way() => return (Vec2::ZERO, 0.0),
        Task::Drive(velocity) => velocity,
        _ => body.course.aim.xz() - body.level(),
    };
    let distance = sqrt(way.length_squared());
    let stopping = |room: f32| {
        min(
            body.speed,
            min(sqrt(body.acceleration * room), room / RESPONSE),
        )
    };
    let pace = match (body.task, body.course.target) {
        (Task::Drive(_), _) => min(distance, body.speed),
        (_, Target::Way | Target::Drop) => body.speed,
        (_, Target::End | Target::Quarry) if distance <= body.course.tolerance => {
            end(body, scene);
            0.0
        }
        (_, Target::End | Target::Quarry) => {
            stopping(distance - body.course.tolerance + aim::TOLERANCE)
        }
        (_, Target::Link) if body.footing != Footing::Boarding => {
            let room = distance - 2.0 * body.radius - QUEUE_GAP;
            let pace = stopping(max(room, 0.0));
            body.footing = if room < 2.0 * RESPONSE * body.speed + 0.1 {
                Footing::Queueing
            } else {
                Footing::Floor
            };
            pace
        }
        (_, Target::Link | Target::Guess) => stopping(distance),
    };
    if pace > 0.0 && distance > 1e-6 {
        (way / distance, pace)
    } else {
        (Vec2::ZERO, 0.0)
    }
}

/// Ends the walk of one that is at the end of its way.
fn end(body: &mut Body, scene: &Scene<'_>) {
    let way = body.course.way.map(|way| scene.ways.get(way).header);
    let is_short = body.course.target != Target::Quarry && way.is_some_and(|way| way.is_partial);
    if matches!(body.task, Task::Chase(_)) && body.course.target != Target::Quarry && !is_short {
        // Its target has moved on.
        body.needs_plan = true;
        return;
    }
    body.status = if is_short {
        AgentStatus::Unreachable
    } else {
        AgentStatus::Arrived
    };
    body.avoidance = Default::default();
    // A person checks its stride, so that it does not run into those who have stopped.
    if body.turn_rate == 0.0 {
        body.velocity *= 0.5;
    }
}

/// Turns a vehicle towards a velocity, and returns the one that it can drive at.
fn turn_vehicle(body: &mut Body, wanted: Vec2, seconds: f32) -> Vec2 {
    let speed = sqrt(wanted.length_squared());
    // One that is parked does not turn to step aside.
    if speed < 1e-3 || body.avoidance.pace == 0.0 {
        return body.facing * wanted.dot(body.facing);
    }
    let (heading, (sin, cos)) = (
        wanted / speed,
        libm::sincosf(min(body.turn_rate * seconds, 3.0)),
    );
    let side = if body.facing.perp_dot(heading) < 0.0 {
        -sin
    } else {
        sin
    };
    let turned = (body.facing * cos + body.facing.perp() * side).normalize_or(heading);
    body.facing = if body.facing.dot(heading) >= cos {
        heading
    } else {
        turned
    };
    let alignment = max(body.facing.dot(heading), 0.0);
    let mut share = alignment * alignment * alignment * alignment;
    if !matches!(body.task, Task::Drive(_)) {
        // Any faster and its aim would lie inside its turning circle.
        let bend = 2.0 * body.facing.perp_dot(heading).abs() * speed;
        share = min(
            share,
            body.turn_rate * body.level().distance(body.course.aim.xz()) / max(bend, 1e-6),
        );
    }
    body.avoidance.pace *= share;
    body.facing * (speed * share)
}
