//! The passes by which a search with a hierarchy gets to its goals.
//!
//! Portals are some cells apart, which a long route hardly feels, but which can add half to a short one.
//! So near goals are first tried for exactly, a short route is found again exactly, and a middling one
//! gets exact ends. Each exact pass has a limit, after which the route over portals stands.

use core::ops::Range;

use glam::Vec3Swizzles;

use super::driver;
use super::nav_search::NavSearch;
use super::state::{Ending, Pass, Stage};
use super::trip::Trip;
use crate::engine::frontier::Stop;
use crate::hierarchy::route_hierarchy::RouteHierarchy;
use crate::route::found::Route;
use crate::space::built_in::Sealed;
use crate::space::path::{step_between, write_path};
use crate::space::search_space::SearchSpace;
use crate::sqrt::sqrt;
use crate::tiles::rect::Rect;

/// Goals within this many cells are tried for at once.
const NEAR: f32 = 32.0;
/// A route of up to this many nodes is found again, and one of up to that many gets exact ends.
const SHORT: usize = 96;
const MIDDLING: usize = 256;
/// How many steps an end has. Other bodies count only in the first.
const END: usize = 32;
/// How many nodes an exact pass may expand for each of the route's. A space of the user's own takes
/// several times as long for each, and gets fewer.
const EFFORT: u64 = 64;
const CUSTOM_EFFORT: u64 = 4;

impl NavSearch {
    /// The first pass, once the goals are marked.
    pub(super) fn first_pass<S: SearchSpace>(&mut self, trip: &Trip<'_, S>) -> Pass {
        let is_uniform = || {
            trip.space
                .built_in(Sealed)
                .is_some_and(|fast| fast.is_uniform(&trip.query.traveller))
        };
        let (Some(hierarchy), Some(tiles)) =
            (trip.hierarchy.filter(|_| !is_uniform()), trip.space.tiles())
        else {
            return Pass::Exact;
        };
        let cells = sqrt(trip.gap_squared(trip.query.start)) / tiles.cells().cell_size();
        if cells <= NEAR
            || trip.gap_squared(trip.query.start) <= self.goals.reach_squared.unwrap_or(0.0)
        {
            return Pass::Near {
                until: self.limit(trip, cells as usize / 4 + 4),
            };
        }
        self.begin_portals(trip, hierarchy)
    }

    pub(super) fn run_passes<S: SearchSpace>(
        &mut self,
        trip: &Trip<'_, S>,
        pause_at: u64,
    ) -> Ending {
        loop {
            let (until, hierarchy) = match (&self.pass, trip.hierarchy) {
                (Pass::Portals, Some(hierarchy)) => {
                    self.pass = match self.over_portals.run(
                        trip.space,
                        hierarchy,
                        &mut self.frontier.expanded,
                        pause_at,
                    ) {
                        None => return Ending::Paused,
                        Some(false) => return Ending::NoPortal,
                        Some(true) if self.over_portals.write(trip.space, hierarchy).is_none() => {
                            Pass::Exact
                        }
                        Some(true) if self.over_portals.path.len() <= SHORT => {
                            // The frontier is as the first pass left it, so this goes on from there.
                            Pass::Again {
                                until: self.limit(trip, self.worth_finding_again(trip)),
                            }
                        }
                        Some(true) => match self.first_end(trip) {
                            Some(pass) => pass,
                            None => return self.path_ending(trip),
                        },
                    };
                    if matches!(self.pass, Pass::Exact) {
                        self.mark(trip, self.goals.reach_squared);
                    }
                    continue;
                }
                (
                    Pass::Near { until } | Pass::Again { until } | Pass::End { until, .. },
                    Some(hierarchy),
                ) => (*until, Some(hierarchy)),
                _ => (u64::MAX, None),
            };
            let stop = self.explore(trip, pause_at.min(until));
            let next = match (stop, self.pass.clone(), hierarchy) {
                (Stop::Paused, ..) if self.frontier.expanded < until => return Ending::Paused,
                (stop, Pass::End { places, .. }, _) => {
                    if let Stop::Goal { key } = stop {
                        self.splice(trip, key, places.clone());
                    }
                    let count = self.over_portals.path.len();
                    (places.start == 0 && (2 * END..=MIDDLING).contains(&count))
                        .then(|| self.begin_end(trip, count - 1 - END..count - 1))
                }
                (Stop::Goal { key }, ..) => return Ending::Goal { key },
                (Stop::Paused, Pass::Near { .. }, Some(hierarchy)) => {
                    Some(self.begin_portals(trip, hierarchy))
                }
                (Stop::Paused, ..) => self.first_end(trip),
                (Stop::Exhausted, ..) => return Ending::NoNode,
            };
            match next {
                Some(pass) => self.pass = pass,
                None => return self.path_ending(trip),
            }
        }
    }

    /// Writes the path, or while there is none the way to the nearest portal. False if this pass has
    /// neither.
    pub(super) fn write_path_so_far<S: SearchSpace>(
        &mut self,
        trip: &Trip<'_, S>,
        route: &mut Route<S::Node>,
    ) -> bool {
        let has_path = match (&self.pass, trip.hierarchy) {
            (Pass::Portals, Some(hierarchy)) => {
                self.over_portals.write(trip.space, hierarchy).is_some()
            }
            (pass, _) => matches!(pass, Pass::Again { .. } | Pass::End { .. }),
        };
        has_path
            && write_path(
                trip.space,
                &trip.query.traveller,
                &self.over_portals.path,
                route,
            )
    }

    /// After [`Ending::NoPortal`], the node nearest a goal of all that can be reached.
    pub(super) fn nearest_by_portals<S: SearchSpace>(&mut self, trip: &Trip<'_, S>) -> Option<u64> {
        let (hierarchy, tiles) = (trip.hierarchy?, trip.space.tiles()?);
        let grid = tiles.cells();
        let least_gap = |cells: Rect| {
            let [min, max] = [cells.min, cells.max + 1]
                .map(|cell| grid.origin() + cell.as_vec2() * grid.cell_size());
            let goals = trip
                .query
                .goals()
                .iter()
                .map(|&goal| trip.space.position(goal).xz());
            goals
                .map(|goal| goal.distance_squared(goal.max(min).min(max)))
                .fold(f32::INFINITY, |a, b| if b < a { b } else { a })
        };
        trip.space.key(self.over_portals.nearest_node(
            trip.space,
            hierarchy,
            |node| trip.gap_squared(node),
            least_gap,
        )?)
    }

    fn begin_portals<S: SearchSpace>(
        &mut self,
        trip: &Trip<'_, S>,
        hierarchy: &RouteHierarchy,
    ) -> Pass {
        if trip.query.budget.is_some() {
            self.note_portal_reads(trip);
        }
        self.over_portals.clear(hierarchy);
        match self.stage {
            Stage::Chosen { key } => {
                self.over_portals
                    .add_goal(trip.space, hierarchy, 0, trip.space.node(key))
            }
            _ => trip.goals(self.goals.reach_squared, |group, goal, _| {
                self.over_portals
                    .add_goal(trip.space, hierarchy, group, goal)
            }),
        }
        if self
            .over_portals
            .begin(trip.space, hierarchy, trip.query.start)
            .is_some()
        {
            return Pass::Portals;
        }
        self.mark(trip, self.goals.reach_squared);
        Pass::Exact
    }

    /// For how many nodes a short path is given effort. In a space of the user's own that is too little
    /// to find a long detour, as into a house, so only the straight line counts.
    fn worth_finding_again<S: SearchSpace>(&self, trip: &Trip<'_, S>) -> usize {
        let nodes = self.over_portals.path.len();
        match trip.space.tiles() {
            _ if self.free_steps(trip).is_some() => END,
            Some(tiles) if trip.space.built_in(Sealed).is_none() => {
                let gap = sqrt(trip.gap_squared(trip.query.start));
                nodes.min((gap / tiles.cells().cell_size()) as usize + 4)
            }
            // On dear ground it expands a wide disc, however few nodes the path has.
            _ => MIDDLING,
        }
    }

    /// The pass for the path's first steps, if it needs one.
    fn first_end<S: SearchSpace>(&mut self, trip: &Trip<'_, S>) -> Option<Pass> {
        let path = &self.over_portals.path;
        // One this short has just been searched for whole.
        if path.len() <= END {
            return None;
        }
        let is_middling = (SHORT..=MIDDLING).contains(&path.len());
        let is_free = |&place: &usize| {
            trip.space
                .may_reach(trip.query.start, trip.space.node(path[place]))
        };
        let last = (END..path.len()).find(is_free)?;
        (is_middling || self.free_steps(trip).is_some()).then(|| self.begin_end(trip, 0..last))
    }

    fn begin_end<S: SearchSpace>(&mut self, trip: &Trip<'_, S>, places: Range<usize>) -> Pass {
        let [start, end] = [places.start, places.end].map(|place| self.over_portals.path[place]);
        self.frontier.clear();
        self.goals.start = start;
        self.goals.mark_only(
            end,
            trip.space.position(trip.space.node(end)),
            &mut self.frontier.records,
        );
        driver::add_source(trip.space, &mut self.frontier, start);
        Pass::End {
            until: self.limit(trip, 2 * places.len()),
            places,
        }
    }

    /// Puts the way that an exact pass found in place of a stretch of the path.
    fn splice<S: SearchSpace>(&mut self, trip: &Trip<'_, S>, end: u64, places: Range<usize>) {
        let (path, count) = (&mut self.over_portals.path, places.len() + 1);
        let (mut trail, before) = (self.frontier.records.trail(end), path.len());
        while let Some(visit) = trail.next() {
            if let (Some(fast), Some(&last)) = (trip.space.built_in(Sealed), path[before..].last())
            {
                fast.skipped(last, visit, &mut |key| path.push(key));
            }
            path.push(visit.key);
        }
        let added = path.len() - before;
        path[places.start..].rotate_right(added);
        path.drain(places.start + added..places.start + added + count);
    }

    fn path_ending<S: SearchSpace>(&mut self, trip: &Trip<'_, S>) -> Ending {
        let free = self.free_steps(trip);
        free.inspect(|&steps| self.over_portals.path.truncate(steps + 1));
        Ending::Path {
            is_whole: free.is_none(),
        }
    }

    /// If another body is in the way of the path's first steps, how many of them are free.
    fn free_steps<S: SearchSpace>(&self, trip: &Trip<'_, S>) -> Option<usize> {
        trip.space.tiles()?.bodies()?;
        let is_blocked = |pair: &[u64]| {
            step_between(
                trip.space,
                &trip.query.traveller,
                [pair[0], pair[1]].map(|key| trip.space.node(key)),
                |_| true,
            )
            .is_none()
        };
        self.over_portals
            .path
            .windows(2)
            .take(END)
            .position(is_blocked)
    }

    fn limit<S: SearchSpace>(&self, trip: &Trip<'_, S>, nodes: usize) -> u64 {
        let effort = if trip.space.built_in(Sealed).is_some() {
            EFFORT
        } else {
            CUSTOM_EFFORT
        };
        self.frontier.expanded + nodes as u64 * effort
    }
}
