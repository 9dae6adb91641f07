//! Makes the waypoints of a way from a route or a straight line.

use alloc::vec::Vec;

use glam::{Vec2, Vec3, Vec3Swizzles};
use underfoot_nav::Route;

use super::way::{Leg, Waypoint};
use crate::ground::{Floors, has_reached};
use crate::math::{between, max};

/// The ground's height and cost are read about this many metres apart.
const PIECE: f32 = 4.0;
/// Pieces in a straight line are joined into legs of up to this many metres. A longer leg would take
/// longer to check after an edit.
const LONGEST_LEG: f32 = 32.0;
/// How far the ground may be above or below a leg, in metres. It is well under a storey.
const HEIGHT_ERROR: f32 = 0.4;
/// In a given route, a leg that falls this steeply may be a drop.
const DROP_GRADIENT: f32 = 0.1;

/// Appends waypoints.
pub(crate) struct Survey<'a> {
    floors: &'a dyn Floors,
    points: &'a mut Vec<Waypoint>,
    /// How far the ground may be from the last leg.
    error: f32,
}

impl<'a> Survey<'a> {
    pub fn new(floors: &'a dyn Floors, points: &'a mut Vec<Waypoint>, start: Vec3) -> Self {
        points.clear();
        points.push(Waypoint {
            at: start,
            cost: 1.0,
            ..Waypoint::default()
        });
        Self {
            floors,
            points,
            error: 0.0,
        }
    }

    pub fn last(&self) -> Waypoint {
        self.points[self.points.len() - 1]
    }

    /// Walks straight on to `goal`. Returns false where a wall or ground dearer than `max_cost` stops it.
    pub fn walk(&mut self, goal: Vec2, max_cost: f32) -> bool {
        let start = self.last().at.xz();
        let pieces = ((start.distance(goal) / PIECE + 0.5) as u32).max(1);
        (1..=pieces).all(|piece| {
            let to = if piece == pieces {
                goal
            } else {
                start + (goal - start) * (piece as f32 / pieces as f32)
            };
            let end = self.floors.cast(self.last().at, to);
            let end = end.filter(|end| has_reached(end, to) && end.cost <= max_cost);
            end.inspect(|end| self.push(end.point, Leg::Walk, end.cost))
                .is_some()
        })
    }

    /// Follows a route from its first point. `link_cost` is asked about each of its teleports.
    pub fn follow<N>(
        &mut self,
        route: &Route<N>,
        link_cost: impl Fn(&underfoot_nav::Teleport) -> f32,
    ) {
        let (points, mut first) = (route.points(), 0);
        for teleport in route.teleports() {
            self.follow_points(&points[first..=teleport.point]);
            first = teleport.point + 1;
            self.push(points[first], Leg::Link(teleport.link), link_cost(teleport));
        }
        self.follow_points(&points[first..]);
    }

    /// A straight line over hills has a point in every cell, so runs of them are taken at once.
    fn follow_points(&mut self, points: &[Vec3]) {
        let mut at = 0;
        while at + 1 < points.len() {
            let (start, heading) = (
                points[at].xz(),
                (points[at + 1] - points[at]).xz().normalize_or_zero(),
            );
            let is_in_line = |point: &&Vec3| {
                let offset = point.xz() - start;
                heading.perp_dot(offset).abs() < 0.01
                    && (0.0..=PIECE).contains(&heading.dot(offset))
            };
            let last = at + 1 + points[at + 2..].iter().take_while(is_in_line).count();
            if last == at + 1 || !self.walk(points[last].xz(), f32::INFINITY) {
                points[at + 1..=last]
                    .iter()
                    .for_each(|&point| self.reach(point));
            }
            at = last;
        }
    }

    /// Goes on to the next point of a route, by a drop if it takes one.
    fn reach(&mut self, point: Vec3) {
        if !self.walk(point.xz(), f32::INFINITY) {
            let (from, cost) = (
                self.last().at,
                self.floors.cost_between(point, point).unwrap_or(1.0),
            );
            let mut held = None;
            self.floors.slide(&from, point.x, point.z, &mut held);
            let is_drop = self.floors.slide_and_drop(from, point.xz()) != held;
            self.push(point, if is_drop { Leg::Drop } else { Leg::Walk }, cost);
        }
    }

    fn push(&mut self, at: Vec3, leg: Leg, cost: f32) {
        let last = self.last();
        let length = if let Leg::Link(_) = leg {
            0.0
        } else {
            last.at.xz().distance(at.xz())
        };
        let point = Waypoint {
            at,
            along: last.along + length,
            leg,
            cost,
        };
        if let [.., before, last] = &mut self.points[..]
            && (leg, last.leg, last.cost) == (Leg::Walk, Leg::Walk, cost)
            && point.along - before.along <= LONGEST_LEG
        {
            let share = (last.along - before.along) / max(point.along - before.along, 1e-6);
            let miss = between(before.at, at, share) - last.at;
            if miss.xz().length_squared() < 1e-6 && self.error + miss.y.abs() <= HEIGHT_ERROR {
                (*last, self.error) = (point, self.error + miss.y.abs());
                return;
            }
        }
        self.points.push(point);
        self.error = 0.0;
    }
}

/// Takes a route of the game's as it is.
pub(crate) fn copy_route<N>(route: &Route<N>, points: &mut Vec<Waypoint>) {
    points.clear();
    let mut teleports = route.teleports().iter().peekable();
    for (number, &at) in route.points().iter().enumerate() {
        let last = points.last().copied().unwrap_or(Waypoint {
            at,
            ..Waypoint::default()
        });
        let length = last.at.xz().distance(at.xz());
        points.push(match teleports.next_if(|it| it.point + 1 == number) {
            Some(teleport) => Waypoint {
                at,
                along: last.along,
                leg: Leg::Link(teleport.link),
                cost: last.at.distance(at),
            },
            None => {
                let leg = if last.at.y - at.y > DROP_GRADIENT * length {
                    Leg::Drop
                } else {
                    Leg::Walk
                };
                Waypoint {
                    at,
                    along: last.along + length,
                    leg,
                    cost: 1e9,
                }
            }
        });
    }
}
