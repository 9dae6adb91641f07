//! The goals of one pass of a search, and what helps to find them.

use glam::Vec3;

use super::trip::Trip;
use crate::engine::guide::{GoalRows, Guide, Table};
use crate::engine::plan::{Area, MAX_AREAS, Plan};
use crate::engine::records::Records;
use crate::space::search_space::SearchSpace;
use crate::traveller::Traveller;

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
    /// How near to a goal of the query the marked nodes are, squared, if they are not those goals.
    pub reach_squared: Option<f32>,
}

impl Goals {
    pub fn new() -> Self {
        Self {
            start: 0,
            areas: [Area::point(Vec3::ZERO); MAX_AREAS],
            area_count: 0,
            count: 0,
            last_key: 0,
            rows: GoalRows::new(),
            guided: false,
            reach_squared: None,
        }
    }

    pub fn clear(&mut self) {
        (self.area_count, self.count, self.guided) = (0, 0, false);
        self.reach_squared = None;
    }

    /// Marks the [goals](Trip::goals) of a trip. Returns whether there are any.
    #[inline]
    pub fn mark<S: SearchSpace>(
        &mut self,
        trip: &Trip<'_, S>,
        reach_squared: Option<f32>,
        table: Option<&Table>,
        records: &mut Records,
    ) -> bool {
        self.clear();
        (self.guided, self.reach_squared) = (table.is_some(), reach_squared);
        self.rows.clear(table.map_or(0, |table| table.width));
        let (share_area, mut last, mut area) = (trip.query.goals().len() > MAX_AREAS, None, 0);
        trip.goals(reach_squared, |number, node, key| {
            if last.replace(number) != Some(number) && !share_area {
                area = self.area_count;
            }
            if records.mark_goal(key) {
                self.add(key, trip.space.position(node), area, table);
            }
        });
        self.count > 0
    }

    /// Marks one node alone.
    pub fn mark_only(&mut self, key: u64, position: Vec3, records: &mut Records) {
        self.clear();
        records.mark_goal(key);
        self.add(key, position, 0, None);
    }

    #[inline]
    pub fn plan<'a>(&'a self, traveller: &'a Traveller, table: Option<&'a Table>) -> Plan<'a> {
        Plan {
            start: self.start,
            reads: None,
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
        let Area { min, max } = if area < self.area_count {
            self.areas[area]
        } else {
            Area::point(position)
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
