//! Gives an agent its velocity for a step.

use glam::{Vec2, Vec3Swizzles};

use super::avoid::{avoid, borne};
use super::separate::{Chunk, Contact, MOST_CONTACTS, Touching, Wall};
use super::{Scene, aim};
use crate::body::{Body, Footing, Target, Task};
use crate::ground::Floors;
use crate::math::{capped, max, min, mix, raised, sqrt};
use crate::status::AgentStatus;

/// The seconds over which a velocity follows the wanted one.
const RESPONSE: f32 = 0.12;
/// One that gives way backs off at this share of its speed.
const YIELD_SPEED: f32 = 0.2;
/// It brakes for those within this gap in metres, or within as far as it goes in these seconds.
const BRAKING_GAP: f32 = 0.4;
const BRAKING_TIME: f32 = 0.13;
/// It may close a gap, and this many metres more, in these seconds. The more lets it nudge others aside.
const NUDGE: f32 = 0.05;
const CLOSING_TIME: f32 = 0.15;
/// It holds back by this many times another's press, so that pressure does not build up in a queue.
const PRESS_RELIEF: f32 = 1.2;
/// One that is over twice as wide holds back less, or it would crawl behind its own bow wave.
const WIDE_RELIEF: f32 = 0.3;
/// A heavier agent closes up to this many times faster.
const MOST_BARGING: f32 = 8.0;
/// It counts on this share of the speed of one that moves away.
const FOLLOWING: f32 = 0.95;
/// Walls are looked for within this many metres of its edge, and again when fewer than these may be left.
const WALL_RANGE: f32 = 5.0;
const WALL_MARGIN: f32 = 2.3;
/// A wall within this gap in metres takes part in the step.
const WALL_GAP: f32 = 0.15;
/// It waits for a link this many metres short of touching one who is at the start.
const QUEUE_GAP: f32 = 0.9;
/// One that has arrived gives up its place to a stranger, or if it is thrown at this many metres a second.
const THROWN: f32 = 3.0;

/// Returns where the agent would be after the step if nobody pushed it.
#[inline]
pub(super) fn steer(body: &mut Body, place: usize, scene: &Scene<'_>, chunk: &mut Chunk) -> Vec2 {
    let at = body.level();
    if !body.is_on_floor() {
        return at;
    }
    let (floors, seconds) = (scene.floors[usize::from(body.kind)], scene.clock.seconds);
    let is_aimless = body.course.slack <= 0.0
        && body.course.target != Target::Quarry
        && body.is_under_way()
        && (body.course.aim.xz() - at).length_squared()
            <= body.velocity.length_squared() * seconds * seconds;
    let thinks = scene.clock.is_turn_of(body.id.index) || is_aimless;
    if thinks {
        if body.room < WALL_MARGIN {
            let range = body.radius + WALL_RANGE;
            body.room = floors
                .nearest_wall(body.position, range)
                .map_or(range, |wall| wall.distance)
                - body.radius;
        }
        aim::aim(body, scene, floors);
    }
    let (mut straight, mut pace) = wish(body, scene);
    body.avoidance.pace = pace;
    if thinks && body.task != Task::Hold && avoid(body, place, straight, scene, floors) {
        end(body, scene);
        (straight, pace) = (Vec2::ZERO, 0.0);
    }

    let avoidance = &mut body.avoidance;
    let direction = if avoidance.bearing == 0 {
        straight
    } else {
        borne(straight, avoidance.bearing)
    };
    let mut wanted = match (avoidance.yielding > 0.0, pace > 0.0) {
        (true, true) => direction * (-YIELD_SPEED * pace) + avoidance.sidestep,
        _ => (direction + direction.perp() * avoidance.turn) * pace + avoidance.sidestep,
    };
    wanted = capped(wanted, if pace > 0.0 { pace } else { body.speed });
    (avoidance.direction, avoidance.pace) = (direction, pace);
    if body.turn_rate > 0.0 {
        wanted = turn_vehicle(body, wanted, seconds);
    }
    let change = (wanted - body.velocity) * (seconds / RESPONSE);
    let mut velocity = body.velocity + capped(change, body.acceleration * seconds);

    let mut walls = [Wall::NONE; 2];
    if body.room < WALL_GAP {
        walls = nearest_walls(body, floors);
        for wall in &walls {
            velocity -= wall.normal
                * min(
                    velocity.dot(wall.normal) + max(wall.gap(at), 0.0) / seconds,
                    0.0,
                );
        }
    }
    let first = chunk.contacts.len();
    if body.task != Task::Hold {
        velocity = brake(body, place, velocity, scene, chunk);
        if chunk.contacts.len() > first {
            chunk.touching.push(Touching {
                place: place as u32,
                end: chunk.contacts.len() as u32,
                walls,
            });
        }
    }
    if body.is_settled() {
        let own = &scene.peers[place];
        let is_stranger = |contact: &Contact| !own.rests_with(&scene.peers[contact.other as usize]);
        let is_moved = body.avoidance.sidestep != Vec2::ZERO
            || body.turn_rate > 0.0
            || body.velocity.length_squared() > THROWN * THROWN;
        if is_moved || chunk.contacts[first..].iter().any(is_stranger) {
            body.course.aim = body.position;
        }
    }
    body.velocity = velocity;
    at + velocity * seconds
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

/// The nearest wall, and one that it would meet in getting clear of that.
fn nearest_walls(body: &mut Body, floors: &dyn Floors) -> [Wall; 2] {
    let range = body.radius + WALL_GAP;
    let plane = |wall: underfoot_nav::NearestWall| {
        let normal = wall.normal.xz();
        Wall {
            normal,
            limit: wall.point.xz() + normal * body.radius,
        }
    };
    let Some(first) = floors.nearest_wall(body.position, 2.0 * range) else {
        body.room = 2.0 * range - body.radius;
        return [Wall::NONE; 2];
    };
    body.room = first.distance - body.radius;
    let probe = body.position + raised(first.normal.xz() * min(body.radius, WALL_GAP), 0.0);
    let second =
        (body.room < WALL_GAP && body.press > 0.0).then(|| floors.nearest_wall(probe, range));
    let second = second
        .flatten()
        .filter(|it| it.normal.dot(first.normal) < 0.7);
    [plane(first), second.map_or(Wall::NONE, plane)]
}

/// Lists an agent's contacts, and takes from its velocity what would run into them.
#[inline(always)]
fn brake(
    body: &Body,
    place: usize,
    mut velocity: Vec2,
    scene: &Scene<'_>,
    chunk: &mut Chunk,
) -> Vec2 {
    let own = &scene.peers[place];
    let range = max(
        BRAKING_GAP,
        min(BRAKING_TIME * sqrt(velocity.length_squared()), 4.0),
    );
    let Chunk {
        contacts, limits, ..
    } = chunk;
    limits.clear();
    scene
        .neighbours
        .scan(body.position, body.radius + range, |number| {
            let other = &scene.peers[number];
            if number != place && own.avoids(other) {
                let (offset, reach) = (other.at - own.at, own.radius + other.radius);
                let distance = sqrt(offset.length_squared());
                let normal = if distance > 1e-6 {
                    offset / distance
                } else {
                    parting(place, number)
                };
                let relief = if own.radius > 2.0 * other.radius {
                    WIDE_RELIEF
                } else {
                    PRESS_RELIEF
                };
                let nudge = if own.follows(other) { 0.0 } else { NUDGE };
                let room = max(distance - reach + nudge - relief * other.press, 0.0);
                let share = own.share(other);
                let barging = min(max((1.0 - share) / max(share, 1e-3), 1.0), MOST_BARGING);
                let allowed = room * barging * (1.0 / CLOSING_TIME)
                    + FOLLOWING * max(other.velocity.dot(normal), 0.0);
                limits.push((normal, allowed));
                contacts.push(Contact {
                    other: number as u32,
                    reach,
                    share,
                });
            }
            limits.len() < MOST_CONTACTS
        });
    for _ in 0..2 {
        let (mut sum, mut squares) = (Vec2::ZERO, 0.0);
        for &(normal, allowed) in limits.iter() {
            let excess = max(velocity.dot(normal) - allowed, 0.0);
            (sum, squares) = (sum + normal * excess, squares + excess * excess);
        }
        if sum.length_squared() < 1e-12 {
            break;
        }
        velocity -= sum * min(squares / sum.length_squared(), 2.0);
    }
    velocity
}

/// The direction from one agent to another that is at the very same point.
#[cold]
pub(super) fn parting(own: usize, other: usize) -> Vec2 {
    let hash = mix((own.min(other) as u64) << 32 | own.max(other) as u64);
    let direction = Vec2::new(hash as i16 as f32, (hash >> 16) as i16 as f32).normalize_or(Vec2::X);
    if own < other { direction } else { -direction }
}
