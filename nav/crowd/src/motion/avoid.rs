//! Decides, a few times a second, how an agent gets past those round it.

use glam::{Vec2, Vec3Swizzles};
use wide::f32x4;

use super::aim::TOLERANCE;
use super::brake::{BRAKING_GAP, BRAKING_TIME};
use super::peer::{Peer, Role};
use super::{Scene, THINKING_RATE};
use crate::body::{Body, Footing, Target, Task};
use crate::ground::Floors;
use crate::lanes::{Vec2x4, all, greater, lesser, set_in, sum};
use crate::math::{capped, max, min, raised};
use crate::neighbours::List;

/// A mover scans a disc this far ahead, whose radius is this much more than touching. The idle scan
/// one round themselves. All in metres.
const SCAN_AHEAD: f32 = 2.0;
const SCAN_MARGIN: f32 = 2.4;
const IDLE_MARGIN: f32 = 1.0;
/// It heeds no more than this many, which only a heap of agents exceeds.
const MOST_HEEDED: usize = 192;
/// By changing their velocities, two agents may be as much nearer at the next thought as one goes in
/// these seconds. Above this many metres a second the scan is too small to tell.
const SWERVE: f32 = 0.1;
const FASTEST_ALONE: f32 = 6.0;
/// The gap that a sidestep tries to leave, in metres, and how much sooner than needed it does.
const CLEARANCE: f32 = 0.2;
const SIDESTEP_GAIN: f32 = 1.4;
/// Those who would meet more squarely than this share of their radii both go right.
const HEAD_ON: f32 = 0.1;
/// How much oncoming agents turn one to the right, how much of its turn a leader passes on, and the
/// largest turn. Without these, two streams take three times as long to pass in a corridor.
const KEEP_RIGHT: f32 = 0.8;
const INHERITED_TURN: f32 = 0.9;
const MAX_TURN: f32 = 2.0;
/// An inherited turn also loses this much at each agent, so that it dies out down a column.
const TURN_DECAY: f32 = 0.1;
/// Those who will pass this many metres clear on the left cause no turn.
const PASSING_GAP: f32 = 0.3;
/// A turn needs this many metres free of walls.
const TURNING_ROOM: f32 = 2.3;
/// After this many seconds stalled against a wall, it heads straight for its aim.
const WALL_PATIENCE: f32 = 1.5;
/// After the first of these seconds stalled near a wall it gives way for the second, and each follower for
/// the third less than the one before. Without this, doors deadlock.
const YIELD_AFTER: f32 = 0.6;
const YIELD_FOR: f32 = 1.0;
const YIELD_DECAY: f32 = 0.02;
pub(super) const NEAR_WALL: f32 = 1.0;
/// Of two equals, the one that heads more along this has the right of way. Few doors are square to it.
const PRIORITY: Vec2 = Vec2::new(0.92, 0.39);
/// Agents touch within this gap, in metres.
const TOUCHING: f32 = 0.15;
/// After this many seconds stalled against one who has arrived, it has arrived too.
const ARRIVAL_PATIENCE: f32 = 1.5;
/// Within this many times the radius of its group's disc, it stops at once on meeting one.
const LOOSE_DISC: f32 = 1.3;
/// It looks this many metres ahead for a way past those who hold, among at most this many.
const DETOUR_REACH: f32 = 2.0;
const MOST_HOLDERS: usize = 24;
/// The cosines of the sixteenths of a turn.
const COSINES: [f32; 16] = {
    let [a, b, c] = [0.923_879_5, core::f32::consts::FRAC_1_SQRT_2, 0.382_683_43];
    [
        1.0, a, b, c, 0.0, -c, -b, -a, -1.0, -a, -b, -c, 0.0, c, b, a,
    ]
};

/// A direction, turned to the right by sixteenths of a turn.
#[inline(always)]
pub(super) fn borne(direction: Vec2, bearing: i8) -> Vec2 {
    if bearing == 0 {
        return direction;
    }
    let cosine = |bearing: i8| COSINES[(bearing & 15) as usize];
    direction * cosine(bearing) + direction.perp() * cosine(bearing.wrapping_sub(4))
}

/// Renews `body.avoidance`, given the direction of its aim or zero. Returns whether it has got as near to
/// its goal as others will let it.
pub(super) fn avoid(
    body: &mut Body,
    place: usize,
    straight: Vec2,
    scene: &Scene<'_>,
    floors: &dyn Floors,
    list: &mut List,
) -> bool {
    let (own, old) = (&scene.peers[place], body.avoidance);
    let (is_moving, direction) = (straight != Vec2::ZERO, borne(straight, old.bearing));
    let (ahead, margin) = if is_moving {
        (straight * SCAN_AHEAD, SCAN_MARGIN)
    } else {
        (Vec2::ZERO, IDLE_MARGIN)
    };
    let intent = (body.velocity + direction * old.pace) * 0.5;

    // Only those whose ways end where its own does can stop it.
    let is_partial = || {
        body.course
            .way
            .is_some_and(|way| scene.ways.headers[way].is_partial)
    };
    let is_stalled = old.stalled > YIELD_AFTER;

    let (mut sidestep, mut oncoming, mut inherited) = (Vec2x4::default(), all(0.0), all(0.0));
    let (mut has_arrived, mut meets_mate, mut yielding) = (false, false, old.yielding);
    let lonely_gap = max(BRAKING_GAP, BRAKING_TIME * old.pace) + SWERVE * max(old.pace, 2.0);
    let mut is_near = all(0.0);
    let (mut holders, mut holder_count) = ([0; MOST_HOLDERS], 0);
    let (center, heading) = (body.position + raised(ahead, 0.0), Vec2x4::splat(direction));
    for &places in scene
        .neighbours
        .list(center, body.radius + margin, place, MOST_HEEDED, list)
    {
        let others = own.sees(place, places, scene.peers);
        let (offset, reach, mut heeded) = (
            others.offset,
            others.radius + all(own.radius()),
            others.heeded,
        );
        // How near they will be if each keeps its velocity.
        let later =
            offset + (others.velocity - Vec2x4::splat(body.velocity)) * all(1.0 / THINKING_RATE);
        let limit = reach + all(lonely_gap);
        is_near |= heeded & lesser(offset.dot(offset), later.dot(later)).simd_lt(limit * limit);
        if own.is(Role::Arrived) {
            heeded &= !others.resting_with(own, scene.peers);
        }
        if is_moving {
            for lane in set_in(heeded & others.holding).take(MOST_HOLDERS - holder_count) {
                (holders[holder_count], holder_count) = (places[lane], holder_count + 1);
            }
            heeded &= !others.holding;
        }
        let (is_ahead, agreement) = (
            heeded & offset.dot(heading).simd_gt(all(0.0)),
            heading.dot(others.direction),
        );
        let closing = Vec2x4::splat(intent) - others.intent;
        let is_nearing = heeded
            & offset.dot(closing).simd_gt(all(0.0))
            & closing.dot(closing).simd_gt(all(1e-4));
        let is_oncoming = is_ahead & agreement.simd_lt(all(0.0));
        // In a marching column there are neither.
        if (is_nearing | is_oncoming).any() {
            let (from_center, range) = (offset - Vec2x4::splat(ahead), reach + all(margin));
            let weight = others.share * (all(1.0) - from_center.dot(from_center) / (range * range));
            sidestep = sidestep + dodge(offset, reach, closing, is_nearing) * (heeded & weight);
            let is_in_way = offset.across(heading).simd_gt(-(reach + all(PASSING_GAP)));
            oncoming += is_oncoming & is_in_way & (weight * -agreement);
        }
        inherited = greater(
            inherited,
            is_ahead & (others.turn * agreement - all(TURN_DECAY)),
        );

        let touch = reach + all(TOUCHING);
        let touches = is_ahead & offset.dot(offset).simd_lt(touch * touch);
        if (touches & (others.stopped | others.arrived)).any() {
            meets_mate |= (touches
                & if is_partial() {
                    others.stopped
                } else {
                    others.arrived
                })
            .any();
        }
        for lane in set_in(touches).take(if old.stalled > 0.0 { 4 } else { 0 }) {
            let other = &scene.peers[places[lane] as usize];
            has_arrived |= body.course.target == Target::End
                && other.at().distance(body.course.aim.xz()) < own.radius() + other.radius();
            if direction.dot(other.direction()) > 0.0 {
                yielding = max(yielding, other.yielding() - YIELD_DECAY);
            } else if is_stalled && body.room < NEAR_WALL && gives_way(own, other) {
                yielding = YIELD_FOR;
            }
        }
    }
    // Each was turned to the right.
    let (mut sidestep, oncoming) = (sidestep.sum().perp(), sum(oncoming));
    let inherited = inherited.to_array().into_iter().fold(0.0, max);

    let mut turn = min(
        max(KEEP_RIGHT * oncoming, INHERITED_TURN * inherited),
        MAX_TURN,
    );
    if turn < 0.02 || body.footing == Footing::Boarding {
        (turn, yielding) = (
            0.0,
            if body.footing == Footing::Boarding {
                0.0
            } else {
                yielding
            },
        );
    } else if body.room < TURNING_ROOM {
        let is_free = |&turn: &f32| {
            let end =
                own.at() + (direction + direction.perp() * turn).normalize_or_zero() * TURNING_ROOM;
            floors
                .cast(body.position, end)
                .is_some_and(|end| end.normal.is_none())
        };
        turn = [1.0, 0.5, 0.25, 0.125]
            .map(|share| turn * share)
            .into_iter()
            .find(is_free)
            .unwrap_or(0.0);
    }
    if old.stalled > WALL_PATIENCE && body.room < TOUCHING {
        (turn, sidestep) = (0.0, Vec2::ZERO);
    }
    let avoidance = &mut body.avoidance;
    // One that is thrown, or is faster than its scan allows for, must look on every step.
    let fastest = min(old.pace + 0.5, FASTEST_ALONE);
    avoidance.is_alone = is_near.none() && body.velocity.length_squared() <= fastest * fastest;
    (avoidance.sidestep, avoidance.turn) = (capped(sidestep, body.speed), turn);
    if !matches!(body.task, Task::Drive(_)) {
        avoidance.yielding = yielding;
        has_arrived |= pass_holders(body, straight, &holders[..holder_count], scene.peers);
    }
    let is_at_disc = || {
        let Task::Go { group } = body.task else {
            return false;
        };
        let radius = scene.groups[group].radius();
        let left = body
            .course
            .way
            .map(|way| scene.ways.get(way).end().along - body.course.aim_along);
        left.is_some_and(|left| {
            left + body.level().distance(body.course.aim.xz())
                <= LOOSE_DISC * radius + 2.0 * body.radius + TOLERANCE
        })
    };
    (has_arrived || meets_mate) && old.stalled > ARRIVAL_PATIENCE || meets_mate && is_at_disc()
}

/// The velocities that take an agent clear of those at `offset`, which it nears at `closing`, before they
/// are turned to the right.
#[inline(always)]
fn dodge(offset: Vec2x4, reach: f32x4, closing: Vec2x4, is_nearing: f32x4) -> Vec2x4 {
    let (approach, squared) = (offset.dot(closing), closing.dot(closing));
    let inverse = all(1.0) / squared.sqrt();
    let miss = offset.across(closing) * inverse;
    let lack = reach + all(CLEARANCE) - miss.abs();
    let size = all(SIDESTEP_GAIN) * lack / greater(approach * inverse, all(0.5));
    let is_due = is_nearing & lack.simd_gt(all(0.0));
    closing * (is_due & miss.simd_lt(all(HEAD_ON) * reach).select(size, -size))
}

fn gives_way(own: &Peer, other: &Peer) -> bool {
    let has_priority = match other.radius() == own.radius() {
        true => other.direction().dot(PRIORITY) > own.direction().dot(PRIORITY),
        false => other.radius() > own.radius(),
    };
    other.is(Role::Moving) && other.yielding() <= 0.0 && has_priority
}

/// Bears off just enough to clear those who hold, and keeps to the side that it chose until it is past
/// them, so that it follows a line to its end. Returns whether one stands on its goal.
fn pass_holders(body: &mut Body, straight: Vec2, holders: &[u32], peers: &[Peer]) -> bool {
    let (at, aim, avoidance) = (body.level(), body.course.aim.xz(), &mut body.avoidance);
    if holders.is_empty() {
        (avoidance.bearing, avoidance.shut_sides) = (0, 0);
        return false;
    }
    let holders = holders.iter().map(|&number| &peers[number as usize]);
    let is_on_goal = |it: &Peer| {
        matches!(
            body.course.target,
            Target::End | Target::Quarry | Target::Link
        ) && it.at().distance(aim) < body.radius + it.radius()
    };
    let reach = min(DETOUR_REACH, at.distance(aim));
    let is_free = |bearing: i8| {
        let direction = borne(straight, bearing);
        holders.clone().filter(|it| !is_on_goal(it)).all(|holder| {
            let (offset, width) = (holder.at() - at, body.radius + holder.radius());
            let along = min(offset.dot(direction), reach);
            along <= 0.0 || offset.distance_squared(direction * along) >= width * width
        })
    };
    if is_free(0) {
        (avoidance.bearing, avoidance.shut_sides) = (0, 0);
        return holders.clone().any(is_on_goal);
    }
    let mut side = avoidance.bearing.signum();
    if side != 0 && avoidance.stalled > YIELD_AFTER && body.room < TOUCHING {
        (side, avoidance.shut_sides, avoidance.stalled) =
            (-side, (avoidance.shut_sides + 1).min(2), 0.0);
    }
    let bearings = (1..=12)
        .flat_map(|turn| [turn, -turn])
        .filter(|&it: &i8| side == 0 || it.signum() == side);
    // With both ends shut it waits for a gap.
    avoidance.bearing = bearings
        .filter(|_| avoidance.shut_sides < 2)
        .find(|&it| is_free(it))
        .unwrap_or(0);
    false
}
