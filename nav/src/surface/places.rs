//! Finds places to go to.

use alloc::vec::Vec;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::walk::{Walk, WalkGrid};
use crate::route::outcome::RouteOutcome;
use crate::search::nav_search::NavSearch;
use crate::search::query::RouteQuery;
use crate::store::mix::mix;

/// How many cells are drawn for one random place.
const DRAWS: u64 = 256;
/// How many of them may be searched for.
const SEARCHES: usize = 8;
/// A group's places end after this many rings with no room.
const EMPTY_RINGS: u32 = 3;

impl<G: WalkGrid> Walk<'_, G> {
    /// Of the nodes that the traveller can reach from `from`, the nearest to the ground at `point`.
    /// It is where a partial route would end, and takes as long to find.
    pub fn nearest_reachable(
        &self,
        search: &mut NavSearch,
        from: G::Node,
        point: impl Into<Vec3>,
    ) -> Option<G::Node> {
        let goal = self.grid.goal_near(&self.body(), point.into())?;
        let query = RouteQuery::new(from, goal).with_traveller(self.traveller);
        search.find_end(self.grid, query.allowing_partial()).ok()
    }

    /// A node within `range` metres of `from`, as seen from above, that the traveller can reach.
    /// Each cell is as likely as any other, and a seed gives the same one on every machine. It finds
    /// none if `from` is closed, and may find none where very little of the circle can be reached.
    pub fn random_reachable(
        &self,
        search: &mut NavSearch,
        from: G::Node,
        range: f32,
        seed: u64,
    ) -> Option<G::Node> {
        let (body, tiles) = (self.body(), self.grid.tiles()?);
        let (layout, center) = (self.grid.layout(&body), self.grid.position(from).xz());
        let cells = Some(layout.cells_in(center - range, center + range))
            .filter(|it| range >= 0.0 && !it.is_empty())?;
        let draw = |draw: u64| {
            let (random, size) = (mix(mix(seed) ^ draw), cells.max - cells.min + 1);
            let cell = cells.min
                + IVec2::new(
                    (random as u32 % size.x as u32) as i32,
                    ((random >> 32) as u32 % size.y as u32) as i32,
                );
            let (mut chosen, mut seen) = (None, 0);
            tiles.nodes_in_cell(cell, &mut |node| {
                if self.grid.may_reach(from, node) && self.grid.has_room_for(node, &self.traveller)
                {
                    seen += 1;
                    chosen = if mix(random ^ seen).is_multiple_of(seen) {
                        Some(node)
                    } else {
                        chosen
                    };
                }
            });
            chosen.filter(|_| layout.center(cell).distance(center) <= range)
        };
        (0..DRAWS).filter_map(draw).take(SEARCHES).find(|&node| {
            let query = RouteQuery::new(from, node).with_traveller(self.traveller);
            !matches!(
                search.find_end(self.grid, query),
                Err(RouteOutcome::Unreachable | RouteOutcome::InvalidEndpoint)
            )
        })
    }

    /// Replaces `places` with up to `count` points that are `spacing` metres apart, in rings round
    /// `center`, nearest ring first. The body can walk straight from the centre to each, so none lies
    /// behind a wall, and there are fewer where there is no room. The seed turns the pattern.
    pub fn group_places(
        &self,
        center: impl Into<Vec3>,
        count: usize,
        spacing: f32,
        seed: u64,
        places: &mut Vec<Vec3>,
    ) {
        places.clear();
        let center = center.into();
        let Some(y) = self
            .height_at(center)
            .filter(|_| count > 0 && spacing > 0.0 && self.can_stand(center))
        else {
            return;
        };
        places.push(center.with_y(y));
        let (phase, mut empty) = ((mix(seed) >> 40) as f32 / (1 << 24) as f32, 0);
        for ring in 1u32.. {
            let before = places.len();
            for place in (0..6 * ring).take_while(|_| spacing.is_finite()) {
                if places.len() == count {
                    return;
                }
                let (sin, cos) = libm::sincosf(
                    core::f32::consts::TAU * (phase + place as f32 / (6 * ring) as f32),
                );
                let way = Vec2::new(cos, sin) * (ring as f32 * spacing);
                let end = self.cast(center, center + Vec3::new(way.x, 0.0, way.y));
                places.extend(end.filter(|end| end.normal.is_none()).map(|end| end.point));
            }
            empty = if places.len() == before { empty + 1 } else { 0 };
            if empty == EMPTY_RINGS {
                return;
            }
        }
    }
}
