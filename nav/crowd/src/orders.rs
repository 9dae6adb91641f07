//! What agents can be told to do.

use glam::{Vec3, Vec3Swizzles};
use underfoot_nav::{Route, WalkGrid};

use crate::agent::AgentId;
use crate::body::{Footing, Task};
use crate::crowd::Crowd;
use crate::error::{COORDINATE, CrowdError, SPEED, VELOCITY};
use crate::ground::Ground;
use crate::group::Group;
use crate::math::capped;
use crate::planning::survey;
use crate::status::AgentStatus;

impl Crowd {
    /// Sends agents to a point, round which a group gathers. They set off in the next step, straight
    /// towards it until their way is planned. Those that are already bound for it just carry on.
    ///
    /// The point's height chooses among the floors there. If it cannot be reached, they go to the
    /// nearest place that can. Calls in a row with the same point make one group.
    ///
    /// # Errors
    /// If a handle is stale or the point is not finite.
    pub fn send(&mut self, agents: &[AgentId], goal: impl Into<Vec3>) -> Result<(), CrowdError> {
        let (state, goal) = (
            &mut self.state,
            COORDINATE.check_all("a coordinate of the goal", goal.into())?,
        );
        let mut kinds = 0u64;
        for &id in agents {
            kinds |= 1 << state.bodies[state.place_of(id)?].kind;
        }
        // One kind after another, so that each can share a field.
        for kind in (0..64).filter(|kind| kinds >> kind & 1 == 1) {
            for &id in agents {
                let place = state.place_of(id)?;
                let body = &state.bodies[place];
                let is_bound =
                    matches!(body.task, Task::Go { group } if state.groups[group].goal == goal);
                // One that has been pushed or put away from its goal goes back.
                let has_strayed = body.status == AgentStatus::Arrived && !state.is_at_goal(body);
                if body.kind != kind || (is_bound && !has_strayed) {
                    continue;
                }
                let heading = (goal - body.position).xz().normalize_or_zero();
                state.assign(place, Task::Idle);
                let last = state
                    .last_group
                    .filter(|&last| state.groups[last].goal == goal);
                let number = last.unwrap_or_else(|| {
                    state.groups.insert(Group {
                        goal,
                        ..Group::default()
                    })
                });
                let group = &mut state.groups[number];
                (group.headings, group.sent) =
                    (group.headings + heading, group.sent.saturating_add(1));
                state.last_group = Some(number);
                state.assign(place, Task::Go { group: number });
                state.request_plan(place);
            }
        }
        Ok(())
    }

    /// Makes an agent go after another until it is given a new order. It is `Arrived` while it is
    /// beside the target, and becomes idle if the target is removed.
    ///
    /// # Errors
    /// If a handle is stale, or the two are the same.
    pub fn chase(&mut self, agent: AgentId, target: AgentId) -> Result<(), CrowdError> {
        let (place, _) = (self.state.place_of(agent)?, self.state.place_of(target)?);
        if agent == target {
            return Err(CrowdError::ChasesItself(agent));
        }
        if self.state.bodies[place].task != Task::Chase(target) {
            self.state.assign(place, Task::Chase(target));
            self.state.request_plan(place);
        }
        Ok(())
    }

    /// Makes an agent walk a route of the game's own, from its start. It cuts corners by 2 m at most.
    /// The route is never re-planned: where it is shut, the agent is `Blocked`.
    ///
    /// # Errors
    /// If the handle is stale, or the route is empty or has a point that is not finite.
    pub fn follow<N>(&mut self, agent: AgentId, route: &Route<N>) -> Result<(), CrowdError> {
        let place = self.state.place_of(agent)?;
        route.points().first().ok_or(CrowdError::EmptyRoute)?;
        for &point in route.points() {
            COORDINATE.check_all("a coordinate of the route", point)?;
        }
        survey::copy_route(route, &mut self.planner.points);
        let end = self.planner.points[self.planner.points.len() - 1].at;
        self.state.assign(place, Task::Follow);
        let way = self.state.ways.insert(&self.planner.points, end, None, 0);
        self.state.set_way(place, Some(way));
        Ok(())
    }

    /// Makes an agent move at a velocity, such as a player's, up to its speed and until it is given
    /// a new order. The height is ignored. It slides along walls, and takes the drops that it may.
    ///
    /// # Errors
    /// If the handle is stale, or a part of the velocity is not within 1000 m/s.
    pub fn drive(&mut self, agent: AgentId, velocity: impl Into<Vec3>) -> Result<(), CrowdError> {
        let place = self.state.place_of(agent)?;
        let velocity = VELOCITY
            .check_all("a part of the velocity", velocity.into())?
            .xz();
        let body = &mut self.state.bodies[place];
        let was_moving = matches!(body.task, Task::Drive(_)) && body.is_under_way();
        if was_moving && velocity != glam::Vec2::ZERO {
            body.task = Task::Drive(velocity);
        } else {
            self.state.assign(place, Task::Drive(velocity));
        }
        Ok(())
    }

    /// Makes an agent stand its ground. Others walk round it, and only [`Self::push`] moves it.
    ///
    /// # Errors
    /// If the handle is stale.
    pub fn hold(&mut self, agent: AgentId) -> Result<(), CrowdError> {
        self.state
            .place_of(agent)
            .map(|place| self.state.assign(place, Task::Hold))
    }

    /// Makes an agent idle. It comes to rest, and steps aside for others.
    ///
    /// # Errors
    /// If the handle is stale.
    pub fn stop(&mut self, agent: AgentId) -> Result<(), CrowdError> {
        self.state
            .place_of(agent)
            .map(|place| self.state.assign(place, Task::Idle))
    }

    /// Puts an agent on another floor at once, as [`Self::add`] would. If it was on its way to a point
    /// or after an agent, it goes on from there. A given route ends.
    ///
    /// # Errors
    /// If the handle is stale, there is no such floor, or the grid is another.
    pub fn teleport<G: WalkGrid + Sync>(
        &mut self,
        grid: &G,
        agent: AgentId,
        position: impl Into<Vec3>,
    ) -> Result<(), CrowdError> {
        let state = &mut self.state;
        state.tiles.check(grid)?;
        let place = state.place_of(agent)?;
        let position = COORDINATE.check_all("a coordinate of the position", position.into())?;
        let traveller = self.kinds.0[usize::from(state.bodies[place].kind)]
            .hierarchy
            .traveller();
        let position = Ground::new(grid, traveller)?.snap(position)?;
        let body = &state.bodies[place];
        if body.task == Task::Follow
            || body.status == AgentStatus::Arrived && !matches!(body.task, Task::Chase(_))
        {
            state.assign(place, Task::Idle);
        }
        state.leave_link(place);
        let body = &mut state.bodies[place];
        (body.position, body.footing, body.status) =
            (position, Footing::Floor, body.plain_status());
        state.recount(place);
        state.set_way(place, None);
        state.restart(place);
        self.neighbours.note_moved(agent.index);
        Ok(())
    }

    /// Adds to an agent's velocity, as a blast does. The height is ignored. It keeps its order, and
    /// recovers at its acceleration. No push takes it through a wall or off a ledge.
    ///
    /// # Errors
    /// If the handle is stale, or a part of the velocity is not within 1000 m/s.
    pub fn push(&mut self, agent: AgentId, velocity: impl Into<Vec3>) -> Result<(), CrowdError> {
        let place = self.state.place_of(agent)?;
        let velocity = VELOCITY
            .check_all("a part of the push", velocity.into())?
            .xz();
        let body = &mut self.state.bodies[place];
        if body.is_on_floor() {
            body.velocity = capped(body.velocity + velocity, VELOCITY.1);
            body.avoidance.is_alone = false;
        }
        Ok(())
    }

    /// Puts an agent that is `AtLink` at the link's far end, from where it goes on, and frees the link.
    ///
    /// # Errors
    /// If the handle is stale, or the agent is not at a link.
    pub fn finish_link(&mut self, agent: AgentId) -> Result<(), CrowdError> {
        let place = self.state.place_of(agent)?;
        if self.state.bodies[place].footing != Footing::Link {
            return Err(CrowdError::NotAtLink(agent));
        }
        self.state.alight(place);
        self.neighbours.note_moved(agent.index);
        Ok(())
    }

    /// Sets an agent's top speed, in metres a second.
    ///
    /// # Errors
    /// If the handle is stale, or the speed is not from 0 to 1000.
    pub fn set_speed(&mut self, agent: AgentId, speed: f32) -> Result<(), CrowdError> {
        let place = self.state.place_of(agent)?;
        self.state.bodies[place].speed = SPEED.check("the agent's speed", speed)?;
        Ok(())
    }
}
