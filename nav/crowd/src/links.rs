//! Takes agents across links, one at a time.

use glam::{Vec2, Vec3Swizzles};

use crate::body::{Avoidance, Footing, Target};
use crate::math::{between, min};
use crate::planning::way::Leg;
use crate::state::{Claim, State};
use crate::status::{AgentStatus, LinkCrossing};

/// An agent is at its link when it is this near to the start, in metres.
const BOARDING_RANGE: f32 = 0.25;
/// One that is kept from the start for this many seconds gets on from where it is.
const PATIENCE: f32 = 0.5;

impl State {
    /// Gives a queueing agent the link ahead of it, if nobody has that.
    pub(crate) fn claim_link(&mut self, place: usize) {
        let body = &mut self.bodies[place];
        let points = body
            .course
            .way
            .map_or(&[][..], |way| self.ways.get(way).points);
        let mut ahead = points.windows(2).zip(1..).skip(body.course.leg as usize);
        let next = ahead.find_map(|(ends, exit)| match ends[1].leg {
            Leg::Link(id) => Some((
                LinkCrossing {
                    id,
                    start: ends[0].at,
                    end: ends[1].at,
                },
                exit,
                ends[1].cost,
            )),
            _ => None,
        });
        // It may have been pushed away since it joined the queue, or have been halted.
        let is_ready = body.course.target == Target::Link && body.speed > 0.0;
        let Some((link, exit, left)) = next.filter(|_| is_ready) else {
            body.footing = Footing::Floor;
            return;
        };
        let is_same = |other: &LinkCrossing| match link.id {
            Some(_) => other.id == link.id,
            None => *other == link || (other.end, other.start) == (link.start, link.end),
        };
        if !self.claims.iter().any(|claim| is_same(&claim.link)) {
            self.claims.push(Claim {
                agent: body.id,
                link,
                exit,
                left,
            });
            (body.footing, body.avoidance) = (Footing::Boarding, Avoidance::default());
        }
    }

    /// Moves those that have links.
    pub(crate) fn cross_links(&mut self, seconds: f32) {
        for number in (0..self.claims.len()).rev() {
            let claim = &mut self.claims[number];
            let place = self.places[claim.agent.index] as usize;
            let body = &mut self.bodies[place];
            if body.footing == Footing::Boarding && body.speed == 0.0 {
                self.leave_link(place);
            } else if body.footing == Footing::Boarding {
                let distance = body.level().distance(claim.link.start.xz());
                let is_there = distance <= BOARDING_RANGE + body.speed * seconds
                    || body.avoidance.stalled > PATIENCE;
                let is_shut = body
                    .course
                    .way
                    .is_some_and(|way| self.ways.get(way).header.shut_before >= claim.exit);
                if is_there && !is_shut {
                    (body.footing, body.status) = (Footing::Link, AgentStatus::AtLink);
                    (body.velocity, body.rise, body.avoidance) =
                        (Vec2::ZERO, 0.0, Avoidance::default());
                }
            } else if body.footing == Footing::Link && body.crosses_links {
                let stride = body.speed * seconds;
                if stride >= claim.left {
                    self.alight(place);
                    continue;
                }
                let next = between(body.position, claim.link.end, min(stride / claim.left, 1.0));
                let velocity = (next - body.position) / seconds;
                (body.position, body.velocity, body.rise) = (next, velocity.xz(), velocity.y);
                body.facing = velocity.xz().normalize_or(body.facing);
                claim.left -= stride;
            }
        }
    }

    /// Puts an agent at the far end of its link.
    pub(crate) fn alight(&mut self, place: usize) {
        let Some(claim) = self.take_claim(place) else {
            return;
        };
        let body = &mut self.bodies[place];
        let along = body.course.way.map_or(0.0, |way| {
            self.ways.get(way).points[claim.exit as usize].along
        });
        (body.position, body.velocity, body.rise, body.room) =
            (claim.link.end, Vec2::ZERO, 0.0, 0.0);
        (body.footing, body.status) = (Footing::Floor, AgentStatus::Moving);
        let course = &mut body.course;
        (course.leg, course.along, course.aim_along) = (claim.exit, along, along);
        (course.aim, course.target, course.slack) = (claim.link.end, Target::Guess, 0.0);
    }

    /// Makes an agent give up the link that it has or waits for. One that is on it climbs back.
    pub(crate) fn leave_link(&mut self, place: usize) {
        let claim = self.take_claim(place);
        let body = &mut self.bodies[place];
        match (body.footing, claim) {
            (Footing::Link, Some(claim)) if body.crosses_links => {
                (body.footing, body.course.aim) = (Footing::Climbing, claim.link.start);
            }
            (Footing::Link | Footing::Boarding | Footing::Queueing, _) => {
                body.footing = Footing::Floor
            }
            _ => {}
        }
    }

    fn take_claim(&mut self, place: usize) -> Option<Claim> {
        let body = &self.bodies[place];
        let claims = if body.footing == Footing::Floor {
            &[]
        } else {
            &self.claims[..]
        };
        let number = claims.iter().position(|claim| claim.agent == body.id)?;
        Some(self.claims.swap_remove(number))
    }
}
