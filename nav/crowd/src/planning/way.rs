//! The lines that agents walk along. Those who set off together share one.

use alloc::vec::Vec;

use glam::{Vec3, Vec3Swizzles};
use underfoot_nav::LinkId;

use crate::ground::Floors;
use crate::math::{between, max, min};
use crate::pool::Pool;

/// Room is kept for this many waypoints an agent.
const RESERVED_POINTS: usize = 8;

/// How a waypoint is reached from the one before.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Leg {
    #[default]
    Walk,
    Drop,
    Link(Option<LinkId>),
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Waypoint {
    pub at: Vec3,
    /// The metres from the start as seen from above. A link adds none.
    pub along: f32,
    pub leg: Leg,
    /// How many times dearer than plain ground its leg is at most, or the whole cost of a link.
    pub cost: f32,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Header {
    pub first: u32,
    pub count: u32,
    pub users: u32,
    /// What it was planned to.
    pub goal: Vec3,
    /// It ends at the nearest place to a goal that cannot be reached.
    pub is_partial: bool,
    /// Whom it was planned for, unless the game gave it.
    pub kind: Option<u8>,
    /// The epoch of the ground that it was last checked against.
    pub checked: u64,
    /// Those who have not passed the waypoint of this number need a new plan.
    pub shut_before: u32,
}

#[derive(Default)]
pub(crate) struct Ways {
    pub headers: Pool<Header>,
    pub points: Vec<Waypoint>,
    /// What the points are packed into when those of old ways have filled their memory.
    spare: Vec<Waypoint>,
}

/// A way, which has at least one point.
#[derive(Clone, Copy)]
pub(crate) struct Way<'a> {
    pub header: &'a Header,
    pub points: &'a [Waypoint],
}

impl Ways {
    #[inline]
    pub fn get(&self, number: u32) -> Way<'_> {
        let header = &self.headers[number];
        Way {
            header,
            points: &self.points[header.first as usize..][..header.count as usize],
        }
    }

    /// Adds a way that nobody holds yet.
    pub fn insert(
        &mut self,
        points: &[Waypoint],
        goal: Vec3,
        kind: Option<u8>,
        checked: u64,
    ) -> u32 {
        if self.points.len() + points.len() > self.points.capacity() {
            self.pack(points.len());
        }
        let (first, count) = (self.points.len() as u32, points.len() as u32);
        self.points.extend_from_slice(points);
        self.headers.insert(Header {
            first,
            count,
            goal,
            kind,
            checked,
            ..Header::default()
        })
    }

    pub fn hold(&mut self, number: u32) {
        self.headers[number].users += 1;
    }

    pub fn release(&mut self, number: u32) {
        self.headers[number].users -= 1;
        if self.headers[number].users == 0 {
            self.headers.remove(number);
        }
    }

    pub fn reserve(&mut self, agents: usize) {
        self.headers.reserve(agents + 1);
        let points = 1024 + RESERVED_POINTS * agents;
        self.points
            .reserve(points.saturating_sub(self.points.len()));
        self.spare.reserve(points);
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.headers.copy_from(&other.headers);
        self.points.clear();
        gather(&mut self.headers, &other.points, &mut self.points);
    }

    /// Drops the points of old ways, and leaves as much room as is then in use.
    fn pack(&mut self, more: usize) {
        gather(&mut self.headers, &self.points, &mut self.spare);
        core::mem::swap(&mut self.points, &mut self.spare);
        self.spare.clear();
        self.points.reserve(self.points.len() + more);
    }
}

fn gather(headers: &mut Pool<Header>, from: &[Waypoint], into: &mut Vec<Waypoint>) {
    for header in headers.values_mut() {
        let first = core::mem::replace(&mut header.first, into.len() as u32);
        into.extend_from_slice(&from[first as usize..][..header.count as usize]);
    }
}

/// A point of a way, and what lies between an agent's place and it.
pub(crate) struct Sample {
    pub at: Vec3,
    pub cost: f32,
    pub has_drop: bool,
}

/// Whether a body can walk straight to a point of its way, over no ground dearer than the way's or its own.
pub(crate) fn sees(floors: &dyn Floors, from: Vec3, sample: &Sample) -> bool {
    floors
        .cost_between(from, sample.at)
        .is_some_and(|cost| is_cheap(floors, from, cost, sample))
}

pub(crate) fn is_cheap(floors: &dyn Floors, from: Vec3, cost: f32, sample: &Sample) -> bool {
    cost <= sample.cost
        || floors
            .cost_between(from, from)
            .is_some_and(|own| cost <= own)
}

impl Way<'_> {
    pub fn end(&self) -> &Waypoint {
        &self.points[self.points.len() - 1]
    }

    /// The legs from that which starts at waypoint `first`, up to the next link.
    #[inline]
    fn walked_from(&self, first: u32) -> impl Iterator<Item = (u32, &Waypoint, &Waypoint)> {
        let legs = (first..).zip(self.points[first as usize..].windows(2));
        legs.map(|(number, ends)| (number, &ends[0], &ends[1]))
            .take_while(|it| !matches!(it.2.leg, Leg::Link(_)))
    }

    /// How far along the first link after waypoint `first` starts, if that is before `limit`.
    pub fn link_before(&self, first: u32, limit: f32) -> Option<f32> {
        let ahead = self.points[first as usize + 1..]
            .iter()
            .take_while(|point| point.along <= limit);
        ahead
            .filter(|point| matches!(point.leg, Leg::Link(_)))
            .map(|point| point.along)
            .next()
    }

    /// The point `along` metres from the start, but not before waypoint `first` or beyond a link.
    pub fn sample(&self, first: u32, along: f32) -> Sample {
        let mut sample = Sample {
            at: self.points[first as usize].at,
            cost: 1.0,
            has_drop: false,
        };
        for (_, start, end) in self.walked_from(first).take_while(|it| it.1.along < along) {
            let share = (along - start.along) / max(end.along - start.along, 1e-6);
            sample.at = if share < 1.0 {
                between(start.at, end.at, share)
            } else {
                end.at
            };
            sample.cost = max(sample.cost, end.cost);
            sample.has_drop |= end.leg == Leg::Drop;
        }
        sample
    }

    /// The leg and the distance along of the point nearest to `position`, between two distances along.
    pub fn project(&self, first: u32, [from, to]: [f32; 2], position: Vec3) -> (u32, f32) {
        let (mut best, mut least) = ((first, from), f32::INFINITY);
        let legs = self.walked_from(first).skip_while(|it| it.2.along < from);
        for (number, start, end) in legs.take_while(|it| it.1.along <= to) {
            let length = max(end.along - start.along, 1e-6);
            let along =
                start.along + (position - start.at).xz().dot((end.at - start.at).xz()) / length;
            let along = min(max(along, max(from, start.along)), min(to, end.along));
            let distance = position.distance_squared(between(
                start.at,
                end.at,
                (along - start.along) / length,
            ));
            if distance <= least {
                (best, least) = ((number, max(along, from)), distance);
            }
        }
        best
    }
}
