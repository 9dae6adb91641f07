//! The search for one route.

use core::fmt;

use super::driver;
use super::goals::{self, Goals};
use super::query::{RouteOutcome, RouteQuery};
use crate::engine::frontier::{Frontier, Limit, Stop};
use crate::engine::queue::Wide;
use crate::landmarks::check::LandmarkCheck;
use crate::space::search_space::Sealed;
use crate::store::mix::{bits, mix_all};
use crate::{Cost, Route, SearchSpace};

/// Working memory for finding routes. Keep one and reuse it.
///
/// It borrows no space and works with any. A route depends only on the space and the query: not on
/// earlier queries, on the kind of scratch, or on slicing.
#[derive(Clone)]
pub struct NavSearch {
    frontier: Frontier,
    goals: Goals,
    checked: LandmarkCheck,
    stage: Stage,
    /// The hash of the space and query whose search ran out of budget.
    paused: Option<u64>,
}

/// A search that allows a partial route falls through these until one succeeds.
#[derive(Clone, Copy)]
enum Stage {
    /// Heads for the goals.
    Direct,
    /// Heads for the nodes nearest a goal in the start's region.
    Nearby,
    /// Expands all that is reachable, cheapest first, and keeps the node nearest a goal.
    Flood { nearest: u64, gap_squared: f32 },
}

impl NavSearch {
    /// A search with a dense scratch for `space`: under 20 bytes a node, and the fastest.
    /// For a space without a [key bound](SearchSpace::key_bound) it is the same as [`Self::sparse`].
    pub fn new<S: SearchSpace>(space: &S) -> Self {
        Self::with(driver::frontier_for(space), LandmarkCheck::new(space))
    }

    /// A search whose memory follows the nodes that it visits, for huge spaces.
    pub fn sparse() -> Self {
        Self::with(Frontier::new::<Wide>(0, 0), LandmarkCheck::default())
    }

    /// Replaces `route` with the cheapest one for `query`.
    ///
    /// Of nodes with the same total cost, the one with the lower remaining estimate is expanded
    /// first, then the one with the lower key. It allocates only when the route or the scratch has
    /// to grow.
    pub fn find<S: SearchSpace>(
        &mut self,
        space: &S,
        query: RouteQuery<'_, S::Node>,
        route: &mut Route<S::Node>,
    ) -> RouteOutcome {
        route.clear();
        self.paused = None;
        self.frontier.expanded = 0;
        self.goals.clear();
        match self.start(space, &query) {
            Ok(()) => self.proceed(space, &query, route),
            Err(outcome) => outcome,
        }
    }

    /// Goes on with a search that ran out of budget, for one more of `query`'s budget.
    ///
    /// If the space has changed since, the query differs in more than its budget, or no search is
    /// waiting, it starts afresh as [`Self::find`] does, and so does [`Self::expanded`].
    pub fn resume<S: SearchSpace>(
        &mut self,
        space: &S,
        query: RouteQuery<'_, S::Node>,
        route: &mut Route<S::Node>,
    ) -> RouteOutcome {
        if self.paused.take() != Some(fingerprint(space, &query)) {
            return self.find(space, query, route);
        }
        route.clear();
        self.proceed(space, &query, route)
    }

    /// How many nodes the last search expanded, in all its slices. A jump over many counts as one.
    pub fn expanded(&self) -> u64 {
        self.frontier.expanded
    }

    /// Whether the last search used landmarks. If it was given some and had to search without,
    /// they no longer fit the space: prepare new ones.
    pub fn used_landmarks(&self) -> bool {
        self.goals.guided
    }

    fn with(frontier: Frontier, checked: LandmarkCheck) -> Self {
        Self {
            frontier,
            goals: Goals::new(),
            checked,
            stage: Stage::Direct,
            paused: None,
        }
    }

    fn start<S: SearchSpace>(
        &mut self,
        space: &S,
        query: &RouteQuery<'_, S::Node>,
    ) -> Result<(), RouteOutcome> {
        let start = goals::key_for(space, query.start, query.traveller)
            .ok_or(RouteOutcome::InvalidEndpoint)?;
        let is_valid = |&goal: &S::Node| {
            goals::key_for(space, goal, query.traveller).is_some()
                || ((query.partial || query.radius.is_some()) && space.position(goal).is_finite())
        };
        if !query.goals().iter().any(is_valid)
            || query
                .radius
                .is_some_and(|radius| radius.is_nan() || radius < 0.0)
        {
            return Err(RouteOutcome::InvalidEndpoint);
        }

        self.stage = Stage::Direct;
        self.goals.start = start;
        let reach_squared = query.radius.map(|radius| radius * radius);
        let begun = match reach_squared {
            Some(reach) if goals::gap_squared(space, query.start, query.goals()) <= reach => self
                .aim(
                    space,
                    &RouteQuery::new(query.start, query.start),
                    start,
                    None,
                ),
            // Such a space cannot list the nodes in the radius, so `proceed` watches for them.
            Some(_) if space.built_in(Sealed).is_none() => self.roam(space, start),
            _ => self.aim(space, query, start, reach_squared),
        };
        if begun || self.fall_back(space, query) {
            Ok(())
        } else {
            Err(RouteOutcome::Unreachable)
        }
    }

    /// Begins a pass towards marked goals. False if none may be reachable.
    fn aim<S: SearchSpace>(
        &mut self,
        space: &S,
        query: &RouteQuery<'_, S::Node>,
        start: u64,
        reach_squared: Option<f32>,
    ) -> bool {
        self.frontier.clear();
        let table = query
            .landmarks
            .filter(|landmarks| self.checked.passes(space, landmarks))
            .map(|landmarks| landmarks.table())
            .filter(|table| table.row(start).is_some());
        let any = self.goals.mark(
            space,
            query,
            reach_squared,
            table,
            &mut self.frontier.records,
        );
        driver::add_source(space, &mut self.frontier, start);
        any
    }

    /// Begins a pass with no goal marked.
    fn roam<S: SearchSpace>(&mut self, space: &S, start: u64) -> bool {
        self.frontier.clear();
        self.goals.clear();
        driver::add_source(space, &mut self.frontier, start);
        true
    }

    /// Begins the next stage after one that found no goal. False if the query allows none.
    fn fall_back<S: SearchSpace>(&mut self, space: &S, query: &RouteQuery<'_, S::Node>) -> bool {
        let Some(start) = space.key(query.start).filter(|_| query.partial) else {
            return false;
        };
        if let (Stage::Direct, Some(fast)) = (self.stage, space.built_in(Sealed)) {
            self.stage = Stage::Nearby;
            if self.aim(
                space,
                query,
                start,
                Some(goals::least_gap_squared(space, fast, query)),
            ) {
                return true;
            }
        }
        self.stage = Stage::Flood {
            nearest: start,
            gap_squared: f32::INFINITY,
        };
        self.roam(space, start)
    }

    fn proceed<S: SearchSpace>(
        &mut self,
        space: &S,
        query: &RouteQuery<'_, S::Node>,
        route: &mut Route<S::Node>,
    ) -> RouteOutcome {
        let pause_at = query.budget.map_or(u64::MAX, |budget| {
            self.frontier.expanded + u64::from(budget)
        });
        let (end, outcome) = loop {
            match (self.explore(space, query, pause_at), self.stage) {
                (Stop::Goal { key }, Stage::Direct) => break (key, RouteOutcome::Found),
                (Stop::Goal { key }, _) | (Stop::Exhausted, Stage::Flood { nearest: key, .. }) => {
                    break (key, RouteOutcome::Partial);
                }
                (Stop::Exhausted, _) if self.fall_back(space, query) => {}
                (Stop::Exhausted, _) => return RouteOutcome::Unreachable,
                (Stop::Paused, _) => {
                    self.paused = Some(fingerprint(space, query));
                    return RouteOutcome::OutOfBudget;
                }
            }
        };
        let plan = self.goals.plan(
            query.traveller,
            query.landmarks.map(|landmarks| landmarks.table()),
        );
        driver::write(space, &mut self.frontier, &plan, end, route);
        if route.excess > 0 {
            let needed = route.nodes.len() + route.excess;
            route.clear();
            return RouteOutcome::TooLong { needed };
        }
        outcome
    }

    fn explore<S: SearchSpace>(
        &mut self,
        space: &S,
        query: &RouteQuery<'_, S::Node>,
        pause_at: u64,
    ) -> Stop {
        let plan = self.goals.plan(
            query.traveller,
            query.landmarks.map(|landmarks| landmarks.table()),
        );
        let flooding = matches!(self.stage, Stage::Flood { .. });
        let mut watch = |key| {
            let gap = goals::gap_squared(space, space.node(key), query.goals());
            match &mut self.stage {
                Stage::Flood {
                    nearest,
                    gap_squared,
                } => {
                    if gap < *gap_squared {
                        (*nearest, *gap_squared) = (key, gap);
                    }
                    false
                }
                _ => query.radius.is_some_and(|radius| gap <= radius * radius),
            }
        };
        let limit = Limit {
            expanded: pause_at,
            watch: if plan.areas.is_empty() {
                Some(&mut watch)
            } else {
                None
            },
        };
        driver::explore(space, &mut self.frontier, &plan, limit, |node| {
            let to_goal = |&goal: &S::Node| match query.radius {
                Some(radius) => space
                    .position(goal)
                    .is_finite()
                    .then(|| space.estimate_near(node, goal, radius)),
                None => space.key(goal).map(|_| space.estimate(node, goal)),
            };
            let goals = if flooding { &[] } else { query.goals() };
            goals.iter().filter_map(to_goal).min().unwrap_or(Cost::ZERO)
        })
    }
}

impl fmt::Debug for NavSearch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NavSearch")
            .field("expanded", &self.expanded())
            .finish_non_exhaustive()
    }
}

/// A hash of all that a paused search depends on.
fn fingerprint<S: SearchSpace>(space: &S, query: &RouteQuery<'_, S::Node>) -> u64 {
    let needs_position = query.partial || query.radius.is_some();
    let of_node = |&node: &S::Node| match space.key(node) {
        None if needs_position => mix_all(space.position(node).to_array().map(bits)),
        key => key.unwrap_or(u64::MAX),
    };
    let settings = [
        space.revision().0,
        query.radius.map_or(u64::MAX, bits),
        u64::from(query.partial),
        u64::from(query.traveller.avoid.bits()),
        u64::from(query.traveller.size),
        query.landmarks.map_or(0, |landmarks| landmarks.id()),
        of_node(&query.start),
    ];
    mix_all(
        settings
            .into_iter()
            .chain(query.goals().iter().map(of_node)),
    )
}
