//! The search for one route.

use core::cell::RefCell;
use core::fmt;

use super::driver;
use super::goals::Goals;
use super::query::RouteQuery;
use super::reads::Reads;
use super::state::{Ending, Pass, Pause, Stage};
use super::trip::Trip;
use crate::cost::Cost;
use crate::engine::entry::Wide;
use crate::engine::frontier::{Frontier, Limit, Stop};
use crate::engine::plan::Plan;
use crate::hierarchy::trip::PortalTrip;
use crate::landmarks::check::LandmarkCheck;
use crate::route::found::Route;
use crate::route::outcome::RouteOutcome;
use crate::space::built_in::Sealed;
use crate::space::path::write_path;
use crate::space::search_space::SearchSpace;
use crate::sqrt::sqrt;
use crate::tiles::rect::Rect;

/// Working memory for finding routes. Keep one and reuse it.
///
/// It borrows no space and works with any. A route depends only on the space and the query: not on
/// earlier queries, on the kind of scratch, or on slicing.
#[derive(Clone)]
pub struct NavSearch {
    pub(super) frontier: Frontier,
    pub(super) goals: Goals,
    pub(super) checked: LandmarkCheck,
    pub(super) over_portals: PortalTrip,
    pub(super) reads: Reads,
    pub(super) stage: Stage,
    pub(super) pass: Pass,
    /// Of the nodes that this pass has watched, the nearest to a goal, and its squared distance.
    nearest: (u64, f32),
    used_hierarchy: bool,
    paused: Option<Pause>,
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

    /// Replaces `route` with the cheapest one for `query`, or with a hierarchy nearly so.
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
        let trip = Trip::new(space, &query);
        let ending = self.start(&trip).and_then(|()| self.proceed(&trip, None));
        self.finish(&trip, ending, route)
    }

    /// Goes on with a search that ran out of budget, for one more of `query`'s budget.
    ///
    /// It gives the route that a fresh search would. So it starts afresh as [`Self::find`] does, and so
    /// does [`Self::expanded`], if no search is waiting, the query differs in more than its budget, or
    /// the space has changed. In a [tiled space](crate::TiledSpace) only a change to a tile that it has
    /// read counts, or one that bears on its goals or its estimates.
    pub fn resume<S: SearchSpace>(
        &mut self,
        space: &S,
        query: RouteQuery<'_, S::Node>,
        route: &mut Route<S::Node>,
    ) -> RouteOutcome {
        let trip = Trip::new(space, &query);
        let Some(pause) = self
            .paused
            .take()
            .filter(|&pause| self.can_resume(&trip, pause))
        else {
            return self.find(space, query, route);
        };
        route.clear();
        let ending = self.proceed(&trip, Some(pause));
        self.finish(&trip, ending, route)
    }

    /// While a search for `query` is waiting to be resumed, replaces `route` with the way to the node
    /// nearest a goal so far, on which an agent can set off. Otherwise it empties the route and returns
    /// false. The search can still go on.
    pub fn route_so_far<S: SearchSpace>(
        &mut self,
        space: &S,
        query: RouteQuery<'_, S::Node>,
        route: &mut Route<S::Node>,
    ) -> bool {
        route.clear();
        let trip = Trip::new(space, &query);
        if self
            .paused
            .is_some_and(|pause| self.can_resume(&trip, pause))
            && !self.write_path_so_far(&trip, route)
        {
            route.clear();
            if !matches!(self.pass, Pass::Portals | Pass::End { .. }) {
                self.write(&trip, self.nearest.0, route);
                self.frontier.records.trail(self.goals.start);
            }
        }
        route.too_long().is_none() && !route.is_empty()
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

    /// Whether the last search had a hierarchy that was current and for its traveller. On a grid that
    /// jump points cross as fast, it then took only the regions from it.
    pub fn used_hierarchy(&self) -> bool {
        self.used_hierarchy
    }

    /// Where the route for a query without a budget or a hierarchy would end.
    pub(crate) fn find_end<S: SearchSpace>(
        &mut self,
        space: &S,
        query: RouteQuery<'_, S::Node>,
    ) -> Result<S::Node, RouteOutcome> {
        let trip = Trip::new(space, &query);
        match self.start(&trip).and_then(|()| self.proceed(&trip, None))? {
            Ending::Goal { key } => Ok(space.node(key)),
            _ => Err(RouteOutcome::Unreachable),
        }
    }

    fn with(frontier: Frontier, checked: LandmarkCheck) -> Self {
        Self {
            frontier,
            goals: Goals::new(),
            checked,
            over_portals: PortalTrip::default(),
            reads: Reads::default(),
            stage: Stage::Direct,
            pass: Pass::Exact,
            nearest: (0, f32::INFINITY),
            used_hierarchy: false,
            paused: None,
        }
    }

    fn start<S: SearchSpace>(&mut self, trip: &Trip<'_, S>) -> Result<(), RouteOutcome> {
        let (space, query) = (trip.space, trip.query);
        (self.paused, self.frontier.expanded, self.stage) = (None, 0, Stage::Direct);
        self.used_hierarchy = trip.hierarchy.is_some();
        self.goals.clear();
        if !(0.0..=space.max_radius()).contains(&query.traveller.radius) {
            return Err(RouteOutcome::InvalidRadius);
        }
        let is_valid = |&goal: &S::Node| {
            trip.key(goal).is_some()
                || ((query.partial || query.radius.is_some()) && space.position(goal).is_finite())
        };
        if trip.key(query.start).is_none()
            || !query.goals().iter().any(is_valid)
            || query
                .radius
                .is_some_and(|radius| radius.is_nan() || radius < 0.0)
        {
            return Err(RouteOutcome::InvalidEndpoint);
        }
        if let Some(tiles) = space.tiles().filter(|_| query.budget.is_some()) {
            self.reads
                .begin(tiles.cells().tiling(), tiles.reach(&query.traveller));
            trip.hierarchy
                .inspect(|hierarchy| self.over_portals.clear(hierarchy));
        }

        let reach_squared = query.radius.map(|radius| radius * radius);
        let begun = match reach_squared {
            Some(reach) if trip.gap_squared(query.start) <= reach => {
                self.pass = Pass::Exact;
                self.mark(
                    &Trip::new(space, &RouteQuery::new(query.start, query.start)),
                    None,
                )
            }
            // A space of the user's own may be slow to list the nodes in the radius, or unable to.
            Some(_) if space.built_in(Sealed).is_none() && trip.hierarchy.is_none() => {
                self.roam(trip)
            }
            _ => self.aim(trip, reach_squared),
        };
        if begun || self.fall_back(trip, &Ending::NoNode) {
            Ok(())
        } else {
            Err(RouteOutcome::Unreachable)
        }
    }

    /// Begins the passes towards the goals. False if none may be reachable.
    #[inline]
    fn aim<S: SearchSpace>(&mut self, trip: &Trip<'_, S>, reach_squared: Option<f32>) -> bool {
        let any = self.mark(trip, reach_squared);
        self.pass = if any {
            self.first_pass(trip)
        } else {
            Pass::Exact
        };
        any
    }

    /// Readies the frontier for an exact pass from the start to the goals. False if it has none.
    pub(super) fn mark<S: SearchSpace>(
        &mut self,
        trip: &Trip<'_, S>,
        reach_squared: Option<f32>,
    ) -> bool {
        self.reset(trip);
        if let Stage::Chosen { key } = self.stage {
            self.goals.mark_only(
                key,
                trip.space.position(trip.space.node(key)),
                &mut self.frontier.records,
            );
        } else {
            let landmarks = trip
                .query
                .landmarks
                .filter(|landmarks| self.checked.passes(trip.space, landmarks));
            let table = landmarks
                .map(|landmarks| landmarks.table())
                .filter(|table| table.row(self.goals.start).is_some());
            if !self
                .goals
                .mark(trip, reach_squared, table, &mut self.frontier.records)
            {
                return false;
            }
        }
        driver::add_source(trip.space, &mut self.frontier, self.goals.start);
        true
    }

    /// Forgets the last pass.
    #[inline]
    fn reset<S: SearchSpace>(&mut self, trip: &Trip<'_, S>) {
        self.frontier.clear();
        self.goals.clear();
        self.goals.start = trip.space.key(trip.query.start).unwrap_or_default();
        self.nearest = (self.goals.start, f32::INFINITY);
    }

    /// Begins a pass with no goal marked, which watches each node instead.
    fn roam<S: SearchSpace>(&mut self, trip: &Trip<'_, S>) -> bool {
        self.reset(trip);
        self.pass = Pass::Exact;
        driver::add_source(trip.space, &mut self.frontier, self.goals.start);
        true
    }

    /// Begins the next stage after one that found no goal. False if the query allows none.
    fn fall_back<S: SearchSpace>(&mut self, trip: &Trip<'_, S>, ending: &Ending) -> bool {
        if !trip.query.partial {
            return false;
        }
        if self.stage == Stage::Direct && trip.can_list() {
            self.stage = Stage::Nearby;
            if self.aim(trip, Some(trip.least_gap_squared())) {
                return true;
            }
        } else if let (Stage::Nearby, Ending::NoPortal) = (self.stage, ending)
            && let Some(key) = self.nearest_by_portals(trip)
        {
            self.stage = Stage::Chosen { key };
            return self.aim(trip, None);
        }
        self.stage = Stage::Flood;
        self.roam(trip)
    }

    /// Runs for one budget. `last` is the pause that it goes on from.
    fn proceed<S: SearchSpace>(
        &mut self,
        trip: &Trip<'_, S>,
        mut last: Option<Pause>,
    ) -> Result<Ending, RouteOutcome> {
        let pause_at = trip.query.budget.map_or(u64::MAX, |budget| {
            self.frontier.expanded + u64::from(budget)
        });
        loop {
            match self.run_passes(trip, pause_at) {
                Ending::NoNode if self.stage == Stage::Flood => {
                    return Ok(Ending::Goal {
                        key: self.nearest.0,
                    });
                }
                Ending::Path { is_whole: false } if !trip.query.partial => {
                    return Err(RouteOutcome::Unreachable);
                }
                ending @ (Ending::NoNode | Ending::NoPortal) if self.fall_back(trip, &ending) => {
                    last = None
                }
                Ending::NoNode | Ending::NoPortal => return Err(RouteOutcome::Unreachable),
                Ending::Paused => {
                    self.paused = Some(self.pause(trip, last));
                    return Err(RouteOutcome::OutOfBudget);
                }
                ending => return Ok(ending),
            }
        }
    }

    fn finish<S: SearchSpace>(
        &mut self,
        trip: &Trip<'_, S>,
        ending: Result<Ending, RouteOutcome>,
        route: &mut Route<S::Node>,
    ) -> RouteOutcome {
        let is_whole = match ending {
            Err(outcome) => return outcome,
            Ok(Ending::Goal { key }) => {
                self.write(trip, key, route);
                true
            }
            Ok(ending)
                if write_path(
                    trip.space,
                    &trip.query.traveller,
                    &self.over_portals.path,
                    route,
                ) =>
            {
                matches!(ending, Ending::Path { is_whole: true })
            }
            // The space has changed and its stamps do not show it.
            Ok(_) => {
                return self.find(
                    trip.space,
                    RouteQuery {
                        hierarchy: None,
                        ..*trip.query
                    },
                    route,
                );
            }
        };
        let found = if is_whole && self.stage == Stage::Direct {
            RouteOutcome::Found
        } else {
            RouteOutcome::Partial
        };
        route.too_long().unwrap_or(found)
    }

    #[inline]
    fn write<S: SearchSpace>(&mut self, trip: &Trip<'_, S>, end: u64, route: &mut Route<S::Node>) {
        let plan = self.goals.plan(
            &trip.query.traveller,
            trip.query.landmarks.map(|landmarks| landmarks.table()),
        );
        driver::write(trip.space, &mut self.frontier, &plan, end, route);
    }

    pub(super) fn explore<S: SearchSpace>(&mut self, trip: &Trip<'_, S>, pause_at: u64) -> Stop {
        let (space, query, stage) = (trip.space, trip.query, self.stage);
        let (tiles, reads) = (
            space.tiles().filter(|_| query.budget.is_some()),
            RefCell::new(&mut self.reads),
        );
        let note = |cells: Rect| reads.borrow_mut().note(cells);
        let plan = self.goals.plan(
            &query.traveller,
            query.landmarks.map(|landmarks| landmarks.table()),
        );
        let plan = Plan {
            reads: tiles.map(|_| &note as &dyn Fn(Rect)),
            ..plan
        };
        let is_roaming = plan.areas.is_empty();
        let mut watch = |key| {
            let (node, gap) = (space.node(key), trip.gap_squared(space.node(key)));
            tiles.inspect(|tiles| note(Rect::of(tiles.cell_of(node))));
            if gap < self.nearest.1 {
                self.nearest = (key, gap);
            }
            is_roaming
                && stage == Stage::Direct
                && query.radius.is_some_and(|radius| gap <= radius * radius)
        };
        let limit = Limit {
            expanded: pause_at,
            watch: if is_roaming || query.budget.is_some() {
                Some(&mut watch)
            } else {
                None
            },
        };

        let radius = if is_roaming {
            query.radius
        } else {
            self.goals.reach_squared.map(|it| sqrt(it).next_up())
        };
        let only = plan.only_goal.map(|key| space.node(key));
        driver::explore(space, &mut self.frontier, &plan, limit, |node| {
            let to_goal = |&goal: &S::Node| match radius {
                Some(radius) => space
                    .position(goal)
                    .is_finite()
                    .then(|| space.estimate_near(node, goal, radius)),
                None => space.key(goal).map(|_| space.estimate(node, goal)),
            };
            match only {
                Some(goal) => space.estimate(node, goal),
                None if stage == Stage::Flood => Cost::ZERO,
                None => query
                    .goals()
                    .iter()
                    .filter_map(to_goal)
                    .min()
                    .unwrap_or(Cost::ZERO),
            }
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
