//! Brings agents whose floor was blown away or built over to the nearest one.

use glam::{Vec2, Vec3Swizzles};
use underfoot_nav::WalkGrid;

use crate::body::Footing;
use crate::ground::{Ground, STOREY};
use crate::math::{between, max};
use crate::state::State;
use crate::status::AgentStatus;

/// How far a floor is looked for, in cells.
const RANGE: i32 = 64;
/// An agent covers what is left of its climb in this many seconds, if its own speed is slower.
const HASTE: f32 = 0.25;
/// Even one that cannot walk climbs this fast, in metres a second.
const LEAST_SPEED: f32 = 1.0;

impl State {
    /// Finds a lost agent the nearest floor on its own storey, or else on any.
    pub(crate) fn find_floor<G: WalkGrid + Sync>(
        &mut self,
        place: usize,
        ground: &Ground<'_, G>,
        work: &mut u64,
    ) {
        self.leave_link(place);
        let body = &mut self.bodies[place];
        let mut nearest = |height| ground.nearest(body.position, RANGE, height, work);
        match nearest(STOREY).or_else(|| nearest(f32::INFINITY)) {
            Some(found) => (body.footing, body.course.aim) = (Footing::Climbing, found.point),
            None => (body.footing, body.status) = (Footing::Stranded, AgentStatus::Blocked),
        }
        self.recount(place);
    }

    /// Moves a climbing agent, which meets nobody on the way.
    pub(crate) fn climb(&mut self, place: usize, seconds: f32) {
        let body = &mut self.bodies[place];
        let left = body.position.distance(body.course.aim);
        let stride = max(max(body.speed, LEAST_SPEED), left / HASTE) * seconds;
        if stride >= left {
            (body.position, body.velocity) = (body.course.aim, Vec2::ZERO);
            return self.restart(place);
        }
        let next = between(body.position, body.course.aim, stride / left);
        let velocity = (next - body.position) / seconds;
        (body.position, body.velocity, body.rise) = (next, velocity.xz(), velocity.y);
    }
}
