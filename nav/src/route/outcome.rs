//! How a search ends, and what a field says.

/// How a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use = "the route is empty unless the outcome is found or partial"]
#[non_exhaustive]
pub enum RouteOutcome {
    /// The route is a cheapest one to a goal, or with a hierarchy nearly so.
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
    /// The traveller's radius is negative, NaN, or above the space's
    /// [`max_radius`](crate::SearchSpace::max_radius).
    InvalidRadius,
}

/// How the build of a flow field ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use = "the field is incomplete unless the outcome is done"]
#[non_exhaustive]
pub enum FlowOutcome {
    /// Every node that can reach a goal within the cost limit has its step.
    Done,
    /// The budget ran out. The nodes nearest the goals already have their final steps, and
    /// [`FlowField::resume`](crate::FlowField::resume) goes on from here.
    OutOfBudget,
    /// Every goal is closed or does not exist. The field is empty.
    InvalidEndpoint,
    /// The traveller's radius is negative, NaN, or above the space's
    /// [`max_radius`](crate::SearchSpace::max_radius). The field is empty.
    InvalidRadius,
    /// The hierarchy of a [`RouteField`](crate::RouteField) is not current for the space.
    StaleHierarchy,
}

/// What a flow field says at one node.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Flow<N> {
    /// Where to go, or `None` at a goal.
    pub next: Option<N>,
    /// The cost from here to the goal, in metres of plain walking.
    pub remaining: f32,
    /// Whether the step to `next` is a teleport.
    pub teleport: bool,
}
