//! Spreads a jam out from a corner. Every way touches the corners that it passes, so an army that kept
//! to its ways would pass each in single file.

use glam::{Vec2, Vec3Swizzles};

use crate::body::{Body, Course, FARTHEST_LOOK, Target};
use crate::ground::Floors;
use crate::math::min;
use crate::planning::way::{Sample, Way, sees};

/// An agent is jammed while others press on it, and it makes less than this share of its speed.
const JAMMED: f32 = 0.95;
/// It looks for a wall round this many points of its way, this many metres apart.
const PROBES: u8 = 6;
const PROBE_SPACING: f32 = 6.0;
/// From where it swings to, it must see its way this many metres beyond the corner.
const BEYOND: f32 = 4.0;
/// It swings out by up to the first of these metres, where there are the second.
const WIDEST: f32 = 24.0;
const NARROWEST: f32 = 3.0;
/// One that keeps right needs this many, or it would swing into the oncoming stream of a corridor.
const NARROWEST_SHARED: f32 = 12.0;
/// It passes the corner at this share of its distance from it, so that none crosses another's path,
/// and takes at most this share of the room.
const KEPT_DISTANCE: f32 = 0.9;
const TAKEN_ROOM: f32 = 0.8;
/// It keeps that aim for this share of the distance to it.
const SLACK: f32 = 0.5;

pub(super) fn is_jammed(body: &Body) -> bool {
    body.press > 0.0 && body.velocity.dot(body.avoidance.direction) < JAMMED * body.avoidance.pace
}

/// Aims at a point outside the next corner of the way, if there is room there.
pub(super) fn swing_wide(body: &mut Body, way: Way<'_>, floors: &dyn Floors) -> Option<()> {
    let (position, leg) = (body.position, body.course.leg);
    let (along, outwards) = next_corner(body, way, floors)?;
    let (corner, after) = (way.sample(leg, along), way.sample(leg, along + BEYOND));
    let is_walked = !after.has_drop && way.link_before(leg, along + BEYOND).is_none();
    if !is_walked || along + 2.0 * BEYOND > way.end().along {
        return None;
    }
    let out = |by: f32| {
        Some(
            floors
                .cast(corner.at, corner.at.xz() + outwards * by)?
                .point,
        )
    };
    let least = if body.avoidance.turn > 0.0 {
        NARROWEST_SHARED
    } else {
        NARROWEST
    };
    let room = Some(out(WIDEST)?.xz().distance(corner.at.xz())).filter(|&room| room > least)?;
    let swing = min(
        KEPT_DISTANCE * position.xz().distance(corner.at.xz()),
        TAKEN_ROOM * room,
    );
    let is_in_view =
        |&at: &_| sees(floors, at, &after) && sees(floors, position, &Sample { at, ..corner });
    let wide = [swing, swing / 2.0]
        .into_iter()
        .filter_map(out)
        .find(is_in_view)?;
    let course = &mut body.course;
    (course.aim, course.aim_along, course.target) = (wide, along, Target::Way);
    (course.look, course.slack) = (FARTHEST_LOOK, SLACK * position.xz().distance(wide.xz()));
    Some(())
}

/// How far along it the way next passes a wall, and the direction away from that.
fn next_corner(body: &Body, way: Way<'_>, floors: &dyn Floors) -> Option<(f32, Vec2)> {
    let Course { leg, along, .. } = body.course;
    (0..PROBES).find_map(|probe| {
        let from = along + f32::from(probe) * PROBE_SPACING;
        let middle = way.sample(leg, from + PROBE_SPACING / 2.0).at;
        let wall = floors.nearest_wall(middle, PROBE_SPACING / 2.0 + body.radius)?;
        let (_, nearest) = way.project(leg, [from, from + PROBE_SPACING], wall.point);
        let outwards = (way.sample(leg, nearest).at - wall.point)
            .xz()
            .try_normalize()?;
        (nearest > along + 1.0).then_some((nearest, outwards))
    })
}
