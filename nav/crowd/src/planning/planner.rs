//! Serves the queue.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::Any;

use glam::{Vec2, Vec3, Vec3Swizzles};
use underfoot_nav::{
    FlowOutcome, NavSearch, Route, RouteField, RouteHierarchy, RouteOutcome, RouteQuery, WalkGrid,
};

use super::queue::FieldJob;
use super::survey::Survey;
use super::way::{Waypoint, sees};
use crate::body::{FARTHEST_LOOK, Footing, Task};
use crate::ground::{Floors, Ground, Grounds, Place, STOREY, of_kind};
use crate::group::STRETCH;
use crate::kinds::Kinds;
use crate::math::{between, max, min};
use crate::neighbours::Neighbours;
use crate::state::State;
use crate::status::AgentStatus;

/// The work of a plan however short, of a search's expansion, and of writing, straightening and
/// surveying a node of a route. One unit is the work of walking across a cell.
const PLAN_WORK: u64 = 40;
const EXPANSION_WORK: u64 = 4;
const NODE_WORK: u64 = 12;
/// The work of finding the nearest place to a goal that cannot be reached.
const PARTIAL_WORK: u64 = 8000;
/// About how many portals a field expands for each tile of the grid.
const PORTALS_A_TILE: u64 = 16;
/// How far from a goal in a wall a floor is looked for at a time, in cells.
const GOAL_RINGS: i32 = 16;
/// Mates share a way if they are within this share of its length of its start, and within these metres.
const SHARED_WITHIN: f32 = 1.0 / 32.0;
const SHARING_RANGE: [f32; 2] = [3.0, 16.0];
/// A way's last stretch of this many metres gives the direction in which a group arrives.
const APPROACH: f32 = 4.0;

/// Working memory, on which no result depends.
pub(crate) struct Planner {
    search: NavSearch,
    field: RouteField,
    /// A `Route` of the grid's nodes, whose type the crowd does not name.
    route: Box<dyn Any + Send + Sync>,
    pub points: Vec<Waypoint>,
}

impl Default for Planner {
    fn default() -> Self {
        Self {
            search: NavSearch::sparse(),
            field: RouteField::new(),
            route: Box::new(()),
            points: Vec::new(),
        }
    }
}

/// One agent's need for a way.
struct Request<'a, 'g, G> {
    ground: &'a Ground<'g, G>,
    hierarchy: &'a RouteHierarchy,
    start: Vec3,
    goal: Vec3,
}

impl Planner {
    pub fn run<G: WalkGrid + Sync>(
        &mut self,
        state: &mut State,
        kinds: &Kinds,
        grounds: &Grounds<'_, G>,
        neighbours: &Neighbours,
    ) {
        state.inspect_ways(kinds, grounds);
        while let Some(&id) = state
            .queue
            .waiting
            .front()
            .filter(|_| state.queue.left() > 0)
        {
            if let Ok(place) = state.place_of(id) {
                let body = &state.bodies[place];
                let goal = match body.task {
                    Task::Go { group } => Some(state.groups[group].goal),
                    Task::Chase(target) => state
                        .place_of(target)
                        .ok()
                        .map(|it| state.bodies[it].position),
                    _ => None,
                };
                // One that is off the floor or on a link asks again afterwards.
                let is_ready = body.needs_plan
                    && matches!(
                        body.footing,
                        Footing::Floor | Footing::Queueing | Footing::Boarding
                    );
                if let Some(goal) = goal.filter(|_| is_ready) {
                    let (ground, hierarchy) = (
                        of_kind(grounds, body.kind),
                        &kinds.0[usize::from(body.kind)].hierarchy,
                    );
                    if !self.serve(
                        state,
                        place,
                        &Request {
                            ground,
                            hierarchy,
                            start: body.position,
                            goal,
                        },
                        neighbours,
                    ) {
                        return;
                    }
                }
                (
                    state.bodies[place].needs_plan,
                    state.bodies[place].is_queued,
                ) = (false, false);
            }
            state.queue.waiting.pop_front();
        }
    }

    /// Gives a way to an agent, and to its mates nearby. Returns false if it must wait for a field.
    fn serve<G: WalkGrid + Sync>(
        &mut self,
        state: &mut State,
        place: usize,
        request: &Request<'_, '_, G>,
        neighbours: &Neighbours,
    ) -> bool {
        let (body, ground, mut work) = (state.bodies[place], request.ground, PLAN_WORK);
        let goal = goal_place(ground, request.goal, request.start, &mut work);
        let group = if let Task::Go { group } = body.task {
            Some(group)
        } else {
            None
        };
        let job = &mut state.queue.field;
        if let Some(group) = group.filter(|&group| (group, body.kind) != (job.group, job.kind)) {
            *job = FieldJob {
                group,
                kind: body.kind,
                ..FieldJob::default()
            };
        }
        let field_work = state.tiles.stamps.len() as u64 * PORTALS_A_TILE * EXPANSION_WORK;
        let has_field =
            group.is_some_and(|it| state.groups[it].members > 1) && job.searched >= field_work;
        if let Some(goal) = goal.filter(|_| has_field)
            && !self.build_field(state, request, goal.node)
        {
            return false;
        }

        let before = work;
        let is_found = self.find(request, goal, has_field, &mut work);
        if group.is_some() {
            state.queue.field.searched += work - before;
        }
        let end = self.points[self.points.len() - 1];
        let way = state.ways.insert(
            &self.points,
            request.goal,
            Some(body.kind),
            state.tiles.epoch,
        );
        state.ways.headers[way].is_partial = !(is_found && is_at(ground, end.at, request.goal));
        if let Some(group) = group {
            aim_group(state, group, way, &ground.walk);
        }
        state.queue.plans += 1;
        state.take_way(place, way, 0.0);
        // An edit can leave one in a nook that its body fits, but cannot walk out of.
        let first = self.points[0].at;
        if body.status == AgentStatus::Blocked
            && body.press == 0.0
            && ground.walk.cost_between(body.position, first).is_none()
        {
            let body = &mut state.bodies[place];
            (body.footing, body.course.aim, body.velocity) = (Footing::Climbing, first, Vec2::ZERO);
        }

        let range = min(
            max(end.along * SHARED_WITHIN, SHARING_RANGE[0]),
            SHARING_RANGE[1],
        );
        if group.is_some_and(|it| state.groups[it].members > 1) && (end.along > range || !is_found)
        {
            neighbours.within(body.position, range, |other| {
                let mate = &state.bodies[other];
                if mate.needs_plan
                    && (mate.task, mate.kind, mate.footing)
                        == (body.task, body.kind, Footing::Floor)
                {
                    let points = state.ways.get(way);
                    let (leg, along) = points.project(0, [0.0, range], mate.position);
                    let sample = points.sample(leg, along + 1.0);
                    work +=
                        4 + (mate.position.distance(sample.at) / ground.cells.cell_size()) as u64;
                    if sees(&ground.walk, mate.position, &sample) {
                        state.take_way(other, way, range);
                    }
                }
            });
        }
        state.queue.spent += work;
        true
    }

    /// Goes on with the field of the job, and returns whether it is built. The answer and the work
    /// that is counted are the same whatever the cache held.
    fn build_field<G: WalkGrid + Sync>(
        &mut self,
        state: &mut State,
        request: &Request<'_, '_, G>,
        goal: G::Node,
    ) -> bool {
        let (grid, queue, field) = (request.ground.grid, &mut state.queue, &mut self.field);
        let (before, allowed) = (
            queue.field.allowed,
            queue.field.allowed + queue.left().div_ceil(EXPANSION_WORK),
        );
        // The first call makes the count one of this goal and this ground.
        let _ = field.build_with_budget(grid, request.hierarchy, &[goal], 1);
        let budget = allowed
            .saturating_sub(field.expanded())
            .min(u32::MAX.into()) as u32;
        let outcome = field.build_with_budget(grid, request.hierarchy, &[goal], budget);
        let is_built = outcome != FlowOutcome::OutOfBudget && field.expanded() < allowed;
        queue.field.allowed = if is_built { field.expanded() } else { allowed };
        queue.spent += queue.field.allowed.saturating_sub(before) * EXPANSION_WORK;
        is_built
    }

    /// Fills `points`, and returns whether they lead to the goal's node.
    fn find<G: WalkGrid + Sync>(
        &mut self,
        request: &Request<'_, '_, G>,
        goal: Option<Place<G::Node>>,
        has_field: bool,
        work: &mut u64,
    ) -> bool {
        let Request {
            ground,
            hierarchy,
            start,
            ..
        } = *request;
        let (grid, floors) = (ground.grid, &ground.walk);
        let mut survey = Survey::new(floors, &mut self.points, start);
        let Some(goal) = goal else { return false };
        let end = floors
            .stand(request.goal.with_y(goal.point.y))
            .filter(|&it| floors.cost_between(goal.point, it).is_some());
        let end = end.unwrap_or(goal.point);

        // Over plain ground nothing beats a straight line, and it takes no search.
        let is_straight =
            survey.walk(end.xz(), 1.0) && (survey.last().at.y - end.y).abs() < STOREY / 2.0;
        *work += (survey.last().along / ground.cells.cell_size()) as u64;
        if is_straight {
            return true;
        }
        let Some(from) = ground.start_node(start, work) else {
            Survey::new(floors, &mut self.points, start);
            return false;
        };
        let route = route_in::<G::Node>(&mut self.route);
        let mut outcome = RouteOutcome::Unreachable;
        if has_field {
            outcome = self.field.route(grid, hierarchy, from, route);
        }
        if outcome != RouteOutcome::Found {
            let query = RouteQuery::new(from, goal.node).with_traveller(ground.traveller);
            outcome = self.search.find(
                grid,
                query.with_hierarchy(hierarchy).allowing_partial(),
                route,
            );
            *work += self.search.expanded() * EXPANSION_WORK;
            *work += u64::from(outcome != RouteOutcome::Found) * PARTIAL_WORK;
        }
        *work += route.nodes().len() as u64 * NODE_WORK;
        grid.straighten(route);
        let last = route
            .points()
            .last()
            .copied()
            .filter(|_| outcome != RouteOutcome::Found);
        floors.set_ends(route, start, last.unwrap_or(end));

        let mut survey = Survey::new(
            floors,
            &mut self.points,
            route.points().first().copied().unwrap_or(start),
        );
        if !route.is_empty() {
            survey.follow(route, |teleport| {
                let mut cost = 0.0;
                grid.steps(route.nodes()[teleport.node], |step| {
                    cost = if step.teleport && step.link == teleport.link {
                        step.cost.to_f32()
                    } else {
                        cost
                    };
                });
                cost
            });
        }
        outcome == RouteOutcome::Found
    }
}

impl State {
    /// Puts an agent on a way, at the nearest point of its first `range` metres.
    fn take_way(&mut self, place: usize, number: u32, range: f32) {
        self.queue.replans += u64::from(self.bodies[place].course.way.is_some());
        self.leave_link(place);
        self.set_way(place, Some(number));
        let (body, way) = (&mut self.bodies[place], self.ways.get(number));
        (body.course.aim_along, body.course.look, body.needs_plan) = (range, FARTHEST_LOOK, false);
        let rest = if let Task::Go { group } = body.task {
            2.0 * self.groups[group].radius()
        } else {
            0.0
        };
        let is_still_there = way.header.is_partial && way.end().along <= rest + 1.0;
        if body.status == AgentStatus::Unreachable && !is_still_there {
            body.status = AgentStatus::Moving;
            self.recount(place);
        }
    }
}

fn route_in<N: Send + Sync + 'static>(memory: &mut Box<dyn Any + Send + Sync>) -> &mut Route<N> {
    if !memory.is::<Route<N>>() {
        *memory = Box::new(Route::<N>::new());
    }
    memory.downcast_mut().expect("it was just made one")
}

/// The floor that a goal means: the nearest in height of those at it, or else the nearest beside it, or
/// else one on the line back to `start`.
pub(super) fn goal_place<G: WalkGrid + Sync>(
    ground: &Ground<'_, G>,
    goal: Vec3,
    start: Vec3,
    work: &mut u64,
) -> Option<Place<G::Node>> {
    if let Some(node) = ground.walk.node_at(goal) {
        return Some(Place {
            node,
            point: ground.walk.point_at(node),
        });
    }
    let (low, size) = (ground.cells.origin(), ground.cells.cell_size());
    let level = goal
        .xz()
        .clamp(low, low + ground.cells.size().as_vec2() * size);
    let goal = Vec3::new(level.x, goal.y, level.y);
    let tries = ((start.xz().distance(level) / (size * GOAL_RINGS as f32)) as u32).min(4096) + 1;
    (0..=tries).find_map(|number| {
        let point = between(goal, start, number as f32 / tries as f32);
        ground.nearest(point, GOAL_RINGS, f32::INFINITY, work)
    })
}

/// Whether a body at `point` is as near to a goal as a wall beside the goal would let it be.
pub(super) fn is_at<G: WalkGrid + Sync>(ground: &Ground<'_, G>, point: Vec3, goal: Vec3) -> bool {
    point.xz().distance(goal.xz()) <= ground.walk.radius() + 1.5 * ground.cells.cell_size()
}

/// Finds where a group's disc starts, from the first way that reaches its goal.
fn aim_group(state: &mut State, group: u32, way: u32, floors: &dyn Floors) {
    let (group, way) = (&mut state.groups[group], state.ways.get(way));
    if group.onward.is_some() || way.header.is_partial || group.members < 2 {
        return;
    }
    let end = way.end();
    let before = way
        .points
        .iter()
        .rfind(|point| point.along <= end.along - APPROACH)
        .unwrap_or(&way.points[0]);
    // Those who come from all sides have no far side, and those who come straight have their mean heading.
    let mean = group.headings / group.sent.max(1) as f32;
    let last = (end.at - before.at).xz().normalize_or_zero();
    let is_straight = end.along <= 1.01 * way.points[0].at.xz().distance(end.at.xz());
    let onward = if is_straight {
        mean
    } else {
        last * mean.length()
    } * STRETCH
        * group.final_radius();
    let reached = floors
        .cast(end.at, end.at.xz() + onward)
        .filter(|it| it.cost <= max(end.cost, 1.0));
    group.onward = Some(reached.map_or(Vec2::ZERO, |it| (it.point - end.at).xz()));
}
