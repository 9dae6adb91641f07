//! Takes from an agent's velocity what would run into walls and other agents.

use alloc::vec::Vec;

use glam::{Vec2, Vec3Swizzles};

use super::Scene;
use super::chunk::{Chunk, Contact, Limits, MOST_CONTACTS, Touching, Wall};
use super::peer::{Peer, Role};
use super::separate::parting;
use crate::body::{Body, Task};
use crate::ground::Floors;
use crate::lanes::{Vec2x4, all, greater, lesser, set_in, sum};
use crate::math::{max, min, raised, sqrt};
use crate::status::AgentStatus;

/// It brakes for those within this gap in metres, or within as far as it goes in these seconds.
pub(super) const BRAKING_GAP: f32 = 0.4;
pub(super) const BRAKING_TIME: f32 = 0.13;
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
/// A wall within this gap in metres takes part in the step.
const WALL_GAP: f32 = 0.15;
/// One that has arrived gives up its place to a stranger, or if it is thrown at this many metres a second.
const THROWN: f32 = 3.0;
/// For a stranger who is stuck it does so for these seconds, and each of those behind it for this many
/// fewer. Otherwise the arrived would stand round the stranger like a wall.
const ROOM_FOR: f32 = 1.0;
const ROOM_DECAY: f32 = 0.05;

/// Whether [`brake`] may have something to do for an agent. It is too hard to guess for a branch.
#[inline(always)]
pub(super) fn is_needed(body: &Body) -> bool {
    !body.avoidance.is_alone | (body.room < WALL_GAP) | (body.status == AgentStatus::Arrived)
}

/// Leaves an agent as much of its velocity as it may have, and lists its contacts.
#[inline(always)]
pub(super) fn brake(body: &mut Body, place: usize, scene: &Scene<'_>, chunk: &mut Chunk) {
    let (own, mut velocity) = (&scene.peers[place], body.velocity);
    let mut walls = [Wall::NONE; 2];
    if body.room < WALL_GAP {
        walls = nearest_walls(body, own, scene.floors[usize::from(body.kind)]);
        for wall in &walls {
            let allowed = max(wall.gap(body.level()), 0.0) / scene.clock.seconds;
            velocity -= wall.normal * min(velocity.dot(wall.normal) + allowed, 0.0);
        }
    }
    let first = chunk.contacts.len();
    if body.task != Task::Hold && !body.avoidance.is_alone {
        let range = max(
            BRAKING_GAP,
            min(BRAKING_TIME * sqrt(velocity.length_squared()), 4.0),
        );
        let near = scene.neighbours.list(
            body.position,
            body.radius + range,
            place,
            MOST_CONTACTS - 4,
            &mut chunk.list,
        );
        if !near.is_empty() {
            chunk.limits.clear();
            for &places in near.iter().take(MOST_CONTACTS / 4) {
                chunk
                    .limits
                    .push(meet(place, places, scene, &mut chunk.contacts));
            }
            velocity = within(&chunk.limits, velocity);
            chunk.touching.push(Touching {
                place: place as u32,
                end: chunk.contacts.len() as u32,
                walls,
            });
        }
    }
    if body.is_settled() {
        make_room(body, own, &chunk.contacts[first..], scene);
    }
    body.velocity = velocity;
}

/// Frees one that has arrived from its place, if somebody must get past.
fn make_room(body: &mut Body, own: &Peer, contacts: &[Contact], scene: &Scene<'_>) {
    let (mut is_moved, yielding) = (false, &mut body.avoidance.yielding);
    for other in contacts.iter().map(|it| &scene.peers[it.other as usize]) {
        let is_stranger = !own.rests_with(other);
        let passed_on = if is_stranger && other.is_stuck() {
            ROOM_FOR
        } else {
            other.yielding() - ROOM_DECAY
        };
        if is_stranger || other.is(Role::Arrived) {
            *yielding = max(*yielding, passed_on);
        }
        is_moved |= is_stranger;
    }
    if is_moved
        || *yielding > 0.0
        || body.avoidance.sidestep != Vec2::ZERO
        || body.turn_rate > 0.0
        || own.velocity().length_squared() > THROWN * THROWN
    {
        body.course.aim = body.position;
    }
}

/// The nearest wall, and one that it would meet in getting clear of that.
fn nearest_walls(body: &mut Body, own: &Peer, floors: &dyn Floors) -> [Wall; 2] {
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
        (body.room < WALL_GAP && own.is_pressed()).then(|| floors.nearest_wall(probe, range));
    let second = second
        .flatten()
        .filter(|it| it.normal.dot(first.normal) < 0.7);
    [plane(first), second.map_or(Wall::NONE, plane)]
}

/// Adds those of four neighbours that an agent avoids to its contacts.
#[inline(always)]
fn meet(place: usize, places: [u32; 4], scene: &Scene<'_>, contacts: &mut Vec<Contact>) -> Limits {
    let own = &scene.peers[place];
    let others = own.sees(place, places, scene.peers);
    let (reach, share) = (others.radius + all(own.radius()), others.share);
    let distance = others.offset.dot(others.offset).sqrt();
    let is_apart = distance.simd_gt(all(1e-6));
    let mut normal = others.offset * (others.heeded & is_apart & (all(1.0) / distance));
    for lane in set_in(others.heeded & !is_apart) {
        [normal.x.as_mut_array()[lane], normal.y.as_mut_array()[lane]] =
            parting(place, places[lane] as usize).into();
    }
    let relief = all(own.radius())
        .simd_gt(all(2.0) * others.radius)
        .select(all(WIDE_RELIEF), all(PRESS_RELIEF));
    let nudge = if own.is(Role::Moving) {
        !others.arrived & all(NUDGE)
    } else {
        all(NUDGE)
    };
    let room = greater(distance - reach + nudge - relief * others.press, all(0.0));
    let barging = lesser(
        greater((all(1.0) - share) / greater(share, all(1e-3)), all(1.0)),
        all(MOST_BARGING),
    );
    let following = all(FOLLOWING) * greater(others.velocity.dot(normal), all(0.0));

    let (reaches, shares) = (reach.to_array(), share.to_array());
    for lane in set_in(others.heeded) {
        contacts.push(Contact {
            other: places[lane],
            reach: reaches[lane],
            share: shares[lane],
        });
    }
    Limits {
        normal,
        allowed: room * barging * all(1.0 / CLOSING_TIME) + following,
    }
}

/// About the nearest velocity that keeps to the limits.
#[inline(always)]
fn within(limits: &[Limits], mut velocity: Vec2) -> Vec2 {
    for _ in 0..2 {
        let (mut total, mut squares) = (Vec2x4::default(), all(0.0));
        for &Limits { normal, allowed } in limits {
            let excess = greater(Vec2x4::splat(velocity).dot(normal) - allowed, all(0.0));
            (total, squares) = (total + normal * excess, squares + excess * excess);
        }
        let total = total.sum();
        if total.length_squared() < 1e-12 {
            break;
        }
        velocity -= total * min(sum(squares) / total.length_squared(), 2.0);
    }
    velocity
}
