//! Checks ways against the tiles that have changed.

use glam::Vec3Swizzles;
use underfoot_nav::{RouteHierarchy, WalkGrid};

use super::planner::{goal_place, is_at};
use super::way::{Leg, Way, Waypoint};
use crate::ground::{Floors, Ground, Grounds, of_kind};
use crate::kinds::Kinds;
use crate::state::State;
use crate::tiles::Tiles;

/// Ground must have become this many times dearer for a way over it to be planned again.
const DEARER: f32 = 1.25;

impl State {
    /// Goes round the ways with half a step's budget, and discs where they are shut.
    pub(super) fn inspect_ways<G: WalkGrid + Sync>(
        &mut self,
        kinds: &Kinds,
        grounds: &Grounds<'_, G>,
    ) {
        let (queue, count, mut work) =
            (&mut self.queue, self.ways.headers.entries().len() as u32, 0);
        queue.uninspected = queue.uninspected.min(count);
        while queue.uninspected > 0 && work <= u64::from(queue.budget / 2) {
            let number = queue.next_inspected % count;
            (queue.next_inspected, queue.uninspected) = (number + 1, queue.uninspected - 1);
            let header = self
                .ways
                .headers
                .get(number)
                .filter(|it| it.checked < self.tiles.epoch);
            let Some(kind) = header.and_then(|header| header.kind) else {
                continue;
            };
            let (way, ground) = (self.ways.get(number), of_kind(grounds, kind));
            let shut_before = if has_opened(
                way,
                ground,
                &kinds.0[usize::from(kind)].hierarchy,
                &mut work,
            ) {
                way.header.count
            } else {
                last_shut(way, ground, &self.tiles, &mut work)
            };
            let header = &mut self.ways.headers[number];
            (header.shut_before, header.checked) = (shut_before, self.tiles.epoch);
        }
    }
}

/// The number of the last waypoint that cannot be reached from the one before.
fn last_shut<G: WalkGrid + Sync>(
    way: Way<'_>,
    ground: &Ground<'_, G>,
    tiles: &Tiles,
    work: &mut u64,
) -> u32 {
    let is_shut = |&number: &u32| {
        let [start, end] = [number - 1, number].map(|it| &way.points[it as usize]);
        *work += 1;
        let has_changed = |ends| tiles.has_changed(ends, ground.walk.radius(), way.header.checked);
        // Both ends of a link are stamped with it, and what lies between does not matter.
        let near = if let Leg::Link(_) = end.leg {
            end
        } else {
            start
        };
        has_changed([near.at.xz(), end.at.xz()]) && {
            *work += 8 + ((end.along - start.along) / ground.cells.cell_size()) as u64;
            !is_open(ground, start, end)
        }
    };
    let known = way.header.shut_before;
    (known.saturating_add(1)..way.header.count)
        .rev()
        .find(is_shut)
        .unwrap_or(known)
}

fn is_open<G: WalkGrid + Sync>(ground: &Ground<'_, G>, start: &Waypoint, end: &Waypoint) -> bool {
    let floors = &ground.walk;
    match end.leg {
        Leg::Walk => floors
            .cost_between(start.at, end.at)
            .is_some_and(|cost| cost <= end.cost * DEARER),
        Leg::Drop => floors
            .slide_and_drop(start.at, end.at.xz())
            .is_some_and(|landing| landing.distance(end.at) < ground.cells.cell_size()),
        Leg::Link(id) => floors.node_at(start.at).is_some_and(|node| {
            let mut is_there = false;
            ground.grid.steps_for(node, &ground.traveller, |step| {
                is_there |= step.teleport && step.link == id
            });
            is_there
        }),
    }
}

/// Whether the goal of a partial way may now be reached.
fn has_opened<G: WalkGrid + Sync>(
    way: Way<'_>,
    ground: &Ground<'_, G>,
    hierarchy: &RouteHierarchy,
    work: &mut u64,
) -> bool {
    let (end, goal) = (way.end().at, way.header.goal);
    way.header.is_partial && {
        let place = goal_place(ground, goal, end, work).filter(|it| is_at(ground, it.point, goal));
        let ends = ground.start_node(end, work).zip(place);
        ends.is_some_and(|(from, to)| hierarchy.are_connected(ground.grid, from, to.node))
    }
}
