//! What is asked of a search.

use crate::hierarchy::route_hierarchy::RouteHierarchy;
use crate::landmarks::prepared::Landmarks;
use crate::tags::Tags;
use crate::traveller::Traveller;

/// A request for a route between nodes of type `N`.
#[derive(Clone, Copy, Debug)]
pub struct RouteQuery<'a, N> {
    pub(super) start: N,
    pub(super) goals: Goals<'a, N>,
    pub(super) radius: Option<f32>,
    pub(super) partial: bool,
    pub(super) budget: Option<u32>,
    pub(super) traveller: Traveller,
    pub(super) landmarks: Option<&'a Landmarks>,
    pub(super) hierarchy: Option<&'a RouteHierarchy>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Goals<'a, N> {
    One(N),
    Any(&'a [N]),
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

    /// Makes a long route some hundred times faster to find, and about 1% dearer, if the hierarchy is
    /// current and was made for this query's traveller.
    #[must_use]
    pub fn with_hierarchy(self, hierarchy: &'a RouteHierarchy) -> Self {
        Self {
            hierarchy: Some(hierarchy),
            ..self
        }
    }

    /// Sets who travels, in place of any radius, agent size and avoided tags so far.
    #[must_use]
    pub fn with_traveller(self, traveller: Traveller) -> Self {
        Self { traveller, ..self }
    }

    /// Sets the [traveller's radius](Traveller::with_radius), in metres.
    #[must_use]
    pub fn with_radius(self, radius: f32) -> Self {
        Self {
            traveller: self.traveller.with_radius(radius),
            ..self
        }
    }

    /// Expands at most this many nodes in one call. 0 counts as 1, so that a search always ends.
    #[must_use]
    pub fn with_budget(self, expansions: u32) -> Self {
        Self {
            budget: Some(expansions.max(1)),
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

    /// Makes the traveller [avoid](Traveller::avoiding) these tags. Calls add up.
    #[must_use]
    pub fn avoiding(self, tags: impl Into<Tags>) -> Self {
        Self {
            traveller: self.traveller.avoiding(tags),
            ..self
        }
    }

    /// On a [`NavGrid`](crate::NavGrid), makes the traveller [cover a square](Traveller::with_agent_size)
    /// of `cells` by `cells`.
    #[must_use]
    pub fn with_agent_size(self, cells: u32) -> Self {
        Self {
            traveller: self.traveller.with_agent_size(cells),
            ..self
        }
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
            traveller: Traveller::new(),
            landmarks: None,
            hierarchy: None,
        }
    }
}
