//! One step of the whole crowd.

use underfoot_nav::WalkGrid;

use crate::body::{Footing, Task};
use crate::crowd::Crowd;
use crate::error::{CrowdError, Limits};
use crate::ground::{Floors, Grounds, grounds, of_kind};
use crate::kinds::MAX_KINDS;
use crate::motion::Clock;
use crate::status::{AgentStatus, StatusChange};

const SECONDS: Limits = Limits(0.001, 0.25, "0.001 to 0.25 s");
/// A longer step is split, because agents would pass through each other. It is a little over 20 Hz.
const LONGEST: f32 = 0.051;
/// Bodies are put in the order of their cells once in this many steps, in a crowd too large for the cache.
const SORT_PERIOD: u32 = 64;
const SORTED_FROM: usize = 2048;

impl Crowd {
    /// Catches up with the grid's edits, plans within the budget, and moves every agent for `seconds`.
    ///
    /// Once the crowd's memory has grown to its agents and their ways, it allocates only to repair
    /// the hierarchies after an edit.
    ///
    /// # Errors
    /// If `seconds` is not from 0.001 to 0.25, or the grid is another.
    pub fn step<G: WalkGrid + Sync>(&mut self, grid: &G, seconds: f32) -> Result<(), CrowdError> {
        SECONDS.check("the time step", seconds)?;
        self.state.tiles.check(grid)?;
        let grounds = grounds(grid, &self.kinds)?;
        self.kinds.repair(grid)?;
        self.state.reserve();
        self.state.changes.clear();
        let mut has_changed = self.state.tiles.catch_up(grid);
        self.state.queue.begin_step(has_changed);

        let parts = (seconds / LONGEST) as u32 + 1;
        for part in 0..parts {
            let clock = Clock::new(seconds / parts as f32, self.state.tick, part + 1 == parts);
            self.advance(&grounds, clock, core::mem::take(&mut has_changed));
        }
        #[expect(clippy::disallowed_methods, reason = "an agent has one change at most")]
        self.state
            .changes
            .sort_unstable_by_key(|change| change.agent);
        Ok(())
    }

    fn advance<G: WalkGrid + Sync>(
        &mut self,
        grounds: &Grounds<'_, G>,
        clock: Clock,
        has_changed: bool,
    ) {
        let floors: [&dyn Floors; MAX_KINDS] = core::array::from_fn(|kind| {
            &grounds[kind].as_ref().unwrap_or(of_kind(grounds, 0)).walk as _
        });
        let state = &mut self.state;
        state.cross_links(clock.seconds);
        self.motion
            .prepare(state, &floors, has_changed, &mut self.neighbours);

        let mut work = 0;
        for place in self.motion.flagged() {
            match state.bodies[place].footing {
                Footing::Climbing => state.climb(place, clock.seconds),
                Footing::Lost if work < u64::from(state.queue.budget) => {
                    state.find_floor(place, of_kind(grounds, state.bodies[place].kind), &mut work);
                }
                _ => {}
            }
            self.neighbours.note_moved(state.bodies[place].id.index);
        }
        self.planner
            .run(state, &self.kinds, grounds, &self.neighbours);
        self.motion.run(state, &floors, clock, &mut self.neighbours);

        for place in self.motion.flagged() {
            if state.bodies[place].footing == Footing::Lost {
                state.leave_link(place);
            }
            let body = &state.bodies[place];
            match body.task {
                Task::Chase(target) if state.place_of(target).is_err() => {
                    state.assign(place, Task::Idle)
                }
                Task::Go { .. } | Task::Follow if body.status == AgentStatus::Arrived => {
                    state.leave_link(place);
                    state.set_way(place, None);
                }
                _ if body.footing == Footing::Queueing => state.claim_link(place),
                _ => {}
            }
            if state.bodies[place].needs_plan {
                state.request_plan(place);
            }
            state.recount(place);
            let body = &mut state.bodies[place];
            if clock.is_last && body.status != body.reported {
                state.changes.push(StatusChange {
                    agent: body.id,
                    from: body.reported,
                    to: body.status,
                });
                body.reported = body.status;
            }
        }
        if state.tick.is_multiple_of(SORT_PERIOD) && state.bodies.len() >= SORTED_FROM {
            self.motion.sort_bodies(state, &self.neighbours);
        }
        state.tick = state.tick.wrapping_add(1);
    }
}
