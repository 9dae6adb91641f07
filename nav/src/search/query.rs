//! What is asked of a search, and how it ends.

use crate::engine::plan::Traveller;
use crate::{Landmarks, Tags};

/// A request for a route between nodes of type `N`.
#[derive(Clone, Copy, Debug)]
pub struct RouteQuery<'a, N> {
    pub(super) start: N,
    goals: Goals<'a, N>,
    pub(super) radius: Option<f32>,
    pub(super) partial: bool,
    pub(super) budget: Option<u32>,
    pub(super) traveller: Traveller,
    pub(super) landmarks: Option<&'a Landmarks>,
}

#[derive(Clone, Copy, Debug)]
enum Goals<'a, N> {
    One(N),
    Any(&'a [N]),
}

/// How a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use = "the route is empty unless the outcome is found or partial"]
#[non_exhaustive]
pub enum RouteOutcome {
    /// The route is a cheapest one to a goal.
    Found,
    /// No goal can be reached. The route is a cheapest one to the reachable node nearest a goal.
    Partial,
    /// No goal can be reached.
    Unreachable,
    /// The budget ran out. [`NavSearch::resume`](crate::NavSearch::resume) goes on from here.
    OutOfBudget,
    /// The start, or every goal, is closed, does not exist or has no room for the agent; or the
    /// goal radius is negative or NaN.
    InvalidEndpoint,
    /// The route has more nodes than [`Route::with_limit`](crate::Route::with_limit) allows.
    #[non_exhaustive]
    TooLong {
        /// How many nodes it has.
        needed: usize,
    },
}

impl<'a, N> RouteQuery<'a, N> {
    /// The cheapest route from `start` to `goal`.
    pub fn new(start: impl Into<N>, goal: impl Into<N>) -> Self {
        Self::with_goals(start.into(), Goals::One(goal.into()))
    }

    /// The cheapest route from `start` to any of `goals`. Those that are closed are passed over.
    pub fn to_any(start: impl Into<N>, goals: &'a [N]) -> Self {
        Self::with_goals(start.into(), Goals::Any(goals))
    }

    /// Speeds the search up with landmarks, if they are still right for the space.
    #[must_use]
    pub fn with_landmarks(self, landmarks: &'a Landmarks) -> Self {
        Self {
            landmarks: Some(landmarks),
            ..self
        }
    }

    /// Expands at most this many nodes in one call.
    #[must_use]
    pub fn with_budget(self, expansions: u32) -> Self {
        Self {
            budget: Some(expansions),
            ..self
        }
    }

    /// Ends at any node within `radius` metres (0 or more) of a goal, in a straight line.
    /// The goal itself may then be closed.
    #[must_use]
    pub fn with_goal_radius(self, radius: f32) -> Self {
        Self {
            radius: Some(radius),
            ..self
        }
    }

    /// If no goal can be reached, ends at the reachable node that is nearest to one in a straight
    /// line, the cheaper on a tie. The goal may then be closed.
    #[must_use]
    pub fn allowing_partial(self) -> Self {
        Self {
            partial: true,
            ..self
        }
    }

    /// Takes no edge, and enters no cell or floor, that has any of these tags. Calls add up.
    #[must_use]
    pub fn avoiding(mut self, tags: impl Into<Tags>) -> Self {
        self.traveller.avoid = self.traveller.avoid | tags.into();
        self
    }

    /// On a [`NavGrid`](crate::NavGrid), routes an agent that covers a square of `cells` by `cells`,
    /// all of which must be open. Other spaces ignore it, and 0 counts as 1.
    ///
    /// A node is the square's middle cell; for an even size, the lowest of the middle four. Costs
    /// and tags are read from that cell. The route's points are the square's exact centre.
    #[must_use]
    pub fn with_agent_size(mut self, cells: u32) -> Self {
        self.traveller.size = cells.max(1);
        self
    }

    pub(super) fn goals(&self) -> &[N] {
        match &self.goals {
            Goals::One(goal) => core::slice::from_ref(goal),
            Goals::Any(goals) => goals,
        }
    }

    fn with_goals(start: N, goals: Goals<'a, N>) -> Self {
        Self {
            start,
            goals,
            radius: None,
            partial: false,
            budget: None,
            traveller: Traveller::ANYONE,
            landmarks: None,
        }
    }
}
