//! Works out at which nodes a search may end.

use glam::Vec3;

use super::query::RouteQuery;
use crate::SearchSpace;
use crate::engine::guide::{GoalRows, Guide, Table};
use crate::engine::plan::{Area, MAX_AREAS, Plan, Traveller};
use crate::engine::records::Records;
use crate::space::search_space::{BuiltIn, Sealed};

/// What is known about the goals that are marked in a search's records.
#[derive(Clone)]
pub(super) struct Goals {
    /// The key of the node where the search began.
    pub start: u64,
    areas: [Area; MAX_AREAS],
    area_count: usize,
    count: usize,
    last_key: u64,
    rows: GoalRows,
    /// Whether `rows` holds every goal.
    pub guided: bool,
}

impl Goals {
    pub fn new() -> Self {
        let areas = [Area {
            min: Vec3::ZERO,
            max: Vec3::ZERO,
        }; MAX_AREAS];
        Self {
            start: 0,
            areas,
            area_count: 0,
            count: 0,
            last_key: 0,
            rows: GoalRows::new(),
            guided: false,
        }
    }

    pub fn clear(&mut self) {
        (self.area_count, self.count, self.guided) = (0, 0, false);
    }

    /// Marks the query's goals that may be reachable, or with `reach_squared` all such nodes that
    /// near to one, which only a built-in space can list. Returns whether there are any.
    pub fn mark<S: SearchSpace>(
        &mut self,
        space: &S,
        query: &RouteQuery<'_, S::Node>,
        reach_squared: Option<f32>,
        table: Option<&Table>,
        records: &mut Records,
    ) -> bool {
        self.clear();
        self.guided = table.is_some();
        self.rows.clear(table.map_or(0, |table| table.width));
        let share_area = query.goals().len() > MAX_AREAS;
        for &goal in query.goals() {
            let area = if share_area { 0 } else { self.area_count };
            let mut mark = |node| {
                if let Some(key) = key_for(space, node, query.traveller)
                    && space.may_reach(query.start, node)
                    && records.mark_goal(key)
                {
                    self.add(key, space.position(node), area, table);
                }
            };
            match (reach_squared, space.built_in(Sealed)) {
                (Some(reach_squared), Some(fast)) => {
                    nodes_within(
                        space,
                        fast,
                        space.position(goal),
                        reach_squared,
                        |node, _| mark(node),
                    );
                }
                _ => mark(goal),
            }
        }
        self.count > 0
    }

    pub fn plan<'a>(&'a self, traveller: Traveller, table: Option<&'a Table>) -> Plan<'a> {
        Plan {
            start: self.start,
            traveller,
            areas: &self.areas[..self.area_count],
            only_goal: (self.count == 1).then_some(self.last_key),
            guide: table.filter(|_| self.guided).map(|table| Guide {
                table,
                goals: &self.rows,
            }),
        }
    }

    fn add(&mut self, key: u64, position: Vec3, area: usize, table: Option<&Table>) {
        self.count += 1;
        self.last_key = key;
        let alone = Area {
            min: position,
            max: position,
        };
        let Area { min, max } = if area < self.area_count {
            self.areas[area]
        } else {
            alone
        };
        self.areas[area] = Area {
            min: min.min(position),
            max: max.max(position),
        };
        self.area_count = area + 1;
        match table.and_then(|table| table.row(key)) {
            Some(row) => self.rows.add(row),
            None => self.guided = false,
        }
    }
}

/// The key of a node that is open and has room for the traveller.
#[inline]
pub(super) fn key_for<S: SearchSpace>(
    space: &S,
    node: S::Node,
    traveller: Traveller,
) -> Option<u64> {
    let fits = || {
        traveller.size == 1
            || space
                .built_in(Sealed)
                .is_none_or(|fast| fast.has_room(node, traveller))
    };
    space.key(node).filter(|_| fits())
}

/// The squared distance from a node to the nearest goal. Infinite if no goal is anywhere.
pub(super) fn gap_squared<S: SearchSpace>(space: &S, node: S::Node, goals: &[S::Node]) -> f32 {
    let position = space.position(node);
    let gaps = goals
        .iter()
        .map(|&goal| position.distance_squared(space.position(goal)));
    gaps.fold(
        f32::INFINITY,
        |least, gap| if gap < least { gap } else { least },
    )
}

/// The least squared distance from a goal to a node that may be reachable.
pub(super) fn least_gap_squared<S: SearchSpace>(
    space: &S,
    fast: &dyn BuiltIn<S::Node>,
    query: &RouteQuery<'_, S::Node>,
) -> f32 {
    let mut least = gap_squared(space, query.start, query.goals());
    // The circles widen from small, so that the work follows the answer, not the start's distance.
    let mut reach_squared = least / 65_536.0;
    while reach_squared > 0.0 && reach_squared < 4.0 * least {
        for &goal in query.goals() {
            let limit = if reach_squared < least {
                reach_squared
            } else {
                least
            };
            nodes_within(space, fast, space.position(goal), limit, |node, gap| {
                if gap < least
                    && key_for(space, node, query.traveller).is_some()
                    && space.may_reach(query.start, node)
                {
                    least = gap;
                }
            });
        }
        reach_squared *= 4.0;
    }
    least
}

fn nodes_within<S: SearchSpace>(
    space: &S,
    fast: &dyn BuiltIn<S::Node>,
    center: Vec3,
    reach_squared: f32,
    mut visit: impl FnMut(S::Node, f32),
) {
    if center.is_finite() {
        fast.nodes_near(center, libm::sqrtf(reach_squared) * 1.000_01, &mut |node| {
            let gap = space.position(node).distance_squared(center);
            if gap <= reach_squared {
                visit(node, gap);
            }
        });
    }
}
