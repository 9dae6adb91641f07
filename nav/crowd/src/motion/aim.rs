//! Chooses the point that an agent heads for.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Scene;
use super::swing::{is_jammed, swing_wide};
use crate::agent::AgentId;
use crate::body::{Body, FARTHEST_LOOK, Footing, Target, Task};
use crate::ground::{Floors, STOREY, has_reached};
use crate::math::{max, min, raised};
use crate::planning::way::{Leg, Way, is_cheap, sees};
use crate::status::AgentStatus;

/// On a given route it looks `2^1` metres ahead, so that it keeps to the route's shape.
const GIVEN_LOOK: u8 = 1;
/// It aims again after this share of the distance to its aim. Looking costs more than the rest of a step.
const SLACK: f32 = 0.3;
/// One agent has arrived within this many metres of its goal, and a group's within as many of its disc.
pub(super) const TOLERANCE: f32 = 0.5;
/// A chaser stops at the first of these gaps, in metres, and sets off again at the second.
const CHASE_GAPS: [f32; 2] = [0.3, 0.8];
/// A chaser's way is planned again once its target has left the end by this share of their distance.
const CHASE_DRIFT: f32 = 0.25;
/// Members of a group of this many keep most of their distance beside the way, up to these metres.
/// Otherwise an army would march in single file.
const BROAD_GROUP: u32 = 8;
const KEPT_WIDTH: f32 = 0.97;
const WIDEST: f32 = 16.0;
/// One that cannot see its way asks for another after this many seconds without headway.
const LOST_PATIENCE: f32 = 0.25;

/// Where a way ends for one agent.
struct Ending {
    /// From the last waypoint to the centre of the disc in which it stops.
    shift: Vec2,
    radius: f32,
    is_broad: bool,
}

/// Renews the aim of an agent that is going somewhere, and notices when it needs a new plan.
pub(super) fn aim(body: &mut Body, scene: &Scene<'_>, floors: &dyn Floors) {
    let way = body.course.way.map(|way| scene.ways.get(way));
    body.needs_plan |= way.is_some_and(|way| body.course.leg < way.header.shut_before);
    // Most need not wait for their group to come from memory: none of it had arrived when they last looked.
    let course = &body.course;
    let is_set =
        course.target == Target::Way && course.slack > 0.0 && course.tolerance == TOLERANCE;
    if is_set
        && way.is_some()
        && body.avoidance.stalled == 0.0
        && matches!(body.task, Task::Go { .. })
    {
        return;
    }
    let (goal, ending) = match body.task {
        Task::Go { group } => {
            let group = &scene.groups[group];
            let shift = if way.is_some_and(|way| way.header.is_partial) {
                Vec2::ZERO
            } else {
                group.shift()
            };
            (
                group.goal,
                Ending {
                    shift,
                    radius: group.radius(),
                    is_broad: group.members >= BROAD_GROUP,
                },
            )
        }
        Task::Chase(target) => {
            let Some(goal) = chase(body, scene, floors, target, way) else {
                return;
            };
            (
                goal,
                Ending {
                    shift: Vec2::ZERO,
                    radius: 0.0,
                    is_broad: false,
                },
            )
        }
        Task::Follow => (
            body.position,
            Ending {
                shift: Vec2::ZERO,
                radius: 0.0,
                is_broad: false,
            },
        ),
        _ => return,
    };
    if !body.is_under_way() || body.footing == Footing::Boarding {
        return;
    }
    let Some(way) = way else {
        (body.course.aim, body.course.target, body.needs_plan) = (goal, Target::Guess, true);
        return;
    };

    let is_held_up = body.avoidance.stalled > 0.0 && body.room < body.radius;
    if body.course.slack <= 0.0 || is_held_up || body.course.target == Target::Guess {
        let course = &mut body.course;
        let stretch = [course.along, max(course.aim_along, course.along)];
        (course.leg, course.along) = way.project(course.leg, stretch, body.position);
        let is_jammed = is_jammed(body) && way.header.kind.is_some();
        if !(is_jammed && swing_wide(body, way, floors).is_some()) {
            look_ahead(body, way, &ending, floors);
        }
    }
    let course = &mut body.course;
    course.tolerance = TOLERANCE + ending.radius;
    // Most have no need to wait for the way's points to come from memory.
    if course.target == Target::Way && ending.radius == 0.0 {
        return;
    }
    let (end, center) = (way.end(), way.end().at + raised(ending.shift, 0.0));
    if course.target == Target::End {
        course.aim = center;
    } else if course.target == Target::Guess {
        body.needs_plan |= body.avoidance.stalled > LOST_PATIENCE;
    } else if ending.radius > 0.0 {
        // A large disc is entered long before its centre is in view.
        let is_inside = body.position.xz().distance(center.xz()) <= course.tolerance;
        if is_inside
            && end.along - course.along <= course.tolerance
            && way.link_before(course.leg, end.along).is_none()
        {
            (course.aim, course.target) = (center, Target::End);
        }
    }
}

/// Aims straight at a target that is in view. Otherwise returns where it is.
fn chase(
    body: &mut Body,
    scene: &Scene<'_>,
    floors: &dyn Floors,
    target: AgentId,
    way: Option<Way<'_>>,
) -> Option<Vec3> {
    let Some(disc) = scene.disc_of(target) else {
        // The step's last pass makes it idle.
        body.needs_plan = true;
        return None;
    };
    let (distance, reach) = (
        body.level().distance(disc.at.xz()),
        body.radius + disc.radius,
    );
    let end = (distance <= f32::from(1u8 << FARTHEST_LOOK) + reach)
        .then(|| floors.cast(body.position, disc.at.xz()));
    // A wide chaser may not fit where its target stands.
    let is_in_view = end.flatten().is_some_and(|end| {
        let is_there =
            end.point.xz().distance(disc.at.xz()) <= max(body.radius - disc.radius, 0.0) + 0.01;
        is_there && (end.point.y - disc.at.y).abs() < STOREY
    });
    if is_in_view && body.footing == Footing::Floor {
        if body.has_ended() && distance > reach + CHASE_GAPS[1] {
            body.status = AgentStatus::Moving;
        } else if body.has_ended() {
            body.status = AgentStatus::Arrived;
        }
        let course = &mut body.course;
        (course.aim, course.target, course.tolerance, course.slack) =
            (disc.at, Target::Quarry, reach + CHASE_GAPS[0], 0.0);
        return None;
    }
    if body.course.target == Target::Quarry {
        (body.course.target, body.needs_plan) = (Target::Guess, true);
    }
    if body.status == AgentStatus::Arrived {
        body.status = AgentStatus::Moving;
    }
    body.needs_plan |= way
        .is_none_or(|way| way.header.goal.distance(disc.at) > max(CHASE_DRIFT * distance, reach));
    Some(disc.at)
}

/// Aims at the farthest point in view, of those 16, 8, 4, 2 and 1 m along the way.
fn look_ahead(body: &mut Body, way: Way<'_>, ending: &Ending, floors: &dyn Floors) {
    // From this look on it keeps its distance beside the way.
    let abreast = match (is_jammed(body), ending.is_broad) {
        (true, _) => FARTHEST_LOOK - 1,
        (false, true) => FARTHEST_LOOK,
        (false, false) => u8::MAX,
    };
    let (position, course, end) = (body.position, &mut body.course, way.end());
    let farthest = if way.header.kind.is_some() {
        FARTHEST_LOOK
    } else {
        GIVEN_LOOK
    };
    let (leg, along, mut tried) = (course.leg, course.along, f32::INFINITY);
    // What was out of view a moment ago mostly still is, so it looks at most twice as far as it did.
    let looks = (0..=farthest.min(course.look + 1)).rev();
    let mut take = |at: Vec3, aim_along, target, look| {
        let slack = SLACK * position.xz().distance(at.xz());
        (
            course.aim,
            course.aim_along,
            course.target,
            course.look,
            course.slack,
        ) = (at, aim_along, target, look, slack);
    };
    for look in looks {
        let wanted = along + f32::from(1u8 << look);
        let (reach, target) = match way.link_before(leg, wanted) {
            Some(start) => (start, Target::Link),
            None if wanted >= end.along => (end.along, Target::End),
            None => (wanted, Target::Way),
        };
        if core::mem::replace(&mut tried, reach) == reach {
            continue;
        }
        let sample = way.sample(leg, reach);
        if target == Target::End && ending.shift != Vec2::ZERO {
            let center = floors.cast(position, end.at.xz() + ending.shift);
            let center = center
                .filter(|it| it.normal.is_none() && is_cheap(floors, position, it.cost, &sample));
            if let Some(center) =
                center.filter(|it| floors.cost_between(it.point, end.at).is_some())
            {
                return take(center.point, reach, target, look);
            }
        }
        if look >= abreast && target == Target::Way {
            let here = way.sample(leg, along).at.xz();
            let right = (sample.at.xz() - here).normalize_or_zero().perp();
            // It closes up over the last stretch, to meet its group's disc.
            let widest = min(WIDEST, 0.5 * (end.along - reach));
            let aside = min(
                max(KEPT_WIDTH * right.dot(position.xz() - here), -widest),
                widest,
            );
            let beside = sample.at.xz() + right * aside;
            let walked = floors
                .cast(position, beside)
                .filter(|it| has_reached(it, beside) && it.cost <= sample.cost);
            if let Some(walked) =
                walked.filter(|it| floors.cost_between(it.point, sample.at).is_some())
            {
                return take(walked.point, reach, target, look);
            }
        }
        if sees(floors, position, &sample) {
            return take(sample.at, reach, target, look);
        }
    }
    let reach = way
        .link_before(leg, along + 1.0)
        .unwrap_or(min(along + 1.0, end.along));
    let ahead = way.sample(leg, reach);
    if ahead.has_drop
        || way.points[leg as usize].leg == Leg::Drop
            && position.y > way.points[leg as usize].at.y + 0.1
    {
        return take(ahead.at, reach, Target::Drop, 0);
    }
    // It has been pushed round a corner, or the next one is very tight.
    let corner = way
        .points
        .get(leg as usize + 1)
        .filter(|it| it.along < reach)
        .map(|it| it.along);
    for back in corner.into_iter().chain([along]) {
        let sample = way.sample(leg, back);
        if position.xz().distance(sample.at.xz()) > 0.1
            && floors.cost_between(position, sample.at).is_some()
        {
            return take(sample.at, reach, Target::Way, 0);
        }
    }
    take(ahead.at, reach, Target::Guess, 0);
}
