//! The way to a goal from everywhere.

use core::fmt;

use super::driver;
use crate::cost::Cost;
use crate::engine::entry::{Narrow, Wide};
use crate::engine::frontier::{Frontier, Limit, Stop};
use crate::engine::queue::Queued;
use crate::engine::records::{SOURCE, TELEPORT, Via};
use crate::route::outcome::{Flow, FlowOutcome};
use crate::space::built_in::Sealed;
use crate::space::search_space::{FiniteSpace, SearchSpace};
use crate::store::mix::mix_all;
use crate::tags::Tags;
use crate::traveller::Traveller;

/// Every node's next step and remaining cost towards the cheapest of some goals, for crowds.
///
/// It is a picture of the space as it was when built: build it again after an edit.
///
/// ```
/// use underfoot_nav::glam::IVec2;
/// use underfoot_nav::{FlowField, FlowOutcome, FlowQuery, NavGrid};
///
/// let grid = NavGrid::new([32, 32])?;
/// let mut field = FlowField::new(&grid);
/// assert_eq!(field.build(&grid, FlowQuery::new(&[IVec2::ZERO])), FlowOutcome::Done);
/// let flow = field.at(&grid, [5, 0]).unwrap();
/// assert_eq!((flow.next, flow.remaining), (Some(IVec2::new(4, 0)), 5.0));
/// # Ok::<(), underfoot_nav::NavError>(())
/// ```
#[derive(Clone)]
pub struct FlowField {
    frontier: Frontier,
    /// The hash of the space and query whose build ran out of budget.
    paused: Option<u64>,
}

/// A request for a flow field towards nodes of type `N`.
#[derive(Clone, Copy, Debug)]
pub struct FlowQuery<'a, N> {
    goals: &'a [N],
    max_cost: Cost,
    budget: Option<u32>,
    traveller: Traveller,
}

impl<'a, N> FlowQuery<'a, N> {
    /// A field towards the cheapest of `goals`. Those that are closed are passed over.
    pub fn new(goals: &'a [N]) -> Self {
        Self {
            goals,
            max_cost: Cost::MAX,
            budget: None,
            traveller: Traveller::new(),
        }
    }

    /// Leaves out the nodes whose remaining cost is above this. A negative cost or a NaN counts as 0.
    #[must_use]
    pub fn with_max_cost(self, cost: f32) -> Self {
        Self {
            max_cost: Cost::floor(cost),
            ..self
        }
    }

    /// Expands at most this many nodes in one call. 0 counts as 1, so that a build always ends.
    #[must_use]
    pub fn with_budget(self, expansions: u32) -> Self {
        Self {
            budget: Some(expansions.max(1)),
            ..self
        }
    }

    /// Sets who travels, in place of any avoided tags so far.
    #[must_use]
    pub fn with_traveller(self, traveller: Traveller) -> Self {
        Self { traveller, ..self }
    }

    /// Makes the traveller [avoid](Traveller::avoiding) these tags. Calls add up.
    #[must_use]
    pub fn avoiding(self, tags: impl Into<Tags>) -> Self {
        Self {
            traveller: self.traveller.avoiding(tags),
            ..self
        }
    }
}

impl FlowField {
    /// An empty field with room for all of `space`, at under 20 bytes a node.
    pub fn new<S: FiniteSpace>(space: &S) -> Self {
        Self {
            frontier: driver::frontier_for(space),
            paused: None,
        }
    }

    /// An empty field whose memory follows the nodes that it covers.
    pub fn sparse() -> Self {
        Self {
            frontier: Frontier::new::<Wide>(0, 0),
            paused: None,
        }
    }

    /// Replaces the field. Of equally cheap steps, a node takes the one that leaves the least, then
    /// the one to the lowest key.
    pub fn build<S: FiniteSpace>(
        &mut self,
        space: &S,
        query: FlowQuery<'_, S::Node>,
    ) -> FlowOutcome {
        self.frontier.clear();
        self.frontier.expanded = 0;
        self.paused = None;
        if query.traveller.check(space.max_radius()).is_err() {
            return FlowOutcome::InvalidRadius;
        }
        let mut goals = query
            .goals
            .iter()
            .filter(|&&goal| {
                space.key(goal).is_some() && space.has_room_for(goal, &query.traveller)
            })
            .filter_map(|&goal| space.key(goal))
            .peekable();
        if goals.peek().is_none() {
            return FlowOutcome::InvalidEndpoint;
        }
        goals.for_each(|key| driver::add_source(space, &mut self.frontier, key));
        self.proceed(space, &query)
    }

    /// Goes on with a build that ran out of budget, for one more of `query`'s budget.
    ///
    /// If the space has changed since, the query differs in more than its budget, or no build is
    /// waiting, it starts afresh as [`Self::build`] does.
    pub fn resume<S: FiniteSpace>(
        &mut self,
        space: &S,
        query: FlowQuery<'_, S::Node>,
    ) -> FlowOutcome {
        if self.paused.take() == Some(fingerprint(space, &query)) {
            self.proceed(space, &query)
        } else {
            self.build(space, query)
        }
    }

    /// The way on from `node` in the space that the field was built for, or `None` if the field
    /// does not cover it.
    pub fn at<S: SearchSpace>(&self, space: &S, node: impl Into<S::Node>) -> Option<Flow<S::Node>> {
        let (visit, next) = self.frontier.records.settled(space.key(node.into())?)?;
        Some(Flow {
            next: (visit.via != SOURCE).then(|| space.node(next)),
            remaining: Cost(visit.cost).to_f32(),
            teleport: visit.via == TELEPORT,
        })
    }

    /// How many nodes the field covers so far.
    pub fn expanded(&self) -> u64 {
        self.frontier.expanded
    }

    fn proceed<S: FiniteSpace>(
        &mut self,
        space: &S,
        query: &FlowQuery<'_, S::Node>,
    ) -> FlowOutcome {
        let stop = match space.built_in(Sealed) {
            Some(_) => self.spread::<S, Narrow>(space, query),
            None => self.spread::<S, Wide>(space, query),
        };
        if matches!(stop, Stop::Paused) {
            self.paused = Some(fingerprint(space, query));
            return FlowOutcome::OutOfBudget;
        }
        FlowOutcome::Done
    }

    fn spread<S: FiniteSpace, E: Queued>(
        &mut self,
        space: &S,
        query: &FlowQuery<'_, S::Node>,
    ) -> Stop {
        let expanded = query.budget.map_or(u64::MAX, |budget| {
            self.frontier.expanded + u64::from(budget)
        });
        self.frontier.run::<E>(
            Limit {
                expanded,
                watch: None,
            },
            |visit, successors| {
                space.steps_into_for(space.node(visit.key), &query.traveller, |step| {
                    if Cost(visit.cost) + step.cost <= query.max_cost
                        && let Some(key) = space.key(step.to)
                    {
                        successors.offer(key, step.cost.0, Via::from(step.teleport), || 0);
                    }
                });
            },
        )
    }
}

impl fmt::Debug for FlowField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FlowField")
            .field("expanded", &self.expanded())
            .finish_non_exhaustive()
    }
}

/// A hash of all that a paused build depends on.
fn fingerprint<S: SearchSpace>(space: &S, query: &FlowQuery<'_, S::Node>) -> u64 {
    let settings = [space.revision().0, query.max_cost.0, query.traveller.hash()];
    mix_all(
        settings
            .into_iter()
            .chain(query.goals.iter().filter_map(|&goal| space.key(goal))),
    )
}
