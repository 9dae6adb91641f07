//! The crowd, and how agents join it, leave it and are read.

use alloc::vec::Vec;
use core::fmt;

use glam::{Vec3, Vec3Swizzles};
use underfoot_nav::{Walk, WalkGrid};

use crate::agent::{Agent, AgentId};
use crate::body::{Body, Footing, Task};
use crate::error::{ACCELERATION, COORDINATE, CrowdError, RADIUS, SPEED, TURN_RATE};
use crate::ground::Ground;
use crate::kinds::Kinds;
use crate::math::{max, min, raised};
use crate::motion::Motion;
use crate::neighbours::Neighbours;
use crate::planning::planner::Planner;
use crate::state::{MAX_AGENTS, State};
use crate::status::{AgentState, StatusChange};
use crate::tiles::Tiles;

/// The radius of an agent that nothing else gives one, in metres.
const PERSON: f32 = 0.3;

/// Agents on one grid, which it does not borrow: each call that needs the grid takes it.
///
/// The same calls give the same bits on every machine and at any thread count. A clone or a save may
/// be taken between any two calls, and goes on as the original does. For rollback, keep frames with
/// [`Clone::clone_from`], which reuses their memory.
pub struct Crowd {
    pub(crate) state: State,
    pub(crate) kinds: Kinds,
    pub(crate) neighbours: Neighbours,
    pub(crate) motion: Motion,
    pub(crate) planner: Planner,
}

impl Crowd {
    /// An empty crowd for a grid. It builds the grid's hierarchy for the narrowest body.
    ///
    /// # Errors
    /// If the grid is too large for a hierarchy.
    pub fn new<G: WalkGrid + Sync>(grid: &G) -> Result<Self, CrowdError> {
        Ok(Self::of(State::new(Tiles::new(grid)?), Kinds::new(grid)?))
    }

    /// Adds an idle agent on the floor at its position, or on one within a cell and a step of it.
    ///
    /// Agents are of one kind if they have the same traveller and their radii round up to the same
    /// 5 cm. The first of a kind builds a hierarchy, which takes as long as [`Self::new`] at most.
    ///
    /// # Errors
    /// If a setting is out of range, there is no such floor with room for it, the grid is another, or
    /// the crowd already has 1,048,576 agents or 64 kinds.
    pub fn add<G: WalkGrid + Sync>(
        &mut self,
        grid: &G,
        agent: Agent,
    ) -> Result<AgentId, CrowdError> {
        self.state.tiles.check(grid)?;
        if self.len() == MAX_AGENTS {
            return Err(CrowdError::TooMany {
                what: "agents",
                limit: MAX_AGENTS,
            });
        }
        let radius = match agent.radius() {
            Some(radius) => radius,
            None => match Walk::new(grid, agent.traveller())?.radius() {
                0.0 => max(
                    min(PERSON, 0.4 * self.state.tiles.shape.cells.cell_size()),
                    RADIUS.0,
                ),
                radius => radius,
            },
        };
        let facing = COORDINATE
            .check_all("a coordinate of the agent's facing", agent.facing())?
            .xz();
        let mut body = Body {
            user_data: agent.user_data(),
            radius: RADIUS.check("the agent's radius", radius)?,
            speed: SPEED.check("the agent's speed", agent.speed())?,
            acceleration: ACCELERATION.check("the agent's acceleration", agent.acceleration())?,
            turn_rate: agent
                .turn_rate()
                .map_or(Ok(0.0), |it| TURN_RATE.check("the agent's turn rate", it))?,
            layers: agent.layers(),
            avoided_layers: agent.avoided_layers(),
            crosses_links: agent.crosses_links(),
            position: COORDINATE
                .check_all("a coordinate of the agent's position", agent.position())?,
            facing: facing.try_normalize().ok_or(CrowdError::OutOfRange {
                field: "the level length of the agent's facing",
                value: 0.0,
                expected: "more than 0",
            })?,
            ..Body::new(AgentId::from_bits(0))
        };
        let traveller = Kinds::traveller(grid, agent.traveller(), radius)?;
        body.position = Ground::new(grid, traveller)?.snap(body.position)?;
        body.kind = self.kinds.join(grid, traveller)?;

        let state = &mut self.state;
        let index = state.places.insert(state.bodies.len() as u32);
        state.generations.resize(state.places.entries().len(), 0);
        body.id = AgentId {
            index,
            generation: state.generations[index as usize],
        };
        state.bodies.push(body);
        self.neighbours.note_moved(index);
        Ok(body.id)
    }

    /// Removes an agent. Those that chase it become idle.
    ///
    /// # Errors
    /// If the handle is stale.
    pub fn remove(&mut self, id: AgentId) -> Result<(), CrowdError> {
        let state = &mut self.state;
        let place = state.place_of(id)?;
        state.assign(place, Task::Idle);
        let body = state.bodies.swap_remove(place);
        if let Some(moved) = state.bodies.get(place) {
            state.places[moved.id.index] = place as u32;
        }
        state.places.remove(id.index);
        state.generations[id.index as usize] = id.generation.wrapping_add(1);
        self.kinds.0[usize::from(body.kind)].users -= 1;
        Ok(())
    }

    /// How many agents it has.
    pub fn len(&self) -> usize {
        self.state.bodies.len()
    }

    /// Whether it has no agents.
    pub fn is_empty(&self) -> bool {
        self.state.bodies.is_empty()
    }

    /// An agent as it is now, or `None` if the handle is stale.
    #[inline]
    pub fn agent(&self, id: AgentId) -> Option<AgentState> {
        Some(self.report(&self.state.bodies[self.state.place_of(id).ok()?]))
    }

    /// Every agent, in the order of the handles.
    pub fn agents(&self) -> impl Iterator<Item = (AgentId, AgentState)> {
        let places = self.state.places.entries().iter().flatten();
        places
            .map(|&place| &self.state.bodies[place as usize])
            .map(|body| (body.id, self.report(body)))
    }

    /// The agents whose status after the last step differed from that after the step before, in the
    /// order of the handles. A new agent counts as having been idle.
    pub fn changes(&self) -> &[StatusChange] {
        &self.state.changes
    }

    /// Replaces `out` with the agents whose feet are within `radius` metres of `center`, in the order
    /// of the handles. It allocates only when `out` has to grow.
    pub fn near(&self, center: impl Into<Vec3>, radius: f32, out: &mut Vec<AgentId>) {
        let (center, state) = (center.into(), &self.state);
        out.clear();
        if !(center.is_finite() && radius >= 0.0) {
            return;
        }
        self.neighbours
            .candidates(center.xz(), radius, state.generations.len(), |index| {
                let body = state
                    .places
                    .get(index)
                    .map(|&place| &state.bodies[place as usize]);
                out.extend(
                    body.filter(|it| it.position.distance_squared(center) <= radius * radius)
                        .map(|it| it.id),
                );
            });
        out.sort_unstable();
        out.dedup();
    }

    /// The points of an agent's way that lie ahead of it, for drawing. Agents that set off together
    /// share a way and walk beside it. There are none before it is planned, or for a stale handle.
    pub fn way(&self, id: AgentId) -> impl Iterator<Item = Vec3> {
        let course = self
            .state
            .place_of(id)
            .ok()
            .map(|place| self.state.bodies[place].course);
        let ahead = course.and_then(|it| {
            self.state
                .ways
                .get(it.way?)
                .points
                .get(it.leg as usize + 1..)
        });
        ahead.into_iter().flatten().map(|point| point.at)
    }

    /// How many agents are waiting for a way to be planned. They are moving in the meantime.
    pub fn waiting_for_plans(&self) -> usize {
        let waiting = self
            .state
            .queue
            .waiting
            .iter()
            .filter_map(|&id| self.state.place_of(id).ok());
        waiting
            .filter(|&place| self.state.bodies[place].needs_plan)
            .count()
    }

    /// How many ways have been planned since the crowd was made. Many agents may share one.
    pub fn plans(&self) -> u64 {
        self.state.queue.plans
    }

    /// How often an agent has changed its way without a new order, since the crowd was made.
    pub fn replans(&self) -> u64 {
        self.state.queue.replans
    }

    /// Sets how much planning a step may do, on average. A unit is about what it takes to look at one
    /// cell, and the default of 20,000 is about a millisecond. 0 counts as 1.
    ///
    /// One search is never split, so a step may run over, and the next ones then do less.
    pub fn set_planning_budget(&mut self, work: u32) {
        self.state.queue.budget = work.max(1);
    }

    /// How much planning a step may do: see [`Self::set_planning_budget`].
    pub fn planning_budget(&self) -> u32 {
        self.state.queue.budget
    }

    pub(crate) fn of(state: State, kinds: Kinds) -> Self {
        Self {
            state,
            kinds,
            neighbours: Neighbours::default(),
            motion: Motion::default(),
            planner: Planner::default(),
        }
    }

    #[inline]
    fn report(&self, body: &Body) -> AgentState {
        let claims = if body.footing == Footing::Link {
            &self.state.claims[..]
        } else {
            &[]
        };
        AgentState {
            position: body.position,
            velocity: raised(body.velocity, body.rise),
            facing: raised(body.facing, 0.0),
            status: body.status,
            radius: body.radius,
            user_data: body.user_data,
            link: claims
                .iter()
                .find(|claim| claim.agent == body.id)
                .map(|claim| claim.link),
        }
    }
}

impl Clone for Crowd {
    fn clone(&self) -> Self {
        let mut clone = Self::of(
            State::new(Tiles::empty(self.state.tiles.shape)),
            self.kinds.clone(),
        );
        clone.state.copy_from(&self.state);
        clone.neighbours.copy_from(&self.neighbours);
        clone
    }

    fn clone_from(&mut self, other: &Self) {
        let ground = |crowd: &Self| (crowd.state.tiles.shape, crowd.state.tiles.whole);
        self.kinds
            .copy_from(&other.kinds, ground(self) == ground(other));
        self.state.copy_from(&other.state);
        self.neighbours.copy_from(&other.neighbours);
    }
}

impl fmt::Debug for Crowd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Crowd")
            .field("agents", &self.len())
            .field("kinds", &self.kinds.0.len())
            .finish_non_exhaustive()
    }
}
