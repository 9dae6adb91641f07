//! Finds the agents' routes, with one scratch and one set of landmarks for all.

use underfoot::glam::{IVec2, Vec3};
use underfoot::nav::Tags;
use underfoot::prelude::*;

use super::world::{FIRE, World};

const LANDMARKS: usize = 4;
/// How many cells away someone who is off the floors looks for one.
const SCRAMBLE: i32 = 16;

pub struct Planner {
    search: NavSearch,
    landmarks: Landmarks,
    pub searches: u32,
    pub with_landmarks: u32,
}

impl Planner {
    pub fn new(floors: &FloorGrid) -> Self {
        Self {
            search: NavSearch::new(floors),
            landmarks: Landmarks::new(floors, LANDMARKS),

            searches: 0,
            with_landmarks: 0,
        }
    }

    /// Replaces `route` with the cheapest one that keeps out of fires, and off `shunned` floors if it can.
    pub fn plan(
        &mut self,
        world: &World,
        from: Vec3,
        goal: FloorNode,
        shunned: Tags,
        route: &mut Route<FloorNode>,
    ) {
        route.clear();
        let Some(start) = foothold(world, from, goal) else {
            return;
        };
        // Someone who is hemmed in by a fire waits until it is out.
        let is_burning = world.terrain.burning_points().next().is_some();
        for avoided in [FIRE | shunned, if is_burning { FIRE } else { Tags::NONE }] {
            let query = RouteQuery::new(start, goal)
                .avoiding(avoided)
                .with_landmarks(&self.landmarks);
            let outcome = self.search.find(&world.floors, query, route);
            self.searches += 1;
            if self.search.used_landmarks() {
                self.with_landmarks += 1;
            } else if self.search.expanded() > 0 {
                // Moved earth has made some step cheaper than they assume. The route is still the cheapest.
                self.landmarks = Landmarks::new(&world.floors, LANDMARKS);
            }
            if outcome == RouteOutcome::Found {
                return world.floors.straighten(route);
            }
        }
    }
}

/// The nearest safe node that is joined to the goal. The floor of a crater is not.
pub fn foothold(world: &World, from: Vec3, goal: FloorNode) -> Option<FloorNode> {
    let floors = &world.floors;
    let is_good =
        |&node: &FloorNode| floors.may_reach(node, goal) && world.is_footing(floors.position(node));
    floors.nearest(from, 1.0).filter(is_good).or_else(|| {
        let middle = floors.cell_at(from)?;
        let cells = (-SCRAMBLE..=SCRAMBLE)
            .flat_map(|y| (-SCRAMBLE..=SCRAMBLE).map(move |x| middle + IVec2::new(x, y)));
        let distance = |&node: &FloorNode| floors.position(node).distance_squared(from);
        let nodes = cells.flat_map(|cell| floors.nodes_at(cell)).filter(is_good);
        nodes.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    })
}
