//! All that decides what a crowd does next. It is what is cloned, hashed and saved.

use alloc::vec::Vec;

use glam::{Vec2, Vec3Swizzles};

use crate::agent::AgentId;
use crate::body::{Avoidance, Body, Course, Footing, Task};
use crate::error::CrowdError;
use crate::group::Group;
use crate::planning::queue::{FieldJob, Queue};
use crate::planning::way::Ways;
use crate::pool::Pool;
use crate::status::{AgentStatus, LinkCrossing, StatusChange};
use crate::tiles::Tiles;

pub(crate) const MAX_AGENTS: usize = 1 << 20;

pub(crate) struct State {
    /// Now and then sorted by cell, so that neighbours lie together. The order decides ties.
    pub bodies: Vec<Body>,
    /// For the index of each handle, the place of its body.
    pub places: Pool<u32>,
    /// For the index of each handle, how many agents have had it and been removed.
    pub generations: Vec<u32>,
    pub groups: Pool<Group>,
    /// The group that the last `send` made or joined, while it has members.
    pub last_group: Option<u32>,
    pub ways: Ways,
    pub queue: Queue,
    pub claims: Vec<Claim>,
    pub tiles: Tiles,
    pub changes: Vec<StatusChange>,
    pub tick: u32,
}

/// A link that an agent has to itself.
#[derive(Clone, Copy)]
pub(crate) struct Claim {
    pub agent: AgentId,
    pub link: LinkCrossing,
    /// The number of the waypoint at its far end.
    pub exit: u32,
    /// How many metres of its cost are left to cross.
    pub left: f32,
}

impl State {
    pub fn new(tiles: Tiles) -> Self {
        Self {
            bodies: Vec::new(),
            places: Pool::default(),
            generations: Vec::new(),
            groups: Pool::default(),
            last_group: None,
            ways: Ways::default(),
            queue: Queue::default(),
            claims: Vec::new(),
            tiles,
            changes: Vec::new(),
            tick: 0,
        }
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.bodies.clone_from(&other.bodies);
        self.places.copy_from(&other.places);
        self.generations.clone_from(&other.generations);
        self.groups.copy_from(&other.groups);
        self.ways.copy_from(&other.ways);
        self.queue.copy_from(&other.queue);
        self.claims.clone_from(&other.claims);
        self.tiles.copy_from(&other.tiles);
        self.changes.clone_from(&other.changes);
        (self.last_group, self.tick) = (other.last_group, other.tick);
    }

    /// Makes room for what a step can add for the agents that there are.
    pub fn reserve(&mut self) {
        let count = self.bodies.len();
        self.ways.reserve(count);
        self.queue
            .waiting
            .reserve(count.saturating_sub(self.queue.waiting.len()));
        self.claims
            .reserve(count.min(256).saturating_sub(self.claims.len()));
        self.changes
            .reserve(count.saturating_sub(self.changes.len()));
    }

    #[inline]
    pub fn place_of(&self, id: AgentId) -> Result<usize, CrowdError> {
        let place = self
            .places
            .get(id.index)
            .filter(|_| self.generations[id.index as usize] == id.generation);
        place
            .map(|&place| place as usize)
            .ok_or(CrowdError::UnknownAgent(id))
    }

    /// Ends an agent's task, and gives it another.
    pub fn assign(&mut self, place: usize, task: Task) {
        self.leave_link(place);
        self.set_way(place, None);
        let body = &mut self.bodies[place];
        if let Task::Go { group: number } = body.task {
            let group = &mut self.groups[number];
            (group.members, group.area) = (group.members - 1, group.area - body.area());
            group.arrived_area -= u64::from(body.is_counted) * body.area();
            if group.members == 0 {
                self.groups.remove(number);
                self.last_group.take_if(|last| *last == number);
                // The next group to get its number must pay for a field of its own.
                if self.queue.field.group == number {
                    self.queue.field = FieldJob::default();
                }
            }
        }
        if let Task::Go { group } = task {
            let group = &mut self.groups[group];
            (group.members, group.area) = (group.members + 1, group.area + body.area());
        }
        (body.task, body.is_counted, body.needs_plan) = (task, false, false);
        body.avoidance = Avoidance::default();
        body.status = if body.footing == Footing::Stranded {
            AgentStatus::Blocked
        } else {
            body.plain_status()
        };
    }

    /// Puts an agent at the start of a way.
    pub fn set_way(&mut self, place: usize, way: Option<u32>) {
        let body = &mut self.bodies[place];
        way.inspect(|&way| self.ways.hold(way));
        body.course.way.inspect(|&way| self.ways.release(way));
        let aim = if body.footing == Footing::Climbing {
            body.course.aim
        } else {
            body.position
        };
        body.course = Course {
            way,
            aim,
            ..Course::default()
        };
    }

    /// Queues an agent for a plan, unless its task takes none.
    pub fn request_plan(&mut self, place: usize) {
        let body = &mut self.bodies[place];
        body.needs_plan = match body.task {
            Task::Go { .. } => body.status != AgentStatus::Arrived,
            task => matches!(task, Task::Chase(_)),
        };
        if body.needs_plan && !core::mem::replace(&mut body.is_queued, true) {
            self.queue.waiting.push_back(body.id);
        }
    }

    /// Makes an agent that was moved other than by walking find its way from where it is.
    pub fn restart(&mut self, place: usize) {
        let body = &mut self.bodies[place];
        (body.footing, body.room, body.velocity, body.rise) =
            (Footing::Floor, 0.0, Vec2::ZERO, 0.0);
        (body.course.slack, body.course.target) = (0.0, Default::default());
        body.avoidance = Avoidance::default();
        if body.task == Task::Follow && body.course.way.is_none() {
            body.status = AgentStatus::Arrived;
        } else if !body.has_ended() {
            body.status = body.plain_status();
        }
        self.request_plan(place);
    }

    /// Whether an agent that was sent to a point is in its group's disc, or close to it.
    pub fn is_at_goal(&self, body: &Body) -> bool {
        let Task::Go { group } = body.task else {
            return false;
        };
        let group = &self.groups[group];
        body.level().distance(group.goal.xz()) <= 2.0 * group.final_radius() + body.radius + 1.0
    }

    /// Keeps a group's count of the arrived right after a change of status.
    pub fn recount(&mut self, place: usize) {
        let body = &mut self.bodies[place];
        let was_counted = core::mem::replace(
            &mut body.is_counted,
            matches!(body.status, AgentStatus::Arrived | AgentStatus::Unreachable),
        );
        if let Task::Go { group } = body.task
            && was_counted != body.is_counted
        {
            let arrived = &mut self.groups[group].arrived_area;
            *arrived = if body.is_counted {
                *arrived + body.area()
            } else {
                *arrived - body.area()
            };
        }
    }
}

#[cfg(test)]
mod tests {
    use underfoot_nav::NavGrid;

    use crate::{Agent, Crowd};

    #[test]
    fn a_new_group_does_not_inherit_the_field_of_one_that_is_gone() {
        let grid = NavGrid::from_fn([40, 40], |x, y| x != 20 || y > 30).unwrap();
        let mut crowd = Crowd::new(&grid).unwrap();
        let id = crowd.add(&grid, Agent::new([5.0, 0.0, 5.0])).unwrap();
        crowd.send(&[id], [35.0, 0.0, 5.0]).unwrap();
        crowd.step(&grid, 0.05).unwrap();
        assert!(crowd.state.queue.field.searched > 0);
        crowd.remove(id).unwrap();
        assert_eq!(crowd.state.queue.field.searched, 0);
    }
}
